#include "regression/estimate.h"

#include "image/paint.h"

namespace matprev {

int samples_for_estimate(const PictureSettings& settings) {
    // In a small image, a blemish has fewer pixels to show in.
    const int fewest_per_pass = settings.width * settings.height < 256 * 256 ? 16 : 8;
    // Under a noise target or a time limit, `samples` is only an upper bound.
    const bool bounded = settings.noise_levels > 0 || settings.time_limit_seconds > 0;
    const int wanted = bounded ? 0 : settings.samples;
    return Estimate::passes *
           max((wanted + Estimate::passes - 1) / Estimate::passes, fewest_per_pass);
}

Image render_pass(const KernelApi& kernel, FrameView frame, int pass) {
    if (!frame.settings.exact) frame.shortcuts = Shortcuts::per_path();
    frame.settings.samples /= Estimate::passes;
    frame.settings.seed = frame.settings.seed * Estimate::passes + uint32_t(pass);
    return render(kernel, frame);
}

Estimate complete_estimate(const KernelApi& kernel, const FrameView& frame, const Image& first_pass,
                           const OnProgress& on_progress) {
    Image mean = first_pass, squares(mean.width, mean.height);
    for (int pass = 1; pass < Estimate::passes; ++pass) {
        const Image image = render_pass(kernel, frame, pass);
        // Welford 1962.
        for (size_t i = 0; i < image.pixels.size(); ++i) {
            const Rgba before = image.pixels[i] - mean.pixels[i];
            mean.pixels[i] += before * (1 / float(pass + 1));
            const Rgba after = image.pixels[i] - mean.pixels[i];
            squares.pixels[i] += {before.rgb * after.rgb, before.alpha * after.alpha};
        }
        on_progress(double(pass + 1) / Estimate::passes);
    }
    Image error = generate(mean.width, mean.height, [&](int x, int y) {
        const Rgba variance =
            squares.at(x, y) * (1.0f / (Estimate::passes * (Estimate::passes - 1)));
        return Rgba{{sqrt(variance.rgb.x), sqrt(variance.rgb.y), sqrt(variance.rgb.z)},
                    sqrt(variance.alpha)};
    });
    return {std::move(mean), std::move(error)};
}

std::optional<Image> render_object_mask(const KernelApi& kernel, FrameView frame) {
    if (frame.settings.background == Background::transparent) return {};
    frame.layer = Layer::mask;
    frame.settings.samples = 8;
    Image mask = render(kernel, frame);
    const auto [least, most] = std::ranges::minmax(mask.pixels, {}, &Rgba::alpha);
    if (most.alpha <= 0 || least.alpha >= 1) return {};
    return mask;
}

}  // namespace matprev
