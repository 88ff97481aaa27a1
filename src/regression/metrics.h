#pragma once

#include "contract/kernel_api.h"
#include "regression/verdict.h"

namespace matprev {

enum class Metric : uint8_t { flip, rmse, max };
inline constexpr std::array<std::string_view, 3> metric_names{"flip", "rmse", "max"};

struct Criteria {
    Metric metric = Metric::flip;
    std::optional<double> threshold{};
    double allowed_percent = 0;  ///< Of pixels that may pass the threshold of `max`.
    /// Pixels count by its alpha if it has transparency, and otherwise by its brightness.
    const Image* mask = nullptr;
};

/// Two float images are compared as they are. Against an integer image, a float one first goes
/// through the view transform. Without a mask, pixels that are clear in both do not count.
Verdict compare_images(const KernelApi& kernel, const StoredImage& reference,
                       const StoredImage& test, const Criteria& criteria);

}  // namespace matprev
