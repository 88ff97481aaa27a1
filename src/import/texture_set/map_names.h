#pragma once

#include "base/disk.h"
#include "base/text.h"

namespace matprev {

/// What a map holds.
enum class MapRole : uint8_t {
    color,
    opacity,
    color_opacity,
    roughness,
    gloss,
    metalness,
    occlusion_roughness_metalness,
    roughness_metalness_occlusion,
    metalness_roughness_occlusion,
    metalness_smoothness,
    normal_opengl,
    normal_directx,
    normal,
    height,
    bump,
    emission,
    specular_level,
    transmission,
    coat,
    coat_color,
    coat_roughness,
    sheen,
    sheen_color,
    sheen_roughness,
    other
};

struct MapFile {
    fs::path file;  ///< From the set's folder. It stands for all the tiles of a UDIM map.
    fs::path first_tile;
    MapRole role = MapRole::other;
    bool is_acescg = false;
};

struct MapFolder {
    /// Each has two kinds of map or more. Its name is what their names start with.
    std::map<std::string, std::vector<MapFile>> sets;
    std::vector<fs::path> other_images;
};

/// Sorts the images of a folder, or else of its subfolder "textures", by their names.
MapFolder find_maps(const fs::path& folder, Disk& disk);

}  // namespace matprev
