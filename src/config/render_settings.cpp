#include "config/render_settings.h"

#include <fmt/format.h>

#include <array>

namespace matprev {
namespace {

constexpr std::array<std::string_view, 2> shading_names{"path", "forward"};
constexpr std::array<std::string_view, 2> color_space_names{"linear", "gamma"};
constexpr std::array<std::string_view, 3> filter_names{"gaussian", "tent", "box"};
constexpr std::array<std::string_view, 2> background_names{"environment", "transparent"};
constexpr std::array<std::string_view, 1> view_names{"standard"};

constexpr Range side_range{1, 16384};

}  // namespace

PictureSettings parse_render_settings(const Node& node, Problems& problems) {
    PictureSettings settings;
    Fields fields(node, problems);
    fields.read("width", settings.width, to_integer, side_range);
    fields.read("height", settings.height, to_integer, side_range);
    settings.samples_chosen =
        fields.read("samples", settings.samples, to_integer, Range{1, 1 << 16});
    fields.read("max_bounces", settings.max_bounces, to_integer, Range{0, 1024});
    fields.read("seed", settings.seed, to_integer, Range{0, UINT32_MAX});
    fields.read("shading", settings.shading, to_choice, shading_names);
    fields.read("filter", settings.filter, to_choice, filter_names);
    fields.read("exact", settings.exact, to_flag);
    fields.with("view", [](const Node& view) { to_choice(view, view_names); });

    const bool forward = settings.shading == Shading::forward;
    fields.with("color_space", [&](const Node& value) {
        settings.color_space = ColorSpace(to_choice(value, color_space_names));
        if (settings.color_space == ColorSpace::gamma && !forward) {
            value.fail("gamma needs forward shading",
                       R"(add "shading": "forward", or use "linear")");
        }
    });
    settings.shadows = !forward;
    fields.with("shadows", [&](const Node& value) {
        settings.shadows = to_flag(value);
        if (!settings.shadows && !forward) {
            value.fail("path shading always has shadows",
                       R"(add "shading": "forward" to do without)");
        }
    });
    fields.with("background", [&](const Node& value) {
        if (value.is(Node::Kind::text) && !value.text.starts_with('#')) {
            settings.background = Background(to_choice(value, background_names));
        } else {
            settings.background = Background::color;
            settings.background_color = to_color(value, {0, 100});
        }
    });
    fields.reject_others("\"render\"");
    return settings;
}

std::string to_json(const RenderSettings& settings) {
    const Rgb& color = settings.background_color;
    const std::string background =
        settings.background == Background::color
            ? fmt::format("[{}, {}, {}]", color.x, color.y, color.z)
            : fmt::format("\"{}\"", background_names[size_t(settings.background)]);
    return fmt::format(
        R"({{"width": {}, "height": {}, "samples": {}, "max_bounces": {}, "seed": {}, )"
        R"("shading": "{}", "color_space": "{}", "shadows": {}, "filter": "{}", )"
        R"("background": {}, "exact": {}, "view": "{}"}})",
        settings.width, settings.height, settings.samples, settings.max_bounces, settings.seed,
        shading_names[size_t(settings.shading)], color_space_names[size_t(settings.color_space)],
        settings.shadows, filter_names[size_t(settings.filter)], background, settings.exact,
        view_names[0]);
}

}  // namespace matprev
