// As with OBJ, statements are checked and spelled out in full before tinyobjloader reads them.

#include "mesh/mtl.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tiny_obj_loader.h>

#include <set>
#include <sstream>

#include "mesh/statements.h"

namespace matprev {
namespace {

struct Entry {
    std::string name, place;
    std::string text = "newmtl entry\n";
    std::set<std::string> keywords{};
};

/// The statement's numbers, where one stands for three.
std::string spell_color(const Statements& statements) {
    const auto numbers = statements.arguments();
    statements.require_numbers(numbers.size() == 1 ? 1 : 3);
    return numbers.size() == 1 ? fmt::format("{0} {0} {0}", numbers[0])
                               : fmt::format("{}", fmt::join(numbers, " "));
}

/// A map's scale, offset and file name. The other options are passed over.
std::string spell_map(const Statements& statements) {
    const auto words = statements.arguments();
    std::string text;
    size_t at = 0;
    while (at + 2 < words.size() && words[at].starts_with('-')) {
        const std::string_view option = words[at];
        std::vector values{words[at + 1]};
        for (at += 2; at + 1 < words.size() && is_finite_number(words[at]); ++at)
            values.push_back(words[at]);
        if (option == "-s" || option == "-o" || option == "-bm") {
            values.resize(option == "-bm" ? 1 : 3, option == "-s" ? "1" : "0");
            text += fmt::format("{} {} ", option, fmt::join(values, " "));
        }
    }
    return text.append(statements.text_from(at));
}

void add_statement(const Statements& statements, Entry& entry, Warnings& warnings) {
    static const std::map<std::string, std::string_view> spellings{
        {"kd", "Kd"},         {"ks", "Ks"},         {"ns", "Ns"},    {"illum", "illum"},
        {"map_kd", "map_Kd"}, {"map_ks", "map_Ks"}, {"norm", "norm"}};
    const std::string keyword = lowercase(statements.keyword());
    const bool is_map =
        keyword.starts_with("map_") || keyword == "norm" || keyword == "bump" || keyword == "disp";
    const auto spelling = spellings.find(keyword);
    if (spelling == spellings.end()) {
        if (is_map)
            warnings.push_back(fmt::format("{}: {} is not used", statements.place(),
                                           excerpt(statements.keyword())));
        return;
    }
    entry.keywords.insert(keyword);
    entry.text += fmt::format("{} {}\n", spelling->second,
                              is_map ? spell_map(statements) : spell_color(statements));
}

MaterialSpec to_material(const Entry& entry, const fs::path& folder, Models models,
                         Warnings& warnings) {
    std::map<std::string, int> indices;
    std::vector<tinyobj::material_t> parsed;
    std::string ignored;
    std::istringstream stream(entry.text);
    tinyobj::LoadMtl(&indices, &parsed, &stream, &ignored, &ignored);
    const tinyobj::material_t& mtl = parsed.at(0);

    const auto texture = [&](const std::string& name, const tinyobj::texture_option_t& options) {
        std::optional<TextureSpec> result;
        const fs::path file = resolve_path(folder, name);
        if (std::error_code reason; fs::is_regular_file(file, reason)) {
            result = {file,
                      entry.place,
                      Encoding::automatic,
                      Channel::all,
                      {options.scale[0], options.scale[1]},
                      {options.origin_offset[0], options.origin_offset[1]}};
        } else if (!name.empty()) {
            warnings.push_back(
                fmt::format("{}: the texture {} is missing", entry.place, file.string()));
        }
        return result;
    };
    const auto color = [&](const char* keyword, const float* rgb,
                           const std::optional<TextureSpec>& map, ParamSpec fallback) {
        if (map) fallback = {Rgb(1), map};
        if (entry.keywords.contains(keyword))
            fallback.constant = max_each(Rgb(rgb[0], rgb[1], rgb[2]), Rgb());
        return fallback;
    };

    const ParamSpec specular =
        color("ks", mtl.specular, texture(mtl.specular_texname, mtl.specular_texopt), {Rgb(), {}});
    const bool matte =
        specular.constant == Rgb() || (entry.keywords.contains("illum") && mtl.illum < 2);
    MaterialSpec material(models, matte ? "lambert" : "blinn_phong");
    material["color"] = color("kd", mtl.diffuse, texture(mtl.diffuse_texname, mtl.diffuse_texopt),
                              material["color"]);
    if (!matte) {
        material["specular"] = specular;
        if (entry.keywords.contains("ns")) material["gloss"].constant = Rgb(mtl.shininess);
    }
    const float strength = mtl.normal_texopt.bump_multiplier;
    material.normal_map = {{strength, strength, 1}, texture(mtl.normal_texname, mtl.normal_texopt)};
    return material;
}

}  // namespace

std::map<std::string, MaterialSpec> read_mtl(const fs::path& file, Models models,
                                             Warnings& warnings) {
    std::vector<Entry> entries;
    for (Statements statements(file); statements.next();) {
        if (statements.keyword() == "newmtl") {
            entries.push_back({std::string(statements.text_from(0)), statements.place()});
        } else if (!entries.empty()) {
            add_statement(statements, entries.back(), warnings);
        }
    }
    std::map<std::string, MaterialSpec> materials;
    for (const Entry& entry : entries)
        materials.emplace(entry.name, to_material(entry, file.parent_path(), models, warnings));
    return materials;
}

}  // namespace matprev
