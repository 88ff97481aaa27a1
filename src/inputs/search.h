#pragma once

#include "base/diagnostics.h"
#include "contract/model_info.h"
#include "json/node.h"

namespace matprev {

/// A .json that cannot be read counts as a material, so that it fails instead of going unnoticed.
enum class FileKind : uint8_t { material, scene, mesh, manifest, other };

FileKind kind_of(const fs::path& file, Models models);

struct Input {
    std::string name;  ///< Its folder within the output.
    fs::path file;
    FileKind kind;
    std::string part{};  ///< One material among several, or a variant of a model.
    size_t source = 0;   ///< Which manifest named it, or 0 for the command line.
};

/// Whether a .shader file in a folder counts as a material, with its default properties.
enum class BareShaders : uint8_t { include, skip };

/// The file itself unless it is of a foreign format, or the materials and scenes under a folder.
/// Among JSON or Unity materials, models and folders of maps are what those use; elsewhere they are
/// inputs too. The JSON files and models that are passed over are added to `ignored`.
std::vector<Input> search_path(const fs::path& path, Models models, BareShaders bare_shaders,
                               std::vector<fs::path>& ignored);

/// The inputs, with each file or folder that holds several materials replaced by those.
std::vector<Input> split_into_parts(std::vector<Input> inputs);

/// One folder's name, which Windows can read from a share too.
std::string as_folder_name(std::string text);

/// Sorts by name, drops repeats, and tells apart different files that have one name.
void settle_names(std::vector<Input>& inputs);

/// A folder that holds one of this name is a report.
inline constexpr std::string_view report_images = "matprev-images";

/// The files under `folder` that `wanted` accepts, relative to it and in order. Hidden files and
/// reports are left out.
std::vector<fs::path> find_files(const fs::path& folder, bool (*wanted)(const fs::path&));

}  // namespace matprev
