#pragma once

#include "kernel/models/reflection.h"
#include "kernel/path/model_shader.h"
#include "kernel/path/scattering.h"

// Shading for the models that are one formula R.
namespace matprev {

/// A model at one surface point, and its response to punctual lights.
template <Lit Model>
class LitPoint {
public:
    LitPoint(const PathVertex& at, const Model& model, const SurfaceView& surface, const Hit& hit)
        : at_(at), model_(model) {
        if constexpr (Model::per_vertex)
            corners_ = corners_around(at.point, at.frame.objects[surface.object], hit);
    }

    /// What the engine shows: R, with highlights unmasked on the far side.
    Color forward_response(const LightView& light, const LightSample& incident) const {
        return respond(light, incident, first_lanes(lanes));
    }

    /// R on the lit side, and only wrapped light beyond the terminator.
    Response path_response(const LightView& light, const LightSample& incident) const {
        const Vec3& l = incident.direction;
        const Mask lit = dot(at_.point.normal, l) > 0;
        const Color whole = respond(light, incident, lit);
        // Per vertex, it is interpolation that carries light past the terminator.
        const Color wrapped = Model::per_vertex ? where(!lit, whole) : wrapped_part(incident);
        return at_.split(l, whole, wrapped);
    }

private:
    Color wrapped_part(const LightSample& incident) const {
        if constexpr (Wraps<Model>) {
            return model_.wrapped(at_.point.normal, incident.direction) * incident.color *
                   model_.gain;
        }
        return {};
    }

    /// Outside `unmasked`, corners that face away from the light contribute nothing.
    Color respond(const LightView& light, const LightSample& incident, Mask unmasked) const {
        if constexpr (Model::per_vertex) {
            Color sum;
            for (const Corner& corner : corners_) {
                const LightSample there = punctual_light(light, corner.position);
                const Color value =
                    model_.eval(corner.normal, normalize(at_.path.ray.origin - corner.position),
                                there.direction);
                sum += where(unmasked | (dot(corner.normal, there.direction) > 0),
                             value * there.color * max(corner.weight, 0));
            }
            return sum * model_.gain;
        } else {
            return model_.eval(at_.point.normal, at_.v, incident.direction) * incident.color *
                   model_.gain;
        }
    }

    const PathVertex& at_;
    const Model& model_;
    std::array<Corner, Model::per_vertex ? 3 : 0> corners_;
};

template <Lit Model>
class ClassicBsdf {
public:
    static constexpr size_t group_size = 1;

    ClassicBsdf(const PathVertex& at, const Model& model, const LitPoint<Model>& lit)
        : at_(at), model_(model), lit_(lit), reflection_(model, at.point.normal, at.v) {}

    const PathVertex& vertex() const { return at_; }
    const Vec3& normal() const { return at_.point.normal; }
    static bool scatters() { return true; }
    static Color emission() { return {}; }
    Color albedo() const { return model_.albedo(dot(normal(), at_.v)); }
    const Color& diffuse_albedo() const { return model_.color; }
    BsdfSample sample(Vec2 u) const { return {reflection_.sample(u)}; }
    BsdfEval eval(const Vec3& l) const { return reflection_.eval(l); }
    Response eval_punctual(const LightView& light, const LightSample& sample) const {
        return lit_.path_response(light, sample);
    }

private:
    const PathVertex& at_;
    const Model& model_;
    const LitPoint<Model>& lit_;
    Reflection<Model> reflection_;
};

template <Lit Model>
struct ModelShader<Model> {
    [[gnu::flatten]] static void shade(const Wavefront& wavefront, const SurfaceView& surface,
                                       Batch<Arrival>& arrivals) {
        const auto shade_vector = [&](const PathVertex& at, const Model& model, const Hit& hit) {
            if (!any(at.active)) return;
            const LitPoint<Model> lit(at, model, surface, hit);
            if (at.shades_forward()) {
                at.shade_forward(model.ambient(at.ambient_light()),
                                 [&](const LightView& light, const LightSample& incident) {
                                     return lit.forward_response(light, incident);
                                 });
            } else {
                matprev::shade(ClassicBsdf<Model>(at, model, lit));
            }
        };
        for_each_vertex<Model>(wavefront, surface, arrivals, shade_vector);
    }

    static Color respond(const Probe& probe, const Vec3& l) {
        const auto model = bind_at<Model>(probe);
        return model.eval({0, 0, 1}, Vec3(probe.view), l) * model.gain;
    }

    static Albedo albedo(const Probe& probe) {
        const auto model = bind_at<Model>(probe);
        const Vec3 n(0, 0, 1), v(probe.view);
        const Reflection reflection(model, n, v);
        const Rgb formula = mean_of([&](Vec2 u, Float /*spare*/) {
            const Vec3 l = reflection.sample(u);
            const Float pdf = reflection.pdf(l);
            return where((l.z > 0) & (pdf > 0), model.eval(n, v, l) / (pi * pdf));
        });
        return {formula, min_each(formula, Rgb(1))};
    }
};

template <Emits Model>
struct ModelShader<Model> {
    static void shade(const Wavefront& wavefront, const SurfaceView& surface,
                      Batch<Arrival>& arrivals) {
        for_each_vertex<Model>(wavefront, surface, arrivals,
                               [&](const PathVertex& at, const Model& model, const Hit& /*hit*/) {
                                   if (wavefront.frame.layer == Layer::picture) {
                                       at.emit(model.emitted());
                                   } else {
                                       at.describe(model.emitted(), at.point.normal);
                                   }
                               });
    }

    static SurfaceOptics optics(const MaterialView& material) {
        return {.emission = extremes_of<Model>(material, "color").y};
    }

    static Color respond(const Probe& /*probe*/, const Vec3& /*l*/) { return {}; }
    static Albedo albedo(const Probe& /*probe*/) { return {}; }
};

}  // namespace matprev
