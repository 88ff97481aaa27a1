#include "import/obj/statements.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/diagnostics.h"

namespace matprev {
namespace {

constexpr size_t max_file_megabytes = 16384;
constexpr size_t max_statement_megabytes = 16;
constexpr size_t block_bytes = size_t{1} << 19;

bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// The text of a std::string ends in a null character, and TextFile allows no other.
bool ends_line(char c) { return c == '\n' || c == '\r' || c == '\0'; }

int64_t count_lines(std::string_view text) {
    int64_t lines = 0;
    for (size_t at = 0; (at = text.find('\n', at) + 1) != 0;) ++lines;
    for (size_t at = 0; (at = text.find('\r', at) + 1) != 0;)
        lines += text.substr(at).starts_with('\n') ? 0 : 1;
    return lines;
}

/// The start of the last line that follows one without a backslash, or 0.
size_t last_statement_start(std::string_view text) {
    for (size_t start = text.size(); start-- > 1;) {
        if (!ends_line(text[start - 1]) || ends_line(text[start])) continue;
        size_t end = start - 1;
        if (end > 0 && text.substr(end - 1, 2) == "\r\n") --end;
        const std::string_view before = text.substr(0, end);
        const std::string_view line = before.substr(before.find_last_of("\r\n") + 1);
        if (line.find('\\') == std::string::npos) return start;
    }
    return 0;
}

}  // namespace

std::optional<double> to_finite_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
    if (error != std::errc() || end != word.end() || !(std::abs(value) <= 1e30)) return {};
    return value;
}

std::string unquoted(std::string_view text) {
    const bool quoted = text.size() > 1 && text.starts_with('"') && text.ends_with('"');
    return std::string(quoted ? text.substr(1, text.size() - 2) : text);
}

TextBlocks::TextBlocks(const fs::path& file)
    : name_(file.string()), file_(file, max_file_megabytes) {}

TextBlock TextBlocks::next() {
    TextBlock block = std::exchange(rest_, {});
    while (file_.read(block_bytes, block.text)) {
        if (const size_t cut = last_statement_start(block.text); cut > 0) {
            rest_.text = block.text.substr(cut);
            block.text.resize(cut);
            break;
        }
        if (block.text.size() > max_statement_megabytes << 20) {
            throw Error(fmt::format("{}:{}: this statement is longer than {} MB", name_,
                                    block.first_line, max_statement_megabytes));
        }
    }
    rest_.first_line = block.first_line + count_lines(block.text);
    return block;
}

Statements::Statements(const fs::path& file, TextBlock block)
    : name_(file.string()),
      text_(std::move(block.text)),
      at_(text_.c_str()),
      next_line_(block.first_line) {}

bool Statements::next() {
    words_.clear();
    for (bool continued = false; (continued || words_.empty()) && *at_ != '\0'; ++next_line_) {
        if (!continued) line_ = next_line_;
        const size_t earlier_words = words_.size();
        split_line();
        continued = words_.size() > earlier_words && words_.back().ends_with('\\');
        if (continued) words_.back().remove_suffix(1);
        if (continued && words_.back().empty()) words_.pop_back();
    }
    return !words_.empty();
}

void Statements::split_line() {
    const char* at = at_;
    while (!ends_line(*at)) {
        if (is_space(*at)) {
            ++at;
            continue;
        }
        const char* start = at;
        while (!is_space(*at)) ++at;
        if (*start == '#' && starts_comment({start, at})) {
            while (!ends_line(*at)) ++at;
        } else {
            words_.emplace_back(start, at);
        }
    }
    if (at[0] == '\r' && at[1] == '\n') ++at;
    at_ = *at == '\0' ? at : at + 1;
}

/// 3ds Max names materials "Material #25", so in a name only a lone # starts a comment.
bool Statements::starts_comment(std::string_view word) const {
    if (word == "#" || words_.empty()) return true;
    const std::string kind = lowercase(keyword());
    return !kind.ends_with("mtl") && kind != "mtllib" && !kind.starts_with("map_") &&
           kind != "norm" && kind != "bump";
}

std::string_view Statements::text_from(size_t argument) const {
    if (argument >= arguments().size()) return {};
    return {arguments()[argument].begin(), words_.back().end()};
}

std::string Statements::place() const { return fmt::format("{}:{}", name_, line_); }

void Statements::fail(std::string_view problem) const {
    throw Error(fmt::format("{}: {}", place(), problem));
}

double Statements::number(size_t argument) const {
    if (argument >= arguments().size()) {
        fail(fmt::format("\"{}\" has {} numbers and needs {}", excerpt(keyword()),
                         arguments().size(), argument + 1));
    }
    const std::optional<double> value = to_finite_number(arguments()[argument]);
    if (!value) {
        fail(fmt::format("found \"{}\"\n  expected a finite number, with a point for decimals",
                         excerpt(arguments()[argument])));
    }
    return *value;
}

void Statements::require_numbers(size_t count) const {
    for (size_t i = 0; i < arguments().size(); ++i) number(i);
    if (arguments().size() < count) number(count - 1);
}

}  // namespace matprev
