#pragma once

#include "graph/graph.h"

namespace matprev {

/// Part of a response to light: a shape that depends on the light, times a colour that does not.
struct Term {
    Value shape;
    Values color;
};

/// Splits the three channels of `response` into a sum of terms, such as albedo times n.l plus
/// specular colour times a highlight. Shapes can be integrated once, while colours vary freely.
std::vector<Term> split_into_terms(const Values& response);

}  // namespace matprev
