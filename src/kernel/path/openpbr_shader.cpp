#include "kernel/path/openpbr_shader.h"

#include "kernel/models/openpbr/layers.h"
#include "kernel/path/control.h"
#include "kernel/path/walker.h"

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

Encounter encounter_of(const PathVertex& at, const OpenPbr& model) {
    const Mask clear = (model.transmission_weight > 0) & (model.base_metalness < 1);
    const bool disperses = any(model.transmission_dispersion_scale > 0);
    return {.inside = model.geometry_thin_walled ? Mask{} : at.point.behind & clear,
            .emerging = (at.path.history & History::emerging) != 0,
            .dispersed = (at.path.history & History::dispersed) != 0,
            .wavelength = disperses ? at.sequence.number(Dimensions::wavelength) : 0,
            .blur = at.path.blur,
            .least_reflection = at.wavefront.bounce == 0 ? 0.2f : 0};
}

void sample_lights(const PathVertex& at, const OpenPbrLayers& layers, bool bumpy,
                   Control& control) {
    const auto scatter = [&](const Vec3& l) {
        Scatter result = layers.scatter(l);
        if (bumpy) result.value = result.value * at.point.bump_fade(layers.normal(), l);
        return result;
    };
    const auto candidate = [&](size_t index) {
        const LightView& light = at.frame.lights[index];
        if (is_punctual(light.kind) && light.shadow_spread == 0) {
            return at.from_punctual(index, [&](const Incident& incident) {
                return Response{scatter(incident.direction).value * incident.color * pi, {}};
            });
        }
        const Incident incident = at.toward_extended(index);
        const Scatter scattered = layers.scatter(incident.direction);
        control.add_light(index, incident, scattered.pdf);
        return PathVertex::from_extended(incident, scattered);
    };
    at.sample_lights(candidate, layers.transmits() ? &layers.normal() : nullptr);
}

UInt bit_where(Mask mask, uint32_t bit) { return select(mask, UInt(bit), UInt()); }

void bounce(const PathVertex& at, const OpenPbr& model, const OpenPbrLayers& layers,
            const Encounter& encounter, Control& control) {
    const Float u_side = layers.transmits() ? at.sequence.number(at.dimensions.side()) : 0;
    const auto [l, valid, walks] =
        layers.sample(at.sequence.point(at.dimensions.direction()), u_side);
    Scatter scatter = layers.scatter(l);
    control.finish(layers.matte_albedo(), l, where(valid & !walks, scatter.pdf));
    if (any(walks))
        scatter = {select(walks, layers.walk_weight(), scatter.value),
                   select(walks, 1, scatter.pdf)};

    const Mask through = dot(l, layers.normal()) < 0;
    auto [path, alive] = at.bounce(l, scatter, through);
    alive = alive & valid;
    path.history = path.history | History::sees_discs;
    if (!any(alive & (through | encounter.inside))) {
        at.wavefront.continuing.push(path, alive);
        return;
    }

    // Glass needs many bounces and would turn black at the limit, so its own are not counted.
    const Mask spared = (through | encounter.inside) & !encounter.emerging &
                        (UInt(History::max_free_bounces) > (path.history & History::free_bounces));
    const Mask refracted =
        model.geometry_thin_walled ? Mask{} : through & !walks & !encounter.emerging;
    path.history =
        (path.history + bit_where(spared, 1)) | bit_where(walks, History::emerging) |
        bit_where(refracted & (model.transmission_dispersion_scale > 0), History::dispersed);

    const Mask within = (refracted & !encounter.inside) | (encounter.inside & !through);
    const Mask in_medium = alive & (walks | (within & (model.transmission_depth > 0)));
    at.wavefront.continuing.push(path, alive & !in_medium);
    if (any(in_medium)) {
        at.wavefront.walker.add(
            path, select(walks, model.subsurface_medium(), model.transmission_medium()), in_medium);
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
    const bool picture = at.frame.layer == Layer::picture;
    const SurfaceInteraction& point = at.point;
    const Encounter encounter = encounter_of(at, model);
    if (picture && any(model.emission_luminance > 0)) {
        at.emit(where(!(encounter.emerging | encounter.inside),
                      model.emitted(saturate(dot(point.smooth_normal, at.v)))));
    }
    if (!any(at.active)) return;

    const Basis base = basis_of(at, point.normal, model.geometry_normal, model.geometry_tangent,
                                material.oriented);
    const Basis coat = any(model.coat_weight > 0)
                           ? basis_of(at, point.smooth_normal, model.geometry_coat_normal,
                                      model.geometry_coat_tangent, material.oriented)
                           : base;
    const OpenPbrLayers layers(model, encounter, base, coat, at.v);
    if (!picture) {
        at.describe(layers.albedo(), layers.normal());
    } else if (at.frame.settings.shading == Shading::forward) {
        at.shade_forward(layers.albedo() * at.ambient_light(),
                         [&](const LightView& /*light*/, const Incident& incident) {
                             return layers.scatter(incident.direction).value * incident.color * pi;
                         });
    } else {
        Control control(at, layers.normal());
        sample_lights(at, layers, material.normal_map.textured() || model.geometry_normal.mapped,
                      control);
        bounce(at, model, layers, encounter, control);
    }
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
    const Footprint footprint = surface.material.parameters[index].textured()
                                    ? locate(frame, surface, path, hit).footprint
                                    : Footprint();
    return MaterialSource{surface.material, footprint}.varying(index).x;
}

Color ModelShader<OpenPbr>::respond(const Probe& probe, const Vec3& l) {
    const auto model = bind_at<OpenPbr>(probe);
    return layers_at(probe, model).scatter(l).value * pi;
}

/// A walk under the surface counts with the colour of a thick piece.
Albedo ModelShader<OpenPbr>::albedo(const Probe& probe) {
    auto model = bind_at<OpenPbr>(probe);
    model.transmission_dispersion_scale = 0;
    const OpenPbrLayers layers = layers_at(probe, model);
    const auto total = [&](bool both_sides) {
        return mean_of([&](Vec2 u, Float u_side) {
            const auto [l, valid, walks] = layers.sample(u, u_side);
            const Scatter scatter = layers.scatter(l);
            const Mask counts = valid & (scatter.pdf > 0) & (l.z > (both_sides ? -2.0f : 0.0f));
            return select(walks, layers.walk_weight() * model.subsurface_color,
                          where(counts, scatter.value / scatter.pdf));
        });
    };
    return {total(false), total(true)};
}

}  // namespace matprev
