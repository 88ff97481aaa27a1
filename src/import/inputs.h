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
    size_t source = 0;  ///< Which manifest named it, or 0 for the command line.
};

/// The file itself unless it is of a foreign format, or the materials and scenes under a folder.
/// JSON files there that are neither are added to `ignored`.
std::vector<Input> find_inputs(const fs::path& path, Models models, std::vector<fs::path>& ignored);

/// Sorts by name, drops repeats, and tells apart different files that have one name.
void settle_names(std::vector<Input>& inputs);

}  // namespace matprev
