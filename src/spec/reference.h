#pragma once

#include <string>

#include "contract/model_info.h"

// Everything that is written about the models from their parameter tables.
namespace matprev {

/// Formulas and parameters, for a terminal.
std::string models_as_text(Models models);

/// The page docs/models.md.
std::string models_as_markdown(Models models);

}  // namespace matprev
