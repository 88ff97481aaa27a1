#pragma once

#include "kernel/geometry/batch.h"
#include "kernel/sampling/sequence.h"
#include "kernel/sampling/warps.h"

namespace matprev {

/// An offset from the pixel's centre with the density of the filter, so that all samples weigh
/// the same and each belongs to one pixel (Ernst et al. 2006).
inline Vec2 filter_offset(PixelFilter filter, Vec2 u) {
    constexpr float deviation_pixels = 0.4f;
    if (filter == PixelFilter::gaussian) return in_gaussian(u) * deviation_pixels;
    if (filter == PixelFilter::tent) return {in_tent(u.x), in_tent(u.y)};
    return u - Vec2{0.5f, 0.5f};
}

struct PixelSample {
    Vec2 pixel;  ///< Column and row.
    UInt sample;
};

inline Path start_path(const FrameView& frame, const PixelSample& start, UInt slot) {
    const RenderSettings& settings = frame.settings;
    const Vec2 u = Sequence(start.sample, settings.seed).point(Dimensions::pixel);
    const Vec2 middle{0.5f * float(settings.width - 1), 0.5f * float(settings.height - 1)};
    const Vec2 at = start.pixel - middle + filter_offset(settings.filter, u);
    const Ray ray{Vec3(frame.camera.origin), normalize(frame.camera.vector(Vec3(at.x, -at.y, -1)))};
    return {ray, Color(1), certain_pdf, 0, 0, start.sample, slot, 0};
}

}  // namespace matprev
