#pragma once

#include <array>
#include <map>
#include <optional>

#include "base/diagnostics.h"
#include "base/disk.h"
#include "base/files.h"
#include "base/vector.h"
#include "spec/texture_spec.h"

namespace matprev {

/// A value that a material gives its shader: first as declared, and then as set.
struct Property {
    enum class Kind : uint8_t { number, vector, color, texture, cube };

    std::string name;
    Kind kind = Kind::number;
    /// As Unity stores it, so colours are sRGB. For a texture, what shows when there is no image.
    std::vector<float> value{0};
    std::optional<Range> range;
    bool gamma = false;  ///< A number or vector that is decoded as a colour is.
    bool data = false;   ///< A texture that is not colour.
    /// The keyword that each value from 0 up turns on, for a [Toggle] or [KeywordEnum].
    std::vector<std::string> keywords;

    // A texture's image.
    std::optional<TextureSpec> image;
    Float2 tiling{1, 1}, offset;  ///< The shader applies these itself.

    bool is_image() const { return kind == Kind::texture || kind == Kind::cube; }
};

/// Code between CGPROGRAM or CGINCLUDE and ENDCG.
struct CodeBlock {
    std::string text;
    int line = 0;
};

/// A pass, or a surface shader. Its states are in lower case, except for a `[_Property]`.
struct Pass {
    std::vector<CodeBlock> code;  ///< What it includes, and last its program.
    std::string light_mode, cull = "back", color_mask = "rgba";
    std::string source_factor = "one", target_factor = "zero";

    int line() const { return code.back().line; }
};

/// A .shader file, with the first SubShader that is meant for the built-in pipeline.
struct ShaderLab {
    fs::path file;
    std::vector<Property> properties;
    std::vector<Pass> passes;
    Warnings warnings;

    Property* find(std::string_view name);
};

ShaderLab read_shaderlab(const fs::path& file, Disk& disk);

/// Outside Unity, a property's name is often all that says that its image is not colour.
bool names_normal_map(std::string_view name);

/// The value of a texture that is named "white", "black", "bump" and so on. Other names are grey.
std::vector<float> default_texel(std::string_view name);

}  // namespace matprev
