#include "render/sample_plan.h"

#include <tbb/parallel_for.h>

#include <bit>
#include <numeric>
#include <span>

namespace matprev {
namespace {

constexpr int fewest_in_pass = PixelEstimate::groups;
/// An error that a few samples show is too rough to plan further on.
constexpr float greatest_growth = 16, most_in_pass = 1024;

/// From 0 to 1, how far a few of its samples hold most of a pixel's light: by the variance of one
/// sample over the squared mean.
float rarity(const PixelEstimate& pixel) {
    const float relative = dot(pixel.light_variance, Rgb(pixel.samples)) /
                           (dot(pixel.color.rgb, pixel.color.rgb) + 1e-30f);
    return relative > 1 ? min((relative - 1) / 2, 1.0f) : 0;
}

/// The edge is repeated.
Raster<float> box_blur(const Raster<float>& values, int radius) {
    const auto width = size_t(values.width);
    Raster<float> blurred(values.width, values.height);
    tbb::parallel_for(0, values.height, [&](int y) {
        std::vector<float> columns(width + 2 * size_t(radius));
        const std::span inside = std::span(columns).subspan(size_t(radius), width);
        for (int row = y - radius; row <= y + radius; ++row) {
            const float* line = &values.at(0, std::clamp(row, 0, values.height - 1));
            for (size_t x = 0; x < width; ++x) inside[x] += line[x];
        }
        std::fill_n(columns.begin(), radius, inside.front());
        std::fill_n(columns.rbegin(), radius, inside.back());
        const int side = 2 * radius + 1;
        for (int x = 0; x < values.width; ++x) {
            const auto first = columns.begin() + x;
            blurred.at(x, y) = std::accumulate(first, first + side, 0.0f) / float(side * side);
        }
    });
    return blurred;
}

}  // namespace

SamplePlan::SamplePlan(int width, int height, int first_samples)
    : blocks_((width + 1) / 2, (height + 1) / 2), mean_next_(first_samples) {
    for (Block& block : blocks_.pixels) block.next_samples = first_samples;
}

void SamplePlan::finish_pass(const Raster<PixelEstimate>& estimates,
                             const Raster<float>& squared_errors) {
    mean_ += mean_next_;
    // Squared errors times their samples, which more samples would not change.
    Raster<float> usual(blocks_.width, blocks_.height), rare(blocks_.width, blocks_.height);
    tbb::parallel_for(0, blocks_.height, [&](int row) {
        for (int y = 2 * row; y < min(2 * row + 2, estimates.height); ++y) {
            for (int x = 0; x < estimates.width; ++x) {
                const PixelEstimate& pixel = estimates.at(x, y);
                const float difficulty = 0.25f * squared_errors.at(x, y) * pixel.samples;
                const float part = difficulty > 0 ? rarity(pixel) * difficulty : 0;
                usual.at(x / 2, row) += difficulty - part;
                rare.at(x / 2, row) += part;
            }
        }
    });
    // A block's few samples can miss what its neighbours found. If only the pixels that found a
    // rare, bright path got more samples, its light would be averaged away and the picture darken.
    const Raster<float> near = box_blur(usual, 1), far = box_blur(rare, 4);

    constexpr float shared = 0.45f, negligible = square(0.5f / 255);
    error_sum_ = area_ = 0;
    for (size_t i = 0; i < blocks_.pixels.size(); ++i) {
        Block& block = blocks_.pixels[i];
        block.samples += float(block.next_samples);
        const float difficulty = mix(usual.pixels[i], near.pixels[i], shared) + far.pixels[i];
        block.squared_error = difficulty / block.samples;
        error_sum_ += block.squared_error;
        area_ += difficulty > negligible ? 2 : 0;
    }
    area_ = std::clamp(area_, 1.0, double(blocks_.pixels.size()));
}

double SamplePlan::error_levels() const { return 255 * sqrt(error_sum_ / area_); }

/// Neyman's allocation (1934): a block with an error e after n samples should have k sqrt(e n) in
/// all. Those that have as many already keep their error, so k is found by iteration.
void SamplePlan::plan_pass(double goal_levels, double most) {
    const double allowed = square(goal_levels / 255) * area_;
    float scale = 1e30f;
    for (int round = 0; round < 4; ++round) {
        double wanting = 0, kept = 0;
        for (const Block& block : blocks_.pixels) {
            const float root = sqrt(block.squared_error * block.samples);
            const bool wants = scale * root >= block.samples + 0.5f * fewest_in_pass;
            wanting += wants ? root : 0;
            kept += wants ? 0 : block.squared_error;
        }
        scale = float(wanting / max(allowed - kept, 0.1 * allowed));
    }
    allot(scale);
    while (mean_next_ > most) allot(scale *= float(std::clamp(most / mean_next_, 0.1, 0.9)));
}

/// Sobol points are stratified in powers of two.
void SamplePlan::allot(float scale) {
    double total = 0;
    for (Block& block : blocks_.pixels) {
        const float lacking = scale * sqrt(block.squared_error * block.samples) - block.samples;
        const float more =
            std::clamp(lacking, 0.0f, min(greatest_growth * block.samples, most_in_pass));
        const auto nearest = int(std::bit_floor(unsigned(std::numbers::sqrt2_v<float> * more)));
        block.next_samples = more < 0.5f * fewest_in_pass ? 0 : max(nearest, fewest_in_pass);
        total += block.next_samples;
    }
    mean_next_ = total / double(blocks_.pixels.size());
}

}  // namespace matprev
