#pragma once

#include "import/document.h"

namespace matprev {

/// One way of showing an input.
struct Variant {
    std::string name;  ///< A folder under the input's, or empty.
    Stage stage;
    std::vector<Override> overrides;
};

/// Materials, and the lists to cross them with.
struct Manifest {
    std::vector<fs::path> materials;
    std::vector<Variant> shapes, environments, settings;
    std::vector<Override> overrides;
};

/// Throws all of the file's faults together.
Manifest read_manifest(const fs::path& file);

}  // namespace matprev
