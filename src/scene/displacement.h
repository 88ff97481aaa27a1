#pragma once

#include "contract/kernel_api.h"
#include "scene/assets.h"

namespace matprev {

inline bool is_displaced(const MaterialSpec& material) {
    return material.height && material.height->displace;
}

/// Moves a scene's meshes by their materials' height maps. They share one budget of triangles.
class Displacement {
public:
    Displacement(const Assets& assets, const RenderSettings& settings, const KernelApi& kernel,
                 Cache& cache);

    /// `mesh` itself, unless one of its materials, by slot or one for all, is displaced.
    std::shared_ptr<const TracedMesh> apply(std::shared_ptr<const TracedMesh> mesh,
                                            std::span<const MaterialSpec* const> materials) const;

private:
    const LoadedTextures& textures_;
    const KernelApi& kernel_;
    Cache& cache_;
    size_t budget_;  ///< Of each mesh.
};

}  // namespace matprev
