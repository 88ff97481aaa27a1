#pragma once

#include <array>
#include <map>
#include <optional>

#include "base/diagnostics.h"
#include "base/disk.h"
#include "base/files.h"
#include "base/vector.h"
#include "spec/load_context.h"
#include "spec/texture_spec.h"

namespace matprev {

/// How an image's channels reach a shader.
enum class TexelLayout : uint8_t {
    plain,
    opaque,
    alpha_from_grey,
    normal_in_ag,   ///< A normal map as Unity imports it: (1, y, 1, x).
    normal_in_both  ///< One with no import settings, which shaders may read either way: (x, y, z,
                    ///< x).
};

/// A value that a material gives its shader: first as declared, and then as set.
struct Property {
    enum class Kind : uint8_t { number, vector, color, texture, cube };

    std::string name;
    Kind kind = Kind::number;
    /// As Unity stores it, so colours are sRGB. For a texture, what shows when there is no image.
    std::vector<float> value{0};
    std::optional<Range> range;
    bool gamma = false;  ///< A number or vector that is decoded as a colour is.
    bool hdr = false;    ///< A colour that is stored linear.
    bool data = false;   ///< A texture that is not colour.
    /// The keyword that each value from 0 up turns on, for a [Toggle] or [KeywordEnum].
    std::vector<std::string> keywords;

    std::string former_name;  ///< Under which older materials hold it.

    // How the inspector shows it.
    std::string label, header, tooltip;
    bool hidden = false, toggle = false, integer = false;
    std::vector<std::pair<std::string, float>> options;

    // A texture's image.
    std::optional<TextureSpec> image;
    Float2 tiling{1, 1}, offset;  ///< The shader applies these itself.

    TexelLayout layout = TexelLayout::plain;
    bool flip_green = false;
    std::optional<float> bumpiness;  ///< The image is a height map, which becomes a normal map.
    std::string default_image;       ///< The GUID of one that a Shader Graph names.

    bool is_image() const { return kind == Kind::texture || kind == Kind::cube; }
};

/// Code between CGPROGRAM or CGINCLUDE and ENDCG.
struct CodeBlock {
    std::string text;
    int line = 0;
};

/// A pass, or a surface shader. Its states are in lower case, except for a `[_Property]`.
struct Pass {
    fs::path file;
    std::string name;             ///< In lower case.
    std::string used;             ///< For UsePass: "Shader/PASS", until that takes its place.
    std::vector<CodeBlock> code;  ///< What it includes, and last its program.
    std::string light_mode, cull = "back", color_mask = "rgba";
    std::string stencil_test = "always", depth_test = "lequal", depth_write = "on";
    std::string source_factor = "one", target_factor = "zero";

    std::string place() const { return file.string() + ":" + std::to_string(code.back().line); }
};

/// A .shader file, with its first SubShader for the built-in pipeline, or else for URP.
struct ShaderLab {
    fs::path file;
    std::vector<Property> properties;
    std::vector<Pass> passes;
    Words grab_textures{"_GrabTexture", "_CameraOpaqueTexture"};  ///< They hold the picture so far.
    bool depth_pre_pass = false;  ///< A pass writes only depth, so one layer of the object shows.
    std::string_view purpose;     ///< What it is meant for, if that is not objects.
    bool generated = false;       ///< The code is ours: a stock shader, or that of a Shader Graph.
    Warnings warnings;

    Property* find(std::string_view name);
    std::optional<float> number(std::string_view name) const;
    size_t bytes() const { return sizeof(Property) * properties.size() + 8192 * passes.size(); }
};

inline constexpr std::string_view hdrp_refusal =
    "code for HDRP is not supported\n  its stock shaders and its Shader Graphs are";

/// `text` is what `clean_shader_source` gave.
ShaderLab parse_shaderlab(std::string text, const fs::path& file);
ShaderLab read_shaderlab(const fs::path& file, Disk& disk);

/// The name after `Shader`, or nothing.
std::string shader_name_in(std::string_view text);

/// Outside Unity, a property's name is often all that says that its image is not colour.
bool names_normal_map(std::string_view name);

/// The value of a texture that is named "white", "black", "bump" and so on. Other names are grey.
std::vector<float> default_texel(std::string_view name);

}  // namespace matprev
