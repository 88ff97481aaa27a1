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
};

/// A failure if the sizes differ or a value is NaN or infinite. No metric can speak of those.
std::optional<Verdict> rule_out(const Image& reference, const Image& test);

/// Black through purple and orange to pale yellow. Linear, and as large as `like`.
Image heat_map(const Verdict& verdict, const Image& like);

}  // namespace matprev
