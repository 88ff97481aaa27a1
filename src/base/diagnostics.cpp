#include "base/diagnostics.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "base/lists.h"

namespace matprev {
namespace {

constexpr size_t max_reported = 20;

/// Levenshtein distance.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i < row.size(); ++i) {
            const size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
            diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

void Problems::add(std::string message) {
    // A material that several objects share is validated once for each.
    if (messages_.size() <= max_reported && !contains(messages_, message)) {
        messages_.push_back(std::move(message));
    }
}

void Problems::throw_if_any() const {
    if (messages_.empty()) return;
    const auto shown = std::span(messages_).first(std::min(messages_.size(), max_reported));
    throw Error(fmt::format("{}{}", fmt::join(shown, "\n"),
                            shown.size() < messages_.size() ? "\n... and more" : ""));
}

std::string closest(std::string_view word, const std::vector<std::string>& choices) {
    const std::string typed = lowercase(word.substr(0, 64));
    std::string best;
    size_t best_distance = typed.size() / 3 + 2;
    for (const std::string& choice : choices) {
        const bool extends = std::min(typed.size(), choice.size()) >= 4 &&
                             (typed.starts_with(choice) || choice.starts_with(typed));
        const size_t distance = std::min(edit_distance(typed, choice), extends ? 2 : best_distance);
        if (distance < best_distance) {
            best = choice;
            best_distance = distance;
        }
    }
    return best;
}

std::string suggest(std::string_view word, const std::vector<std::string>& choices) {
    const std::string best = closest(word, choices);
    return best.empty() ? fmt::format("use one of: {}", fmt::join(choices, ", "))
                        : fmt::format("did you mean \"{}\"?", best);
}

}  // namespace matprev
