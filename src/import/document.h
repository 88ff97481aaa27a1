#pragma once

#include "spec/override.h"
#include "spec/scene_spec.h"

namespace matprev {

/// The built-in environments are gentle, and come out clean with less than the usual effort.
inline constexpr int studio_samples = 16;

/// How to show a material or mesh that comes without a scene. Empty means the default.
struct Stage {
    std::string shape, mesh, environment;
};

/// Every value that an input sets, as text, by its `--set` path.
using InputValues = std::map<std::string, std::string>;

struct Document {
    SceneSpec scene;
    InputValues values;
    std::vector<fs::path> files;  ///< The scenes and materials that were read.
};

/// Reads a scene, or puts a material or an OBJ file into the studio.
Document load_document(const fs::path& file, const Stage& stage,
                       std::span<const Override> overrides, Models models);

}  // namespace matprev
