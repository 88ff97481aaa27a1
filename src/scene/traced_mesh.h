#pragma once

#include <memory>

#include "base/diagnostics.h"
#include "base/files.h"
#include "contract/model_info.h"
#include "mesh/mesh.h"

namespace matprev {

/// A mesh with what the kernel needs to trace it, each part built when first asked for.
class TracedMesh {
public:
    explicit TracedMesh(Mesh built) : mesh(std::move(built)) {}

    MeshView view(const MaterialTraits& needs) const;
    /// An estimate, with the parts that are yet to be built.
    size_t bytes() const;

    Mesh mesh;
    std::vector<fs::path> libraries;  ///< The MTL files that its file names.
    Warnings warnings;

private:
    mutable std::shared_ptr<RTCSceneTy> bvh_;
    mutable std::vector<Tangent> tangents_;
};

}  // namespace matprev
