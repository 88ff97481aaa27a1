#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace matprev {

using Report = nlohmann::ordered_json;

/// The one JSON object of `--json`. File names need not be UTF-8, but JSON must.
inline void print_report(const Report& report) {
    fmt::print("{}\n", report.dump(2, ' ', false, Report::error_handler_t::replace));
}

}  // namespace matprev
