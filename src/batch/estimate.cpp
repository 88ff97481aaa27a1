#include "batch/estimate.h"

#include <fmt/format.h>

#include "base/stopwatch.h"

namespace matprev {

namespace {

using Changes = std::initializer_list<std::pair<std::string, double>>;

/// Renders what is loaded with other numbers in its `render` section.
double time_picture(const Renderer& loaded, Changes changes, bool denoise) {
    Request request = loaded.request();
    for (const auto& [key, value] : changes)
        request.overrides.push_back({"--dry-run", "render." + key, fmt::format("{}", value)});
    if (loaded.spec().render.denoiser == Denoiser::open_image_denoise && !denoise)
        request.overrides.push_back({"--dry-run", "render.denoise", "null"});
    Renderer renderer = loaded.sibling();
    renderer.load(request);
    renderer.scene();
    const Stopwatch stopwatch;
    renderer.render();
    return stopwatch.seconds();
}

}  // namespace

/// It depends on the size alone, but not in proportion, so each size is timed in full.
double Estimator::denoising_seconds(const Renderer& loaded) {
    const auto [entry, added] =
        denoising_by_size_.try_emplace({loaded.spec().render.width, loaded.spec().render.height});
    if (added)
        entry->second = time_picture(
            loaded, {{"samples", 1}, {"error", 0}, {"noise", 0}, {"time_limit", 0}}, true);
    return entry->second;
}

double Estimator::frame_seconds(const Renderer& loaded) {
    const PictureSettings& real = loaded.spec().render;
    const auto paths = [](const RenderSettings& render) {
        return double(render.width) * render.height * render.samples;
    };
    // Each thread needs several tiles, or waiting for the last one would be most of the time.
    const double pixels = 4096.0 * max(threads_, 2);
    const double scale = min(1.0, sqrt(pixels / (double(real.width) * real.height)));
    PictureSettings small = real;
    small.width = max(1, int(scale * real.width));
    small.height = max(1, int(scale * real.height));
    small.time_limit_seconds *= square(scale);

    // Only trying tells how many samples a target takes.
    if (real.error_levels == 0 && real.noise_levels == 0 && real.time_limit_seconds == 0)
        small.samples = min(real.samples, 64);

    const double seconds =
        time_picture(loaded,
                     {{"width", small.width},
                      {"height", small.height},
                      {"samples", real.error_levels > 0 ? real.samples_limit : small.samples},
                      {"error", small.error_levels},
                      {"noise", small.noise_levels},
                      {"time_limit", small.time_limit_seconds}},
                     false);
    const bool denoised = real.denoiser == Denoiser::open_image_denoise;
    return seconds * paths(real) / paths(small) + (denoised ? denoising_seconds(loaded) : 0);
}

}  // namespace matprev
