#pragma once

#include <vector>

#include "contract/settings.h"

// Adaptive sampling: a first pass gives every pixel a few samples, and the rest of the effort goes
// where those showed noise.
namespace matprev {

/// A pixel's samples so far, in two halves whose disagreement measures its noise.
struct PixelEstimate {
    Rgba first_half, second_half;  ///< Sums.
    uint32_t count = 0;            ///< Samples taken.
    uint32_t goal = 0;             ///< Samples wanted: `count`, or at least twice that.

    Rgba mean() const;
};

class SamplePlan {
public:
    explicit SamplePlan(const RenderSettings& settings);

    /// What every pixel gets.
    uint32_t min_samples() const { return min_samples_; }
    uint32_t max_samples() const { return max_samples_; }

    /// After the first pass, raises the goals so that their mean is about the setting.
    void set_goals(std::vector<PixelEstimate>& pixels) const;

private:
    RenderSettings settings_;
    uint32_t min_samples_, max_samples_;
};

}  // namespace matprev
