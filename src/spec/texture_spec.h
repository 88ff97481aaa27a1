#pragma once

#include <array>
#include <memory>

#include "contract/texture_view.h"
#include "json/values.h"

namespace matprev {

/// How an image's values are read. `automatic` is sRGB for integer images in colour slots.
enum class Encoding : uint8_t { automatic, srgb, linear, acescg };
inline constexpr std::array<std::string_view, 4> encoding_names{"auto", "srgb", "linear", "acescg"};

inline constexpr std::array<std::string_view, 4> channel_names{"r", "g", "b", "a"};
inline constexpr std::array<std::string_view, 4> wrap_mode_names{"repeat", "clamp", "mirror",
                                                                 "border"};
inline constexpr std::array<std::string_view, 2> texture_filter_names{"bilinear", "point"};

inline constexpr std::array<std::string_view, 2> convention_names{"opengl", "directx"};
inline constexpr Range normal_strength_range{0, 16};
inline constexpr Range uv_range{-1e6, 1e6};

/// The bytes of an image file that a model holds.
struct EmbeddedImage {
    std::string bytes;
    std::string identity;  ///< A hash of the bytes, for keys within this process.
};

std::shared_ptr<const EmbeddedImage> embed_image(std::string bytes);

struct TextureSpec {
    fs::path file;      ///< May stand for UDIM tiles. Of an embedded image, only its name.
    std::string place;  ///< Where it is named, for messages.
    Encoding encoding = Encoding::automatic;
    Channel channel = Channel::all;
    Float2 tiling{1, 1}, offset;
    Sampler sampler{};
    int max_side = 0;  ///< Mip levels that are larger go unused. 0 for no limit.
    std::shared_ptr<const EmbeddedImage> embedded{};
    bool normal_map = false;                       ///< Z follows from X and Y if the file has none.
    std::shared_ptr<const TextureSpec> opacity{};  ///< Set by `cut_out`.

    /// Wherever they are named.
    bool operator==(const TextureSpec& other) const;
};

bool is_same_image(const TextureSpec& a, const TextureSpec& b);

/// Whether the file's name holds <UDIM> or <UVTILE>.
bool has_tiles(const fs::path& file);

/// Says that `map` shows only where `opacity` is above 0, so that its clear texels lend no colour
/// to their neighbours. The opacity becomes the map's alpha. Does nothing unless the two line up.
void cut_out(TextureSpec& map, const TextureSpec& opacity);
void cut_out_by_alpha(TextureSpec& map);

/// The keys that every kind of texture has.
TextureSpec read_texture(const Node& node, Fields& fields, Disk& disk);

/// A texture that is written as a bare file name.
TextureSpec read_texture_name(const Node& node, Disk& disk);

}  // namespace matprev
