#pragma once

#include "import/materialx/evaluator.h"

namespace matprev::materialx {

/// A parameter of one of matprev's models.
struct Parameter {
    std::string name;
    Values values;  ///< Colours are linear Rec. 709.
    Element source;
};

struct Surface {
    std::string_view model = "openpbr";
    std::vector<Parameter> parameters{};
};

/// The surface that a material, a shader node or an output of a pattern shows.
Surface translate_surface(Evaluator& evaluator, Element element, Models models);

}  // namespace matprev::materialx
