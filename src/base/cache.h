#pragma once

#include <list>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/disk.h"

namespace matprev {

/// Keeps meshes, textures, compiled shaders and light tables for the scenes that follow. Past its
/// budget, it drops what was used longest ago and is no longer in use. What has been asked for only
/// once is dropped much sooner, as most textures belong to one material. Any thread may call it.
class Cache {
public:
    static constexpr size_t default_budget = size_t{2} << 30;

    explicit Cache(size_t budget_bytes = default_budget) : budget_(budget_bytes) {}

    /// What `make()` returned for this key, which must name its type and all that it depends on.
    /// The value says how large it is with `bytes()`.
    template <class Make>
    auto get(const std::string& key, Make make) {
        Disk unused;
        return get(key, unused, [&](Disk& /*disk*/) { return make(); });
    }

    /// For a value that `make(Disk&)` reads from files. It is made again when they have changed,
    /// and `disk` records them whether it is made or found.
    template <class Make>
    auto get(const std::string& key, Disk& disk, Make make) {
        using Made = const decltype(make(disk));
        if (auto found = find(key, disk)) return std::static_pointer_cast<Made>(std::move(found));
        Disk own = disk.blank();
        try {
            auto value = std::make_shared<Made>(make(own));
            disk.merge(own);
            keep({key, value, value->bytes(), own});
            return value;
        } catch (...) {
            disk.merge(own);
            throw;
        }
    }

    /// `get` walks no tree of folders to check a value. This does, for all of them.
    void drop_outdated();

    size_t bytes() const;

private:
    struct Entry {
        std::string key;
        std::shared_ptr<const void> value;
        size_t bytes;
        Disk dependencies;
        bool reused = false;
    };
    using Entries = std::list<Entry>;

    std::shared_ptr<const void> find(const std::string& key, Disk& disk);
    void keep(Entry entry);
    Entries::iterator drop(Entries::iterator entry);

    mutable std::mutex mutex_;
    size_t budget_, bytes_ = 0;
    Entries by_use_;  ///< The latest first.
    std::map<std::string, Entries::iterator> by_key_;
    std::unordered_set<size_t> seen_;  ///< Hashes of all keys, the dropped ones too.
};

template <class Item>
size_t bytes_of(const std::vector<Item>& items) {
    return items.size() * sizeof(Item);
}

}  // namespace matprev
