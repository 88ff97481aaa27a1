#include "batch/estimate.h"

#include <chrono>

#include "look/picture.h"

namespace matprev {

double estimate_frame_seconds(const LoadedItem& item, const Kernel& kernel, int threads) {
    const RenderSettings& real = item.spec.render;
    const auto paths = [](const RenderSettings& render) {
        return double(render.width) * render.height * render.samples;
    };
    // Each thread needs several tiles, or waiting for the last one would be most of the time.
    const double pixels = 4096.0 * max(threads, 2);
    const double scale = min(1.0, sqrt(pixels / (double(real.width) * real.height)));
    SceneSpec spec = item.spec;
    spec.render.width = max(1, int(scale * real.width));
    spec.render.height = max(1, int(scale * real.height));
    spec.render.samples = min(real.samples, 64);

    const Scene scene(spec, item.assets, kernel.api->models);
    const auto start = std::chrono::steady_clock::now();
    take_picture(scene, spec, kernel, 1);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return taken.count() * paths(real) / paths(spec.render);
}

}  // namespace matprev
