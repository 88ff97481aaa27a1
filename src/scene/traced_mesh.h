#pragma once

#include <map>
#include <memory>
#include <span>

#include "contract/model_info.h"
#include "mesh/mesh.h"
#include "scene/bvh.h"

namespace matprev {

/// A mesh with what the kernel needs to trace it, each part built when first asked for.
class TracedMesh {
public:
    explicit TracedMesh(Mesh built) : mesh(std::move(built)) { start_at_widest_corners(mesh); }

    /// `needs` are those of each slot's material, or of one for all.
    MeshView view(std::span<const MaterialTraits> needs, const RenderSettings& settings) const;
    /// An estimate, with the parts that are yet to be built.
    size_t bytes() const;

    Mesh mesh;

private:
    const uint32_t* shells(std::span<const MaterialTraits> needs) const;

    mutable std::array<std::shared_ptr<RTCSceneTy>, 2> bvhs_;  ///< By BvhQuality.

    mutable std::vector<Tangent> tangents_;
    mutable std::map<std::vector<bool>, std::vector<uint32_t>> shells_;  ///< By the solid slots.
};

}  // namespace matprev
