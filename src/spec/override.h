#pragma once

#include "json/node.h"

namespace matprev {

/// A value from the command line that replaces one in the input.
struct Override {
    std::string option;  ///< As typed, for messages.
    std::string path;    ///< Keys and list indices, separated by dots.
    std::string value;
    fs::path folder{};  ///< What paths in the value are relative to.
};

/// In the studio, a path that does not start with a key of the scene is one of the material.
void apply_override(const Override& change, bool in_studio, Node& scene);

/// Whether the change can affect nothing but a material.
bool is_of_material(const Override& change);

}  // namespace matprev
