#pragma once

#include "batch/item_folder.h"
#include "inputs/plan.h"

namespace matprev {

/// A contact sheet or a wedge, which shows the first frames of some items.
struct SheetPage {
    std::string file;  ///< Within the output.
    std::string title;
    std::vector<size_t> items;  ///< Indices into the plan.
    size_t columns;
    bool is_wedge;
};

struct Thumbnail {
    std::string key;  ///< Or, if there is no picture, the reason.
    int width = 0, height = 0;
};

/// On contact sheets, the items without a picture come last.
std::vector<SheetPage> lay_out_sheets(const Plan& plan, std::span<const Thumbnail> thumbnails);

/// Draws the sheets that are out of date, and removes those that the batch no longer has.
void write_sheets(const Plan& plan, std::span<const Thumbnail> thumbnails,
                  const BatchOutputs& outputs, const fs::path& state_folder);

}  // namespace matprev
