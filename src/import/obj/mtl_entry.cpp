#include "import/obj/mtl_entry.h"

#include <fmt/format.h>

#include <set>

#include "base/lists.h"
#include "import/obj/statements.h"

namespace matprev {
namespace {

constexpr size_t max_megabytes = 64;

const std::set<std::string_view>& value_keywords() {
    static const std::set<std::string_view> keywords{"kd",  "ks",    "ke",    "ns", "ni", "d",
                                                     "tr",  "tf",    "pr",    "pm", "ps", "pc",
                                                     "pcr", "aniso", "illum", "ka"};
    return keywords;
}

/// IEC 61966-2-1
Rgb from_xyz(const Rgb& xyz) {
    return {dot(xyz, Rgb(3.2406f, -1.5372f, -0.4986f)), dot(xyz, Rgb(-0.9689f, 1.8758f, 0.0415f)),
            dot(xyz, Rgb(0.0557f, -0.2040f, 1.0570f))};
}

Rgb read_value(const Statements& statements) {
    // "d -halo 0.5" varies with the angle of view, which is left out.
    const std::string text = lowercase(statements.text_from(0));
    const bool is_xyz = text.starts_with("xyz");
    const size_t first = is_xyz || text.starts_with("-halo") ? 1 : 0;
    if (first == 0) statements.require_numbers(1);
    const auto number = [&](size_t index) { return float(statements.number(first + index)); };
    const bool is_grey = statements.arguments().size() == first + 1;
    const float last = number(is_grey ? 0 : 2);
    const Rgb value = is_grey ? Rgb(last) : Rgb(number(0), number(1), last);
    return is_xyz ? from_xyz(value) : value;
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
    if (option == "-mm") {
        map.base = number(0, 0);
        map.gain = number(1, 1);
    }
    if (option == "-clamp" && lowercase(words.front()) == "on")
        map.texture.sampler.wrap_u = map.texture.sampler.wrap_v = Wrap::clamp;
    if (option == "-imfchan") {
        const size_t channel = std::string_view("rgbm").find(words.front());
        if (channel != std::string::npos) map.texture.channel = Channel(channel);
    }
}

size_t most_values_of(std::string_view option) {
    if (option == "-s" || option == "-o" || option == "-t") return 3;
    return option == "-mm" ? 2 : 1;
}

bool is_option(std::string_view word) {
    constexpr std::array options{"-blendu", "-blendv",     "-bm",      "-boost", "-cc",
                                 "-clamp",  "-colorspace", "-imfchan", "-mm",    "-o",
                                 "-s",      "-t",          "-texres",  "-type"};
    return contains(options, word);
}

/// Applies the options from word `at` up to `end`, and returns the first word that is none.
size_t read_options(const Statements& statements, size_t at, size_t end, MtlEntry::Map& map) {
    const auto words = statements.arguments();
    while (at + 1 < end && words[at].starts_with('-')) {
        const std::string_view option = words[at];
        const size_t most = most_values_of(option), first = at + 1;
        for (at += 2; at - first < most && at < end && to_finite_number(words[at]);) ++at;
        apply_option(option, words.subspan(first, at - first), statements, map);
    }
    return at;
}

/// Options belong before the file's name, and some exporters write them after it.
MtlEntry::Map read_map(const Statements& statements, const fs::path& folder, Disk& disk) {
    MtlEntry::Map map;
    map.texture.place = statements.place();
    const auto words = statements.arguments();
    const size_t first = read_options(statements, 0, words.size() - 1, map);
    size_t end = first + 1;
    while (end < words.size() && !is_option(words[end])) ++end;
    read_options(statements, end, words.size(), map);
    map.texture.file =
        disk.resolve_exported(folder, unquoted({words[first].begin(), words[end - 1].end()}));
    return map;
}

/// The value that a map's keyword varies, "norm" or "bump"; empty for other keywords.
std::string varied_by(const std::string& keyword) {
    if (keyword.starts_with("map_")) return keyword.substr(4);
    return contains(std::array{"norm", "bump", "disp", "refl", "decal"}, keyword) ? keyword : "";
}

void add_value(const Statements& statements, MtlEntry& entry, Warnings& warnings) {
    const std::string keyword = lowercase(statements.keyword());
    // Only Blender's Ka has a use, so no other is worth refusing a file for.
    if (keyword == "ka" && !entry.from_blender) return;
    if (lowercase(statements.text_from(0)).starts_with("spectral")) {
        warnings.push_back(fmt::format("{}: spectral curves are not used", statements.place()));
    } else {
        entry.values[keyword] = read_value(statements);
    }
}

void add_statement(const Statements& statements, const fs::path& folder, Disk& disk,
                   MtlEntry& entry, Warnings& warnings) {
    static const std::set<std::string_view> mapped{"kd", "ks", "ke",  "d",    "pr",   "pm",
                                                   "ps", "pc", "pcr", "norm", "bump", "disp"};
    const std::string keyword = lowercase(statements.keyword());
    if (value_keywords().contains(keyword)) add_value(statements, entry, warnings);

    std::string varied = varied_by(keyword);
    // Blender keeps roughness and metalness in these.
    if (entry.from_blender && varied == "ns") varied = "pr";
    if (entry.from_blender && varied == "refl") varied = "pm";
    // Exporters repeat map_Kd as map_Ka, and ambient light follows the colour anyway.
    if (varied.empty() || varied == "ka" || statements.arguments().empty()) return;
    if (!mapped.contains(varied)) {
        warnings.push_back(
            fmt::format("{}: {} is not used", statements.place(), excerpt(statements.keyword())));
        return;
    }
    const MtlEntry::Map map = read_map(statements, folder, disk);
    if (has_tiles(map.texture.file) || disk.has_file(map.texture.file)) {
        entry.maps[varied] = map;
    } else {
        warnings.push_back(fmt::format("{}: the texture {} is missing", statements.place(),
                                       map.texture.file.string()));
    }
}

}  // namespace

std::vector<MtlEntry> read_mtl_entries(const fs::path& file, Disk& disk, Warnings& warnings) {
    std::vector<MtlEntry> entries;
    std::string text = disk.read_text(file, max_megabytes);
    const bool from_blender = text.starts_with("# Blender");
    for (Statements statements(file, {std::move(text)}); statements.next();) {
        if (lowercase(statements.keyword()) == "newmtl") {
            entries.push_back({std::string(statements.text_from(0)), {}, {}, from_blender});
        } else if (!entries.empty()) {
            add_statement(statements, file.parent_path(), disk, entries.back(), warnings);
        }
    }
    return entries;
}

}  // namespace matprev
