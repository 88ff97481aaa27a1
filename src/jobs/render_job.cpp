#include "jobs/render_job.h"

#include <fmt/format.h>

#include <chrono>
#include <future>

#include "config/render_settings.h"
#include "image/write.h"
#include "scene/scene.h"

namespace matprev {
namespace {

/// Finds what would go wrong with the outputs before any time is spent on them.
void prepare_outputs(std::span<const Shot> shots, const std::vector<fs::path>& inputs) {
    for (const Shot& shot : shots) {
        for (const fs::path& file : shot.files) {
            require_image_format(file);
            prepare_output(file, inputs);
        }
    }
}

}  // namespace

Metadata metadata_of(const SceneSpec& spec, const Kernel& kernel, int frame) {
    return {{"Software", "matprev " MATPREV_VERSION},
            {"matprev.version", MATPREV_VERSION},
            {"matprev.isa", kernel.isa},
            {"matprev.seed", std::to_string(spec.render.seed)},
            {"matprev.settings", to_json(spec.render)},
            {"matprev.frame", std::to_string(frame)},
            {"matprev.degrees", fmt::format("{}", spec.turntable.degrees_at(frame))}};
}

double render_shots(const Document& document, std::span<const Shot> shots, const Kernel& kernel,
                    const JobListener& listener) {
    const SceneSpec& spec = document.scene;
    Assets assets = load_assets(spec, kernel.api->models);
    std::ranges::for_each(assets.warnings, listener.on_warning);
    assets.files.insert(assets.files.end(), document.files.begin(), document.files.end());
    prepare_outputs(shots, assets.files);

    const auto start = std::chrono::steady_clock::now();
    std::chrono::duration<double> elapsed{};
    const Scene scene(spec, std::move(assets), kernel.api->models);
    // Each frame is encoded and written while the next one renders.
    std::future<void> writing;
    for (size_t index = 0; index < shots.size(); ++index) {
        const Shot& shot = shots[index];
        Image image =
            render(*kernel.api, scene.frame(spec.turntable.degrees_at(shot.frame)).view(),
                   [&](double share) {
                       listener.on_progress((double(index) + share) / double(shots.size()));
                   });
        elapsed = std::chrono::steady_clock::now() - start;

        if (writing.valid()) writing.get();
        writing = std::async(std::launch::async, [&, image = std::move(image)] {
            for (const fs::path& file : shot.files)
                write_image(file, image, metadata_of(spec, kernel, shot.frame));
            listener.on_written(shot);
        });
    }
    if (writing.valid()) writing.get();
    return elapsed.count();
}

}  // namespace matprev
