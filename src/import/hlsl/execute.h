#pragma once

#include <functional>
#include <string>

#include "graph/graph.h"

namespace matprev {

class Spirv;

/// Global variables by name.
using Globals = std::map<std::string, Values, std::less<>>;

/// Carries out a function of the stand-ins whose name starts with `matprev_host_`. It is given the
/// rest of the name. Derivatives arrive as "ddx" and "ddy".
using HostFunctions = std::function<Values(std::string_view, const std::vector<Values>&)>;

/// Runs a module on symbols instead of numbers, which records it in `graph` as scalar code without
/// calls or branches. Returns the globals as it left them; "discard" says where it discarded.
/// `bound` is assigned at the start, and again when the module calls `matprev_host_bind`.
Globals execute(const Spirv& module, Graph& graph, const Globals& bound, const HostFunctions& host);

}  // namespace matprev
