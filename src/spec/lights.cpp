#include "spec/lights.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "base/lists.h"
#include "json/table.h"

namespace matprev {
namespace {

constexpr std::array<std::string_view, 6> type_names{"environment", "ambient", "directional",
                                                     "point",       "spot",    "rect"};
constexpr size_t max_lights = 4096;

struct LightDraft : LightSpec {
    Double3 from{0, 1, 0}, position{0, 1, 0}, target;
    double rotation_degrees = 0;
    Encoding encoding = Encoding::automatic;
    Disk* disk = nullptr;
};

void read_image(const Node& node, LightDraft& light, Problems& /*problems*/) {
    light.image.emplace().file = to_path(node, *light.disk);
}

void read_preset(const Node& node, LightDraft& light, Problems& /*problems*/) {
    if (light.image) node.fail("the environment also has an image", R"(keep "image" or "preset")");
    light.preset = &presets()[to_choice(node, preset_names())];
}

void read_inner_angle(const Node& node, LightDraft& light, Problems& /*problems*/) {
    light.inner_angle_degrees = to_number(node, {0, light.angle_degrees});
}

/// The keys of each type of light, in the order of LightType.
const std::array<Table<LightDraft>, type_names.size()>& light_tables() {
    static const std::vector<std::string_view> names_of_presets = preset_names();
    static const auto tables = [] {
        const Key<LightDraft> position{"position", &LightDraft::position, takes::triple(),
                                       "point, spot and rect: where it is."};
        const Key<LightDraft> target{"target", &LightDraft::target, takes::triple(),
                                     "spot and rect: what it is aimed at."};
        const Table<LightDraft> environment{
            {"color_space", &LightDraft::encoding, takes::choice(encoding_names),
             "environment: how the image is encoded."},
            {"image", takes::text(), "environment: a latitude-longitude image.", read_image},
            {"preset", takes::choice(names_of_presets), "environment: built-in lighting.",
             read_preset},
            {"rotation", &LightDraft::rotation_degrees, takes::number(),
             "environment: degrees anticlockwise about +Y."}};
        const Table<LightDraft> directional{
            {"from", &LightDraft::from, takes::triple(), "directional: points at the light."},
            {"shadow_angle", &LightDraft::shadow_angle_degrees, takes::number({0, 90}),
             "directional: its apparent width in degrees."}};
        const Table<LightDraft> spot{position,
                                     target,
                                     {"angle", &LightDraft::angle_degrees,
                                      takes::number({0.5, 179}), "spot: the full cone in degrees."},
                                     {"inner_angle", takes::number({0, 179}),
                                      "spot: the even part of the cone.", read_inner_angle}};
        const Table<LightDraft> rect{
            position,
            target,
            {"size", &LightDraft::size, takes::pair({1e-12, any_number.high}),
             "rect: its width and height."}};
        return std::array<Table<LightDraft>, type_names.size()>{environment, {},   directional,
                                                                {position},  spot, rect};
    }();
    return tables;
}

const Table<LightDraft>& common_table() {
    static const Table<LightDraft> table{
        {"type", takes::choice(type_names), "It decides which other keys the light takes.", {}},
        {"color", &LightDraft::color, takes::color(light_color_range), "Linear RGB."},
        {"intensity", &LightDraft::intensity, takes::number({0, any_number.high}),
         "Multiplies the colour."}};
    return table;
}

Transform frame_of(const LightDraft& light, const Node& node) {
    if (light.type == LightType::ambient) return {};
    if (light.type == LightType::environment) return rotation_y(light.rotation_degrees);
    const std::string_view key = light.type == LightType::directional ? "from" : "position";
    if (node.find(key) == nullptr) {
        node.fail(fmt::format("this light has no \"{}\"", key),
                  fmt::format("add \"{}\": [x, y, z]", key));
    }
    if (light.type == LightType::point) return translation(light.position);
    if (light.type == LightType::directional) {
        if (length(light.from) < 1e-20)
            node.fail("\"from\" is zero", "it points at the light, as in [1, 2, 1]");
        return look_at(light.from, {});
    }
    if (light.position == light.target)
        node.fail("the light is at its own target", R"(move "position" or "target")");
    return look_at(light.position, light.target);
}

LightSpec parse_light(const Node& node, Disk& disk, Problems& problems) {
    Fields fields(node, problems);
    const Node* type = node.find("type");
    if (type == nullptr) {
        node.fail("the light has no type",
                  fmt::format("add \"type\", with one of: {}", fmt::join(type_names, ", ")));
    }
    LightDraft light;
    light.disk = &disk;
    light.type = LightType(to_choice(*type, type_names));
    read_keys(fields, common_table(), light);
    read_keys(fields, light_tables().at(size_t(light.type)), light);
    light.frame = frame_of(light, node);
    if (light.type == LightType::spot && node.find("inner_angle") == nullptr)
        light.inner_angle_degrees = 0.75 * light.angle_degrees;
    if (light.image) {
        light.image->place = node.place.describe();
        light.image->encoding = light.encoding;
    }
    fields.reject_others(fmt::format("a light of type {}", type->text));
    return light;
}

LightSpec key_light_of(const LightSpec& environment, const KeyLight& key) {
    LightSpec light;
    light.color = key.color * environment.color;
    light.intensity = environment.intensity;
    light.frame = environment.frame * look_at(direction_at(key.azimuth, key.elevation), {});
    light.shadow_angle_degrees = key.shadow_angle;
    return light;
}

}  // namespace

ValueType lights_type() {
    std::vector<KeyInfo> keys = keys_of(common_table());
    for (const Table<LightDraft>& table : light_tables()) append(keys, keys_of(table));
    return takes::list(takes::object(keys, R"({"required": ["type"]})"), max_lights);
}

std::vector<LightSpec> parse_lights(const Node& list, Disk& disk, Problems& problems) {
    std::vector<LightSpec> lights;
    bool has_image = false;
    for (const Node& node : to_list(list, max_lights)) {
        problems.attempt([&] {
            const LightSpec light = parse_light(node, disk, problems);
            if ((light.image || light.preset != nullptr) && std::exchange(has_image, true)) {
                node.fail("this is a second environment with an image or preset",
                          "keep one; environments with only a color can be added to it");
            }
            lights.push_back(light);
            if (light.preset == nullptr) return;
            for (const KeyLight& key : light.preset->key_lights)
                lights.push_back(key_light_of(light, key));
        });
    }
    return lights;
}

}  // namespace matprev
