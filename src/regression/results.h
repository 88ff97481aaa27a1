#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace matprev {

/// From best to worst. `added` has no reference, and `missing` has nothing but a reference.
enum class Status : uint8_t { passed, added, missing, inconclusive, changed, error };
inline constexpr std::array<std::string_view, 6> status_names{"passed",       "new",     "missing",
                                                              "inconclusive", "changed", "error"};

struct FrameResult {
    std::string name;  ///< Its path in the references folder, without the extension.
    Status status = Status::error;
    std::string message{};
    std::optional<double> value{};
    std::map<std::string, double> measures{};
    /// The report's own files by role: "reference", "test", "heat" and "candidate".
    std::map<std::string, std::string> files{};
    /// Of the candidate, and of the reference that it would replace, when the report was made.
    std::string candidate_checksum{}, replaced_checksum{};
};

/// A value of the input that is not what it was when the reference was made. Empty is unset.
struct Change {
    std::string key, before, after;

    /// "gloss: 30 -> 33"
    std::string describe() const;
};

/// An image or a sequence, or the input that they were rendered from.
struct CaseResult {
    std::string name;
    std::vector<FrameResult> frames{};
    std::vector<Change> changes{};

    const FrameResult& worst() const;
};

struct Results {
    std::string command;  ///< "diff" or "test"
    std::vector<CaseResult> cases{};

    size_t count(Status status) const;
    bool passed() const { return !cases.empty() && count(Status::passed) == cases.size(); }
    void sort_worst_first();
    /// "3 passed, 1 changed"
    std::string summary() const;
};

}  // namespace matprev
