#include "regression/results.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace matprev {
namespace {

auto badness(const FrameResult& frame) {
    return std::pair(frame.status, frame.value.value_or(HUGE_VAL));
}

}  // namespace

std::string Change::describe() const {
    return fmt::format("{}: {} -> {}", key, before.empty() ? "not set" : before,
                       after.empty() ? "not set" : after);
}

const FrameResult& CaseResult::worst() const {
    return *std::ranges::max_element(frames, {}, badness);
}

size_t Results::count(Status status) const {
    return size_t(std::ranges::count(cases, status,
                                     [](const CaseResult& one) { return one.worst().status; }));
}

void Results::sort_worst_first() {
    std::ranges::stable_sort(cases, std::greater(),
                             [](const CaseResult& one) { return badness(one.worst()); });
}

std::string Results::summary() const {
    std::vector<std::string> parts;
    for (size_t i = 0; i < status_names.size(); ++i) {
        if (i == 0 || count(Status(i)) > 0)
            parts.push_back(fmt::format("{} {}", count(Status(i)), status_names[i]));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace matprev
