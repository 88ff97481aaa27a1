#pragma once

#include "import/document.h"
#include "render/listener.h"
#include "render/renderer.h"

namespace matprev {

struct CompareJob {
    std::vector<std::string> inputs;  ///< Files, folders or manifests, in the order to show them.
    Stage stage;
    std::vector<Override> overrides;
    std::vector<fs::path> outputs;  ///< Each a PNG sheet, an animation, or a folder for a page.
    int columns = 0;                ///< 0 chooses.
    double frames_per_second = 0;   ///< 0 is the default.
};

struct CompareSummary {
    Words labels;  ///< Of the inputs, in order.
    int frames = 0;
    Words files{};
};

/// Shows the inputs side by side. All take the size, the number of frames and the view of the
/// first.
CompareSummary compare(const Renderer& renderer, const CompareJob& job, const Listener& listener);

}  // namespace matprev
