#pragma once

#include "kernel/geometry/batch.h"

// The Shortcuts that are one formula each.
namespace matprev {

/// L min(1, 10 / max L), for light that has been scattered at least twice. This is biased.
inline Color limit_firefly(const Color& light, const FrameView& frame, uint32_t scatterings) {
    if (!frame.shortcuts.firefly_limit || scatterings < 2) return light;
    constexpr float limit = 10;
    return light * (limit / max(max_component(light), limit));
}

/// Path regularization (Kaplanyan and Dachsbacher 2013): after a bounce of density `pdf`,
/// microfacets have an alpha of at least 0.35 / (1 + pdf). This blurs caustics, and is biased.
inline Float regularized_alpha(Float min_alpha, Float pdf, const FrameView& frame) {
    constexpr float most = 0.35f;
    return frame.shortcuts.regularization ? max(min_alpha, most / (1 + pdf)) : min_alpha;
}

}  // namespace matprev
