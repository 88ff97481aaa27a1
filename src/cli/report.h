#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"

namespace matprev {

using Report = nlohmann::ordered_json;

/// The one JSON object of `--json`.
inline void print_report(const Report& report) { fmt::print("{}\n", dump(report, 2)); }

}  // namespace matprev
