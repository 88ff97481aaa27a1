#pragma once

#include "kernel/models/body.h"
#include "kernel/sampling/lobes.h"

namespace matprev {

/// Lambert 1760.
struct Lambert : Body {
    static constexpr ModelText text{
        .name = "lambert",
        .summary = "A matte surface that looks the same from every side.",
        .formula = "color (n.l)+",
        .ambient = "ambient color"};

    static constexpr auto parameters() { return table(); }

    Color eval(const Vec3& n, const Vec3& /*v*/, const Vec3& l) const {
        return color * saturate(dot(n, l));
    }

    static auto lobes(const Vec3& n, const Vec3& /*v*/) { return CosineLobe{n}; }
    Color albedo(Float /*cos_view*/) const { return color; }
    static bool reciprocal() { return true; }
};

}  // namespace matprev
