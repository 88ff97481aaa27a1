#pragma once

#include "spec/override.h"
#include "spec/scene_spec.h"

namespace matprev {

/// How to show a material or mesh that comes without a scene. Empty means the default.
struct Stage {
    std::string shape, mesh, environment;

    bool operator==(const Stage&) const = default;
};

/// What to show: a file, and what the command line says about it.
struct Request {
    fs::path file;
    Stage stage{};
    std::vector<Override> overrides{};
    std::optional<Node> content{};  ///< A scene or a material, in place of what the file holds.
};

/// Every value that an input sets, as text, by its `--set` path.
using InputValues = std::map<std::string, std::string>;

struct Document {
    SceneSpec scene;
    InputValues values;
    Node root;               ///< The scene, after `extends` and overrides.
    bool in_studio = false;  ///< The input is a material or a mesh alone.
};

/// Reads a scene, or puts a material or a model into the studio.
Document load_document(const Request& request, const LoadContext& context);

}  // namespace matprev
