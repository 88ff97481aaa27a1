#include "render/shots.h"

#include <future>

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

RenderSummary render_shots(Renderer& renderer, const RenderJob& job, const Listener& listener) {
    const SceneSpec& spec = renderer.spec();
    if (!spec.render.layers.empty() && std::ranges::none_of(job.shots, has_exr))
        listener.on_warning("only an .exr output holds layers");
    const Stopwatch stopwatch;
    prepare_outputs(job, renderer.dependencies().files());

    RenderSummary summary;
    const auto on_written = [&](const fs::path& file) {
        summary.files.push_back(file);
        if (job.shots.size() > 1) listener.on_step("wrote " + file.string());
    };
    std::optional<Animation> animation;
    if (!job.animations.empty()) animation.emplace();
    // Each frame is encoded and written while the next one renders.
    std::future<void> writing;
    for (size_t index = 0; index < job.shots.size(); ++index) {
        const Shot& shot = job.shots[index];
        Picture picture = renderer.render(shot.frame, {}, [&](double share) {
            listener.on_progress({(double(index) + share) / double(job.shots.size())});
        });
        summary.seconds = stopwatch.seconds();
        summary.samples = max(summary.samples, picture.samples);
        summary.noise_levels = std::max(summary.noise_levels, picture.noise_levels);
        summary.error_levels = std::max(summary.error_levels, picture.error_levels);
        std::ranges::for_each(picture.warnings, listener.on_warning);

        if (writing.valid()) writing.get();
        writing = std::async(std::launch::async, [&, picture = std::move(picture)] {
            for (const fs::path& file : shot.files) {
                write_picture(file, picture);
                on_written(file);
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
        on_written(file);
    }
    return summary;
}

}  // namespace matprev
