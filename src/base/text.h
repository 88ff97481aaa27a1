#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace matprev {

using Words = std::vector<std::string>;

/// Changes only A to Z, whatever the locale.
std::string lowercase(std::string_view text);

std::string replace_all(std::string_view text, char from, std::string_view to);

/// "1 frame", "2 frames"
std::string counted(int64_t count, std::string_view noun);

/// The start of `text`, with control characters replaced, for quoting in a message.
std::string excerpt(std::string_view text);

/// `text` as XML can hold it: with marks in place of control characters and of bytes that are not
/// UTF-8.
std::string printable(const std::string& text);

/// `text` with escapes such as \x1b in place of the control characters that a terminal would obey.
/// Line feeds stay.
std::string for_terminal(std::string_view text);

/// JSON as text. File names need not be UTF-8, so such bytes are replaced.
template <class Json>
std::string dump(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace matprev
