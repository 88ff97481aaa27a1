#include "render/sample_plan.h"

#include <tbb/parallel_for.h>

#include <bit>
#include <numeric>

namespace matprev {
namespace {

/// With fewer, two halves say too little about the noise.
constexpr uint32_t fewest_samples = 4;
/// How far a pixel's noise is averaged with its neighbours'.
constexpr int radius = 2;

/// Roughly the value as displayed, except that highlights are compressed instead of clipped.
float brightness(float linear) { return sqrt(linear / (1 + 0.2f * linear) + 0.003f); }

/// In proportion to the displayed variance of the pixel.
float variance_of(const PixelEstimate& pixel) {
    const float scale = 2 / float(pixel.count);
    const Rgba a = pixel.first_half * scale, b = pixel.second_half * scale;
    const auto error = [](float x, float y) { return square(brightness(x) - brightness(y)); };
    return error(a.rgb.x, b.rgb.x) + error(a.rgb.y, b.rgb.y) + error(a.rgb.z, b.rgb.z) +
           square(a.alpha - b.alpha);
}

/// How much each pixel deserves more samples, going by its neighbours. Its own samples have no say:
/// stopping early when they happen to agree would bias it.
std::vector<float> need_of(const std::vector<PixelEstimate>& pixels, int width, int height) {
    std::vector<float> variance(pixels.size()), need(pixels.size());
    const auto at = [width](int x, int y) { return size_t(y) * size_t(width) + size_t(x); };
    tbb::parallel_for(size_t{0}, pixels.size(),
                      [&](size_t i) { variance[i] = variance_of(pixels[i]); });
    tbb::parallel_for(0, height, [&](int y) {
        const int top = max(y - radius, 0), bottom = min(y + radius + 1, height);
        for (int x = 0; x < width; ++x) {
            const int left = max(x - radius, 0), right = min(x + radius + 1, width);
            float sum = -variance[at(x, y)];
            for (int row = top; row < bottom; ++row) {
                sum += std::reduce(&variance[at(left, row)],
                                   &variance[at(left, row)] + (right - left));
            }
            // Samples in proportion to the deviation give the least total variance (Neyman 1934).
            need[at(x, y)] = sqrt(max(sum, 0.0f) / float((bottom - top) * (right - left)));
        }
    });
    return need;
}

}  // namespace

Rgba PixelEstimate::mean() const {
    // Division, unlike a reciprocal, leaves an opaque pixel's alpha at exactly 1.
    return {(first_half.rgb + second_half.rgb) / Rgb(float(count)),
            (first_half.alpha + second_half.alpha) / float(count)};
}

SamplePlan::SamplePlan(const RenderSettings& settings)
    : settings_(settings), min_samples_(uint32_t(settings.samples)), max_samples_(min_samples_) {
    if (settings.exact || min_samples_ < 2 * fewest_samples) return;
    // Powers of two keep each pixel's samples stratified.
    max_samples_ = 8 * std::bit_ceil(min_samples_);
    min_samples_ = max(std::bit_floor(min_samples_ / 4), fewest_samples);
}

void SamplePlan::set_goals(std::vector<PixelEstimate>& pixels) const {
    const std::vector<float> need = need_of(pixels, settings_.width, settings_.height);
    const double total_need = std::accumulate(need.begin(), need.end(), 1e-9);
    const double per_need =
        double(settings_.samples - min_samples_) * double(pixels.size()) / total_need;
    for (size_t i = 0; i < pixels.size(); ++i) {
        const double wanted = min(min_samples_ + need[i] * per_need, double(max_samples_));
        pixels[i].goal = std::bit_floor(uint32_t(wanted * std::numbers::sqrt2));
    }
}

}  // namespace matprev
