#include "render/shots.h"

#include <future>

#include "base/lists.h"
#include "base/stopwatch.h"
#include "image/animation.h"
#include "image/write.h"

namespace matprev {
namespace {

/// Finds what would go wrong with the outputs before any time is spent on them.
void prepare_outputs(const RenderJob& job, const std::vector<fs::path>& inputs) {
    if (!job.animations.empty()) require_animation_encoder();
    for (const Shot& shot : job.shots) {
        std::ranges::for_each(shot.files, require_image_format);
        for (const fs::path& file : shot.files) prepare_output(file, inputs);
    }
    for (const fs::path& file : job.animations) prepare_output(file, inputs);
}

bool has_exr(const Shot& shot) {
    return std::ranges::any_of(shot.files,
                               [](const fs::path& file) { return extension_of(file) == ".exr"; });
}

}  // namespace

RenderSummary render_shots(const Document& document, const RenderJob& job, const Kernel& kernel,
                           const JobListener& listener) {
    const SceneSpec& spec = document.scene;
    Assets assets = load_assets(spec, kernel.api->models);
    std::ranges::for_each(assets.warnings, listener.on_warning);
    if (!spec.render.layers.empty() && std::ranges::none_of(job.shots, has_exr))
        listener.on_warning("only an .exr output holds layers");
    append(assets.files, document.files);

    const Stopwatch stopwatch;
    prepare_picture(spec);
    prepare_outputs(job, assets.files);
    const Scene scene(spec, std::move(assets), kernel.api->models);
    RenderSummary summary;
    std::optional<Animation> animation;
    if (!job.animations.empty()) animation.emplace();
    // Each frame is encoded and written while the next one renders.
    std::future<void> writing;
    for (size_t index = 0; index < job.shots.size(); ++index) {
        const Shot& shot = job.shots[index];
        Picture picture = take_picture(scene, spec, kernel, shot.frame, [&](double share) {
            listener.on_progress((double(index) + share) / double(job.shots.size()));
        });
        summary = {stopwatch.seconds(), max(summary.samples, picture.samples),
                   std::max(summary.noise_levels, picture.noise_levels)};
        std::ranges::for_each(picture.warnings, listener.on_warning);

        if (writing.valid()) writing.get();
        writing = std::async(std::launch::async, [&, picture = std::move(picture)] {
            for (const fs::path& file : shot.files) {
                write_picture(file, picture);
                listener.on_written(file);
            }
            if (animation) animation->add(as_displayed(picture));
        });
    }
    if (writing.valid()) writing.get();
    if (!animation) return summary;
    for (const fs::path& file : job.animations) {
        animation->write(file, job.frames_per_second > 0
                                   ? job.frames_per_second
                                   : default_frame_rate(spec.turntable.frames));
        listener.on_written(file);
    }
    return summary;
}

}  // namespace matprev
