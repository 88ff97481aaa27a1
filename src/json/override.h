#pragma once

#include <span>

#include "base/text.h"
#include "json/node.h"

namespace matprev {

/// A value from the command line or a manifest that replaces one in the input.
struct Override {
    std::string option;  ///< As typed, for messages.
    std::string path;    ///< Keys and list indices, separated by dots.
    std::string value;   ///< "null" takes the key away.
    fs::path folder{};   ///< What paths in the value are relative to.
};

/// Dots or slashes part the steps. A path that starts with a slash is a JSON pointer (RFC 6901),
/// whose keys may hold dots.
Words split_path(std::string_view path);
std::string to_pointer(const Words& steps);

/// Null if `root` has nothing at `steps`.
const Node* find_at(const Node& root, std::span<const std::string> steps);

/// Puts `value` at `steps` under `root`, adding the objects that are missing. A null value takes
/// the key away, if it is there.
void set_at(Node& root, const Words& steps, Node value);

Node value_of(const Override& change);

}  // namespace matprev
