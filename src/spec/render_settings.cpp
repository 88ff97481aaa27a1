#include "spec/render_settings.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "json/table.h"

namespace matprev {
namespace {

constexpr std::array<std::string_view, 2> shading_names{"path", "forward"};
constexpr std::array<std::string_view, 2> color_space_names{"linear", "gamma"};
constexpr std::array<std::string_view, 3> filter_names{"gaussian", "tent", "box"};
constexpr std::array<std::string_view, 2> background_names{"environment", "transparent"};
constexpr std::array<std::string_view, 4> view_names{"standard", "neutral", "filmic", "ocio"};
constexpr std::array<std::string_view, 3> quality_names{"draft", "preview", "final"};

constexpr Names further_layers = std::span(layer_names).subspan(1);

enum class Quality : uint8_t { draft, preview, final };

constexpr Range side_range{1, 16384};
constexpr int max_samples = 1 << 16;
constexpr int max_samples_for_noise = 4096, typical_adaptive_samples = 16;
constexpr size_t max_listed_layers = 64;

struct RenderDraft : PictureSettings {
    Quality quality = Quality::preview;
    Disk* disk = nullptr;
};

/// A display or view may be called 709, which the command line hands over as a number.
Reader<std::string> takes_name() {
    return {takes::text(), [](const Node& node, const ValueType& /*type*/) {
                return node.is(Node::Kind::number) ? node.describe() : to_text(node);
            }};
}

bool is_built_in(const std::string& ocio_config) { return ocio_config.starts_with("ocio://"); }

const Table<RenderDraft>& ocio_table() {
    using Spec = RenderDraft;
    static const Table<Spec> table{
        {"config", takes::text(), "A file, or a built-in config's ocio:// address.",
         [](const Node& node, Spec& draft, Problems& /*problems*/) {
             draft.view.ocio.config =
                 is_built_in(node.text) ? node.text : to_path(node, *draft.disk).string();
         }},
        {"display", [](Spec& draft) -> auto& { return draft.view.ocio.display; }, takes_name(),
         "A display of the config."},
        {"view", [](Spec& draft) -> auto& { return draft.view.ocio.view; }, takes_name(),
         "A view of that display."},
        {"input", [](Spec& draft) -> auto& { return draft.view.ocio.input; }, takes_name(),
         "The config's name for linear Rec. 709."}};
    return table;
}

void read_ocio(const Node& node, RenderDraft& settings, Problems& problems) {
    Fields fields(node, problems);
    read_keys(fields, ocio_table(), settings);
    fields.reject_others("\"ocio\"");
    settings.view.tone_map = ToneMap::ocio;
}

void read_bits(const Node& node, RenderDraft& settings, Problems& /*problems*/) {
    if (node.number != 8 && node.number != 16)
        node.fail(fmt::format("found {}", node.describe()), "expected 8 or 16");
    settings.bits = int(node.number);
}

void read_color_space(const Node& node, RenderDraft& settings, Problems& /*problems*/) {
    settings.color_space = ColorSpace(to_choice(node, color_space_names));
    settings.color_space_chosen = true;
    if (settings.color_space == ColorSpace::gamma && settings.shading != Shading::forward)
        node.fail("gamma needs forward shading", R"(add "shading": "forward", or use "linear")");
}

void read_shadows(const Node& node, RenderDraft& settings, Problems& /*problems*/) {
    settings.shadows = to_flag(node);
    if (!settings.shadows && settings.shading != Shading::forward)
        node.fail("path shading always has shadows", R"(add "shading": "forward" to do without)");
}

void read_background(const Node& node, RenderDraft& settings, Problems& /*problems*/) {
    if (node.is(Node::Kind::text) && !node.text.starts_with('#')) {
        settings.background = Background(to_choice(node, background_names));
    } else {
        settings.background = Background::color;
        settings.background_color = to_color(node, light_color_range);
    }
}

std::set<Layer> to_layers(const Node& node, const ValueType& /*type*/) {
    const Names names = further_layers;
    if (node.text == "all") return {Layer::albedo, Layer::normal, Layer::depth, Layer::mask};
    std::set<Layer> layers;
    if (node.is(Node::Kind::text)) {
        std::istringstream words(node.text);
        for (Node word = node; std::getline(words >> std::ws, word.text, ',');)
            layers.insert(Layer(1 + to_choice(word, names)));
    } else {
        for (const Node& item : to_list(node, max_listed_layers))
            layers.insert(Layer(1 + to_choice(item, names)));
    }
    return layers;
}

const Table<RenderDraft>& render_table() {
    using Spec = RenderDraft;
    static const Table<Spec> table{
        {"width", &Spec::width, takes::integer(side_range), "In pixels."},
        {"height", &Spec::height, takes::integer(side_range), "In pixels."},
        {"quality", &Spec::quality, takes::choice(quality_names), "Defaults for the effort."},
        {"samples", &Spec::samples, takes::integer({1, max_samples}), "The effort per pixel."},
        {"error", &Spec::error_levels, takes::number({0, 255}),
         "Samples each pixel until the picture is this close to the truth, in levels of 255. 0 "
         "sets no target."},
        {"noise", &Spec::noise_levels, takes::number({0, 255}),
         "Stops at this noise, in levels of 255. 0 sets no target."},
        {"time_limit", &Spec::time_limit_seconds, takes::number({0, 1e6}),
         "Seconds of sampling for each frame. 0 sets no limit."},
        {"max_bounces", &Spec::max_bounces, takes::integer({0, 1024}), "0 is direct light only."},
        {"seed", &Spec::seed, takes::integer({0, UINT32_MAX}), "The pattern of noise."},
        {"shading", &Spec::shading, takes::choice(shading_names),
         "Real light, or what the engine shows."},
        {"filter", &Spec::filter, takes::choice(filter_names), "How samples make a pixel."},
        {"exact", &Spec::exact, takes::flag(), "Turns off every biased shortcut."},
        {"denoise", takes::flag(),
         "True uses Open Image Denoise, and false not even the built-in denoiser.",
         [](const Node& node, Spec& draft, Problems& /*problems*/) {
             draft.denoiser = to_flag(node) ? Denoiser::open_image_denoise : Denoiser::none;
         }},
        {"layers", &Spec::layers,
         Reader<std::set<Layer>>{
             takes::any_of(
                 {takes::text(), takes::list(takes::choice(further_layers), max_listed_layers)}),
             to_layers},
         "Further layers of an EXR, or \"all\"."},
        {"ocio", takes::object(keys_of(ocio_table())), "An OpenColorIO display and view.",
         read_ocio},
        {"view", [](Spec& draft) -> auto& { return draft.view.tone_map; },
         takes::choice(view_names), "How a PNG shows light."},
        {"exposure", [](Spec& draft) -> auto& { return draft.view.exposure_stops; },
         takes::number({-32, 32}), "In stops, for a PNG."},
        {"bits", takes::other(R"({"anyOf": [{"const": 8}, {"const": 16}]})"),
         "Per channel of a PNG.", read_bits},
        {"color_space", takes::choice(color_space_names), "For forward shading.", read_color_space},
        {"shadows", takes::flag(), "Gives forward shading shadows.", read_shadows},
        {"background",
         takes::any_of({takes::choice(background_names), takes::color(light_color_range)}),
         "What shows behind the objects. It does not change the lighting.", read_background}};
    return table;
}

/// A noise target or a time limit needs the same samples in every pixel, and so rules it out.
void settle_adaptive_sampling(bool counted, RenderDraft& settings) {
    if (settings.noise_levels > 0 || settings.time_limit_seconds > 0) settings.error_levels = 0;
    if (counted && settings.samples < PixelEstimate::groups) settings.error_levels = 0;
    if (settings.error_levels == 0) return;
    if (!settings.error_is_default)
        settings.samples_limit = counted ? settings.samples : max_samples_for_noise;
    settings.samples = typical_adaptive_samples;
}

/// `quality` only supplies defaults. An effort that is given as an override replaces the input's.
void settle_effort(const Node& section, RenderDraft& settings) {
    const auto is_given = [&](std::string_view key) { return section.find(key) != nullptr; };
    const auto is_override = [&](std::string_view key) {
        return is_given(key) && section.find(key)->place.source->is_override;
    };
    const bool quality_leads = is_override("quality") && settings.quality != Quality::preview;
    const bool error_leads = is_override("error") && settings.error_levels > 0;
    const bool goal_leads = error_leads || is_override("noise") || is_override("time_limit");
    const bool counted =
        is_override("samples") || (is_given("samples") && !quality_leads && !goal_leads);
    for (const auto& [key, goal] : {std::pair("noise", &settings.noise_levels),
                                    std::pair("time_limit", &settings.time_limit_seconds),
                                    std::pair("error", &settings.error_levels)}) {
        if ((quality_leads || error_leads) && !is_override(key)) *goal = 0;
    }

    if (settings.quality == Quality::final) {
        if (!is_given("max_bounces")) settings.max_bounces = 32;
        if (!counted && settings.noise_levels == 0 && settings.error_levels == 0)
            settings.noise_levels = 0.5;
    }
    int implied = settings.quality == Quality::draft ? 4 : 0;
    if (settings.noise_levels > 0) implied = max_samples_for_noise;
    if (settings.time_limit_seconds > 0) implied = max_samples;
    if (!counted && implied > 0) settings.samples = implied;
    settings.error_is_default =
        !is_given("samples") && implied == 0 && !is_given("error") && !settings.exact;
    if (settings.error_is_default) settings.error_levels = default_error_levels;
    settle_adaptive_sampling(counted, settings);
}

}  // namespace

ValueType render_settings_type() { return takes::object(keys_of(render_table())); }

PictureSettings parse_render_settings(const Node& node, Disk& disk, Problems& problems) {
    RenderDraft settings;
    settings.disk = &disk;
    Fields fields(node, problems);
    read_keys(fields, render_table(), settings);
    fields.reject_others("\"render\"");
    settle_effort(node, settings);
    if (settings.shading == Shading::path) settings.shadows = true;
    if (settings.view.tone_map == ToneMap::ocio && settings.view.ocio.config.empty())
        settings.view.ocio.config = disk.variable("OCIO");
    return settings;
}

std::string to_json(const PictureSettings& settings) {
    using Json = nlohmann::ordered_json;
    const Rgb& color = settings.background_color;
    const View& view = settings.view;
    Json json{{"width", settings.width},
              {"height", settings.height},
              {"samples", settings.error_levels > 0 ? settings.samples_limit : settings.samples},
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
    if (settings.denoiser == Denoiser::open_image_denoise) json["denoise"] = true;
    if (settings.error_is_default) {
        json.erase("samples");
    } else if (settings.error_levels > 0) {
        json["error"] = settings.error_levels;
    }
    if (settings.error_levels > 0 && settings.denoiser == Denoiser::none) json["denoise"] = false;
    if (settings.noise_levels > 0) json["noise"] = settings.noise_levels;
    if (settings.time_limit_seconds > 0) json["time_limit"] = settings.time_limit_seconds;
    return dump(json);
}

}  // namespace matprev
