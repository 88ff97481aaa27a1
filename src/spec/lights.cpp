#include "spec/lights.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace matprev {
namespace {

constexpr std::array<std::string_view, 6> type_names{"environment", "ambient", "directional",
                                                     "point",       "spot",    "rect"};
constexpr size_t max_lights = 4096;

Double3 require_triple(const Node& node, Fields& fields, std::string_view key) {
    Double3 value(0, 1, 0);
    if (!fields.read(key, value, to_triple, any_number)) {
        node.fail(fmt::format("this light has no \"{}\"", key),
                  fmt::format("add \"{}\": [x, y, z]", key));
    }
    return value;
}

Transform read_aim(const Node& node, Fields& fields) {
    const Double3 position = require_triple(node, fields, "position");
    Double3 target;
    fields.read("target", target, to_triple, any_number);
    if (position == target)
        node.fail("the light is at its own target", R"(move "position" or "target")");
    return look_at(position, target);
}

void read_environment(const Node& node, Disk& disk, Fields& fields, LightSpec& light) {
    TextureSpec image;
    image.place = node.place.describe();
    fields.read("color_space", image.encoding, to_choice, encoding_names);
    if (fields.read("image", image.file, to_path, disk)) light.image = image;
    fields.with("preset", [&](const Node& name) {
        if (light.image)
            name.fail("the environment also has an image", R"(keep "image" or "preset")");
        light.preset = &presets()[to_choice(name, preset_names())];
    });
    fields.with("rotation",
                [&](const Node& angle) { light.frame = rotation_y(to_number(angle, any_number)); });
}

void read_directional(const Node& node, Fields& fields, LightSpec& light) {
    const Double3 from = require_triple(node, fields, "from");
    if (length(from) < 1e-20)
        node.fail("\"from\" is zero", "it points at the light, as in [1, 2, 1]");
    light.frame = look_at(from, {});
    fields.read("shadow_angle", light.shadow_angle_degrees, to_number, Range{0, 90});
}

void read_spot(const Node& node, Fields& fields, LightSpec& light) {
    light.frame = read_aim(node, fields);
    fields.read("angle", light.angle_degrees, to_number, Range{0.5, 179});
    light.inner_angle_degrees = 0.75 * light.angle_degrees;
    fields.read("inner_angle", light.inner_angle_degrees, to_number, Range{0, light.angle_degrees});
}

LightSpec parse_light(const Node& node, Disk& disk, Problems& problems) {
    Fields fields(node, problems);
    const Node* type = node.find("type");
    if (type == nullptr) {
        node.fail("the light has no type",
                  fmt::format("add \"type\", with one of: {}", fmt::join(type_names, ", ")));
    }
    LightSpec light;
    light.type = LightType(to_choice(*type, type_names));
    fields.with("type", to_text);
    fields.read("color", light.color, to_color, Range{0, 100});
    fields.read("intensity", light.intensity, to_number, Range{0, any_number.high});

    switch (light.type) {
        case LightType::environment: read_environment(node, disk, fields, light); break;
        case LightType::directional: read_directional(node, fields, light); break;
        case LightType::spot: read_spot(node, fields, light); break;
        case LightType::point:
            light.frame = translation(require_triple(node, fields, "position"));
            break;
        case LightType::rect:
            light.frame = read_aim(node, fields);
            fields.read("size", light.size, to_pair, Range{1e-12, any_number.high});
            break;
        case LightType::ambient: break;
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
