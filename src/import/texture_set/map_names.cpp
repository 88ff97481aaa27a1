// A map is named SET, ROLE, and perhaps a resolution, a colour space or a UDIM tile:
// Wood049_1K-JPG_NormalGL.jpg, rusty_metal_rough_4k.exr, Body_BaseColor_ACEScg.1001.png.

#include "import/texture_set/map_names.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "base/lists.h"
#include "image/read.h"

namespace matprev {
namespace {

const std::map<std::string, MapRole>& roles_by_name() {
    using enum MapRole;
    static const auto roles = [] {
        const std::vector<std::pair<MapRole, const char*>> names{
            {color,
             "color colour basecolor basecolour albedo diffuse diffusecolor diff col coll alb "
             "base bc d"},
            {opacity, "opacity alpha"},
            {color_opacity, "albedotransparency basecoloropacity basecoloralpha"},
            {roughness, "roughness rough rgh specularroughness"},
            {gloss, "gloss glossiness smoothness"},
            {metalness, "metalness metallic metal"},
            {occlusion_roughness_metalness,
             "orm arm occlusionroughnessmetallic occlusionroughnessmetalness metallicroughness "
             "roughnessmetallic"},
            {roughness_metalness_occlusion, "rma rmao"},
            {metalness_roughness_occlusion, "mra mrao"},
            {metalness_smoothness, "metallicsmoothness maskmap"},
            {normal_opengl, "normalgl normalopengl normalogl norgl nrmgl"},
            {normal_directx, "normaldx normaldirectx nordx nrmdx"},
            {normal, "normal normals nor norm nrm n"},
            {height, "height displacement disp"},
            {bump, "bump"},
            {emission, "emission emissive emissioncolor emissivecolor emit"},
            {specular_level, "specularlevel"},
            {transmission, "transmission transmissive"},
            {coat, "clearcoat coatopacity coatweight"},
            {coat_color, "coatcolor clearcoatcolor"},
            {coat_roughness, "coatroughness clearcoatroughness"},
            {sheen, "sheen sheenopacity sheenweight"},
            {sheen_color, "sheencolor"},
            {sheen_roughness, "sheenroughness"},
            {other,
             "ao ambientocclusion occlusion mixedao roughao cavity curvature specular spec "
             "specularcolor specularedgecolor specularsmoothness coatnormal clearcoatnormal "
             "bentnormal bentnormals worldspacenormal worldspacenormals scatteringcolor "
             "subsurfacecolor absorptioncolor"}};
        std::map<std::string, MapRole> result;
        for (const auto& [role, text] : names) {
            std::istringstream words(text);
            for (std::string word; words >> word;) result[word] = role;
        }
        return result;
    }();
    return roles;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr std::string_view separators = "_-. ()";

struct Word {
    std::string text;  ///< In lower case.
    size_t start = 0;
};

/// At separators, and where a capital or a digit follows a small letter.
std::vector<Word> split_words(const std::string& name) {
    std::vector<Word> words;
    char last = '_';
    for (size_t i = 0; i < name.size(); last = name[i++]) {
        const char c = name[i];
        if (separators.find(c) != std::string_view::npos) continue;
        if (separators.find(last) != std::string_view::npos ||
            (is_lower(last) && (is_upper(c) || is_digit(c))))
            words.push_back({{}, i});
        words.back().text += lowercase({&c, 1});
    }
    return words;
}

/// What may follow the role.
bool is_qualifier(const std::string& word) {
    static const std::set<std::string> words{"map", "tex", "texture", "srgb",   "s",   "rgb",
                                             "raw", "lin", "linear",  "aces",   "var", "acescg",
                                             "jpg", "png", "exr",     "utility"};
    return is_digit(word.front()) || words.contains(word);
}

/// One way to read a name.
struct Meaning {
    std::string set;
    MapRole role;
};

/// The longest role first: "oak_base_color" is of "oak", unless more maps are of "oak_base".
std::vector<Meaning> meanings_of(const std::string& stem) {
    const std::vector<Word> words = split_words(stem.substr(0, lowercase(stem).find("non-color")));
    std::vector<Meaning> meanings;
    for (size_t end = words.size(); end > 0; --end) {
        std::string role;
        for (size_t first = end; first-- > 0;) {
            role.insert(0, words[first].text);
            const auto found = roles_by_name().find(role);
            if (found == roles_by_name().end()) continue;
            const std::string before = stem.substr(0, words[first].start);
            meanings.push_back(
                {before.substr(0, before.find_last_not_of(separators) + 1), found->second});
        }
        if (!is_qualifier(words[end - 1].text)) break;
    }
    std::ranges::reverse(meanings);
    return meanings;
}

/// The file's name with <UDIM> for a tile's number at its end.
fs::path tile_pattern(const fs::path& file) {
    const std::string stem = file.stem();
    constexpr size_t digits = 4;
    if (stem.size() <= digits) return file;
    const std::string number = stem.substr(stem.size() - digits);
    if (!std::ranges::all_of(number, is_digit) || number < "1001" || number > "1999") return file;
    return file.parent_path() /
           (stem.substr(0, stem.size() - digits) + "<UDIM>" + file.extension().string());
}

bool is_map_name(const fs::path& file) {
    // macOS leaves ._NAME beside each file of an archive.
    return !file.filename().string().starts_with('.') &&
           (is_image_name(file) || extension_of(file) == ".dds" || extension_of(file) == ".psd");
}

/// With the tiles of a UDIM map as one. A lone tile is a plain image, and repeats.
std::vector<MapFile> list_images(const fs::path& folder, const fs::path& subfolder, Disk& disk) {
    std::map<fs::path, std::vector<fs::path>> tiles;
    for (const fs::path& entry : disk.list(folder / subfolder)) {
        const fs::path file = subfolder / entry.filename();
        if (is_map_name(file)) tiles[tile_pattern(file)].push_back(file);
    }
    std::vector<MapFile> images;
    images.reserve(tiles.size());
    for (const auto& [pattern, files] : tiles) {
        images.push_back({files.size() > 1 ? pattern : files.front(), files.front(), MapRole::other,
                          lowercase(pattern.stem().string()).find("acescg") != std::string::npos});
    }
    return images;
}

bool is_set(const std::vector<MapFile>& maps) {
    return std::ranges::any_of(maps, [&](const MapFile& map) { return map.role != maps[0].role; });
}

MapFolder sort_images(std::vector<MapFile> images) {
    std::map<std::string, int> votes;
    std::map<std::string, std::string> spellings;
    for (const MapFile& image : images) {
        for (const Meaning& meaning : meanings_of(image.first_tile.stem())) {
            ++votes[lowercase(meaning.set)];
            spellings.try_emplace(lowercase(meaning.set), meaning.set);
        }
    }
    MapFolder result;
    for (MapFile& image : images) {
        const std::vector<Meaning> meanings = meanings_of(image.first_tile.stem());
        const auto best = std::ranges::max_element(
            meanings, {}, [&](const Meaning& meaning) { return votes[lowercase(meaning.set)]; });
        if (best == meanings.end()) {
            result.other_images.push_back(image.file);
            continue;
        }
        image.role = best->role;
        result.sets[spellings[lowercase(best->set)]].push_back(image);
    }
    for (auto set = result.sets.begin(); set != result.sets.end();) {
        if (is_set(set->second)) {
            ++set;
            continue;
        }
        for (const MapFile& map : set->second) result.other_images.push_back(map.file);
        set = result.sets.erase(set);
    }
    return result;
}

}  // namespace

MapFolder find_maps(const fs::path& folder, Disk& disk) {
    MapFolder found = sort_images(list_images(folder, {}, disk));
    if (!found.sets.empty()) return found;
    const fs::path textures = disk.resolve(folder, "textures");
    if (!disk.is_folder(textures)) return found;
    MapFolder below = sort_images(list_images(folder, textures.filename(), disk));
    append(below.other_images, found.other_images);
    return below;
}

}  // namespace matprev
