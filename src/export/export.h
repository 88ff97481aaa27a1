#pragma once

#include "fit/fit.h"

namespace matprev {

struct Exported {
    std::optional<Fit> fit;  ///< Of a material that was not OpenPBR.
    std::vector<fs::path> maps;
    double error = 0;  ///< Between the OpenPBR material and the file read back, in levels of 255.
};

/// Writes a MaterialX 1.39 document with one `open_pbr_surface`.
Exported export_material(const Renderer& renderer, const Request& material, const fs::path& output,
                         const Listener& listener);

}  // namespace matprev
