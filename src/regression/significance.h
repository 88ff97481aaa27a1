#pragma once

#include "regression/verdict.h"

namespace matprev {

/// A render, and how far to trust it: the mean of independent passes, and its standard error.
struct Estimate {
    static constexpr int passes = 16;

    Image mean, error;
};

/// Tests each channel of every pixel, and of every aligned square of 2, 4, 8 ... pixels a side.
/// `false_alarm_rate` bounds the chance that any of them fails by noise alone, whether or not the
/// renders share their random numbers. The value is the largest difference, as a multiple of what
/// noise would explain.
Verdict compare_estimates(const Estimate& reference, const Estimate& test, double false_alarm_rate);

/// For renders from the same random numbers, which only rounding tells apart unless something has
/// changed. Passes if the mean absolute difference is under 0.2% in each 8x8 square.
Verdict compare_paired(const Image& reference, const Image& test);

}  // namespace matprev
