#include "spec/render_settings.h"

#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

namespace matprev {
namespace {

constexpr std::array<std::string_view, 2> shading_names{"path", "forward"};
constexpr std::array<std::string_view, 2> color_space_names{"linear", "gamma"};
constexpr std::array<std::string_view, 3> filter_names{"gaussian", "tent", "box"};
constexpr std::array<std::string_view, 2> background_names{"environment", "transparent"};
constexpr std::array<std::string_view, 4> view_names{"standard", "neutral", "filmic", "ocio"};
constexpr std::array<std::string_view, 3> quality_names{"draft", "preview", "final"};

enum class Quality : uint8_t { draft, preview, final };

constexpr Range side_range{1, 16384};
constexpr int max_samples = 1 << 16;
constexpr int max_samples_for_noise = 4096;

/// A display or view may be called 709, which the command line hands over as a number.
std::string to_name(const Node& node) {
    return node.is(Node::Kind::number) ? node.describe() : to_text(node);
}

bool is_built_in(const std::string& ocio_config) { return ocio_config.starts_with("ocio://"); }

OcioView to_ocio_view(const Node& node, Disk& disk, Problems& problems) {
    OcioView ocio;
    Fields fields(node, problems);
    fields.with("config", [&](const Node& config) {
        ocio.config = is_built_in(config.text) ? config.text : to_path(config, disk).string();
    });
    fields.read("display", ocio.display, to_name);
    fields.read("view", ocio.view, to_name);
    fields.read("input", ocio.input, to_name);
    fields.reject_others("\"ocio\"");
    return ocio;
}

void read_view(Fields& fields, Disk& disk, Problems& problems, PictureSettings& settings) {
    View& view = settings.view;
    fields.with("ocio", [&](const Node& node) {
        view.ocio = to_ocio_view(node, disk, problems);
        view.tone_map = ToneMap::ocio;
    });
    fields.read("view", view.tone_map, to_choice, view_names);
    fields.read("exposure", view.exposure_stops, to_number, Range{-32, 32});
    fields.with("bits", [&](const Node& bits) {
        if (bits.number != 8 && bits.number != 16)
            bits.fail(fmt::format("found {}", bits.describe()), "expected 8 or 16");
        settings.bits = int(bits.number);
    });
    if (view.tone_map == ToneMap::ocio && view.ocio.config.empty())
        view.ocio.config = disk.variable("OCIO");
}

std::set<Layer> to_layers(const Node& node) {
    const Names names = std::span(layer_names).subspan(1);
    if (node.text == "all") return {Layer::albedo, Layer::normal, Layer::depth, Layer::mask};
    std::set<Layer> layers;
    if (node.is(Node::Kind::text)) {
        std::istringstream words(node.text);
        for (Node word = node; std::getline(words >> std::ws, word.text, ',');)
            layers.insert(Layer(1 + to_choice(word, names)));
    } else {
        for (const Node& item : to_list(node, 64)) layers.insert(Layer(1 + to_choice(item, names)));
    }
    return layers;
}

bool is_typed(const Node& section, std::string_view key) {
    const Node* member = section.find(key);
    return member != nullptr && member->place.line == 0;
}

/// `quality` only supplies defaults. An effort on the command line replaces that of the file.
void read_effort(const Node& section, Fields& fields, PictureSettings& settings) {
    Quality quality = Quality::preview;
    fields.read("quality", quality, to_choice, quality_names);
    const bool has_typed_quality = is_typed(section, "quality") && quality != Quality::preview;
    const bool has_typed_goal = is_typed(section, "noise") || is_typed(section, "time_limit");
    const bool counted =
        fields.read("samples", settings.samples, to_integer, Range{1, max_samples}) &&
        (is_typed(section, "samples") || (!has_typed_quality && !has_typed_goal));
    fields.read("noise", settings.noise_levels, to_number, Range{0, 255});
    fields.read("time_limit", settings.time_limit_seconds, to_number, Range{0, 1e6});
    if (has_typed_quality && !is_typed(section, "noise")) settings.noise_levels = 0;
    if (has_typed_quality && !is_typed(section, "time_limit")) settings.time_limit_seconds = 0;

    if (quality == Quality::final) {
        settings.max_bounces = max(settings.max_bounces, uint32_t{32});
        if (!counted && settings.noise_levels == 0) settings.noise_levels = 0.5;
    }
    int implied = quality == Quality::draft ? 4 : 0;
    if (settings.noise_levels > 0) implied = max_samples_for_noise;
    if (settings.time_limit_seconds > 0) implied = max_samples;
    if (!counted && implied > 0) settings.samples = implied;
    settings.samples_chosen = counted || implied > 0;
}

}  // namespace

PictureSettings parse_render_settings(const Node& node, Disk& disk, Problems& problems) {
    PictureSettings settings;
    Fields fields(node, problems);
    fields.read("width", settings.width, to_integer, side_range);
    fields.read("height", settings.height, to_integer, side_range);
    read_effort(node, fields, settings);
    fields.read("max_bounces", settings.max_bounces, to_integer, Range{0, 1024});
    fields.read("seed", settings.seed, to_integer, Range{0, UINT32_MAX});
    fields.read("shading", settings.shading, to_choice, shading_names);
    fields.read("filter", settings.filter, to_choice, filter_names);
    fields.read("exact", settings.exact, to_flag);
    fields.read("denoise", settings.denoise, to_flag);
    fields.read("layers", settings.layers, to_layers);
    read_view(fields, disk, problems, settings);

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

std::string to_json(const PictureSettings& settings) {
    using Json = nlohmann::ordered_json;
    const Rgb& color = settings.background_color;
    const View& view = settings.view;
    Json json{{"width", settings.width},
              {"height", settings.height},
              {"samples", settings.samples},
              {"max_bounces", settings.max_bounces},
              {"seed", settings.seed},
              {"shading", shading_names[size_t(settings.shading)]},
              {"color_space", color_space_names[size_t(settings.color_space)]},
              {"shadows", settings.shadows || settings.shading == Shading::path},
              {"filter", filter_names[size_t(settings.filter)]},
              {"background", settings.background == Background::color
                                 ? Json{color.x, color.y, color.z}
                                 : Json(background_names[size_t(settings.background)])},
              {"exact", settings.exact},
              {"view", view_names[size_t(view.tone_map)]}};
    if (view.tone_map == ToneMap::ocio) {
        json["ocio"] = {
            {"display", view.ocio.display}, {"view", view.ocio.view}, {"input", view.ocio.input}};
        if (!view.ocio.config.empty()) json["ocio"]["config"] = view.ocio.config;
    }
    if (view.exposure_stops != 0) json["exposure"] = view.exposure_stops;
    if (settings.bits != 8) json["bits"] = settings.bits;
    for (const Layer layer : settings.layers) json["layers"].push_back(layer_names[size_t(layer)]);
    if (settings.denoise) json["denoise"] = true;
    if (settings.noise_levels > 0) json["noise"] = settings.noise_levels;
    if (settings.time_limit_seconds > 0) json["time_limit"] = settings.time_limit_seconds;
    return dump(json);
}

}  // namespace matprev
