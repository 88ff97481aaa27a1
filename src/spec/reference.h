#pragma once

#include <string>

#include "contract/model_info.h"

// Everything that is written about the models from their parameter tables.
namespace matprev {

/// "a number from 1 to 4096"
std::string describe_type(const ParamInfo& parameter);
std::string describe_default(const ParamInfo& parameter);

/// Formulas and parameters, for a terminal.
std::string models_as_text(Models models);

/// The page docs/models.md.
std::string models_as_markdown(Models models);

}  // namespace matprev
