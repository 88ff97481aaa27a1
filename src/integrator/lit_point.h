#pragma once

#include "integrator/lights.h"
#include "integrator/surface.h"
#include "models/parameters.h"
#include "models/reflection.h"

namespace matprev {

/// Light sent toward the viewer, split by what can shadow it as in ShadowRay.
struct Response {
    Color direct, wrapped;
};

/// A model at one surface point, and its response to punctual lights.
template <Lit Model>
class LitPoint {
public:
    LitPoint(const FrameView& frame, const SurfaceView& surface, const Path& path, const Hit& hit)
        : point(locate(frame, surface, path, hit)),
          model(bind_parameters<Model>(MaterialSource{surface.material, point.footprint})),
          v(-path.ray.direction),
          eye_(path.ray.origin),
          normal_mapped_(surface.material.normal_map.textured()) {
        if constexpr (Model::per_vertex)
            corners_ = corners_around(point, frame.objects[surface.object], hit);
    }

    /// What the engine shows: R, with highlights unmasked on the far side.
    Color forward_response(const LightView& light, const Incident& incident) const {
        return respond(light, incident, first_lanes(lanes));
    }

    /// R on the lit side, and only wrapped light beyond the terminator.
    Response path_response(const LightView& light, const Incident& incident) const {
        const Vec3& l = incident.direction;
        const Float cosine = dot(point.normal, l);
        const Mask lit = cosine > 0;
        const Color whole = respond(light, incident, lit);
        // Per vertex, it is interpolation that carries light past the terminator.
        const Color wrapped = Model::per_vertex ? where(!lit, whole) : wrapped_part(incident);
        // Bumps that face the light fade out just before the smooth surface would shadow them.
        const Float fade =
            normal_mapped_ ? smoothstep(4 * dot(point.smooth_normal, l) / max(cosine, 1e-6f)) : 1;
        return {where(lit, max_each(whole - wrapped, Color()) * fade), wrapped};
    }

    SurfacePoint point;
    Model model;
    Vec3 v;

private:
    Color wrapped_part(const Incident& incident) const {
        if constexpr (Wraps<Model>) {
            return model.wrapped(point.normal, incident.direction) * incident.color * model.gain;
        }
        return {};
    }

    /// Outside `unmasked`, corners that face away from the light contribute nothing.
    Color respond(const LightView& light, const Incident& incident, Mask unmasked) const {
        if constexpr (Model::per_vertex) {
            Color sum;
            for (const Corner& corner : corners_) {
                const Incident there = punctual_light(light, corner.position);
                const Color value =
                    model.eval(corner.normal, normalize(eye_ - corner.position), there.direction);
                sum += where(unmasked | (dot(corner.normal, there.direction) > 0),
                             value * there.color * max(corner.weight, 0));
            }
            return sum * model.gain;
        } else {
            return model.eval(point.normal, v, incident.direction) * incident.color * model.gain;
        }
    }

    Vec3 eye_;
    bool normal_mapped_;
    std::array<Corner, Model::per_vertex ? 3 : 0> corners_;
};

}  // namespace matprev
