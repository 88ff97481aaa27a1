#include "regression/flip.h"

#include "render/tiles.h"

namespace matprev {
namespace {

/// From the exposure that just shows the brightest pixel to the one that shows the median as
/// brightly, about a stop apart. There are none for a black image.
std::vector<float> exposures_for(const Image& image) {
    std::vector<float> luminances(image.pixels.size());
    std::ranges::transform(image.pixels, luminances.begin(),
                           [](const Rgba& pixel) { return luminance(max_each(pixel.rgb, Rgb())); });
    const double brightest = std::ranges::max(luminances);
    if (brightest < 1e-30) return {};
    const auto middle = luminances.begin() + std::ssize(luminances) / 2;
    std::ranges::nth_element(luminances, middle);
    const double median =
        min<double>(max(*middle, std::numeric_limits<float>::epsilon()), brightest);

    // The input that the tone curve takes to 0.85.
    constexpr double target = 0.85;
    const auto [a, b, c, d, e] = FlipPass::tone_curve;
    const double half_slope = (b - d * target) / (a - c * target) / 2;
    const double bright = sqrt(square(half_slope) + e * target / (a - c * target)) - half_slope;

    const double stops = std::log2(brightest / median);
    std::vector<float> exposures(size_t(max(std::ceil(stops), 2.0)));
    for (size_t i = 0; i < exposures.size(); ++i) {
        exposures[i] =
            float(bright / brightest * std::exp2(stops * double(i) / double(exposures.size() - 1)));
    }
    return exposures;
}

}  // namespace

std::vector<float> flip_errors(const KernelApi& kernel, const Image& reference, const Image& test,
                               bool hdr) {
    std::vector<float> exposures = hdr ? exposures_for(reference) : std::vector{0.0f};
    // A black reference says nothing about exposure, and would otherwise match anything.
    if (exposures.empty()) exposures = exposures_for(test);

    std::vector<float> errors(reference.pixels.size());
    const int width = reference.width, height = reference.height;
    for_each_tile(width, height, FlipPass::max_tile_width, 256, {}, [&](const Tile& tile) {
        for (const float exposure : exposures) {
            kernel.flip_tile({reference.pixels.data(), test.pixels.data(), width, height, exposure,
                              errors.data()},
                             tile);
        }
    });
    return errors;
}

}  // namespace matprev
