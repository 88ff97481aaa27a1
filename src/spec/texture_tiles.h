#pragma once

#include <cstdint>
#include <map>

#include "base/disk.h"

namespace matprev {

/// The files that a name with <UDIM> or <UVTILE> stands for, by their UDIM number less 1001.
std::map<uint32_t, fs::path> find_tiles(const fs::path& pattern, Disk& disk);

}  // namespace matprev
