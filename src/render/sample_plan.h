#pragma once

#include "contract/pixel_estimate.h"
#include "image/image.h"

namespace matprev {

/// How many samples each pixel has had, and gets in the next pass.
class SamplePlan {
public:
    /// The first pass is the same everywhere.
    SamplePlan(int width, int height, int first_samples);

    int next_samples(int x, int y) const { return blocks_.at(x / 2, y / 2).next_samples; }
    double mean_next_samples() const { return mean_next_; }
    double mean_samples() const { return mean_; }

    /// Counts the next pass as done. It has left these errors, as displayed.
    void finish_pass(const Raster<PixelEstimate>& estimates, const Raster<float>& squared_errors);

    /// The RMS error, in levels of 255. A clean backdrop counts only up to the area of the rest, or
    /// a small object could stay noisy.
    double error_levels() const;

    /// Plans the fewest samples that should bring the error down to `goal_levels`, up to a mean
    /// of about `most` more.
    void plan_pass(double goal_levels, double most);

private:
    /// Two by two pixels. They get the same count, so that their samples complement each other.
    struct Block {
        float squared_error = 0;
        float samples = 0;
        int next_samples = 0;
    };

    void allot(float scale);

    Raster<Block> blocks_;
    double mean_ = 0, mean_next_ = 0;
    double error_sum_ = 0, area_ = 1;  ///< In blocks.
};

}  // namespace matprev
