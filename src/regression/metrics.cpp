#include "regression/metrics.h"

#include <fmt/format.h>

#include "base/diagnostics.h"
#include "image/paint.h"
#include "image/view.h"
#include "regression/flip.h"

namespace matprev {
namespace {

constexpr double default_flip = 0.03;
/// A mean hides a small fault in a large image, so the default also limits each block's mean.
constexpr double default_block_flip = 0.25;
constexpr int block_side = 8;
/// Just over one level of 255.
constexpr double default_difference = 0.004;

bool has_transparency(const Image& image) {
    return std::ranges::any_of(image.pixels, [](const Rgba& pixel) { return pixel.alpha != 1; });
}

/// Two images in the same encoding, and how much each pixel counts.
class Pair {
public:
    Pair(const Image& reference, const Image& test, bool hdr, const Image* mask)
        : reference_(reference),
          test_(test),
          hdr_(hdr),
          transparent_(has_transparency(reference) || has_transparency(test)) {
        if (mask != nullptr) {
            weigh_by_mask(*mask);
        } else if (transparent_) {
            weigh([&](size_t i) {
                return premultiplied(reference.pixels[i]) == Rgba() &&
                               premultiplied(test.pixels[i]) == Rgba()
                           ? 0.0f
                           : 1.0f;
            });
        }
        if (total_weight_ == 0) {
            weights_.clear();
            total_weight_ = double(size());
        }
    }

    Verdict flip(const KernelApi& kernel, std::optional<double> threshold) const {
        std::vector<float> errors = flip_errors(kernel, reference_, test_, hdr_);
        for (size_t i = 0; transparent_ && i < size(); ++i)
            errors[i] = max(errors[i], saturate(abs(difference(i).alpha)));
        const double mean = mean_of([&](size_t i) { return errors[i]; });
        const double block = worst_block(errors);

        Verdict verdict = judge(hdr_ ? "HDR-FLIP" : "FLIP", mean, threshold.value_or(default_flip));
        if (verdict.passed && !threshold && block > default_block_flip) {
            verdict = judge(fmt::format("FLIP {:.4g} overall, but in one block", mean), block,
                            default_block_flip);
            verdict.value = mean;
        }
        verdict.measures = {{"flip", mean}, {"worst_block", block}};
        verdict.heat = std::move(errors);
        return verdict;
    }

    Verdict differences(const Criteria& criteria) const {
        const double threshold = criteria.threshold.value_or(default_difference);
        std::vector<float> largest(size());
        const double squares = mean_of([&](size_t i) {
            const Rgba delta = difference(i);
            largest[i] =
                weight(i) > 0 ? max(max_component(abs_each(delta.rgb)), abs(delta.alpha)) : 0;
            return dot(Double3(delta.rgb), Double3(delta.rgb)) + square<double>(delta.alpha);
        });
        const double rmse = sqrt(squares / (transparent_ ? 4 : 3)),
                     highest = std::ranges::max(largest);
        const double percent =
            100 * mean_of([&](size_t i) { return largest[i] > threshold ? 1.0 : 0.0; });

        Verdict verdict = judge("RMSE", rmse, threshold);
        verdict.message += fmt::format("; PSNR {:.1f} dB", -20 * std::log10(rmse));
        if (criteria.metric == Metric::max) {
            verdict = {
                percent <= criteria.allowed_percent,
                fmt::format(
                    "maximum error {:.4g}; {:.3g}% of pixels are above {:g}, and {:g}% may be",
                    highest, percent, threshold, criteria.allowed_percent),
                highest};
        }
        verdict.measures = {{"rmse", rmse},
                            {"psnr", -20 * std::log10(rmse)},
                            {"max", highest},
                            {"percent_above", percent}};
        // The heat map's scale ends at 16 times the threshold, or sooner.
        for (float& error : largest) error = saturate(error / float(16 * max(threshold, 1e-20)));
        verdict.heat = std::move(largest);
        return verdict;
    }

private:
    static Verdict judge(std::string_view name, double value, double threshold) {
        const bool passed = value <= threshold;
        return {passed,
                fmt::format("{} {:.4g} is {} {:g}", name, value, passed ? "within" : "above",
                            threshold),
                value};
    }

    size_t size() const { return reference_.pixels.size(); }
    float weight(size_t i) const { return weights_.empty() ? 1 : weights_[i]; }

    Rgba premultiplied(const Rgba& pixel) const {
        return hdr_ ? pixel : Rgba{pixel.rgb * pixel.alpha, pixel.alpha};
    }

    Rgba difference(size_t i) const {
        return premultiplied(reference_.pixels[i]) - premultiplied(test_.pixels[i]);
    }

    template <class WeightAt>
    void weigh(WeightAt weight_at) {
        weights_.resize(size());
        for (size_t i = 0; i < size(); ++i) total_weight_ += weights_[i] = weight_at(i);
    }

    void weigh_by_mask(const Image& mask) {
        if (mask.width != test_.width || mask.height != test_.height) {
            throw Error(fmt::format("the mask is {}x{} and the images are {}x{}", mask.width,
                                    mask.height, test_.width, test_.height));
        }
        const bool by_alpha = has_transparency(mask);
        weigh([&](size_t i) {
            return saturate(by_alpha ? mask.pixels[i].alpha : luminance(mask.pixels[i].rgb));
        });
        if (!(total_weight_ > 0))
            throw Error(
                "the mask selects no pixels\n  white or opaque pixels are the ones compared");
    }

    template <class ValueAt>
    double mean_of(ValueAt value_at) const {
        double sum = 0;
        for (size_t i = 0; i < size(); ++i) sum += value_at(i) * weight(i);
        return sum / total_weight_;
    }

    double worst_block(const std::vector<float>& errors) const {
        const auto width = size_t(test_.width), columns = width / block_side + 1;
        std::vector<float> sums(columns * (size_t(test_.height) / block_side + 1));
        for (size_t y = 0, i = 0; i < size(); ++y) {
            for (size_t x = 0; x < width; ++x, ++i)
                sums[y / block_side * columns + x / block_side] += errors[i] * weight(i);
        }
        return std::ranges::max(sums) / square(block_side);
    }

    const Image &reference_, &test_;
    bool hdr_, transparent_;
    std::vector<float> weights_;  ///< Empty when all are 1.
    double total_weight_ = 0;
};

/// What `other`, a file of integers, would hold of these pixels.
Image through_view(const Image& linear, const StoredImage& other) {
    const bool dithered = other.metadata.contains(dither_key);
    const Image shown = generate(linear.width, linear.height, [&](int x, int y) {
        const Rgba& pixel = linear.at(x, y);
        return dithered ? Rgba{encode_srgb(straight_color(pixel)), pixel.alpha}
                        : to_display(pixel, other.max_code);
    });
    return dithered ? dither(shown) : shown;
}

}  // namespace

Verdict compare_images(const KernelApi& kernel, const StoredImage& reference,
                       const StoredImage& test, const Criteria& criteria) {
    if (auto fault = rule_out(reference.image, test.image)) return *fault;

    const int max_code = max(reference.max_code, test.max_code);
    Image converted;
    const auto in_common = [&](const StoredImage& stored) -> const Image& {
        return stored.integer() || max_code == 0
                   ? stored.image
                   : converted = through_view(stored.image, reference.integer() ? reference : test);
    };
    const Pair pair(in_common(reference), in_common(test), max_code == 0, criteria.mask);
    return criteria.metric == Metric::flip ? pair.flip(kernel, criteria.threshold)
                                           : pair.differences(criteria);
}

}  // namespace matprev
