#pragma once

#include <array>
#include <set>

#include "contract/frame_view.h"
#include "json/values.h"

namespace matprev {

enum class ToneMap : uint8_t { standard, neutral, filmic, ocio };

struct OcioTransform;

/// A display and view of OpenColorIO. Empty means the config's default.
struct OcioView {
    std::string config, display, view;
    std::string input;                               ///< The config's name for linear Rec. 709.
    std::shared_ptr<const OcioTransform> transform;  ///< Set by `load_view`.
};

/// How linear light becomes what a PNG holds.
struct View {
    ToneMap tone_map = ToneMap::standard;
    double exposure_stops = 0;
    OcioView ocio;
};

/// In the order of Layer.
inline constexpr std::array<std::string_view, 5> layer_names{"picture", "albedo", "normal", "depth",
                                                             "mask"};

enum class Denoiser : uint8_t {
    built_in,  ///< It works only on adaptive samples.
    open_image_denoise,
    none
};

/// The goal where an input sets no effort. It leaves room for the estimate to be low.
inline constexpr double default_error_levels = 1.7;

/// The `render` section of a scene: what the kernel reads, and what the host does around it.
struct PictureSettings : RenderSettings {
    View view;
    int bits = 8;
    std::set<Layer> layers;
    Denoiser denoiser = Denoiser::built_in;
    /// Unless 0, each pixel gets its own number of samples, until the picture is this clean or
    /// their mean is `samples_limit`. `samples` is then only a typical count.
    double error_levels = 0;
    int samples_limit = 256;
    bool error_is_default = false;  ///< The goal then gives way where it would take long.
    /// Either of these, unless 0, may end a render before it has all of `samples`.
    double noise_levels = 0, time_limit_seconds = 0;
    bool color_space_chosen = false;  ///< The input gives `color_space`.
};

ValueType render_settings_type();

PictureSettings parse_render_settings(const Node& node, Disk& disk, Problems& problems);

/// The JSON of a `render` section that gives these settings.
std::string to_json(const PictureSettings& settings);

}  // namespace matprev
