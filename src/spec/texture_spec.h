#pragma once

#include <array>

#include "json/values.h"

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

/// The keys that every kind of texture has.
TextureSpec read_texture(const Node& node, Fields& fields);
}  // namespace matprev
