#include "batch/failures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace matprev {

std::string cause_of(const Item& item, const ItemOutcome& outcome) {
    Words kept;
    std::istringstream lines(outcome.problem);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("  (needed by ")) continue;
        if (line.starts_with(item.file + ':')) {
            if (const size_t end = line.find(": ", item.file.size()); end != std::string::npos)
                line.erase(0, end + 2);
        }
        kept.push_back(line);
    }
    return fmt::format("{}", fmt::join(kept, "\n"));
}

std::string describe_failures(const Plan& plan, std::span<const ItemOutcome> outcomes,
                              std::span<const size_t> failed) {
    constexpr size_t max_names = 12;
    std::map<std::string, size_t> numbers;
    std::vector<std::vector<size_t>> groups;
    for (const size_t index : failed) {
        const auto [entry, added] =
            numbers.emplace(cause_of(plan.items[index], outcomes[index]), groups.size());
        if (added) groups.emplace_back();
        groups[entry->second].push_back(index);
    }
    std::ranges::stable_sort(groups, std::greater(),
                             [](const auto& group) { return group.size(); });

    std::string text = fmt::format("{} failed:", counted(std::ssize(failed), "turntable"));
    for (const std::vector<size_t>& group : groups) {
        Words names;
        for (const size_t index : std::span(group).first(std::min(group.size(), max_names)))
            names.push_back(plan.items[index].name());
        text += fmt::format("\n  {}", fmt::join(names, ", "));
        if (group.size() > max_names) text += fmt::format(" and {} more", group.size() - max_names);
        text += replace_all('\n' + outcomes[group.front()].problem, '\n', "\n    ");
    }
    return text;
}

}  // namespace matprev
