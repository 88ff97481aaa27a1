#include "render/renderer.h"

#include "post/denoise.h"
#include "post/view_transform.h"

namespace matprev {
namespace {

Warnings without_repeats(const Warnings& warnings) {
    Warnings distinct;
    std::unordered_set<std::string> seen;
    for (const std::string& warning : warnings) {
        if (seen.insert(warning).second) distinct.push_back(warning);
    }
    return distinct;
}

bool differ_only_in_materials(const Request& a, const Request& b) {
    const auto others = [](const Request& request) {
        std::vector<std::array<std::string, 3>> changes;
        for (const Override& change : request.overrides) {
            if (!is_of_material(change))
                changes.push_back({change.path, change.value, change.folder});
        }
        return changes;
    };
    return a.file == b.file && a.stage == b.stage && others(a) == others(b);
}

}  // namespace

Renderer::Renderer(const std::string& isa, size_t cache_bytes)
    : Renderer(load_kernel(isa), std::make_shared<Cache>(cache_bytes)) {}

Renderer::Renderer(Kernel kernel, std::shared_ptr<Cache> cache)
    : kernel_(std::move(kernel)), cache_(std::move(cache)) {}

Document Renderer::read(const Request& request) const {
    Disk disk = dependencies_.blank();
    Warnings warnings;
    return load_document(request, {models(), disk, *cache_, warnings});
}

void Renderer::load(const Request& request) {
    dependencies_ = dependencies_.blank();
    Warnings warnings;
    const LoadContext context{models(), dependencies_, *cache_, warnings};
    Document document = load_document(request, context);
    Assets assets = load_assets(document.scene, context);
    load_view(document.scene.render.view, context);
    if (document.scene.render.denoiser == Denoiser::open_image_denoise) require_denoiser();

    std::unique_ptr<Scene> scene = std::move(scene_);
    if (!differ_only_in_materials(request, request_) || scene_dependencies_.has_changed())
        scene.reset();
    scene_dependencies_ = dependencies_;
    request_ = request;
    document_ = std::move(document);
    assets_ = std::move(assets);
    warnings_ = without_repeats(warnings);
    if (scene) scene->set_materials(spec(), assets_);
    scene_ = std::move(scene);
}

void Renderer::set(const Override& change) {
    Request request = request_;
    std::erase_if(request.overrides, [&](const Override& old) { return old.path == change.path; });
    request.overrides.push_back(change);
    load(request);
}

const Scene& Renderer::scene() {
    if (!scene_) scene_ = std::make_unique<Scene>(spec(), assets_, *kernel_.api, *cache_);
    return *scene_;
}

Picture Renderer::render(int frame, const std::stop_token& stop, const OnProgress& on_progress,
                         const OnDraft& on_draft) {
    const auto checkpoint = [&](double share) {
        if (on_progress) on_progress(share);
        if (stop.stop_requested()) throw Cancelled();
    };
    return take_picture(scene(), spec(), kernel_, frame, checkpoint, on_draft);
}

/// Files are polled by name. Unlike notifications, that survives saving by rename, folders that
/// come and go, and network file systems. Trees of folders get a twentieth of the time.
bool Renderer::is_outdated() {
    using Clock = std::chrono::steady_clock;
    bool changed = dependencies_.has_changed();
    if (const auto start = Clock::now(); !changed && start >= next_tree_walk_) {
        changed = dependencies_.has_changed(Disk::Trees::walk);
        next_tree_walk_ = start + 20 * (Clock::now() - start);
        if (changed) cache_->drop_outdated();
    }
    return changed;
}

}  // namespace matprev
