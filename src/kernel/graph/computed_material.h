#pragma once

#include "kernel/graph/material_source.h"
#include "kernel/graph/points.h"

namespace matprev {

/// What a material's graph gives its parameters, at up to 64 points of one surface. A thread uses
/// one at a time.
class ComputedMaterial {
public:
    ComputedMaterial(const FrameView& frame, const ObjectView& object, const MaterialView& material,
                     size_t vectors);

    /// The shading normal, on the side of the ray.
    Vec3 normal(size_t vector, const SurfaceInteraction& point) const;

    /// Out of line, to keep it apart from the code for plain materials.
    template <class Model>
    [[gnu::noinline, gnu::flatten]] Model bind(size_t vector,
                                               const SurfaceInteraction& point) const {
        return bind_parameters<Model>(Source{{material_, point.footprint}, points, vector, point});
    }

    GraphPoints points;

private:
    struct Source : MaterialSource {
        const GraphPoints& points;
        size_t vector;
        const SurfaceInteraction& point;

        Vec3 output(size_t index) const {
            return points.finite(Section::point, size_t(material.parameters[index].output), vector);
        }

        Color varying(size_t index) const {
            return material.parameters[index].computed() ? output(index)
                                                         : MaterialSource::varying(index);
        }

        Direction direction(size_t index) const {
            if (!material.parameters[index].computed()) return MaterialSource::direction(index);
            const Vec3 w = output(index) * point.side;
            return {{dot(w, point.tangent), dot(w, point.bitangent), dot(w, point.smooth_normal)},
                    true};
        }
    };

    const MaterialView& material_;
};

/// The opacity of a material whose graph computes it.
Float computed_opacity(const FrameView& frame, const SurfaceView& surface, const Path& path,
                       const Hit& hit);

}  // namespace matprev
