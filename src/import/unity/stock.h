#pragma once

#include "import/hlsl/shaderlab.h"
#include "import/unity/serialized.h"

// Unity's own shaders. A few stand-ins in shaders/ cover them all, under Unity's property names.
namespace matprev {

/// A shader that draws something other than an object's surface, so that there is nothing to show.
class NotForObjects : public Error {
public:
    /// `purpose` completes "is meant for".
    NotForObjects(const fs::path& file, std::string_view shader, std::string_view purpose);
};

/// The name of the shader that `reference` stands for, if it is one of Unity's own. That holds
/// whether or not its package is installed. Throws NotForObjects about `material`.
std::optional<std::string> stock_shader_name(const AssetReference& reference,
                                             const fs::path& material);

/// The names that `read_stock_shader` takes.
std::vector<std::string_view> stock_shader_names();

ShaderLab read_stock_shader(std::string_view name);

}  // namespace matprev
