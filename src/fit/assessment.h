#pragma once

#include "fit/fit.h"

namespace matprev {

/// Fills in the mismatch and the verdict.
void assess(std::span<const Comparison::Outcome> outcomes, Fit& fit);

/// What the user must know before relying on the fit.
Warnings reservations(const Fit& fit, bool is_to_image);

/// Targets, results and their differences side by side.
void write_fit_picture(std::span<const Comparison::Outcome> outcomes, const Fit& fit);

}  // namespace matprev
