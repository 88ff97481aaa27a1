#include "base/cache.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

namespace matprev {

std::shared_ptr<const void> Cache::find(const std::string& key) {
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) return {};
    by_use_.splice(by_use_.begin(), by_use_, found->second);
    found->second->reused = true;
    return found->second->value;
}

void Cache::keep(Entry entry) {
    constexpr size_t max_used_once = 24;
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
        bytes_ -= oldest->bytes;
        by_key_.erase(oldest->key);
        oldest = by_use_.erase(oldest);
    }
}

std::string version_of(const fs::path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return file.string();
    return fmt::format("{}:{} {} bytes at {}.{}", status.st_dev, status.st_ino, status.st_size,
                       status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

}  // namespace matprev
