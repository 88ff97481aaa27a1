#pragma once

#include <optional>
#include <vector>

#include "base/files.h"

namespace matprev {

/// Whole statements from an OBJ or MTL file.
struct TextBlock {
    std::string text;
    int64_t first_line = 1;
};

/// Cuts a file into blocks that can be read apart from one another.
class TextBlocks {
public:
    explicit TextBlocks(const fs::path& file);

    /// The text is empty at the end of the file.
    TextBlock next();

private:
    std::string name_;
    TextFile file_;
    TextBlock rest_;
};

/// Walks the statements of a block, with comments and line continuations removed.
class Statements {
public:
    Statements(const fs::path& file, TextBlock block);
    Statements(const Statements&) = delete;
    Statements& operator=(const Statements&) = delete;

    /// Moves to the next statement, and says whether there is one.
    bool next();

    std::string_view keyword() const { return words_.front(); }
    std::span<const std::string_view> arguments() const { return std::span(words_).subspan(1); }
    /// The text from an argument to the end, for names with spaces in them.
    std::string_view text_from(size_t argument) const;

    int64_t line() const { return line_; }
    /// "cube.obj:12"
    std::string place() const;
    [[noreturn]] void fail(std::string_view problem) const;
    /// Fails unless the argument is there, and is a finite number.
    double number(size_t argument) const;
    /// Fails unless there are at least `count` arguments, all of them finite numbers.
    void require_numbers(size_t count) const;

private:
    void split_line();
    bool starts_comment(std::string_view word) const;

    std::string name_, text_;
    const char* at_;
    int64_t line_ = 0, next_line_;
    std::vector<std::string_view> words_;
};

std::optional<double> to_finite_number(std::string_view word);

/// `text` without the double quotes that some exporters put around a file name.
std::string unquoted(std::string_view text);

}  // namespace matprev
