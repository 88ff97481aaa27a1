#pragma once

#include "batch/item_folder.h"
#include "batch/outcome.h"
#include "inputs/plan.h"

namespace matprev {

/// Writes index.html, the contact sheets and the wedges, as far as they are out of date.
void write_gallery(const Plan& plan, std::span<const ItemOutcome> outcomes,
                   const BatchOutputs& outputs, const fs::path& state_folder);

}  // namespace matprev
