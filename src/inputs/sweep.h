#pragma once

#include <string>
#include <vector>

namespace matprev {

/// A `--set` path, and the values that it takes in turn.
struct Sweep {
    std::string path;
    std::vector<std::string> values;
};

/// Reads `gloss=8:256:9`, `gloss=8:256:6:log` or `color=#c04020,[0.1,0.2,0.8]`.
Sweep parse_sweep(const std::string& text);

}  // namespace matprev
