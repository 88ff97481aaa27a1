#pragma once

#include "batch/item_folder.h"
#include "inputs/plan.h"

namespace matprev {

/// A contact sheet or a wedge, which shows the first frames of `count` items from `first` on.
struct SheetPage {
    std::string file;  ///< Within the output.
    std::string title;
    size_t first, count, columns;
    bool is_wedge;
};

std::vector<SheetPage> lay_out_sheets(const Plan& plan);

struct Thumbnail {
    std::string key;  ///< Or, if there is no picture, the word to show in its place.
    int width = 0, height = 0;
};

/// Draws the sheets that are out of date, and removes those that the batch no longer has.
void write_sheets(const Plan& plan, std::span<const Thumbnail> thumbnails,
                  const BatchOutputs& outputs, const fs::path& state_folder);

}  // namespace matprev
