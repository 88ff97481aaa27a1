#include "kernel/path/openpbr_shader.h"

#include "kernel/models/openpbr/layers.h"
#include "kernel/path/random_walk.h"
#include "kernel/path/scattering.h"

namespace matprev {
namespace {

/// A shading normal can face away from the viewer, where microfacets are not defined.
Vec3 facing(const Vec3& normal, const Vec3& v) {
    constexpr float least_cosine = 2e-3f;
    const Float shortfall = least_cosine - dot(normal, v);
    return any(shortfall > 0) ? normalize(normal + v * max(shortfall, 0)) : normal;
}

Basis basis_of(const PathVertex& at, const Vec3& plain_normal, const Direction& normal,
               const Direction& tangent, bool oriented) {
    const SurfaceInteraction& point = at.point;
    const Vec3 z = facing(normal.mapped ? point.bent_normal(normal.value) : plain_normal, at.v);
    return oriented ? Basis::around(z, point.from_tangent_space(tangent.value)) : Basis::around(z);
}

BsdfContext context_of(const PathVertex& at, const OpenPbr& model) {
    const Mask clear = (model.transmission_weight > 0) & (model.base_metalness < 1);
    const bool disperses = any(model.transmission_dispersion_scale > 0);
    return {.inside = model.geometry_thin_walled ? Mask{} : at.point.behind & clear,
            .emerging = (at.path.history & History::emerging) != 0,
            .dispersed = (at.path.history & History::dispersed) != 0,
            .wavelength = disperses ? at.sequence.number(Dimensions::wavelength) : 0,
            .min_alpha = at.path.min_alpha,
            .least_reflection = at.wavefront.bounce == 0 ? 0.2f : 0};
}

OpenPbrLayers layers_of(const PathVertex& at, const OpenPbr& model, const BsdfContext& context,
                        bool oriented) {
    const Basis base =
        basis_of(at, at.point.normal, model.geometry_normal, model.geometry_tangent, oriented);
    const Basis coat = any(model.coat_weight > 0)
                           ? basis_of(at, at.point.smooth_normal, model.geometry_coat_normal,
                                      model.geometry_coat_tangent, oriented)
                           : base;
    return {model, context, base, coat, at.v};
}

UInt bit_where(Mask mask, uint32_t bit) { return select(mask, UInt(bit), UInt()); }

class OpenPbrBsdf {
public:
    static constexpr size_t group_size = 1;

    OpenPbrBsdf(const PathVertex& at, const OpenPbr& model, const MaterialView& material)
        : at_(at),
          model_(model),
          context_(context_of(at, model)),
          layers_(layers_of(at, model, context_, material.oriented)),
          bumpy_(material.bumpy() || model.geometry_normal.mapped) {}

    const PathVertex& vertex() const { return at_; }
    const Vec3& normal() const { return layers_.normal(); }
    static bool scatters() { return true; }
    const Color& albedo() const { return layers_.albedo(); }
    const Color& diffuse_albedo() const { return layers_.diffuse_albedo(); }

    Color emission() const {
        if (!any(model_.emission_luminance > 0)) return {};
        return where(!(context_.emerging | context_.inside),
                     model_.emitted(saturate(dot(at_.point.smooth_normal, at_.v))));
    }

    BsdfSample sample(Vec2 u) const {
        const Float u_side = layers_.transmits() ? at_.sequence.number(at_.dimensions.side()) : 0;
        return layers_.sample(u, u_side);
    }

    BsdfEval eval(const Vec3& l) const { return layers_.eval(l); }

    Response eval_punctual(const LightView& /*light*/, const LightSample& sample) const {
        const Float fade = bumpy_ ? at_.point.bump_fade(normal(), sample.direction) : 1;
        return {eval(sample.direction).value * fade * sample.color * pi, {}};
    }

    Mask is_transmitted(const Vec3& l) const {
        return layers_.transmits() ? dot(normal(), l) < 0 : Mask{};
    }

    void continue_paths(const BsdfSample& sample, BsdfEval eval) const;

private:
    const PathVertex& at_;
    const OpenPbr& model_;
    BsdfContext context_;
    OpenPbrLayers layers_;
    bool bumpy_;
};

void OpenPbrBsdf::continue_paths(const BsdfSample& sample, BsdfEval eval) const {
    const auto& [l, valid, walks] = sample;
    if (any(walks))
        eval = {select(walks, layers_.walk_weight(), eval.value), select(walks, 1, eval.pdf)};

    const Mask through = dot(l, layers_.normal()) < 0;
    auto [path, alive] = at_.bounce(l, eval, through);
    alive = alive & valid;
    path.history = path.history | History::sees_discs;
    if (!any(alive & (through | context_.inside))) {
        at_.wavefront.continuing.push(path, alive);
        return;
    }

    // Glass needs many bounces and would turn black at the limit, so its own are not counted.
    const Mask spared = (through | context_.inside) & !context_.emerging &
                        (UInt(History::max_free_bounces) > (path.history & History::free_bounces));
    const Mask refracted =
        model_.geometry_thin_walled ? Mask{} : through & !walks & !context_.emerging;
    path.history =
        (path.history + bit_where(spared, 1)) | bit_where(walks, History::emerging) |
        bit_where(refracted & (model_.transmission_dispersion_scale > 0), History::dispersed);

    const Mask within = (refracted & !context_.inside) | (context_.inside & !through);
    const Mask in_medium = alive & (walks | (within & (model_.transmission_depth > 0)));
    at_.wavefront.continuing.push(path, alive & !in_medium);
    if (any(in_medium)) {
        at_.wavefront.walk.add(
            path, select(walks, model_.subsurface_medium(), model_.transmission_medium()),
            in_medium);
    }
}

OpenPbrLayers layers_at(const Probe& probe, const OpenPbr& model) {
    const Basis flat;
    return {model,
            {},
            flat,
            flat,
            normalize(Vec3(probe.view.x, probe.view.y, max(probe.view.z, 1e-3f)))};
}

}  // namespace

[[gnu::noinline, gnu::flatten]] void ModelShader<OpenPbr>::shade(const PathVertex& at,
                                                                 const OpenPbr& model,
                                                                 const MaterialView& material) {
    const OpenPbrBsdf bsdf(at, model, material);
    if (!at.shades_forward()) {
        matprev::shade(bsdf);
        return;
    }
    at.shade_forward(bsdf.emission() + bsdf.albedo() * at.ambient_light(),
                     [&](const LightView& /*light*/, const LightSample& sample) {
                         return bsdf.eval(sample.direction).value * sample.color * pi;
                     });
}

[[gnu::flatten]] void ModelShader<OpenPbr>::shade(const Wavefront& wavefront,
                                                  const SurfaceView& surface,
                                                  Batch<Arrival>& arrivals) {
    for_each_vertex<OpenPbr>(wavefront, surface, arrivals,
                             [&](const PathVertex& at, const OpenPbr& model, const Hit& /*hit*/) {
                                 shade(at, model, surface.material);
                             });
}

Float ModelShader<OpenPbr>::opacity(const FrameView& frame, const SurfaceView& surface,
                                    const Path& path, const Hit& hit) {
    constexpr size_t index = index_of_parameter<OpenPbr>("geometry_opacity");
    return opacity_at(frame, surface, path, hit, index);
}

Color ModelShader<OpenPbr>::respond(const Probe& probe, const Vec3& l) {
    const auto model = bind_at<OpenPbr>(probe);
    return layers_at(probe, model).eval(l).value * pi;
}

/// A walk under the surface counts with the colour of a thick piece.
Albedo ModelShader<OpenPbr>::albedo(const Probe& probe) {
    auto model = bind_at<OpenPbr>(probe);
    model.transmission_dispersion_scale = 0;
    const OpenPbrLayers layers = layers_at(probe, model);
    const auto total = [&](bool both_sides) {
        return mean_of([&](Vec2 u, Float u_side) {
            const auto [l, valid, walks] = layers.sample(u, u_side);
            const BsdfEval scatter = layers.eval(l);
            const Mask counts = valid & (scatter.pdf > 0) & (l.z > (both_sides ? -2.0f : 0.0f));
            return select(walks, layers.walk_weight() * model.subsurface_color,
                          where(counts, scatter.value / scatter.pdf));
        });
    };
    return {total(false), total(true)};
}

}  // namespace matprev
