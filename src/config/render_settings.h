#pragma once

#include "config/values.h"
#include "contract/settings.h"

namespace matprev {

RenderSettings parse_render_settings(const Node& node, Problems& problems);

/// The JSON of a `render` section that gives these settings.
std::string to_json(const RenderSettings& settings);

}  // namespace matprev
