#include "import/obj/mtl_entry.h"

#include <fmt/format.h>

#include <set>

#include "import/obj/statements.h"

namespace matprev {
namespace {

constexpr size_t max_megabytes = 64;

const std::set<std::string_view>& value_keywords() {
    static const std::set<std::string_view> keywords{"kd", "ks", "ke",  "ns",    "ni",
                                                     "d",  "tr", "tf",  "pr",    "pm",
                                                     "ps", "pc", "pcr", "aniso", "illum"};
    return keywords;
}

Rgb read_value(const Statements& statements) {
    // "d -halo 0.5" varies with the angle of view, which is left out.
    const size_t first = statements.text_from(0).starts_with("-halo") ? 1 : 0;
    if (first == 0) statements.require_numbers(1);
    const auto number = [&](size_t index) { return float(statements.number(first + index)); };
    if (statements.arguments().size() == first + 1) return Rgb(number(0));
    const float blue = number(2);
    return {number(0), number(1), blue};
}

void apply_option(std::string_view option, std::span<const std::string_view> words,
                  const Statements& statements, MtlEntry::Map& map) {
    const auto number = [&](size_t index, double fallback) {
        if (index >= words.size()) return float(fallback);
        const std::optional<double> value = to_finite_number(words[index]);
        if (!value || abs(*value) > uv_range.high) {
            statements.fail(fmt::format("found \"{}\" after {}\n  expected a number up to {:g}",
                                        excerpt(words[index]), option, uv_range.high));
        }
        return float(*value);
    };
    if (option == "-s") map.texture.tiling = {number(0, 1), number(1, 1)};
    if (option == "-o") map.texture.offset = {number(0, 0), number(1, 0)};
    if (option == "-bm") map.bump_multiplier = number(0, 1);
    if (option == "-imfchan") {
        const size_t channel = std::string_view("rgbm").find(words.front());
        if (channel != std::string::npos) map.texture.channel = Channel(channel);
    }
}

size_t most_values_of(std::string_view option) {
    if (option == "-s" || option == "-o" || option == "-t") return 3;
    return option == "-mm" ? 2 : 1;
}

MtlEntry::Map read_map(const Statements& statements, const fs::path& folder, Disk& disk) {
    MtlEntry::Map map;
    map.texture.place = statements.place();
    const auto words = statements.arguments();
    size_t at = 0;
    while (at + 2 < words.size() && words[at].starts_with('-')) {
        const std::string_view option = words[at];
        const size_t most = most_values_of(option);
        const size_t first = at + 1;
        for (at += 2; at - first < most && at + 1 < words.size() && to_finite_number(words[at]);)
            ++at;
        apply_option(option, words.subspan(first, at - first), statements, map);
    }
    map.texture.file = disk.resolve_exported(folder, unquoted(statements.text_from(at)));
    return map;
}

/// The value that a map's keyword varies, "norm" or "bump"; empty for other keywords.
std::string varied_by(const std::string& keyword) {
    if (keyword.starts_with("map_")) return keyword.substr(4);
    return keyword == "norm" || keyword == "bump" || keyword == "disp" ? keyword : "";
}

void add_statement(const Statements& statements, const fs::path& folder, Disk& disk,
                   MtlEntry& entry, Warnings& warnings) {
    static const std::set<std::string_view> mapped{"kd", "ks", "ke",  "d",    "pr",  "pm",
                                                   "ps", "pc", "pcr", "norm", "bump"};
    const std::string keyword = lowercase(statements.keyword());
    if (value_keywords().contains(keyword)) entry.values[keyword] = read_value(statements);

    const std::string varied = varied_by(keyword);
    // Exporters repeat map_Kd as map_Ka, and ambient light follows the colour anyway.
    if (varied.empty() || varied == "ka" || statements.arguments().empty()) return;
    if (!mapped.contains(varied)) {
        warnings.push_back(
            fmt::format("{}: {} is not used", statements.place(), excerpt(statements.keyword())));
        return;
    }
    const MtlEntry::Map map = read_map(statements, folder, disk);
    if (disk.has_file(map.texture.file)) {
        entry.maps[varied] = map;
    } else {
        warnings.push_back(fmt::format("{}: the texture {} is missing", statements.place(),
                                       map.texture.file.string()));
    }
}

}  // namespace

std::vector<MtlEntry> read_mtl_entries(const fs::path& file, Disk& disk, Warnings& warnings) {
    std::vector<MtlEntry> entries;
    for (Statements statements(file, {disk.read_text(file, max_megabytes)}); statements.next();) {
        if (lowercase(statements.keyword()) == "newmtl") {
            entries.push_back({std::string(statements.text_from(0))});
        } else if (!entries.empty()) {
            add_statement(statements, file.parent_path(), disk, entries.back(), warnings);
        }
    }
    return entries;
}

}  // namespace matprev
