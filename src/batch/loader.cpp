#include "batch/loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "post/ocio.h"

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
    for (const Override& change : item.variant->overrides)
        digest.add(change.path, change.value, change.folder.string());
    return digest.text();
}

/// Names no folder, so that a library can move, or be mounted elsewhere on another machine.
std::string key_of(const Item& item, const SceneSpec& spec, std::vector<Dependency> dependencies) {
    const Stage& stage = item.variant->stage;
    const PictureSettings& render = spec.render;
    Digest digest;
    digest.add(renderer_version(), stage.shape, fs::path(stage.mesh).filename().string(),
               fs::path(stage.environment).filename().string(), render.width, render.height,
               render.seed, ocio_fingerprint(render.view.ocio));
    // These count by their outcome, so that spelling out a default changes nothing.
    static const std::set<std::string> counted{"render.width", "render.height", "render.seed",
                                               "turntable.frames"};
    for (const Override& change : item.variant->overrides) {
        if (!counted.contains(change.path)) digest.add(change.path, change.value);
    }
    // Other queries only lead to these files. Paths are ordered from their ends, where they agree.
    std::erase_if(dependencies,
                  [](const Dependency& one) { return one.kind != Query::Kind::content; });
    std::ranges::sort(dependencies, {}, [](const Dependency& one) {
        return std::string(one.file.rbegin(), one.file.rend());
    });
    // A name can decide what a file means, as for a map in a texture folder or a UDIM tile.
    for (const Dependency& one : dependencies)
        digest.add(fs::path(one.file).filename().string(), one.checksum);
    return digest.text();
}

}  // namespace

Record Loader::describe(const Item& item, const Renderer& loaded) {
    const SceneSpec& spec = loaded.spec();
    Record record;
    record.request = request_of(item);
    for (const auto& [query, answer] : loaded.dependencies().answers()) {
        const Dependency asked{query.name, answer, {}, query.kind, query.limit};
        record.dependencies.push_back(query.kind == Query::Kind::content ? checksums_.update(asked)
                                                                         : asked);
    }
    record.key = key_of(item, spec, record.dependencies);
    record.frames = spec.turntable.frames;
    record.width = spec.render.width;
    record.height = spec.render.height;
    record.values = loaded.values();
    record.warnings = loaded.warnings();
    return record;
}

Loader::Loaded Loader::load(const Item& item) {
    // A file saved between being decoded and being hashed would give old pixels a new key for good.
    const auto renderer = std::make_shared<Renderer>(renderer_.sibling());
    for (int attempt = 0; attempt < 5; ++attempt) {
        renderer->load(item.request());
        Record record = describe(item, *renderer);
        if (!renderer->dependencies().has_changed()) return {renderer, std::move(record)};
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
