#include "kernel/path/openpbr_shader.h"

#include <optional>

#include "kernel/models/openpbr/layers.h"
#include "kernel/path/random_walk.h"
#include "kernel/path/scattering.h"
#include "kernel/path/shade.h"

namespace matprev {
namespace {

/// A shading normal can face away from the viewer, where microfacets are not defined.
Vec3 facing(const Vec3& normal, const Vec3& v) {
    constexpr float least_cosine = 2e-3f;
    const Float shortfall = least_cosine - dot(normal, v);
    return any(shortfall > 0) ? normalize(normal + v * max(shortfall, 0)) : normal;
}

/// Rougher surfaces blur a light enough for light sampling to find its caustics.
constexpr float max_focusing_roughness = 0.3f;

OpenPbrLayers layers_of(const SurfaceInteraction& point, const Vec3& v, const OpenPbr& model,
                        const BsdfContext& context, const MaterialView& material) {
    const bool baked = material.shader == nullptr && material.graph == nullptr;
    const auto basis = [&](Vec3 z, const Direction& normal, const Direction& tangent) {
        if (normal.mapped)
            z = baked ? point.baked_normal(normal.value) : point.bent_normal(normal.value);
        z = facing(z, v);
        return material.oriented ? Basis::around(z, point.from_tangent_space(tangent.value))
                                 : Basis::around(z);
    };
    const Basis base = basis(point.normal, model.geometry_normal, model.geometry_tangent);
    const Basis coat =
        any(model.coat_weight > 0)
            ? basis(point.smooth_normal, model.geometry_coat_normal, model.geometry_coat_tangent)
            : base;
    return {model, context, base, coat, v};
}

/// An OpenPBR surface as the boundary of a solid.
class Boundary {
public:
    Boundary(const PathVertex& at, const OpenPbr& model) : at_(at), model_(model) {
        if (!model.geometry_thin_walled)
            clear = (model.transmission_weight > 0) & (model.base_metalness < 1);
        inside = clear & at.point.behind;
        if (any(at.path.depth() > 0)) {
            const Mask skin = model.geometry_thin_walled ? Mask{} : model.subsurface_weight > 0;
            crossing = at.wavefront.media.classify(at.path, solid(skin), clear, inside);
        }
    }

    /// Updates the stacks of paths that are `refracted` or that start a walk, and of those that
    /// emerge. It sends all that are `alive` on their way.
    [[gnu::noinline]] void cross(Path path, Mask alive, Mask refracted, Mask walks) const {
        MediumStacks& media = at_.wavefront.media;
        const Mask enters = refracted & clear & !inside;
        const Mask leaves_top = alive & (crossing.emerging | (enters & at_.hit.has(Hit::touching)));
        if (any(alive & (leaves_top | (refracted & crossing.listed)))) {
            const Mask was_top = crossing.listed & (crossing.level + 1 == path.depth());
            media.remove(path, crossing.level, alive & refracted & crossing.listed);
            media.remove(path, path.depth() - 1, leaves_top & !(refracted & was_top));
        }

        const Mask fills = alive & (walks | enters | (inside & !refracted & !crossing.emerging));
        if (any(fills)) {
            Medium medium = model_.transmission_medium();
            if (any(walks)) medium = select(walks, model_.subsurface_medium(), medium);
            // An open shell may never be left, so its medium lasts only to the next surface.
            const Mask closed = (at_.point.shell & ShellBits::open) == 0;
            const Mask lasts = alive & (walks | (enters & closed));
            if (any(lasts)) media.push(path, solid(walks), medium, lasts);
            const Mask dense = fills & (max_component(medium.extinction) > 0);
            at_.wavefront.walk.add(path, medium, dense);
            at_.wavefront.continuing.push(path, fills & !dense);
        }
        at_.wavefront.send(path, alive & !fills);
    }

    Mask clear;   ///< It is glass or liquid.
    Mask inside;  ///< And the path comes from within.
    Crossing crossing;

private:
    Solid solid(Mask subsurface) const {
        const uint32_t object = at_.frame.surfaces[at_.surface_index].object;
        return {at_.surface_index, (at_.point.shell >> ShellBits::number_shift << 12) + object,
                model_.specular_ior, subsurface};
    }

    const PathVertex& at_;
    const OpenPbr& model_;
};

BsdfContext context_of(const PathVertex& at, const OpenPbr& model, const Boundary& boundary) {
    const bool disperses = any(model.transmission_dispersion_scale > 0);
    return {
        .inside = boundary.inside,
        .emerging = boundary.crossing.emerging,
        .dispersed = at.path.has(History::dispersed),
        .wavelength = disperses ? at.sequence.number(Dimensions::wavelength) : 0,
        // A pane transmits as a smooth one does, so a rough reflection would not make up the rest.
        .min_alpha = at.path.min_alpha * (at.optics.pane ? 0.15f : 1.0f),
        .least_reflection = at.wavefront.bounce == 0 ? 0.25f : 0,
        .outer_ior = boundary.crossing.outer_ior,
        .pane = at.optics.pane};
}

class OpenPbrBsdf {
public:
    static constexpr size_t group_size = 1;

    OpenPbrBsdf(const PathVertex& at, const OpenPbr& model, const MaterialView& material,
                const Boundary& boundary)
        : at_(at),
          model_(model),
          boundary_(boundary),
          context_(context_of(at, model, boundary)),
          layers_(layers_of(at.point, at.v, model, context_, material)),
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

    Mask focuses() const {
        const CausticMap& map = at_.frame.caustics;
        if (!at_.optics.focuses || map.radius == 0) return {};
        const Vec3 offset = at_.point.position - Vec3(map.center);
        return (model_.specular_roughness <= max_focusing_roughness) &
               (model_.base_metalness + model_.transmission_weight >= 0.5f) &
               (dot(offset, offset) < square(map.radius));
    }

    void continue_paths(const BsdfSample& sample, BsdfEval eval) const;

private:
    const PathVertex& at_;
    const OpenPbr& model_;
    const Boundary& boundary_;
    BsdfContext context_;
    OpenPbrLayers layers_;
    bool bumpy_;
};

void OpenPbrBsdf::continue_paths(const BsdfSample& sample, BsdfEval eval) const {
    const auto& [l, valid, walks, straight] = sample;
    if (any(straight)) {
        Path next = at_.pass_through();
        next.throughput = next.throughput * layers_.weight_of(sample);
        at_.wavefront.send(next, at_.active & straight);
    }
    if (any(walks))
        eval = {select(walks, layers_.weight_of(sample), eval.value), select(walks, 1, eval.pdf)};

    const Mask through = dot(l, layers_.normal()) < 0;
    // Glass needs many bounces and would turn black at the limit, so its own are not counted.
    const Mask free = (through | context_.inside | (at_.path.depth() > 0)) & !context_.emerging;
    auto [path, alive] = at_.bounce(l, eval, {through, free, focuses()});
    alive = alive & valid & !straight;
    path.history = path.history | History::sees_discs;
    const bool photons = at_.frame.pass == RenderPass::photons;
    if (photons) alive = alive & focuses();
    if (!any(alive & (through | context_.inside))) {
        at_.wavefront.send(path, alive);
        return;
    }

    const Mask refracted = boundary_.clear & through & !walks & !context_.emerging;
    path.history = path.history | bits_where(refracted & (model_.transmission_dispersion_scale > 0),
                                             History::dispersed);
    if (photons) {
        // Camera paths carry radiance over the square of the index, so photons must too (Veach
        // 1996).
        const Float squared = square(model_.specular_ior / context_.outer_ior);
        path.throughput =
            path.throughput * select(refracted, select(context_.inside, squared, 1 / squared), 1);
    }
    boundary_.cross(path, alive, refracted, walks);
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
    const Boundary boundary(at, model);
    std::optional<PathVertex> rest;
    if (const Mask hidden = at.active & boundary.crossing.hidden; any(hidden)) {
        boundary.cross(at.pass_through(), hidden, hidden, {});
        rest.emplace(at).active = at.active & !hidden;
    }
    const OpenPbrBsdf bsdf(rest ? *rest : at, model, material, boundary);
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

SurfaceOptics ModelShader<OpenPbr>::optics(const MaterialView& material) {
    const auto least = [&](std::string_view name) {
        return extremes_of<OpenPbr>(material, name).x;
    };
    const auto most = [&](std::string_view name) { return extremes_of<OpenPbr>(material, name).y; };
    const bool smooth = most("specular_roughness") <= 0.03f &&
                        most("coat_weight") * most("coat_roughness") <= 0.03f;
    const bool pane = smooth && material.graph == nullptr && most("geometry_thin_walled") > 0 &&
                      most("transmission_weight") > 0 && most("subsurface_weight") == 0;
    return {.emission = most("emission_luminance") / nits_at_white * most("emission_color"),
            .pane = pane,
            .focuses = !pane && least("specular_roughness") <= max_focusing_roughness &&
                       most("base_metalness") + most("transmission_weight") >= 0.5f};
}

[[gnu::flatten]] Color pane_transmittance(const FrameView& frame, const SurfaceView& surface,
                                          const Path& path, const Hit& hit) {
    const SurfaceInteraction point = locate(frame, surface, path, hit);
    const auto model = bind_parameters<OpenPbr>(MaterialSource{surface.material, point.footprint});
    BsdfContext context;
    context.pane = true;
    return layers_of(point, -path.ray.direction, model, context, surface.material)
        .straight_through();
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
            const BsdfSample sample = layers.sample(u, u_side);
            const auto& [l, valid, walks, straight] = sample;
            const BsdfEval scatter = layers.eval(l);
            const Mask counts = valid & (scatter.pdf > 0) & (l.z > (both_sides ? -2.0f : 0.0f));
            return select(walks, layers.weight_of(sample) * model.subsurface_color,
                          where(counts, scatter.value / scatter.pdf));
        });
    };
    return {total(false), total(true)};
}

}  // namespace matprev
