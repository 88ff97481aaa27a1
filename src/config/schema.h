#pragma once

#include <string>

#include "contract/model_info.h"

namespace matprev {

/// The JSON Schema of a scene, with that of a material inside it.
std::string scene_schema(Models models);

}  // namespace matprev
