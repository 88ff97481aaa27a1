#include "batch/loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace matprev {
namespace {

/// Hashes texts so that no two lists of them run together into the same bytes.
class Digest {
public:
    template <class... Parts>
    void add(const Parts&... parts) {
        (add_text(fmt::format("{}", parts)), ...);
    }

    std::string text() const { return checksum_of(bytes_); }

private:
    void add_text(const std::string& part) { bytes_ += fmt::format("{}:{}", part.size(), part); }

    std::string bytes_;
};

std::string request_of(const Item& item) {
    const Stage& stage = item.variant->stage;
    Digest digest;
    digest.add(renderer_version(), fs::current_path().string(), item.file, stage.shape, stage.mesh,
               stage.environment);
    // The one input that the environment names.
    if (const char* view_config = std::getenv("OCIO")) digest.add(view_config);
    for (const Override& change : item.variant->overrides)
        digest.add(change.path, change.value, change.folder.string());
    return digest.text();
}

/// Names no folder, so that a library can move, or be mounted elsewhere on another machine.
std::string key_of(const Item& item, const SceneSpec& spec, const std::vector<Dependency>& files) {
    const Stage& stage = item.variant->stage;
    const RenderSettings& render = spec.render;
    Digest digest;
    digest.add(renderer_version(), stage.shape, fs::path(stage.mesh).filename().string(),
               fs::path(stage.environment).filename().string(), render.width, render.height,
               render.seed);
    // These count by their outcome, so that spelling out a default changes nothing.
    static const std::set<std::string> counted{"render.width", "render.height", "render.seed",
                                               "turntable.frames"};
    for (const Override& change : item.variant->overrides) {
        if (!counted.contains(change.path)) digest.add(change.path, change.value);
    }
    for (const Dependency& file : files) digest.add(file.checksum);
    return digest.text();
}

std::string stamps_of(const std::vector<fs::path>& files) {
    Digest digest;
    for (const fs::path& file : files) digest.add(file.string(), stamp_of(file));
    return digest.text();
}

}  // namespace

Document Loader::read(const Item& item) const {
    return load_document(item.file, item.variant->stage, item.variant->overrides, models_);
}

LoadedItem Loader::decode(const Item& item) {
    Document document = read(item);
    LoadedItem loaded{std::move(document.scene), {}, {}};
    loaded.assets = load_assets(loaded.spec, models_, cache_);
    std::vector<fs::path>& files = loaded.assets.files;
    files.insert(files.begin(), document.files.begin(), document.files.end());

    Record& record = loaded.record;
    record.request = request_of(item);
    for (const fs::path& file : files)
        record.dependencies.push_back(checksums_.update({file, {}, {}}));
    record.key = key_of(item, loaded.spec, record.dependencies);
    record.frames = loaded.spec.turntable.frames;
    record.width = loaded.spec.render.width;
    record.height = loaded.spec.render.height;
    record.values = std::move(document.values);
    record.warnings = loaded.assets.warnings;
    return loaded;
}

LoadedItem Loader::load(const Item& item) {
    // A file saved between being decoded and being hashed would give old pixels a new key for
    // good. So after a recent change, loading is repeated until no file changes during it.
    const auto start = std::chrono::system_clock::now();
    const auto is_recent = [&](const fs::path& file) { return changed_since(file, start); };
    LoadedItem loaded = decode(item);
    if (std::ranges::none_of(loaded.assets.files, is_recent)) return loaded;
    for (int attempt = 0; attempt < 5; ++attempt) {
        const std::string before = stamps_of(loaded.assets.files);
        loaded = decode(item);
        if (stamps_of(loaded.assets.files) == before) return loaded;
    }
    throw Error(fmt::format("{}: its files keep changing while they are read", item.file));
}

bool Loader::confirm(const Item& item, Record& record) {
    if (record.request != request_of(item)) return false;
    for (Dependency& dependency : record.dependencies) {
        Dependency now = checksums_.update(dependency);
        if (now.checksum != dependency.checksum) return false;
        dependency = std::move(now);
    }
    return true;
}

}  // namespace matprev
