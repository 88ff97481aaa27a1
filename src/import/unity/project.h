#pragma once

#include <optional>

#include "contract/settings.h"
#include "spec/load_context.h"

// What lies around a file: its Unity project, its package, or else its folder and the one above.
namespace matprev {

/// The asset that has `guid`. It may be missing even though its .meta file is not.
std::optional<fs::path> find_asset(const std::string& guid, const fs::path& near,
                                   const LoadContext& context);

/// The .shader file that calls itself `name`.
std::optional<fs::path> find_shader_named(const std::string& name, const fs::path& near,
                                          const LoadContext& context);

/// The file for a path such as "Packages/com.maker.toon/Toon.hlsl", where the package's folder
/// has another name.
std::optional<fs::path> find_in_package(const std::string& written, const fs::path& near,
                                        Disk& disk);

/// Linear outside a project.
ColorSpace project_color_space(const fs::path& near, const LoadContext& context);

}  // namespace matprev
