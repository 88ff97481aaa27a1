#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace matprev {

/// Bad usage, bad input or a failed write. The message says where, what was found and what works.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Things the user should know that do not stop the job.
using Warnings = std::vector<std::string>;

/// Collects the faults of an input, so that they are reported together.
class Problems {
public:
    void add(std::string message);

    /// Runs `step`, and keeps the Error that it may throw.
    template <class Step>
    void attempt(Step step) {
        try {
            step();
        } catch (const Error& error) {
            add(error.what());
        }
    }

    void throw_if_any() const;

private:
    std::vector<std::string> messages_;
};

/// `did you mean "x"?` if one of `choices` is close to `word`, otherwise the list of choices.
std::string suggest(std::string_view word, const std::vector<std::string>& choices);

/// The choice that `word` is most likely a misspelling of, or an empty string.
std::string closest(std::string_view word, const std::vector<std::string>& choices);

}  // namespace matprev
