#pragma once

#include "base/color.h"

namespace matprev {

/// What adaptive sampling knows of one pixel: means over its samples, and their variances.
struct PixelEstimate {
    static constexpr int rows = 5;  ///< Of 16 bytes.
    /// The samples of a pass fall into this many groups, whose spread gives the variances.
    static constexpr int groups = 4;
    /// Added to the albedo, so that highlights on black can be divided by it.
    static constexpr float least_albedo = 0.12f;

    Rgba color;
    Rgb albedo;  ///< Of the first lit surface, and 1 without one.
    float samples = 0;
    Float3 normal;         ///< 0 without a lit surface.
    float sharpness = 0;   ///< 1 where it is a mirror or clear glass, whose detail no guide shows.
    Rgba variance;         ///< Of `color`.
    Rgb light_variance;    ///< The part of that which `albedo` does not explain.
    int next_samples = 0;  ///< For the next pass: 0, or a power of two from `groups` up.
};

static_assert(sizeof(PixelEstimate) == PixelEstimate::rows * sizeof(Rgba));

/// From estimates to a picture, and to the error that is left in it.
struct Reconstruction {
    static constexpr int tile_width = 128, tile_height = 64;

    const PixelEstimate* estimates;
    int width, height;
    bool denoise;
    float exposure;  ///< Multiplies the light before it is displayed.
    Rgba* image;
    float* squared_errors;  ///< As displayed, from 0 to 1.
};

}  // namespace matprev
