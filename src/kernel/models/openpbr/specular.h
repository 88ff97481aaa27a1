#pragma once

#include "kernel/models/bsdf.h"
#include "kernel/models/openpbr.h"
#include "kernel/models/openpbr/ggx_albedo.h"
#include "kernel/models/openpbr/thin_film.h"

namespace matprev {

/// How a path meets an OpenPBR surface.
struct BsdfContext {
    Mask inside;       ///< It comes from within the glass or liquid.
    Mask emerging;     ///< It ends a walk under the surface.
    Mask dispersed;    ///< Its throughput has the colour of its wavelength already.
    Float wavelength;  ///< From 0 at violet to 1 at red.
    Float min_alpha;   ///< The least alpha that microfacets may have.
    /// The least chance that glass or gloss is sampled for its reflection, which is faint but has
    /// contrast.
    float least_reflection = 0;
    Float outer_ior = 1;  ///< Of what surrounds the object.
    bool pane = false;    ///< See SurfaceOptics::pane.
};

/// The microfacets of the base, which metal, dielectric reflection and refraction share. Light that
/// they mask is given back by scaling the lobe (Turquin 2019). Directions are in the base's basis.
class Specular {
public:
    Specular(const OpenPbr& model, const BsdfContext& path, Float coat, const Vec3& v)
        : model_(model),
          inside_(path.inside),
          metal_(model.base_metalness),
          glass_((1 - metal_) * model.transmission_weight),
          has_metal_(any(metal_ > 0)),
          has_dielectric_(any(metal_ < 1)),
          has_glass_(any(glass_ > 0)),
          pane_(path.pane),
          has_film_(any(model.thin_film_weight > 0)),
          least_reflection_(max(path.least_reflection, has_film_ ? 0.1f : 0.0f)) {
        Float roughness = model.specular_roughness;
        eta_ = model.specular_ior / path.outer_ior;
        if (any(coat > 0)) {
            const Float sum = square(square(roughness)) + 2 * square(square(model.coat_roughness));
            roughness = mix(roughness, sqrt(sqrt(min(sum, 1))), coat);
            const Float coated = model.specular_ior / model.coat_ior;
            eta_ = mix(eta_, max(coated, 1 / coated), coat);
        }
        if (has_film_) prepare_film(path, coat);
        lobe_ = {Ggx(roughness, model.specular_roughness_anisotropy, path.min_alpha), v};
        if (has_metal_) prepare_metal();
        if (has_dielectric_) prepare_dielectric(path);
    }

    bool transmits() const { return has_glass_ && !pane_; }
    /// What it reflects and refracts.
    const Color& albedo() const { return albedo_; }
    /// What gets through the gloss of an opaque dielectric.
    const Color& passing() const { return passing_; }

    /// What a pane lets through. `albedo`, `sample` and `eval` leave it out.
    Color straight_through() const {
        const Float cosine = lobe_.view().z;
        Color reflected(dielectric(cosine));
        if (has_film_) reflected = with_film(cosine, reflected);
        return (Color(1) - both_faces(reflected)) * model_.transmission_color * glass_;
    }

    /// `lost` is set where the direction ends on the wrong side of the surface.
    Vec3 sample(Vec2 u, Float u_side, Mask& lost) const {
        const Vec3& v = lobe_.view();
        const Vec3 h = lobe_.normal(u);
        const Vec3 mirrored = reflect(v, h);
        lost = mirrored.z <= 0;
        if (!transmits()) return mirrored;

        const Mask through = u_side < through_share(dielectric(dot(v, h)));
        if (model_.geometry_thin_walled) return select(through, flipped(mirrored), mirrored);
        const Vec3 bent = refract(v, h, bend_);
        lost = (through & (bent.z >= 0)) | (lost & !through);
        return select(through, bent, mirrored);
    }

    BsdfEval eval(const Vec3& l) const {
        const Mask below = l.z < 0;
        const Facing facing = facing_toward(l, below);
        const Float plain = has_dielectric_ ? dielectric(facing.cosine) : 0;
        Color of_dielectric(plain), of_metal = has_metal_ ? curve_.at(facing.cosine) : Color();
        if (has_film_ && has_dielectric_) of_dielectric = with_film(facing.cosine, of_dielectric);
        if (has_film_ && has_metal_) of_metal = metal_with_film(facing.cosine, of_metal);

        Color value = weighted(of_metal) * metal_scale_ + of_dielectric * gloss_scale_;
        Float pdf = where(!below, facing.pdf);
        if (has_glass_) {
            const Color reflected = both_faces(of_dielectric);
            value = select(below, (Color(1) - reflected) * through_scale_,
                           value + reflected * mirror_scale_);
            const Float through = through_share(plain);
            pdf = facing.pdf * select(below, through, 1 - through);
        }
        return {value * (facing.pdf * facing.unmasked), pdf};
    }

private:
    static Vec3 flipped(const Vec3& w) { return {w.x, w.y, -w.z}; }

    Facing facing_toward(const Vec3& l, Mask below) const {
        if (!has_glass_ || !any(below)) return lobe_.reflection(l);
        if (model_.geometry_thin_walled) return lobe_.reflection({l.x, l.y, abs(l.z)});
        const Facing a = lobe_.refraction(l, bend_), b = lobe_.reflection(l);
        return {select(below, a.cosine, b.cosine), select(below, a.pdf, b.pdf),
                select(below, a.unmasked, b.unmasked)};
    }

    /// `specular_weight` does not take a metal past full reflection.
    Color weighted(const Color& of_metal) const {
        return min_each(of_metal * model_.specular_weight, max_each(of_metal, Color(1)));
    }

    void prepare_metal() {
        curve_ = {model_.base_color, model_.specular_color};
        const Float weight = model_.specular_weight;
        const Float once = white_albedo(lobe_);
        // Each further bounce among the microfacets is tinted again.
        const Color again = min_each(curve_.mean() * weight, Color(1)) * (1 - once);
        metal_scale_ = Color(metal_) / (Color(1) - again);
        albedo_ = weighted(curve_.at(typical_cosine())) * metal_scale_ * once;
    }

    void prepare_dielectric(const BsdfContext& path) {
        eta_ = eta_of(clamp(contrast_of(eta_) * sqrt(model_.specular_weight), -0.99f, 0.99f));
        bend_ = 1;
        if (has_glass_) prepare_glass(path);

        Color reflected(dielectric_albedo(lobe_, select(inside_, 1 / eta_, eta_)));
        if (has_film_) {
            const Float cosine = typical_cosine();
            const Color plain(dielectric(cosine));
            const Color filmed = with_film(cosine, plain);
            reflected = max_each(reflected + (filmed - plain) * white_albedo(lobe_), Color());
        }
        passing_ = max_each(Color(1) - reflected, Color());
        const Color tint = select(inside_, Color(1), model_.specular_color);
        gloss_scale_ = tint * (1 - metal_ - glass_);
        mirror_scale_ = mirror_scale_ * tint;
        const Color more = pane_ ? both_faces(reflected) - reflected : passing_ * glass_tint();
        albedo_ += reflected * tint * (1 - metal_) + more * glass_;
    }

    Color glass_tint() const {
        return select(model_.transmission_depth > 0, Color(1), model_.transmission_color);
    }

    void prepare_glass(const BsdfContext& path) {
        if (model_.geometry_thin_walled) {
            mirror_scale_ = Color(glass_ / white_albedo(lobe_));
            if (!pane_) through_scale_ = mirror_scale_ * model_.transmission_color;
            return;
        }
        Float ior = model_.specular_ior;
        Color tint = glass_tint();
        if (const Mask splits = model_.transmission_dispersion_scale > 0; any(splits)) {
            ior = dispersed_ior(path.wavelength);
            tint = select(splits & !path.dispersed, tint * color_of(path.wavelength), tint);
        }
        ior = ior / path.outer_ior;
        // At an index of 1, no microfacet could be told from the two directions.
        ior = 1 + copysign(max(abs(ior - 1), 0.005f), ior - 1);
        bend_ = select(inside_, 1 / ior, ior);
        mirror_scale_ = Color(glass_ / glass_albedo(lobe_, bend_));
        through_scale_ = mirror_scale_ * tint;
    }

    /// Cauchy's formula, fitted to the index and the Abbe number at Fraunhofer's C, d and F lines.
    Float dispersed_ior(Float wavelength) const {
        constexpr float c = 1 / square(0.6563f), d = 1 / square(0.5876f), f = 1 / square(0.4861f);
        const Float spread = (model_.specular_ior - 1) * model_.transmission_dispersion_scale /
                             max(model_.transmission_dispersion_abbe_number, 1);
        const Float micrometres = mix(Float(0.424f), Float(0.654f), wavelength);
        return max(model_.specular_ior + spread * (1 / square(micrometres) - d) / (f - c), 0.1f);
    }

    /// Three ramps that average to white.
    static Color color_of(Float wavelength) {
        const Float red = saturate(3 * wavelength - 1.5f), blue = saturate(1.5f - 3 * wavelength);
        return Color(red, max(1 - red - blue, 0), blue) * 3;
    }

    /// Between the view and the microfacets that it sees.
    Float typical_cosine() const {
        const Float cosine = lobe_.view().z;
        return mix(cosine, sqrt(0.5f + 0.5f * cosine),
                   lobe_.ggx().roughness() * lobe_.ggx().roughness());
    }

    /// Light is reflected alike from both sides, so the outer angle serves for both.
    Float outer_cosine(Float cosine) const {
        return has_glass_ ? select(inside_, refracted_cosine(cosine, bend_), cosine) : cosine;
    }

    Float dielectric(Float cosine) const {
        const Float reflected = fresnel(outer_cosine(cosine), eta_);
        if (!has_glass_) return reflected;
        return select(refracted_cosine(cosine, bend_) > 0, reflected, 1);
    }

    [[gnu::noinline, gnu::flatten]] void prepare_film(const BsdfContext& path, Float coat) {
        const Float above = mix(path.outer_ior, model_.coat_ior, coat);
        into_coat_ = above / path.outer_ior;
        film_eta_ = model_.thin_film_ior / above;
        eta_inverted_ = (coat > 0.5f) & (model_.specular_ior < model_.coat_ior);
        if (!has_metal_) return;
        const ComplexColor ior = metal_ior(model_.base_color, model_.specular_color);
        metal_eta_ = {ior.real / model_.thin_film_ior, ior.imaginary / model_.thin_film_ior};
    }

    ThinFilm film_at(Float cosine) const {
        return {refracted_cosine(outer_cosine(cosine), into_coat_), film_eta_,
                model_.thin_film_thickness * model_.thin_film_ior};
    }

    [[gnu::noinline, gnu::flatten]] Color with_film(Float cosine, const Color& bare) const {
        const Float eta = select(eta_inverted_, 1 / eta_, eta_) / film_eta_;
        return mix(bare, film_at(cosine).over_dielectric(eta),
                   where(bare.x < 1, model_.thin_film_weight));
    }

    [[gnu::noinline, gnu::flatten]] Color metal_with_film(Float cosine, const Color& bare) const {
        return mix(bare, film_at(cosine).over_metal(metal_eta_), model_.thin_film_weight);
    }

    /// A thin wall reflects at its front and its back, and between them.
    Color both_faces(const Color& one) const {
        return model_.geometry_thin_walled ? one * 2 / (Color(1) + one) : one;
    }

    Float through_share(Float reflected) const {
        if (pane_) return 0;
        const Float favoured = max(both_faces(Color(reflected)).x, least_reflection_);
        const Float through = glass_ * (1 - favoured);
        return through / max(through + metal_ + (1 - metal_) * favoured, 1e-9f);
    }

    const OpenPbr& model_;
    Mask inside_;
    Float metal_, glass_;
    bool has_metal_, has_dielectric_, has_glass_, pane_, has_film_;
    float least_reflection_;
    GgxLobe lobe_;
    MetalFresnel curve_;
    Float eta_;   ///< Sets the Fresnel factor. The coat and `specular_weight` change it.
    Float bend_;  ///< Sets the direction of refraction.
    Float into_coat_, film_eta_;
    Mask eta_inverted_;       ///< Under a denser coat, `eta_` is the inverse of the true ratio.
    ComplexColor metal_eta_;  ///< Relative to the film.
    Color metal_scale_, gloss_scale_, mirror_scale_, through_scale_, albedo_, passing_;
};

}  // namespace matprev
