#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace matprev {

std::string counted(int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string for_terminal(std::string_view text) {
    std::string safe;
    for (size_t i = 0; i < text.size(); ++i) {
        // UTF-8 writes the second set of control characters as C2 80 to C2 9F.
        const bool second_set =
            text[i] == '\xC2' && i + 1 < text.size() && uint8_t(text[i + 1]) >> 5 == 4;
        const auto code = uint8_t(text[second_set ? ++i : i]);
        const bool control = second_set || code == 127 || (code < ' ' && code != '\n');
        safe += control ? fmt::format("\\x{:02x}", code) : std::string(1, char(code));
    }
    return safe;
}

std::string excerpt(std::string_view text) {
    constexpr size_t max_length = 60;
    std::string result(text.substr(0, max_length));
    std::ranges::replace_if(result, [](char c) { return (c >= 0 && c < ' ') || c == 127; }, '?');
    return text.size() > max_length ? result + "..." : result;
}

std::string lowercase(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
    return result;
}

std::string replace_all(std::string_view text, char from, std::string_view to) {
    std::string result;
    for (const char& c : text) result += c == from ? to : std::string_view(&c, 1);
    return result;
}

std::string printable(const std::string& text) {
    std::string valid = nlohmann::json::parse(dump(nlohmann::json(text)));
    std::ranges::replace_if(valid, [](unsigned char c) { return c < ' ' && c != '\n'; }, '?');
    return valid;
}

}  // namespace matprev
