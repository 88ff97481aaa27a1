#include "base/cache.h"

#include <algorithm>

namespace matprev {

std::shared_ptr<const void> Cache::find(const std::string& key, Disk& disk) {
    const std::scoped_lock lock(mutex_);
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) return {};
    const auto entry = found->second;
    if (entry->dependencies.has_changed()) {
        drop(entry);
        return {};
    }
    disk.merge(entry->dependencies);
    by_use_.splice(by_use_.begin(), by_use_, entry);
    entry->reused = true;
    return entry->value;
}

void Cache::keep(Entry entry) {
    constexpr size_t max_used_once = 24;
    const std::scoped_lock lock(mutex_);
    // Two threads may have made the same value.
    if (const auto twin = by_key_.find(entry.key); twin != by_key_.end()) drop(twin->second);
    entry.reused = !seen_.insert(std::hash<std::string>()(entry.key)).second;
    bytes_ += entry.bytes;
    by_use_.push_front(std::move(entry));
    by_key_[by_use_.front().key] = by_use_.begin();

    auto used_once = size_t(std::ranges::count(by_use_, false, &Entry::reused));
    for (auto oldest = by_use_.end();
         (bytes_ > budget_ || used_once > max_used_once) && oldest != by_use_.begin();) {
        --oldest;
        if (oldest->value.use_count() > 1 || (oldest->reused && bytes_ <= budget_)) continue;
        used_once -= oldest->reused ? 0 : 1;
        oldest = drop(oldest);
    }
}

Cache::Entries::iterator Cache::drop(Entries::iterator entry) {
    bytes_ -= entry->bytes;
    by_key_.erase(entry->key);
    return by_use_.erase(entry);
}

void Cache::drop_outdated() {
    const std::scoped_lock lock(mutex_);
    for (auto entry = by_use_.begin(); entry != by_use_.end();)
        entry = entry->dependencies.has_changed(Disk::Trees::walk) ? drop(entry) : std::next(entry);
}

size_t Cache::bytes() const {
    const std::scoped_lock lock(mutex_);
    return bytes_;
}

}  // namespace matprev
