#pragma once

#include <nlohmann/json_fwd.hpp>

#include "viewer/viewed_folder.h"

// What a page needs in order to draw its controls, taken from the parameter tables.
namespace matprev {

/// The choices that are the same for every input.
nlohmann::json describe_choices(Models models);

/// The stage and the materials that `renderer` has loaded.
nlohmann::json describe_scene(Renderer& renderer, const ViewedFolder::Loaded& loaded);

/// The material that a description's `pointer` stands for. Null if there is none.
const MaterialSpec* find_material(const Document& document, const std::string& pointer);

}  // namespace matprev
