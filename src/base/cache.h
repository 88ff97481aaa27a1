#pragma once

#include <list>
#include <map>
#include <memory>
#include <unordered_set>
#include <vector>

#include "base/files.h"

namespace matprev {

/// Keeps meshes, BVHs, textures and light tables for the scenes that follow. Past its budget, it
/// drops what was used longest ago and is no longer in use. What has been asked for only once is
/// dropped much sooner, as most textures belong to one material. One thread at a time may call it.
class Cache {
public:
    explicit Cache(size_t budget_bytes = size_t{2} << 30) : budget_(budget_bytes) {}

    /// What `make()` returned for this key, which must name its type and all that it depends on.
    /// The value says how large it is with `bytes()`.
    template <class Make>
    auto get(const std::string& key, Make make) {
        using Value = const decltype(make());
        if (auto found = find(key)) return std::static_pointer_cast<Value>(std::move(found));
        auto value = std::make_shared<Value>(make());
        keep({key, value, value->bytes()});
        return value;
    }

    bool has(const std::string& key) const { return by_key_.contains(key); }
    size_t bytes() const { return bytes_; }

private:
    struct Entry {
        std::string key;
        std::shared_ptr<const void> value;
        size_t bytes;
        bool reused = false;
    };

    std::shared_ptr<const void> find(const std::string& key);
    void keep(Entry entry);

    size_t budget_, bytes_ = 0;
    std::list<Entry> by_use_;  ///< The latest first.
    std::map<std::string, std::list<Entry>::iterator> by_key_;
    std::unordered_set<size_t> seen_;  ///< Hashes of all keys, the dropped ones too.
};

/// For a key: text that changes when the file is written or replaced.
std::string version_of(const fs::path& file);

template <class Item>
size_t bytes_of(const std::vector<Item>& items) {
    return items.size() * sizeof(Item);
}

}  // namespace matprev
