#pragma once

#include "spec/material.h"

namespace matprev {

/// A number with so many digits.
Node number_node(double number, const Place& place, int digits = 6);

/// The inverse of `parse_parameter`, or nothing if JSON cannot say it. `image` is the name of the
/// parameter's texture, if it has one.
std::optional<Node> parameter_node(const ParamSpec& parameter, const ParamInfo& info,
                                   const Place& place, const Node& image);

}  // namespace matprev
