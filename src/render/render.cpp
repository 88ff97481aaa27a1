#include "render/render.h"

#include "render/shader_faults.h"
#include "render/tiles.h"

namespace matprev {
namespace {

Image render_tiles(const KernelApi& kernel, const FrameView& frame, int side,
                   const OnProgress& on_progress) {
    Image image(frame.settings.width, frame.settings.height);
    for_each_tile(image.width, image.height, side, side, on_progress,
                  [&](const Tile& tile) { kernel.render_tile(frame, tile, image.pixels.data()); });
    return image;
}

/// How many paths should fill the BounceCache; 0 where it does not pay or is not wanted.
double pilot_count(const FrameView& frame) {
    const RenderSettings& settings = frame.settings;
    const bool wanted = frame.shortcuts.bounce_cache && frame.layer == Layer::picture &&
                        settings.shading == Shading::path && settings.max_bounces >= 3;
    const double count = double(settings.width) * settings.height * frame.samples() / 12;
    return wanted && count >= 20'000 ? min(count, 1e6) : 0;
}

/// Renders about `count` pixels of one path each, and averages their light in each cell.
std::vector<Rgba> fill_bounce_cache(const KernelApi& kernel, FrameView frame, double count) {
    RenderSettings& settings = frame.settings;
    const double zoom = sqrt(count / settings.width / settings.height);
    settings.width = int(std::ceil(settings.width * zoom));
    settings.height = int(std::ceil(settings.height * zoom));
    settings.seed = ~settings.seed - uint32_t(frame.range.first) * 0x10001;
    settings.samples = 1;
    settings.background = Background::color;
    settings.filter = PixelFilter::box;
    frame.pass = RenderPass::pilot;
    frame.range = {};
    frame.camera = frame.camera * scaling({1 / zoom, 1 / zoom, 1}).rounded();
    frame.shortcuts.control_variate = false;

    const uint32_t side = frame.bounce_cache.side;
    std::vector<Rgba> cells(size_t{8} * side * side * side);
    for (const Rgba& path : render_tiles(kernel, frame, 32, {}).pixels) {
        if (path.alpha < BounceCache::first_label) continue;
        Rgba& cell = cells[size_t(path.alpha) - BounceCache::first_label];
        cell.alpha += 1;
        cell.rgb = mix(cell.rgb, path.rgb / BounceCache::pilot_throughput, 1 / cell.alpha);
    }
    return cells;
}

}  // namespace

Image render(const KernelApi& kernel, FrameView frame, const OnProgress& on_progress) {
    Shortcuts& shortcuts = frame.shortcuts;
    if (!frame.economical) shortcuts = Shortcuts::per_path();
    if (frame.settings.exact) shortcuts = Shortcuts::none();
    if (frame.environment.open_sky.irradiance == nullptr) shortcuts.control_variate = false;
    const double count = pilot_count(frame);
    shortcuts.bounce_cache = count > 0;
    std::vector<Rgba> cells;
    if (shortcuts.bounce_cache) {
        // Surfaces cross a number of cells that grows with the square of the side.
        frame.bounce_cache.side = uint32_t(min(sqrt(count / 120), 44.0));
        cells = fill_bounce_cache(kernel, frame, count);
        frame.bounce_cache.cells = cells.data();
    }
    Image image = render_tiles(kernel, frame, 16, on_progress);
    require_shaders_ended(frame);
    return image;
}

}  // namespace matprev
