#pragma once

#include "kernel/models/glossy.h"

namespace matprev {

/// Phong 1975. Its normalised form is that of Lafortune and Willems 1994.
struct Phong : Glossy {
    static constexpr ModelText text{
        .name = "phong",
        .summary = "Lambert with a round highlight about the mirror direction.",
        .formula = "color (n.l)+ + specular ((r.v)+)^gloss",
        .ambient = "ambient color"};

    Color eval(const Vec3& n, const Vec3& v, const Vec3& l) const {
        // r.v equals l.reflect(v), and the mirrored view is the same for every light.
        return add_body(dot(n, l), pow(saturate(dot(reflect(v, n), l)), gloss), normalization());
    }

    Float normalization() const { return (gloss + 2) * 0.5f; }

    auto lobes(const Vec3& n, const Vec3& v) const {
        return add_body_lobe(n, PowerLobe{reflect(v, n), gloss}, normalization());
    }

    Color albedo(Float cos_view) const { return GlossyAlbedo<Phong>::of(*this, cos_view); }
};

}  // namespace matprev
