#pragma once

#include "base/text.h"
#include "json/node.h"

namespace matprev {

/// Sets one value in valid JSON text, or without a `value` takes its key away. All else stays as it
/// was written, comments included. A new key goes last in its object.
void edit_json(std::string& text, const Words& steps, const Node* value);

}  // namespace matprev
