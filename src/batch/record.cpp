#include "batch/record.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <chrono>
#include <nlohmann/json.hpp>

namespace matprev {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Dependency, file, checksum, stamp, kind, limit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, request, dependencies, key, seal, frames, width, height,
                                   values, warnings)

namespace {

constexpr const char* version_key = "matprev_batch";
constexpr int version = 1;

// State is CBOR, because file names need not be UTF-8.
template <class State>
std::optional<State> read_state(const fs::path& file) {
    if (stamp_of(file).empty()) return {};
    try {
        const auto stored = nlohmann::json::from_cbor(read_bytes(file));
        if (stored.at(version_key) != version) return {};
        return stored.at("state").get<State>();
    } catch (const std::exception&) {
        return {};
    }
}

void write_state(const fs::path& file, const nlohmann::json& state) {
    std::string bytes;
    nlohmann::json::to_cbor({{version_key, version}, {"state", state}}, bytes);
    write_atomically(file, bytes);
}

}  // namespace

std::string stamp_of(const fs::path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return {};
    // Unlike the time of modification, the time of change cannot be set back.
    return fmt::format("{} {}.{} {}.{}", status.st_size, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

bool changed_since(const fs::path& file, std::chrono::system_clock::time_point time) {
    using namespace std::chrono;
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return false;
    // Some file systems count in whole seconds, or in pairs of them.
    const nanoseconds slack = status.st_ctim.tv_nsec == 0 ? 2100ms : 100ms;
    return seconds(status.st_ctim.tv_sec) + nanoseconds(status.st_ctim.tv_nsec) + slack >=
           time.time_since_epoch();
}

Dependency Checksums::update(const Dependency& before) {
    const std::string& file = before.file;
    if (const Query query{before.kind, file, before.limit}; query.kind != Query::Kind::content) {
        const bool is_tree = query.kind == Query::Kind::tree;
        if (is_tree && !trees_.contains(query)) trees_[query] = query.answer();
        return {file, is_tree ? trees_[query] : query.answer(), {}, query.kind, query.limit};
    }
    std::error_code missing;
    const uintmax_t size = fs::file_size(file, missing);
    if (missing) return {file, {}, {}};
    constexpr uintmax_t cheap_to_read = 16384;
    // A file that has just changed could change again and keep its stamp.
    if (size <= cheap_to_read || changed_since(file, std::chrono::system_clock::now()))
        return {file, checksum(file), {}};

    const std::string stamp = stamp_of(file);
    Dependency& known = known_[file];
    if (known.stamp != stamp)
        known = {file, before.stamp == stamp ? before.checksum : checksum(file), stamp};
    return known;
}

std::optional<Record> read_record(const fs::path& file) { return read_state<Record>(file); }

void write_record(const fs::path& file, const Record& record) { write_state(file, record); }

Seals read_seals(const fs::path& file) { return read_state<Seals>(file).value_or(Seals()); }

void write_seals(const fs::path& file, const Seals& seals) { write_state(file, seals); }

}  // namespace matprev
