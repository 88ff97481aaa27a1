#pragma once

#include <functional>

#include "json/node.h"

namespace matprev {

/// What a file name under `extends` stands for.
struct Base {
    fs::path file;
    Node object;
};

/// Replaces a file name, or an object with `extends`, by the object that it stands for. Each key
/// replaces the base's value. As in an override, it may be a path, and null takes it away.
void expand_extends(Node& node, const std::function<Base(const Node& reference)>& load);

}  // namespace matprev
