#pragma once

#include <map>
#include <optional>
#include <string>

#include "image/read.h"

namespace matprev {

/// What comparing two images found.
struct Verdict {
    bool passed = false;
    std::string message;
    std::optional<double> value;  ///< Absent when the images cannot be compared.
    std::map<std::string, double> measures{};
    std::vector<float> heat{};  ///< For each pixel, from 0 to 1.
    bool conclusive = true;     ///< Otherwise it did not pass because it cannot tell.
};

/// A failure if the sizes differ or a value is NaN or infinite. No metric is defined for those.
std::optional<Verdict> rule_out(const Image& reference, const Image& test);

/// Black through purple and orange to pale yellow, which is the image's largest difference unless
/// that is next to nothing. Linear, and as large as `like`.
Image heat_map(const Verdict& verdict, const Image& like);

}  // namespace matprev
