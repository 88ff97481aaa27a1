#pragma once

#include "regression/results.h"

// Results as text. Names stay text in each format, whatever bytes they hold.
namespace matprev {

/// `references` is the folder that `approve` writes to, relative to the report.
std::string to_json(const Results& results, const std::string& references = {});
std::string to_junit(const Results& results);
/// A page that needs nothing but the report's own images.
std::string to_html(const Results& results);

}  // namespace matprev
