#pragma once

#include <functional>
#include <map>

#include "mesh/primitive.h"
#include "spec/load_context.h"
#include "spec/material.h"

namespace matprev {

using NamedMaterials = std::map<std::string, MaterialSpec>;

/// `unit` is the file's unit of length in that of materials.
using ReadMaterials = std::function<NamedMaterials(const LoadContext& context, double unit)>;

struct ModelRequest {
    fs::path file;
    std::string variant{};  ///< One of the file's sets of materials; empty for the usual one.
    bool smooth = false;    ///< As for `build_mesh`.
};

/// The content of a 3D file, whatever its format.
struct ImportedModel {
    std::vector<Mesh> meshes;
    std::vector<Instance> instances;  ///< Of `meshes`.
    /// The materials by slot name, with their images. They are read apart from the meshes, since a
    /// scene may replace them, and an edit to them must not cost a new BVH.
    ReadMaterials read_materials;
    size_t image_bytes = 0;  ///< What `read_materials` holds on to.
};

/// All of a file that is parsed in memory. One that is too large for that is refused.
std::string read_model_bytes(const fs::path& file, Disk& disk);

/// The meshes and instances that show a file's primitives. One BVH traces faster than many, so they
/// are merged, except for copies that would take much time and memory.
ImportedModel assemble(const ModelRequest& request, std::span<const Primitive> primitives,
                       std::span<const Instance> instances);

/// Decodes vertex colours from sRGB.
void decode_colors(std::vector<Rgba>& colors);

/// Colours that are all white need no shading.
void drop_if_white(std::vector<Rgba>& colors);

/// Names for a file's materials, which may have none or the same: "material 2", "steel 7".
std::vector<std::string> distinct_names(std::vector<std::string> names);

}  // namespace matprev
