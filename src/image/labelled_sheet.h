#pragma once

#include <array>
#include <vector>

#include "base/files.h"
#include "image/image.h"

namespace matprev {

struct SheetCell {
    fs::path picture{};  ///< An sRGB image.
    std::string note{};  ///< Shown if there is no picture.
    std::array<std::string, 2> labels{};
    const Image* image = nullptr;  ///< sRGB pixels, in place of `picture`.
};

/// A grid of pictures, each with two lines of text under it.
struct LabelledSheet {
    std::string title;
    int columns = 1;
    int cell_width = 0, cell_height = 0;  ///< Pictures shrink to fit. Labels may need more room.
    std::vector<SheetCell> cells;
};

/// Opaque sRGB values from 0 to 1.
Image draw_sheet(const LabelledSheet& sheet);

/// Puts `text`, unless it is empty, on a label in the bottom left corner of an sRGB image.
Image with_caption(Image image, const std::string& text);

/// Writes a PNG, atomically. Refuses to replace a whole image that is not such a sheet.
void write_sheet(const fs::path& file, const LabelledSheet& sheet);

}  // namespace matprev
