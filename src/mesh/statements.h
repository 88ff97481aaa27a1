#pragma once

#include <vector>

#include "base/files.h"

namespace matprev {

/// Walks the statements of an OBJ or MTL file, with comments and line continuations removed.
class Statements {
public:
    explicit Statements(const fs::path& file);

    /// Moves to the next statement, and says whether there is one.
    bool next();

    std::string_view keyword() const { return words_.front(); }
    std::span<const std::string_view> arguments() const { return std::span(words_).subspan(1); }
    /// The text from an argument to the end, for names with spaces in them.
    std::string_view text_from(size_t argument) const;

    /// "cube.obj:12"
    std::string place() const;
    [[noreturn]] void fail(std::string_view problem) const;
    /// Fails unless there are at least `count` arguments, all of them finite numbers.
    void require_numbers(size_t count) const;

private:
    void split(std::string_view line);

    std::string name_, text_;
    size_t offset_ = 0;
    int line_ = 0, lines_read_ = 0;
    std::vector<std::string_view> words_;
};

bool is_finite_number(std::string_view word);

}  // namespace matprev
