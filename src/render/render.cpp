#include "render/render.h"

#include <tbb/parallel_for.h>

#include <atomic>

namespace matprev {

Image render(const KernelApi& kernel, const FrameView& frame, const OnProgress& on_progress) {
    constexpr int side = 16;
    Image image(frame.settings.width, frame.settings.height);
    const int columns = (image.width + side - 1) / side;
    const int count = columns * ((image.height + side - 1) / side);
    std::atomic<int> finished = 0;
    const auto render_tile = [&](int index) {
        const int x = index % columns * side, y = index / columns * side;
        kernel.render_tile(frame, {x, y, min(side, image.width - x), min(side, image.height - y)},
                           image.pixels.data());
        if (on_progress) on_progress(double(++finished) / count);
    };
    tbb::parallel_for(0, count, render_tile, tbb::simple_partitioner());
    return image;
}

}  // namespace matprev
