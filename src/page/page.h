#pragma once

#include <string>
#include <string_view>

namespace matprev {

/// A page that needs no other file. In `html`, the style sheet and widgets that all pages share
/// take the place of `<!-- shared -->`. So does `json`, which scripts find as `pageData`.
std::string make_page(std::string_view html, std::string_view json);

}  // namespace matprev
