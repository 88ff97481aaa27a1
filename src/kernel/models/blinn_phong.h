#pragma once

#include "kernel/models/glossy.h"

namespace matprev {

/// Blinn 1977, in the form that game shaders use.
struct BlinnPhong : Glossy {
    static constexpr ModelText text{
        .name = "blinn_phong",
        .summary = "Lambert with a half-vector highlight, which stretches at grazing angles.",
        .formula = "color (n.l)+ + specular ((n.h)+)^gloss",
        .ambient = "ambient color"};

    Color eval(const Vec3& n, const Vec3& v, const Vec3& l) const {
        const Vec3 h = normalize(l + v);
        return add_body(dot(n, l), pow(saturate(dot(n, h)), gloss), normalization);
    }

    /// The exact factor (Giesen 2009). The usual (gloss + 8) / 8 reflects up to 8% too much.
    void prepare() {
        Glossy::prepare();
        normalization = (gloss + 2) * (gloss + 4) / (8 * (pow(0.5f, gloss * 0.5f) + gloss));
    }

    auto lobes(const Vec3& n, const Vec3& v) const {
        return add_body_lobe(n, HalfVectorLobe{{n, gloss}, v}, normalization);
    }

    Color albedo(Float cos_view) const { return GlossyAlbedo<BlinnPhong>::of(*this, cos_view); }

    Float normalization = 1;
};

}  // namespace matprev
