#include "render/prepared_frame.h"

#include "render/caustics.h"
#include "render/tiles.h"

namespace matprev {
namespace {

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
    shortcuts.regularization *= bias_allowed(frame.settings);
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
    Image pilot(settings.width, settings.height);
    for_each_tile(pilot.width, pilot.height, 32, 32, on_progress,
                  [&](const Tile& tile) { kernel.render_tile(frame, tile, pilot.pixels.data()); });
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

PreparedFrame::PreparedFrame(const KernelApi& kernel, const FrameView& frame,
                             const OnProgress& on_progress)
    : view_(frame), objects_(frame.objects.begin(), frame.objects.end()) {
    view_.shortcuts = shortcuts_for(frame);
    for (const SurfaceView& surface : frame.surfaces) {
        SurfaceOptics& own = optics_.emplace_back(kernel.optics(surface.material));
        // A cell would blur what a lamp or a mirror shows.
        if (own.emission > 0 || own.pane || own.focuses) own.cache_share = 0;
        if (own.pane) objects_[surface.object].has_panes = true;
    }
    view_.objects = objects_;
    view_.optics = optics_;

    const OnProgress preparing = [&](double /*share*/) {
        if (on_progress) on_progress(0);
    };
    if (traces_paths(frame)) {
        emitters_ = list_emitters(view_, optics_);
        view_.emitters = {emitters_.shapes, emitters_.chance_before.data()};
        if (frame.settings.max_bounces > 0)
            caustics_ = trace_caustics(kernel, view_, view_.caustics, preparing);
    }
    if (view_.shortcuts.bounce_cache)
        bounce_cache_ = fill_bounce_cache(kernel, view_, view_.bounce_cache, preparing);
    view_.shortcuts.bounce_cache = !bounce_cache_.empty();
}

}  // namespace matprev
