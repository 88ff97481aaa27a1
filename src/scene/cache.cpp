#include "scene/cache.h"

#include <fmt/format.h>
#include <sys/stat.h>

namespace matprev {

std::shared_ptr<const void> Cache::find(const std::string& key) {
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) return {};
    by_use_.splice(by_use_.begin(), by_use_, found->second);
    return found->second->value;
}

void Cache::keep(Entry entry) {
    bytes_ += entry.bytes;
    by_use_.push_front(std::move(entry));
    by_key_[by_use_.front().key] = by_use_.begin();
    for (auto oldest = by_use_.end(); bytes_ > budget_ && oldest != by_use_.begin();) {
        if ((--oldest)->value.use_count() > 1) continue;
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
