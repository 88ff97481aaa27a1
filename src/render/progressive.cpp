#include "render/progressive.h"

#include "base/stopwatch.h"
#include "image/paint.h"
#include "post/view_transform.h"
#include "render/adaptive.h"

namespace matprev {
namespace {

/// `share` of `b`, and the rest of `a`. Where they agree, as opaque alpha does, nothing is rounded.
Image blend(const Image& a, const Image& b, float share) {
    return generate(a.width, a.height, [&](int x, int y) {
        Rgba pixel = a.at(x, y);
        return pixel += (b.at(x, y) - pixel) * share;
    });
}

/// Extends `mean`, which holds the first `done` samples, to hold `total`.
void add_samples(const KernelApi& kernel, FrameView frame, int done, int total, Image& mean,
                 const OnProgress& on_progress) {
    frame.range = {done, total - done};
    Image part = render(kernel, frame, on_progress);
    mean = done == 0 ? std::move(part) : blend(mean, part, float(total - done) / float(total));
}

/// The noise of the mean of two independent halves, which is half of their difference.
double noise_of(const std::array<Image, 2>& halves, const View& view) {
    const auto show = [&](const Image& image) {
        // Over grey, so that noise in alpha counts.
        return apply_view(generate(image.width, image.height,
                                   [&](int x, int y) {
                                       const Rgba& pixel = image.at(x, y);
                                       return Rgba{pixel.rgb + Rgb(0.18f * (1 - pixel.alpha)), 1};
                                   }),
                          view);
    };
    const auto clip = [](const Rgba& pixel) {
        return max_each(min_each(pixel.rgb, Rgb(1)), Rgb(0));
    };
    const Image first = show(halves[0]), second = show(halves[1]);
    double sum = 0;
    for (size_t i = 0; i < first.pixels.size(); ++i) {
        const Rgb difference = clip(first.pixels[i]) - clip(second.pixels[i]);
        sum += dot(difference, difference);
    }
    return 255 * sqrt(sum / double(3 * first.pixels.size())) / 2;
}

/// One sample on a grid so coarse that even a costly material shows at once.
void sketch(const KernelApi& kernel, FrameView frame, const OnPass& on_pass) {
    constexpr double max_pixels = 256 * 256;
    const int width = frame.settings.width, height = frame.settings.height;
    const double scale = sqrt(max_pixels / (double(width) * height));
    if (scale > 0.8) return;
    frame.settings.width = max(1, int(scale * width));
    frame.settings.height = max(1, int(scale * height));
    frame.camera.x = frame.camera.x * (float(width) / float(frame.settings.width));
    frame.camera.y = frame.camera.y * (float(height) / float(frame.settings.height));
    frame.range = {0, 1};
    on_pass({{1}, render(kernel, frame)});
}

/// The last picture starts afresh, so that it is the same with or without drafts.
Sampled render_to_count(const KernelApi& kernel, const FrameView& frame,
                        const OnProgress& on_progress, const OnPass& on_pass) {
    const int all = frame.settings.samples;
    Sampled draft;
    for (int next = 1; on_pass && 2 * next <= all; next *= 4) {
        add_samples(kernel, frame, draft.samples, next, draft.image, on_progress);
        draft.samples = next;
        on_pass(draft);
    }
    return {{all}, render(kernel, frame, on_progress)};
}

/// Two seeds share the samples. Halves of one Sobol sequence would not do: they complement each
/// other, and so overstate the noise.
Sampled render_to_goal(const KernelApi& kernel, FrameView frame, const PictureSettings& settings,
                       const OnProgress& on_progress, const OnPass& on_pass) {
    // With fewer, rare bright paths may not have shown yet.
    constexpr int fewest_to_judge = 4;
    const Stopwatch stopwatch;
    const double limit = settings.time_limit_seconds, target = settings.noise_levels;
    const int most = settings.samples / 2;
    std::array<Image, 2> halves;
    // Counts are of one half. `expected` is the best guess of the last.
    int done = 0, next = limit > 0 || on_pass ? 1 : min(fewest_to_judge, most);
    double expected = most;
    while (true) {
        const double before = stopwatch.seconds();
        for (uint32_t half = 0; half < 2; ++half) {
            frame.settings.seed = 2 * settings.seed + half;
            add_samples(kernel, frame, done, next, halves[half], [&](double share) {
                on_progress((done + (half + share) / 2 * (next - done)) /
                            max(expected, double(next)));
            });
        }
        const double noise = noise_of(halves, settings.view);
        Sampled result{{2 * next, noise}, blend(halves[0], halves[1], 0.5f)};
        const double each_second = (next - done) / (stopwatch.seconds() - before);
        done = next;

        // Stratified samples do better than the square law, so this is seldom too few.
        double for_noise = target == 0 ? most : max(done, fewest_to_judge);
        if (target > 0 && noise > target)
            for_noise = max(for_noise, std::ceil(done * square(noise / target) + 1e-3));
        const double for_time =
            limit == 0 ? most : done + floor((limit - stopwatch.seconds()) * each_second);
        expected = std::min({double(most), for_noise, for_time});
        if (expected <= done) return result;
        if (on_pass) on_pass(result);
        next = int(min(expected, 2.0 * done));
    }
}

}  // namespace

Sampled render_progressively(const KernelApi& kernel, const FrameView& frame,
                             const PictureSettings& settings, const OnProgress& on_progress,
                             const OnPass& on_pass) {
    if (on_pass) sketch(kernel, frame, on_pass);
    if (settings.error_levels > 0)
        return render_adaptively(kernel, frame, settings, on_progress, on_pass);
    const bool has_goal = settings.noise_levels > 0 || settings.time_limit_seconds > 0;
    return has_goal && settings.samples > 1
               ? render_to_goal(kernel, frame, settings, on_progress, on_pass)
               : render_to_count(kernel, frame, on_progress, on_pass);
}

}  // namespace matprev
