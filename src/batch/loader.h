#pragma once

#include "batch/record.h"
#include "inputs/plan.h"
#include "render/renderer.h"

namespace matprev {

/// Loads items through one renderer's caches, and works out their keys. One thread at a time may
/// call it.
class Loader {
public:
    explicit Loader(const Renderer& renderer) : renderer_(renderer) {}

    /// Reads no mesh or image.
    Document read(const Item& item) const { return renderer_.read(item.request()); }

    struct Loaded {
        std::shared_ptr<Renderer> renderer;
        Record record;  ///< Without a seal.
    };
    Loaded load(const Item& item);

    /// Whether `record` is what `load` would give, found without loading. Its stamps are updated.
    bool confirm(const Item& item, Record& record);

private:
    Record describe(const Item& item, const Renderer& loaded);

    const Renderer& renderer_;
    Checksums checksums_;
};

}  // namespace matprev
