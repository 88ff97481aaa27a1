#include "jobs/render_job.h"

#include <chrono>
#include <future>

#include "image/write.h"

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

double render_shots(const Document& document, std::span<const Shot> shots, const Kernel& kernel,
                    const JobListener& listener) {
    const SceneSpec& spec = document.scene;
    Assets assets = load_assets(spec, kernel.api->models);
    std::ranges::for_each(assets.warnings, listener.on_warning);
    assets.files.insert(assets.files.end(), document.files.begin(), document.files.end());
    prepare_picture(spec);
    prepare_outputs(shots, assets.files);

    const auto start = std::chrono::steady_clock::now();
    std::chrono::duration<double> elapsed{};
    const Scene scene(spec, std::move(assets), kernel.api->models);
    // Each frame is encoded and written while the next one renders.
    std::future<void> writing;
    for (size_t index = 0; index < shots.size(); ++index) {
        const Shot& shot = shots[index];
        Picture picture = take_picture(scene, spec, kernel, shot.frame, [&](double share) {
            listener.on_progress((double(index) + share) / double(shots.size()));
        });
        elapsed = std::chrono::steady_clock::now() - start;

        if (writing.valid()) writing.get();
        writing = std::async(std::launch::async, [&, picture = std::move(picture)] {
            for (const fs::path& file : shot.files) write_picture(file, picture);
            listener.on_written(shot);
        });
    }
    if (writing.valid()) writing.get();
    return elapsed.count();
}

}  // namespace matprev
