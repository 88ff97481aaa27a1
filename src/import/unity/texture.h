#pragma once

#include "import/hlsl/shaderlab.h"

namespace matprev {

/// Gives `property` the image `file` as Unity imports it, by the settings of its .meta file if it
/// has one. A .cubemap asset becomes a latitude-longitude image.
void import_texture(Property& property, TextureSpec image, const LoadContext& context);

/// The name of the built-in texture that has this fileID, if there is a likeness of it.
std::optional<std::string_view> built_in_texture_name(std::string_view file_id);
/// The likeness that `name` chooses.
TextureSpec built_in_texture(const Node& name);

/// The image of an asset. Unity shows a property's default for one that it cannot find, so that
/// is only a warning, about the property `name` of `owner`.
std::optional<fs::path> find_image(const std::string& guid, const std::string& name,
                                   const fs::path& owner, const LoadContext& context);

}  // namespace matprev
