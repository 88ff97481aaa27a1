#pragma once

#include <map>
#include <optional>
#include <set>

#include "base/vector.h"
#include "import/importers.h"

// Unity's own files: materials, and the .meta files that give assets their GUIDs.
namespace matprev {

struct AssetReference {
    std::string file_id, guid;
    int line = 0;

    bool empty() const { return file_id.empty() || file_id == "0"; }
    bool built_in() const { return guid.starts_with("0000000000000000"); }
};

struct TextureSlot {
    AssetReference image;
    Double2 scale{1, 1}, offset;
};

/// What a .mat file stores, stale properties included.
struct UnityMaterial {
    AssetReference shader, parent;
    std::set<std::string> keywords;
    std::map<std::string, TextureSlot> textures;
    std::map<std::string, double> numbers;
    std::map<std::string, std::array<double, 4>> colors;  ///< And vectors.
};

/// Reads the first material of a file, in any of the three layouts of its properties.
UnityMaterial read_unity_material(const fs::path& file, const LoadContext& context);

/// The asset that has `guid`, in the project or the folders around `near`. It may be missing even
/// though its .meta file is not.
std::optional<fs::path> find_asset(const std::string& guid, const fs::path& near,
                                   const LoadContext& context);

/// How Unity imports an image.
struct TextureSettings {
    bool linear = false, clamp = false, nearest = false, from_height = false;
};

TextureSettings read_texture_settings(const fs::path& image, const LoadContext& context);

}  // namespace matprev
