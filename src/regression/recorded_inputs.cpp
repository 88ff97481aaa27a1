#include "regression/recorded_inputs.h"

#include <algorithm>

namespace matprev {
namespace {

constexpr const char* content_prefix = "content of ";

/// Whether all that the file says is among the values, so that its comments and layout need not
/// count. A MaterialX graph is there only as a link.
bool is_described_by(const InputValues& values, const fs::path& file) {
    const std::string extension = extension_of(file);
    const auto is_link = [](const auto& value) { return value.first.ends_with(link_key); };
    return extension == ".json" || extension == ".mat" ||
           (extension == ".mtlx" && std::ranges::none_of(values, is_link));
}

/// Quoted paths with one file name, as far as they were not cut short. The checksum under that
/// name tells whether the file is the same.
bool name_one_file(const Change& change) {
    const auto is_cut_path = [](const std::string& text) {
        return text.ends_with("...\"") && text.find('/') != std::string::npos;
    };
    const auto name = [](const std::string& text) { return fs::path(text.substr(1)).filename(); };
    return change.before.starts_with('"') && change.after.starts_with('"') &&
           (is_cut_path(change.before) || is_cut_path(change.after) ||
            name(change.before) == name(change.after));
}

}  // namespace

InputValues record_inputs(InputValues values, const Disk& dependencies) {
    for (const fs::path& file : dependencies.files()) {
        if (is_described_by(values, file) || !is_file(file)) continue;
        // Files of one name share a key.
        std::string& checksums = values[content_prefix + excerpt(file.filename().string())];
        const std::string added = checksum(file);
        if (checksums.find(added) == std::string::npos)
            checksums += checksums.empty() ? added : " " + added;
    }
    return values;
}

bool is_content(const std::string& key) { return key.starts_with(content_prefix); }

std::vector<Change> changes_between(const InputValues& before, const InputValues& after) {
    std::map<std::string, Change> all;
    for (const auto& [key, value] : before) all[key] = {key, value, ""};
    for (const auto& [key, value] : after) all[key] = {key, all[key].before, value};
    all.erase("render.samples");
    std::vector<Change> changes;
    for (const auto& [key, change] : all) {
        if (change.before != change.after && !name_one_file(change)) changes.push_back(change);
    }
    return changes;
}

std::vector<Override> undo(const std::vector<Change>& changes, const fs::path& folder) {
    std::vector<Override> overrides;
    for (const Change& change : changes) {
        if (is_content(change.key)) continue;
        overrides.push_back(
            {"the reference", change.key, change.before.empty() ? "null" : change.before, folder});
    }
    // A constant that became a texture: "color.texture" must go before "color" comes back.
    std::ranges::stable_partition(overrides,
                                  [](const Override& one) { return one.value == "null"; });
    return overrides;
}

}  // namespace matprev
