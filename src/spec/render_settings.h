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

/// The `render` section of a scene: what the kernel reads, and what the host does around it.
struct PictureSettings : RenderSettings {
    View view;
    int bits = 8;
    std::set<Layer> layers;
    bool denoise = false;
    /// Either of these, unless 0, may end a render before it has all of `samples`.
    double noise_levels = 0, time_limit_seconds = 0;
    bool samples_chosen = false;  ///< The input decides `samples`, by name or through other keys.
    bool color_space_chosen = false;  ///< The input gives `color_space`.
};

ValueType render_settings_type();

PictureSettings parse_render_settings(const Node& node, Disk& disk, Problems& problems);

/// The JSON of a `render` section that gives these settings.
std::string to_json(const PictureSettings& settings);

}  // namespace matprev
