#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/disk.h"

namespace matprev {

/// Code without comments, with the same lines. What web pages put in place of
/// spaces, quotes and minus signs is undone.
std::string clean_shader_source(std::string_view text);
std::string read_shader_source(const fs::path& file, Disk& disk);

/// Throws at the first character that HLSL does not allow. `code` starts at `line` of `file`.
void require_ascii(std::string_view code, const std::string& file, int line);

/// A word, a number, a string with its quotes, or one other character.
struct Token {
    std::string text;
    int line = 0;
    size_t offset = 0;
    bool spaced = false;  ///< White space comes before it.

    bool is_word() const;
    bool is_string() const { return text.starts_with('"'); }
    /// A string without its quotes.
    std::string content() const;
};

std::vector<Token> tokenize(std::string_view text);

}  // namespace matprev
