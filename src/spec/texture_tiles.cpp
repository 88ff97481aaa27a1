#include "spec/texture_tiles.h"

#include <charconv>

#include "base/text.h"
#include "contract/texture_view.h"

namespace matprev {
namespace {

constexpr uint32_t first_udim = 1001, last_udim = 9999;

/// 0 unless all of `text` is a number of up to four digits.
uint32_t number_in(std::string_view text) {
    uint32_t value = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
    return end == text.data() + text.size() && text.size() <= 4 ? value : 0;
}

/// "u1_v1" is UDIM 1001, as in Mudbox and MaterialX.
uint32_t udim_of_uv_tile(std::string_view text) {
    const size_t middle = text.find("_v");
    if (!text.starts_with('u') || middle == std::string_view::npos) return 0;
    const uint32_t u = number_in(text.substr(1, middle - 1)),
                   v = number_in(text.substr(middle + 2));
    return u >= 1 && u <= udim_columns && v >= 1 ? first_udim + u - 1 + udim_columns * (v - 1) : 0;
}

}  // namespace

std::map<uint32_t, fs::path> find_tiles(const fs::path& pattern, Disk& disk) {
    const std::string name = lowercase(pattern.filename().string());
    const bool is_udim = name.find("<udim>") != std::string::npos;
    const std::string_view token = is_udim ? "<udim>" : "<uvtile>";
    const size_t start = name.find(token);
    const fs::path folder = pattern.has_parent_path() ? pattern.parent_path() : ".";
    if (start == std::string::npos || !disk.is_folder(folder)) return {};
    const std::string before = name.substr(0, start), after = name.substr(start + token.size());

    std::map<uint32_t, fs::path> tiles;
    for (const fs::path& entry : disk.list(folder)) {
        const std::string found = lowercase(entry.filename().string());
        const size_t fixed = before.size() + after.size();
        if (found.size() <= fixed || !found.starts_with(before) || !found.ends_with(after))
            continue;
        const std::string middle = found.substr(start, found.size() - fixed);
        const uint32_t udim = is_udim ? number_in(middle) : udim_of_uv_tile(middle);
        if (udim >= first_udim && udim <= last_udim)
            tiles[udim - first_udim] = pattern.parent_path() / entry.filename();
    }
    return tiles;
}

}  // namespace matprev
