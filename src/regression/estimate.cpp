#include "regression/estimate.h"

#include "image/paint.h"

namespace matprev {

int samples_for_estimate(const RenderSettings& settings) {
    // In a small image, a blemish has fewer pixels to show in.
    const int fewest_per_pass = settings.width * settings.height < 256 * 256 ? 16 : 8;
    return Estimate::passes *
           max((settings.samples + Estimate::passes - 1) / Estimate::passes, fewest_per_pass);
}

Estimate estimate(const KernelApi& kernel, const FrameView& frame, const OnProgress& on_progress) {
    const RenderSettings& settings = frame.settings;
    Image mean(settings.width, settings.height), squares = mean;
    for (uint32_t pass = 0; pass < Estimate::passes; ++pass) {
        FrameView one = frame;
        one.economical = false;
        one.settings.samples = settings.samples / Estimate::passes;
        one.settings.seed = settings.seed * Estimate::passes + pass;
        const Image image = render(kernel, one);
        // Welford 1962.
        for (size_t i = 0; i < image.pixels.size(); ++i) {
            const Rgba before = image.pixels[i] - mean.pixels[i];
            mean.pixels[i] += before * (1 / float(pass + 1));
            const Rgba after = image.pixels[i] - mean.pixels[i];
            squares.pixels[i] += {before.rgb * after.rgb, before.alpha * after.alpha};
        }
        on_progress(double(pass + 1) / Estimate::passes);
    }
    Image error = generate(settings.width, settings.height, [&](int x, int y) {
        const Rgba variance =
            squares.at(x, y) * (1.0f / (Estimate::passes * (Estimate::passes - 1)));
        return Rgba{{sqrt(variance.rgb.x), sqrt(variance.rgb.y), sqrt(variance.rgb.z)},
                    sqrt(variance.alpha)};
    });
    return {std::move(mean), std::move(error)};
}

Image render_coverage(const KernelApi& kernel, FrameView frame) {
    frame.layer = Layer::mask;
    frame.settings.samples = 8;
    return render(kernel, frame);
}

}  // namespace matprev
