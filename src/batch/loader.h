#pragma once

#include "batch/plan.h"
#include "batch/record.h"
#include "scene/assets.h"

namespace matprev {

/// A hash of the sources and library versions that decide pixels, written by the build.
const char* renderer_version();

/// An item with its files decoded.
struct LoadedItem {
    SceneSpec spec;
    Assets assets;  ///< Its `files` are all of the item's.
    Record record;  ///< Without a seal.
};

/// Loads items through one cache, and works out their keys. One thread at a time may call it.
class Loader {
public:
    Loader(Models models, size_t cache_bytes)
        : models_(models), cache_(std::make_shared<Cache>(cache_bytes)) {}

    /// Reads no mesh or image.
    Document read(const Item& item) const;
    LoadedItem load(const Item& item);

    /// Whether `record` is what `load` would give, found without loading. Its stamps are updated.
    bool confirm(const Item& item, Record& record);

private:
    LoadedItem decode(const Item& item);

    Models models_;
    std::shared_ptr<Cache> cache_;
    Checksums checksums_;
};

}  // namespace matprev
