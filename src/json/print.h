#pragma once

#include "json/node.h"

namespace matprev {

/// JSON as a person would lay it out: an object on one line, or on several if that is long.
std::string to_json(const Node& node);
std::string to_json_line(const Node& node);

}  // namespace matprev
