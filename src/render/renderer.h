#pragma once

#include <chrono>
#include <stop_token>

#include "import/document.h"
#include "render/picture.h"

namespace matprev {

/// A hash of the sources and library versions that decide pixels, written by the build.
const char* renderer_version();

/// Thrown by a render whose stop was requested.
struct Cancelled : std::exception {};

/// The one way from files to pictures. One thread at a time may call it.
class Renderer {
public:
    /// An empty `isa` picks the best kernel.
    explicit Renderer(const std::string& isa = {}, size_t cache_bytes = Cache::default_budget);

    /// Another with the same kernel and caches, and nothing loaded. It may load while this renders.
    Renderer sibling() const { return {kernel_, cache_}; }

    /// Reads the input without its meshes and images, and leaves what is loaded as it is.
    Document read(const Request& request) const;

    /// Reads and decodes all that the input needs, and throws its faults together. After a fault,
    /// the earlier input stays loaded, and `dependencies` are those of the attempt. Where only the
    /// values of materials
    /// differ from what is loaded, the layout and the lights stay as they are.
    void load(const Request& request);

    /// Loads the input again with one value replaced.
    void set(const Override& change);

    /// Renders a frame, counted from 1. `on_draft` gets ever better pictures on the way, without
    /// layers or denoising. The first may be smaller than the rest.
    Picture render(int frame = 1, const std::stop_token& stop = {},
                   const OnProgress& on_progress = {}, const OnDraft& on_draft = {});

    /// From now on, reading a file that `may_read` refuses is a fault.
    void restrict_reads(Disk::Guard may_read) { dependencies_ = Disk(std::move(may_read)); }

    /// All that the last `load` or `set` read or looked for.
    const Disk& dependencies() const { return dependencies_; }
    /// Whether loading again could give another result. It is quick enough to call in a loop.
    bool is_outdated();

    const Kernel& kernel() const { return kernel_; }
    Models models() const { return kernel_.api->models; }
    const Request& request() const { return request_; }
    const Document& document() const { return document_; }
    const SceneSpec& spec() const { return document_.scene; }
    const InputValues& values() const { return document_.values; }
    const Assets& assets() const { return assets_; }
    const Warnings& warnings() const { return warnings_; }
    /// It is built when first asked for.
    const Scene& scene();

private:
    Renderer(Kernel kernel, std::shared_ptr<Cache> cache);

    Kernel kernel_;
    std::shared_ptr<Cache> cache_;
    Disk dependencies_;
    std::chrono::steady_clock::time_point next_tree_walk_;

    Request request_;
    Document document_;
    Assets assets_;
    Warnings warnings_;
    std::unique_ptr<Scene> scene_;
    Disk scene_dependencies_;
};

}  // namespace matprev
