#include "render/render.h"

#include "render/fireflies.h"
#include "render/prepared_frame.h"
#include "render/shader_faults.h"
#include "render/tiles.h"

namespace matprev {

Image render(const KernelApi& kernel, FrameView frame, const OnProgress& on_progress,
             const TileFilter& is_wanted) {
    const PreparedFrame prepared(kernel, frame, on_progress);
    frame = prepared.view();
    Image image(frame.settings.width, frame.settings.height);
    Raster<float> indirect;
    if (frame.shortcuts.spread_fireflies) indirect = {image.width, image.height};
    frame.indirect = indirect.pixels.data();

    for_each_tile(image.width, image.height, 16, 16, on_progress, [&](const Tile& tile) {
        if (!is_wanted || is_wanted(tile)) kernel.render_tile(frame, tile, image.pixels.data());
    });
    require_shaders_ended(frame);
    if (frame.shortcuts.spread_fireflies) spread_fireflies(image, indirect, frame.samples());
    return image;
}

}  // namespace matprev
