#pragma once

#include <string>

#include "contract/model_info.h"

namespace matprev {

// JSON Schemas, which give editors completion.

std::string material_schema(Models models);
std::string scene_schema(Models models);
std::string manifest_schema();

}  // namespace matprev
