#pragma once

#include <tbb/parallel_for.h>

#include <atomic>
#include <functional>

#include "contract/kernel_api.h"

namespace matprev {

/// Calls `visit(tile)` in parallel over an image. `on_progress`, if set, hears the share done.
template <class Visit>
void for_each_tile(int width, int height, int tile_width, int tile_height,
                   const std::function<void(double)>& on_progress, Visit visit) {
    const int columns = (width + tile_width - 1) / tile_width;
    const int count = columns * ((height + tile_height - 1) / tile_height);
    std::atomic<int> finished = 0;
    const auto visit_one = [&](int index) {
        const int x = index % columns * tile_width, y = index / columns * tile_height;
        visit(Tile{x, y, min(tile_width, width - x), min(tile_height, height - y)});
        if (on_progress) on_progress(double(++finished) / count);
    };
    tbb::parallel_for(0, count, visit_one, tbb::simple_partitioner());
}

}  // namespace matprev
