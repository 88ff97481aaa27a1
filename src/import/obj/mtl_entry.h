#pragma once

#include <map>

#include "spec/material.h"

namespace matprev {

/// One `newmtl` and the statements after it that matprev uses. Keywords are in lower case.
struct MtlEntry {
    struct Map {
        TextureSpec texture;
        float bump_multiplier = 1;
        float base = 0, gain = 1;  ///< A texel of value t counts as base + gain t.
    };

    std::string name;
    std::map<std::string, Rgb> values{};  ///< One number fills all three.
    std::map<std::string, Map> maps{};    ///< By the value that each varies: "kd" for map_Kd.
    bool from_blender = false;
};

std::vector<MtlEntry> read_mtl_entries(const fs::path& file, Disk& disk, Warnings& warnings);

}  // namespace matprev
