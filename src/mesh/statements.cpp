#include "mesh/statements.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/diagnostics.h"

namespace matprev {
namespace {

constexpr size_t max_megabytes = 4096;

bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

}  // namespace

bool is_finite_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
    return error == std::errc() && end == word.end() && std::abs(value) <= 1e30;
}

Statements::Statements(const fs::path& file)
    : name_(file.string()), text_(read_text(file, max_megabytes)) {}

bool Statements::next() {
    words_.clear();
    for (bool continued = false; (continued || words_.empty()) && offset_ < text_.size();) {
        const std::string_view rest = std::string_view(text_).substr(offset_);
        const std::string_view line(rest.begin(), std::ranges::find_if(rest, [](char c) {
                                        return c == '\n' || c == '\r';
                                    }));
        offset_ += line.size() + (rest.substr(line.size()).starts_with("\r\n") ? 2 : 1);
        ++lines_read_;
        if (!continued) line_ = lines_read_;

        const size_t earlier_words = words_.size();
        split(line);
        continued = words_.size() > earlier_words && words_.back().ends_with('\\');
        if (continued) words_.back().remove_suffix(1);
        if (continued && words_.back().empty()) words_.pop_back();
    }
    return !words_.empty();
}

void Statements::split(std::string_view line) {
    for (const char* start = line.begin();
         (start = std::find_if_not(start, line.end(), is_space)) != line.end();) {
        const std::string_view word(start, std::find_if(start, line.end(), is_space));
        // 3ds Max names materials "Material #25", so in a name only a lone # starts a comment.
        const bool in_name =
            !words_.empty() &&
            (keyword().ends_with("mtl") || keyword() == "mtllib" || keyword().starts_with("map_"));
        if (word == "#" || (word.starts_with('#') && !in_name)) return;
        words_.push_back(word);
        start = word.end();
    }
}

std::string_view Statements::text_from(size_t argument) const {
    if (argument >= arguments().size()) return {};
    return {arguments()[argument].begin(), words_.back().end()};
}

std::string Statements::place() const { return fmt::format("{}:{}", name_, line_); }

void Statements::fail(std::string_view problem) const {
    throw Error(fmt::format("{}: {}", place(), problem));
}

void Statements::require_numbers(size_t count) const {
    for (const std::string_view word : arguments()) {
        if (!is_finite_number(word)) {
            fail(fmt::format("found \"{}\"\n  expected a finite number, with a point for decimals",
                             excerpt(word)));
        }
    }
    if (arguments().size() < count) {
        fail(fmt::format("\"{}\" has {} numbers and needs {}", keyword(), arguments().size(),
                         count));
    }
}

}  // namespace matprev
