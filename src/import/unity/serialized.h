#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/disk.h"

// Unity's serialized objects, saved as text or as binary.
namespace matprev {

struct AssetReference {
    std::string file_id, guid;
    int line = 0;

    bool empty() const { return file_id.empty() || file_id == "0"; }
    bool built_in() const { return guid.starts_with("0000000000000000"); }
};

/// `key: value`, or a bare value. Unity's YAML repeats keys, which YAML libraries reject or merge.
struct AssetEntry {
    int line = 0;       ///< 0 in a binary file.
    size_t indent = 0;  ///< The dash of a list counts as indentation.
    std::string key, value;

    /// A member of a value written as `{a: 1, b: 2}`.
    std::string_view member(std::string_view name) const;
    AssetReference reference() const;
};

/// The members of one object at every depth, in order.
struct AssetObject {
    std::vector<AssetEntry> entries;

    /// The value of the first member with this key, or nothing.
    std::string_view text(std::string_view key) const;
    double number(std::string_view key, double fallback) const;
};

/// The objects of one class, such as "Material".
std::vector<AssetObject> read_asset_objects(const fs::path& file, std::string_view type,
                                            Disk& disk);

/// The same from the bytes of a binary file, with the entries that its text form would have.
/// Errors name no place.
std::vector<AssetObject> decode_binary_asset(std::string_view bytes, std::string_view type);

/// "Jade.mat:12", or the name alone for line 0.
std::string place_in(const fs::path& file, int line);

}  // namespace matprev
