#pragma once

#include <array>
#include <optional>

#include "config/values.h"

namespace matprev {

/// How an image's values are read. `automatic` is sRGB for integer images in colour slots.
enum class Encoding : uint8_t { automatic, srgb, linear, acescg };
inline constexpr std::array<std::string_view, 4> encoding_names{"auto", "srgb", "linear", "acescg"};

enum class Channel : uint8_t { red, green, blue, alpha, all };
inline constexpr std::array<std::string_view, 4> channel_names{"r", "g", "b", "a"};

inline constexpr std::array<std::string_view, 2> convention_names{"opengl", "directx"};
inline constexpr Range normal_strength_range{0, 16};
inline constexpr Range uv_range{-1e6, 1e6};

struct TextureSpec {
    fs::path file;
    std::string place;  ///< Where it is named, for messages.
    Encoding encoding = Encoding::automatic;
    Channel channel = Channel::all;
    Float2 tiling{1, 1}, offset;
};

/// `constant`, or with a texture a blend from `low` where it is 0 to `constant` where it is 1.
struct ParamSpec {
    Rgb constant{1};
    std::optional<TextureSpec> texture;
    Rgb low{};
};

struct ShaderSpec;

struct MaterialSpec {
    /// The named model with its defaults.
    MaterialSpec(Models models, std::string_view name);

    ParamSpec& operator[](std::string_view parameter);

    MaterialTraits traits() const;

    uint32_t model_index;
    const ModelInfo* model;
    std::vector<ParamSpec> parameters;  ///< In the order of the model's table.
    ParamSpec normal_map;               ///< `constant` scales the decoded normal.
    std::vector<fs::path> files;        ///< What it was made from, apart from JSON and textures.
    Warnings warnings;
    std::shared_ptr<const ShaderSpec> shader;  ///< The user's own. It owns `model`.
};

/// The keys that every kind of texture has.
TextureSpec read_texture(const Node& node, Fields& fields);
ParamSpec parse_parameter(const Node& node, const ParamInfo& info, Problems& problems);

std::vector<std::string_view> model_names(Models models);

/// Validates a material whose `extends` has been expanded.
MaterialSpec parse_material(const Node& node, Models models, Problems& problems);

}  // namespace matprev
