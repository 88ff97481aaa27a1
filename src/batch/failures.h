#pragma once

#include <span>

#include "batch/outcome.h"
#include "inputs/plan.h"

namespace matprev {

/// The item's problem, without the parts that only say which input met it.
std::string cause_of(const Item& item, const ItemOutcome& outcome);

/// Tells each cause once, with the names of the turntables that it stopped. The most common comes
/// first. `failed` holds indices into the plan.
std::string describe_failures(const Plan& plan, std::span<const ItemOutcome> outcomes,
                              std::span<const size_t> failed);

}  // namespace matprev
