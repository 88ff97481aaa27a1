#include "batch/estimate.h"

#include "base/stopwatch.h"
#include "render/picture.h"

namespace matprev {

double Estimator::time_picture(const SceneSpec& spec, const Assets& assets) const {
    const Scene scene(spec, assets, kernel_.api->models);
    const Stopwatch stopwatch;
    take_picture(scene, spec, kernel_, 1);
    return stopwatch.seconds();
}

/// It depends on the size alone, but not in proportion, so each size is timed in full.
double Estimator::denoising_seconds(const LoadedItem& item) {
    const auto [entry, added] =
        denoising_by_size_.try_emplace({item.spec.render.width, item.spec.render.height});
    if (added) {
        SceneSpec spec = item.spec;
        spec.render.samples = 1;
        spec.render.noise_levels = spec.render.time_limit_seconds = 0;
        entry->second = time_picture(spec, item.assets);
    }
    return entry->second;
}

double Estimator::frame_seconds(const LoadedItem& item) {
    const PictureSettings& real = item.spec.render;
    const auto paths = [](const RenderSettings& render) {
        return double(render.width) * render.height * render.samples;
    };
    // Each thread needs several tiles, or waiting for the last one would be most of the time.
    const double pixels = 4096.0 * max(threads_, 2);
    const double scale = min(1.0, sqrt(pixels / (double(real.width) * real.height)));
    SceneSpec spec = item.spec;
    PictureSettings& small = spec.render;
    small.width = max(1, int(scale * real.width));
    small.height = max(1, int(scale * real.height));
    small.time_limit_seconds *= square(scale);
    small.denoise = false;
    // Only trying tells how many samples a target takes.
    if (real.noise_levels == 0 && real.time_limit_seconds == 0)
        small.samples = min(real.samples, 64);

    return time_picture(spec, item.assets) * paths(real) / paths(small) +
           (real.denoise ? denoising_seconds(item) : 0);
}

}  // namespace matprev
