#pragma once

#include <memory>

#include "contract/model_info.h"
#include "mesh/mesh.h"
#include "scene/bvh.h"

namespace matprev {

/// A mesh with what the kernel needs to trace it, each part built when first asked for.
class TracedMesh {
public:
    explicit TracedMesh(Mesh built) : mesh(std::move(built)) { start_at_widest_corners(mesh); }

    MeshView view(const MaterialTraits& needs, const RenderSettings& settings) const;
    /// An estimate, with the parts that are yet to be built.
    size_t bytes() const;

    Mesh mesh;

private:
    mutable std::array<std::shared_ptr<RTCSceneTy>, 2> bvhs_;  ///< By BvhQuality.

    mutable std::vector<Tangent> tangents_;
};

}  // namespace matprev
