#pragma once

#include "kernel/models/openpbr/fuzz.h"
#include "kernel/models/openpbr/rough_diffuse.h"
#include "kernel/models/openpbr/specular.h"

namespace matprev {

/// OpenPBR as a mixture of lobes, each dimmed by the albedo of the layers above it, as in the
/// specification's reference graph. A lobe whose weight is 0 in every lane is skipped.
class OpenPbrLayers {
public:
    /// The two bases must have `v` above them.
    OpenPbrLayers(const OpenPbr& model, const BsdfContext& path, const Basis& base,
                  const Basis& coat, const Vec3& v)
        : base_(base),
          v_(base.to_local(v)),
          coat_weight_(where(!path.inside, model.coat_weight)),
          specular_(model, path, coat_weight_, v_) {
        // Each layer leaves `under_` for the next.
        under_ = Color(where(!path.emerging, 1));
        add_fuzz(model, where(!path.inside, model.fuzz_weight));
        add_coat(model, path, coat, v);
        set(Lobe::specular, under_ * specular_.albedo());
        if (path.pane) {
            set(Lobe::straight, straight_ = under_ * specular_.straight_through());
            // The reflection is faint but has contrast.
            if (path.least_reflection > 0)
                shares_[size_t(Lobe::straight)] = 0.4f * share(Lobe::straight);
        }
        add_body(model, path);

        Float total;
        for (const Float& share : shares_) total += share;
        const Float scale = 1 / max(total, 1e-20f);
        for (Float& share : shares_) share = share * scale;
        if (path.least_reflection > 0) favour_gloss(path.least_reflection);
    }

    const Vec3& normal() const { return base_.z; }
    /// An estimate of all that the surface scatters.
    const Color& albedo() const { return albedo_; }
    const Color& diffuse_albedo() const { return matte_; }
    bool transmits() const { return specular_.transmits() || has(Lobe::translucent); }
    /// What a pane lets through.
    const Color& straight_through() const { return straight_; }

    /// For a sample that walks or goes straight, what multiplies the path's throughput.
    Color weight_of(const BsdfSample& sample) const {
        return select(sample.walks, subsurface_, straight_) /
               max(select(sample.walks, share(Lobe::subsurface), share(Lobe::straight)), 1e-20f);
    }

    BsdfSample sample(Vec2 u, Float u_side) const {
        const auto picked = pick(u.x);
        const auto is = [&](Lobe lobe) { return picked == uint32_t(lobe); };
        Vec3 l;
        Mask lost{};
        const Mask downward = is(Lobe::translucent) | is(Lobe::subsurface);
        if (any(is(Lobe::diffuse) | downward)) {
            const Vec2 disc = in_disc(u);
            l = {disc.x, disc.y, sqrt(1 - u.x) * select(downward, Float(-1), Float(1))};
        }
        if (any(is(Lobe::specular))) {
            l = select(is(Lobe::specular), specular_.sample(u, u_side, lost), l);
            lost = lost & is(Lobe::specular);
        }
        if (any(is(Lobe::fuzz))) l = select(is(Lobe::fuzz), fuzz_.sample(u), l);
        if (has(Lobe::straight)) l = select(is(Lobe::straight), -v_, l);
        l = base_.to_world(l);
        if (any(is(Lobe::coat))) {
            const Vec3 mirrored = coat_basis_.to_world(reflect(coat_.view(), coat_.normal(u)));
            l = select(is(Lobe::coat), mirrored, l);
            lost = lost | (is(Lobe::coat) & (dot(mirrored, base_.z) <= 0));
        }
        return {l, (picked != uint32_t(Lobe::none)) & !lost, is(Lobe::subsurface),
                is(Lobe::straight)};
    }

    [[gnu::noinline, gnu::flatten]] BsdfEval eval(const Vec3& direction) const {
        const Vec3 l = base_.to_local(direction);
        BsdfEval sum;
        const auto add = [&](Lobe lobe, const Color& value, Float pdf) {
            sum.value += value;
            sum.pdf += share(lobe) * pdf;
        };
        const Mask above = l.z > 0;
        if (has(Lobe::specular)) {
            const BsdfEval specular = specular_.eval(l);
            add(Lobe::specular, specular.value * under_, specular.pdf);
        }
        if (has(Lobe::diffuse))
            add(Lobe::diffuse, where(above, diffuse_.eval(l) * body_), max(l.z, 0) * (1 / pi));
        if (has(Lobe::translucent)) {
            const Float pdf = max(-l.z, 0) * (1 / pi);
            add(Lobe::translucent, translucent_ * pdf, pdf);
        }
        if (has(Lobe::fuzz)) {
            const Float pdf = fuzz_.pdf(l);
            add(Lobe::fuzz, fuzz_color_ * pdf, pdf);
        }
        if (has(Lobe::coat)) {
            const Facing facing = coat_.reflection(coat_basis_.to_local(direction));
            const Float pdf = where(above, facing.pdf);
            add(Lobe::coat,
                Color(coat_scale_ * fresnel(facing.cosine, coat_ior_) * pdf * facing.unmasked),
                pdf);
        }
        return sum;
    }

private:
    enum class Lobe : uint8_t {
        specular,
        coat,
        fuzz,
        diffuse,
        translucent,
        subsurface,
        straight,
        none
    };

    bool has(Lobe lobe) const { return (present_ >> int(lobe) & 1) != 0; }
    Float share(Lobe lobe) const { return shares_[size_t(lobe)]; }

    void set(Lobe lobe, const Color& albedo) {
        albedo_ += albedo;
        shares_[size_t(lobe)] = albedo.x + albedo.y + albedo.z;
        if (any(share(lobe) > 0)) present_ |= 1U << int(lobe);
    }

    /// Gives the coat and the specular lobe at least `least` of the samples between them.
    void favour_gloss(float least) {
        const Float gloss = share(Lobe::specular) + share(Lobe::coat);
        const Mask faint = (gloss < least) & (gloss > 1e-3f);
        if (!any(faint)) return;
        const Float more = select(faint, least / gloss, 1);
        const Float less = select(faint, (1 - least) / (1 - gloss), 1);
        for (size_t lobe = 0; lobe < shares_.size(); ++lobe)
            shares_[lobe] = shares_[lobe] * (Lobe(lobe) <= Lobe::coat ? more : less);
    }

    /// Picks a lobe by its share, and stretches `u` so that it is uniform again.
    UInt pick(Float& u) const {
        UInt picked = uint32_t(Lobe::none);
        Float start, width = 1, before;
        for (uint32_t lobe = 0; lobe < shares_.size(); ++lobe) {
            if (!has(Lobe(lobe))) continue;
            const Mask reached = (u >= before) & (shares_[lobe] > 0);
            picked = select(reached, UInt(lobe), picked);
            start = select(reached, before, start);
            width = select(reached, shares_[lobe], width);
            before += shares_[lobe];
        }
        u = min((u - start) / width, 1 - 0x1p-24f);
        return picked;
    }

    void add_fuzz(const OpenPbr& model, Float weight) {
        if (!any(weight > 0)) return;
        fuzz_ = {model.fuzz_roughness, v_};
        const Float covered = weight * fuzz_.albedo();
        fuzz_color_ = under_ * model.fuzz_color * covered;
        set(Lobe::fuzz, fuzz_color_);
        under_ = under_ * (1 - covered);
    }

    void add_coat(const OpenPbr& model, const BsdfContext& path, const Basis& basis,
                  const Vec3& v) {
        if (!any(coat_weight_ > 0)) return;
        coat_basis_ = basis;
        coat_ = {Ggx(model.coat_roughness, model.coat_roughness_anisotropy, path.min_alpha),
                 basis.to_local(v)};
        coat_ior_ = model.coat_ior / path.outer_ior;
        coat_scale_ = coat_weight_ * under_.x;
        const Float reflected = dielectric_albedo(coat_, coat_ior_);
        set(Lobe::coat, Color(coat_scale_ * reflected));

        // The coat sends part of the base's light back down, to be absorbed some more.
        const Float returned =
            saturate(1 - (1 - square(contrast_of(coat_ior_))) / square(coat_ior_));
        const Color dielectric =
            mix(mix(model.base_color, model.subsurface_color, model.subsurface_weight), Color(1),
                model.transmission_weight);
        const Color base = min_each(
            mix(dielectric, model.base_color * model.specular_weight, model.base_metalness),
            Color(1));
        const Color darkening = Color(1 - returned) / (Color(1) - base * returned);
        under_ = under_ * (1 - coat_weight_ * reflected) *
                 mix(Color(1), darkening, coat_weight_ * model.coat_darkening) *
                 mix(Color(1), model.coat_color, coat_weight_);
    }

    /// What lies under the gloss of an opaque dielectric.
    void add_body(const OpenPbr& model, const BsdfContext& path) {
        body_ = under_ * specular_.passing() *
                ((1 - model.base_metalness) * (1 - model.transmission_weight));
        const Float deep = model.subsurface_weight;
        Color color = model.base_color;
        if (any((deep > 0) | path.emerging)) {
            color = color * (1 - deep);
            translucent_ = Color(where(path.emerging, 1));
            if (model.geometry_thin_walled) {
                const Float forward = 0.5f + 0.5f * model.subsurface_scatter_anisotropy;
                color += model.subsurface_color * (deep * (1 - forward));
                translucent_ += body_ * model.subsurface_color * (deep * forward);
            } else {
                // Seen from inside glass, there is no surface to go under.
                color += where(path.inside, model.subsurface_color * deep);
                subsurface_ = where(!path.inside, body_ * deep);
                set(Lobe::subsurface, subsurface_);
                albedo_ += subsurface_ * (model.subsurface_color - Color(1));
            }
            set(Lobe::translucent, translucent_);
        }
        diffuse_ = {color, model.base_diffuse_roughness, v_};
        set(Lobe::diffuse, matte_ = body_ * color);
    }

    Basis base_, coat_basis_;
    Vec3 v_;
    Float coat_weight_, coat_ior_, coat_scale_;
    Specular specular_;
    GgxLobe coat_;
    FuzzLobe fuzz_;
    RoughDiffuse diffuse_;
    Color under_, body_, fuzz_color_, translucent_, subsurface_, straight_, matte_, albedo_;
    std::array<Float, size_t(Lobe::none)> shares_;
    uint32_t present_ = 0;
};

}  // namespace matprev
