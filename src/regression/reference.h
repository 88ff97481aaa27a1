#pragma once

#include "import/document.h"
#include "regression/results.h"
#include "regression/significance.h"

// A reference that `approve` stores: one EXR with a render, its noise and what it was made from.
namespace matprev {

struct Reference {
    StoredImage picture;
    /// Absent for a plain image from elsewhere.
    std::optional<Estimate> estimate;
    InputValues inputs;
};

Reference read_reference(const fs::path& file);
void write_reference(const fs::path& file, const Estimate& estimate, const InputValues& inputs,
                     Metadata metadata);

std::vector<Change> changes_between(const InputValues& before, const InputValues& after);

}  // namespace matprev
