#pragma once

#include <array>
#include <map>
#include <set>

#include "base/vector.h"
#include "import/unity/serialized.h"
#include "spec/load_context.h"

namespace matprev {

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

}  // namespace matprev
