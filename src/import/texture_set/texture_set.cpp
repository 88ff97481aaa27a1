#include "import/texture_set/texture_set.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/color.h"
#include "image/read.h"
#include "import/texture_set/map_names.h"
#include "import/texture_set/normal_convention.h"

namespace matprev {
namespace {

/// A parameter that a kind of map feeds, with the texture's other keys as JSON.
struct Feed {
    MapRole role;
    const char* parameter;
    const char* keys = "{}";
};

/// In order of preference.
constexpr std::array feeds{
    Feed{MapRole::color, "base_color"}, Feed{MapRole::color_opacity, "base_color"},
    Feed{MapRole::roughness, "specular_roughness"},
    Feed{MapRole::gloss, "specular_roughness", R"({"low": 1, "tint": 0})"},
    Feed{MapRole::metalness, "base_metalness"},
    Feed{MapRole::occlusion_roughness_metalness, "specular_roughness", R"({"channel": "g"})"},
    Feed{MapRole::occlusion_roughness_metalness, "base_metalness", R"({"channel": "b"})"},
    Feed{MapRole::roughness_metalness_occlusion, "specular_roughness"},
    Feed{MapRole::roughness_metalness_occlusion, "base_metalness", R"({"channel": "g"})"},
    Feed{MapRole::metalness_roughness_occlusion, "specular_roughness", R"({"channel": "g"})"},
    Feed{MapRole::metalness_roughness_occlusion, "base_metalness"},
    Feed{MapRole::metalness_smoothness, "specular_roughness",
         R"({"channel": "a", "low": 1, "tint": 0})"},
    Feed{MapRole::metalness_smoothness, "base_metalness"}, Feed{MapRole::normal_opengl, "normal"},
    Feed{MapRole::normal_directx, "normal", R"({"convention": "directx"})"},
    Feed{MapRole::normal, "normal"}, Feed{MapRole::height, "height"}, Feed{MapRole::bump, "height"},
    Feed{MapRole::opacity, "geometry_opacity"},
    Feed{MapRole::color_opacity, "geometry_opacity", R"({"channel": "a"})"},
    Feed{MapRole::emission, "emission_color"},
    // Substance's level of 0.5 is the 4% that an index of 1.5 reflects.
    Feed{MapRole::specular_level, "specular_weight", R"({"tint": 2})"},
    Feed{MapRole::transmission, "transmission_weight"}, Feed{MapRole::coat, "coat_weight"},
    Feed{MapRole::coat_color, "coat_color"}, Feed{MapRole::coat_roughness, "coat_roughness"},
    Feed{MapRole::sheen, "fuzz_weight"}, Feed{MapRole::sheen_color, "fuzz_color"},
    Feed{MapRole::sheen_roughness, "fuzz_roughness"}};

template <class Value>
Words keys_of(const std::map<std::string, Value>& map) {
    Words keys;
    keys.reserve(map.size());
    for (const auto& [key, value] : map) keys.push_back(key);
    return keys;
}

class SetReader {
public:
    SetReader(const fs::path& folder, const std::vector<MapFile>& maps, const LoadContext& context)
        : folder_(folder),
          maps_(maps),
          context_(context),
          place_{std::make_shared<Source>(Source{folder.string(), folder}), 0, {}},
          material_(Node::make(Node::Kind::object, place_)) {}

    Node read(std::vector<fs::path> unused) {
        material_.set("model", text("openpbr"));
        for (const MapFile& map : maps_) unused.push_back(map.file);
        for (const Feed& feed : feeds) {
            // A normal map shows the slopes of the height map already.
            const bool is_relief = std::string_view(feed.parameter) == "height";
            if (has(feed.parameter) || (is_relief && has("normal"))) continue;
            if (const MapFile* map = only_map(feed); map != nullptr && add(feed, *map))
                std::erase(unused, map->file);
        }
        set_default("specular_roughness", "0.5");
        if (has("emission_color")) set_default("emission_luminance", fmt::to_string(nits_at_white));
        if (has("fuzz_color")) set_default("fuzz_weight", "1");

        std::string report =
            fmt::format("{}: matched {}", folder_.string(), fmt::join(matches_, ", "));
        for (const fs::path& file : unused)
            report += (&file == unused.data() ? "; not used: " : ", ") + file.filename().string();
        context_.warnings.push_back(report);
        return material_;
    }

private:
    Node text(std::string value) const {
        return Node::make(Node::Kind::text, place_, std::move(value));
    }
    bool has(std::string_view key) const { return material_.find(key) != nullptr; }

    void set_default(const char* key, const std::string& json) {
        if (!has(key)) material_.set(key, parse_option_value(json, place_));
    }

    const MapFile* only_map(const Feed& feed) const {
        const auto first = std::ranges::find(maps_, feed.role, &MapFile::role);
        if (first == maps_.end()) return nullptr;
        const auto second = std::ranges::find(first + 1, maps_.end(), feed.role, &MapFile::role);
        if (second == maps_.end()) return &*first;
        throw Error(fmt::format(
            "{}: both {} and {} could be {}\n  move one away, or name the maps in a JSON material",
            folder_.string(), first->file.string(), second->file.string(), feed.parameter));
    }

    bool add(const Feed& feed, const MapFile& map) {
        Node texture = parse_option_value(feed.keys, place_);
        const Node* channel = texture.find("channel");
        if (channel != nullptr && channel->text == "a" &&
            !ImageReader(ImageSource{context_.disk.open(folder_ / map.first_tile)})
                 .header()
                 .has_alpha)
            return false;
        std::string note = channel != nullptr ? fmt::format(" (channel {})", channel->text) : "";
        if (texture.find("low") != nullptr) note += " (inverted)";
        if (feed.role == MapRole::normal) note = settle_convention(map, texture);
        if (map.is_acescg && std::string_view(feed.parameter).ends_with("_color"))
            texture.set("color_space", text("acescg"));
        texture.set("texture", text(map.file.string()));
        material_.set(feed.parameter, std::move(texture));
        matches_.push_back(
            fmt::format("{} = {}{}", feed.parameter, map.file.filename().string(), note));
        return true;
    }

    /// Substance writes either convention under the same name.
    std::string settle_convention(const MapFile& map, Node& texture) const {
        switch (find_normal_convention(folder_ / map.first_tile, context_.disk, context_.cache)) {
            case NormalConvention::directx:
                texture.set("convention", text("directx"));
                return " (DirectX, by its slopes)";
            case NormalConvention::opengl: return " (OpenGL, by its slopes)";
            default: return " (taken for OpenGL; --set normal.convention=directx flips it)";
        }
    }

    const fs::path& folder_;
    const std::vector<MapFile>& maps_;
    const LoadContext& context_;
    Place place_;
    Node material_;
    Words matches_;
};

}  // namespace

Words texture_set_names(const fs::path& folder, Disk& disk) {
    return keys_of(find_maps(folder, disk).sets);
}

Node import_texture_set(const fs::path& folder, const std::string& name,
                        const LoadContext& context) {
    const MapFolder found = find_maps(folder, context.disk);
    const Words names = keys_of(found.sets);
    if (names.empty()) {
        throw Error(
            fmt::format("{}: this folder holds no set of texture maps\n  it needs two or more "
                        "with names such as wood_color.png and wood_roughness.png",
                        folder.string()));
    }
    if (name.empty() && names.size() > 1) {
        throw Error(fmt::format(
            "{0}: this folder holds several sets of maps: {1}\n  choose one, as in {0}#{2}",
            folder.string(), fmt::join(names, ", "), names.back()));
    }
    const auto set = name.empty() ? found.sets.begin() : found.sets.find(name);
    if (set == found.sets.end()) {
        throw Error(fmt::format("{}: no set of maps is named \"{}\"\n  {}", folder.string(),
                                excerpt(name), suggest(name, names)));
    }
    return SetReader(folder, set->second, context).read(found.other_images);
}

}  // namespace matprev
