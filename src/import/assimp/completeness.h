#pragma once

#include <string_view>

#include "base/files.h"

// Assimp reads some files that are cut short as if they were whole, and takes minutes or all the
// memory over others. These throw first.
namespace matprev::assimp {

void require_whole_ply(const fs::path& file, std::string_view bytes);

/// Returns it without the bytes that some exporters leave after a binary file's last triangle.
std::string_view require_whole_stl(const fs::path& file, std::string_view bytes);

}  // namespace matprev::assimp
