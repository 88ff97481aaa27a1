#pragma once

#include "import/model.h"
#include "scene/traced_mesh.h"

namespace matprev {

/// A model as the cache keeps it. Its materials are not read yet.
struct TracedModel {
    TracedModel(ImportedModel model, Warnings reader_warnings);

    size_t triangle_count() const;
    /// In the units of its file.
    double area() const;
    size_t bytes() const;

    std::vector<std::shared_ptr<const TracedMesh>> meshes;
    std::vector<Instance> instances;
    std::vector<std::string> slot_names;        ///< Of all the meshes.
    std::vector<std::vector<size_t>> slots_of;  ///< Where each mesh's slots are in `slot_names`.
    ReadMaterials read_materials;
    size_t image_bytes;
    Warnings warnings;
};

}  // namespace matprev
