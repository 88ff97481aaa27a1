#include "import/hlsl/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/diagnostics.h"

namespace matprev {
namespace {

constexpr size_t max_megabytes = 2;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_ascii(char c) { return (c & 0x80) == 0; }

/// The length of the string that starts `text`. One that is left open ends with its line.
size_t string_length(std::string_view text) {
    const size_t end = std::min(text.find_first_of("\"\r\n", 1), text.size());
    return end < text.size() && text[end] == '"' ? end + 1 : end;
}

size_t token_length(std::string_view text) {
    if (text[0] == '"') return string_length(text);
    const bool number =
        is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]));
    if (!number && !is_letter(text[0])) return 1;
    size_t length = 1;
    for (; length < text.size(); ++length) {
        const char c = text[length];
        const bool exponent = (c == '-' || c == '+') && (text[length - 1] | ' ') == 'e';
        const bool in_number = number && (c == '.' || exponent);
        if (!is_letter(c) && !is_digit(c) && !in_number) break;
    }
    return length;
}

/// Appends the cleaned start of `text` to `clean`, and returns how much of `text` that took.
size_t clean_next(std::string_view text, std::string& clean) {
    static constexpr std::array<std::pair<std::string_view, char>, 16> replacements{
        {{"\r\n", '\n'},
         {"\r", '\n'},
         {"\u00a0", ' '},
         {"\u2002", ' '},
         {"\u2003", ' '},
         {"\u2009", ' '},
         {"\u200b", ' '},
         {"\u202f", ' '},
         {"\u3000", ' '},
         {"\ufeff", ' '},
         {"\u201c", '"'},
         {"\u201d", '"'},
         {"\u2013", '-'},
         {"\u2212", '-'},
         {"\f", ' '},
         {"\v", ' '}}};
    if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
    if (text.starts_with("/*")) {
        const size_t length = std::min(text.find("*/", 2), text.size() - 2) + 2;
        clean += ' ';
        clean.append(size_t(std::ranges::count(text.substr(0, length), '\n')), '\n');
        return length;
    }
    for (const auto& [found, replacement] : replacements) {
        if (!text.starts_with(found)) continue;
        clean += replacement;
        return found.size();
    }
    const std::string_view token = text.substr(0, token_length(text));
    // glslang wants a point in a number with a suffix: 180.f, not 180f.
    const bool bare_suffix = token.size() > 1 &&
                             std::string_view("fFhH").find(token.back()) != std::string::npos &&
                             std::all_of(token.begin(), token.end() - 1, is_digit);
    clean += token;
    if (bare_suffix) clean.back() = '.';
    return token.size();
}

}  // namespace

std::string clean_shader_source(std::string_view text) {
    std::string clean;
    for (std::string_view rest = text; !rest.empty();) rest.remove_prefix(clean_next(rest, clean));
    return clean;
}

std::string read_shader_source(const fs::path& file, Disk& disk) {
    return clean_shader_source(disk.read_text(file, max_megabytes));
}

void require_ascii(std::string_view code, const std::string& file, int line) {
    for (const Token& token : tokenize(code)) {
        if (is_ascii(token.text[0])) continue;
        throw Error(
            fmt::format("{}:{}: the code holds a character that is not ASCII\n  look for "
                        "full-width punctuation, or a comment without its //",
                        file, line + token.line - 1));
    }
}

bool Token::is_word() const { return !text.empty() && is_letter(text[0]); }

std::string Token::content() const {
    if (!is_string()) return text;
    return text.substr(1, text.size() - (text.size() > 1 && text.back() == '"' ? 2 : 1));
}

std::vector<Token> tokenize(std::string_view text) {
    std::vector<Token> tokens;
    int line = 1;
    bool spaced = false;
    for (size_t offset = 0; offset < text.size();) {
        const char c = text[offset];
        if (c == ' ' || c == '\t' || c == '\n') {
            line += c == '\n' ? 1 : 0;
            spaced = true;
            ++offset;
        } else {
            const size_t length = token_length(text.substr(offset));
            tokens.push_back({std::string(text.substr(offset, length)), line, offset, spaced});
            spaced = false;
            offset += length;
        }
    }
    return tokens;
}

}  // namespace matprev
