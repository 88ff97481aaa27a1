#include "render/render.h"

#include "render/caustics.h"
#include "render/emitters.h"
#include "render/fireflies.h"
#include "render/shader_faults.h"
#include "render/tiles.h"

namespace matprev {
namespace {

Image render_tiles(const KernelApi& kernel, const FrameView& frame, int side,
                   const OnProgress& on_progress, const TileFilter& is_wanted = {}) {
    Image image(frame.settings.width, frame.settings.height);
    for_each_tile(image.width, image.height, side, side, on_progress, [&](const Tile& tile) {
        if (!is_wanted || is_wanted(tile)) kernel.render_tile(frame, tile, image.pixels.data());
    });
    return image;
}

bool traces_paths(const FrameView& frame) {
    return frame.layer == Layer::picture && frame.settings.shading == Shading::path;
}

/// 1 up to the usual numbers of samples, and then falling. What blurs the light is scaled by it, so
/// that the picture converges.
float bias_allowed(const RenderSettings& settings) {
    return min(64 / float(settings.samples), 1.0f);
}

Shortcuts shortcuts_for(const FrameView& frame) {
    if (frame.settings.exact || !traces_paths(frame)) return Shortcuts::none();
    Shortcuts shortcuts = frame.shortcuts;
    shortcuts.regularization *= sqrt(bias_allowed(frame.settings));
    if (frame.environment.open_sky.irradiance == nullptr) shortcuts.control_variate = false;
    return shortcuts;
}

/// Whether a few paths hold most of the light, as under a small hot spot. Their error would then be
/// that of the whole picture. The test is on the effective sample size (Kish 1965).
bool is_dominated_by_few(const Image& pilot) {
    double count = 0, sum = 0, squares = 0;
    for (const Rgba& path : pilot.pixels) {
        if (path.alpha < BounceCache::first_label) continue;
        const double light = max_component(path.rgb);
        count += 1;
        sum += light;
        squares += light * light;
    }
    return sum * sum <= 0.06 * count * squares;
}

/// Renders a pilot of one path a pixel, and averages their light in each cell of `cache`. The
/// result is empty where a cache would not pay.
std::vector<Rgba> fill_bounce_cache(const KernelApi& kernel, FrameView frame, BounceCache& cache,
                                    const OnProgress& on_progress) {
    RenderSettings& settings = frame.settings;
    const double pixels = double(settings.width) * settings.height;
    const double count = min(pixels * frame.samples() / 12, 1e6);
    // Near this count hardly any cell gets enough paths, so the cache sets in by degrees.
    if (count < 4000 || settings.max_bounces < 3) return {};
    // Surfaces cross a number of cells that grows with the square of the side.
    cache.side = uint32_t(std::clamp(sqrt(count / 120), 12.0, 44.0));
    cache.min_distance /= sqrt(sqrt(bias_allowed(settings)));

    const double zoom = sqrt(count / pixels);
    settings.width = int(std::ceil(settings.width * zoom));
    settings.height = int(std::ceil(settings.height * zoom));
    settings.seed = ~settings.seed - uint32_t(frame.range.first) * 0x10001;
    settings.samples = 1;
    settings.background = Background::color;
    settings.filter = PixelFilter::box;
    frame.pass = RenderPass::pilot;
    frame.range = {};
    frame.camera = frame.camera * scaling({1 / zoom, 1 / zoom, 1}).rounded();
    frame.shortcuts.control_variate = frame.shortcuts.spread_fireflies = false;
    frame.bounce_cache = cache;
    const Image pilot = render_tiles(kernel, frame, 32, on_progress);
    if (is_dominated_by_few(pilot)) return {};

    std::vector<Rgba> cells(size_t{8} * cache.side * cache.side * cache.side);
    for (const Rgba& path : pilot.pixels) {
        if (path.alpha < BounceCache::first_label) continue;
        Rgba& cell = cells[size_t(path.alpha) - BounceCache::first_label];
        cell.alpha += 1;
        cell.rgb = mix(cell.rgb, path.rgb / BounceCache::pilot_throughput, 1 / cell.alpha);
    }
    cache.cells = cells.data();
    return cells;
}

}  // namespace

Image render(const KernelApi& kernel, FrameView frame, const OnProgress& on_progress,
             const TileFilter& is_wanted) {
    frame.shortcuts = shortcuts_for(frame);
    std::vector<ObjectView> objects(frame.objects.begin(), frame.objects.end());
    std::vector<SurfaceOptics> optics;
    for (const SurfaceView& surface : frame.surfaces) {
        SurfaceOptics& own = optics.emplace_back(kernel.optics(surface.material));
        // A cell would blur what a lamp or a mirror shows.
        if (own.focuses) own.cache_share = bias_allowed(frame.settings);
        if (own.emission > 0 || own.pane) own.cache_share = 0;
        if (own.pane) objects[surface.object].has_panes = true;
    }
    frame.objects = objects;
    frame.optics = optics;

    // Preparing counts as no progress, but the listener can still cancel it.
    const OnProgress preparing = [&](double /*share*/) {
        if (on_progress) on_progress(0);
    };
    EmitterTable emitters;
    std::vector<CausticMap::Cell> caustics;
    if (traces_paths(frame)) {
        emitters = list_emitters(frame, optics);
        frame.emitters = {emitters.shapes, emitters.chance_before.data()};
        if (frame.settings.max_bounces > 0)
            caustics = trace_caustics(kernel, frame, frame.caustics, preparing);
    }
    std::vector<Rgba> cache;
    if (frame.shortcuts.bounce_cache)
        cache = fill_bounce_cache(kernel, frame, frame.bounce_cache, preparing);
    frame.shortcuts.bounce_cache = !cache.empty();
    Raster<float> indirect;
    if (frame.shortcuts.spread_fireflies) indirect = {frame.settings.width, frame.settings.height};
    frame.indirect = indirect.pixels.data();

    Image image = render_tiles(kernel, frame, 16, on_progress, is_wanted);
    require_shaders_ended(frame);
    if (frame.shortcuts.spread_fireflies) spread_fireflies(image, indirect, frame.samples());
    return image;
}

}  // namespace matprev
