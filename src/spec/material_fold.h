#pragma once

#include "spec/material.h"

namespace matprev {

/// The parameter that `expression` gives: a constant or one texture where that says the same, as
/// these are quicker to shade and JSON can hold them.
ParamSpec fold(const Expression& expression, const ParamInfo& info);

}  // namespace matprev
