#pragma once

#include "import/hlsl/runner.h"

namespace matprev {

/// A pass's blending, clipping and culling, as an opacity that rays obey.
class Coverage {
public:
    /// `unlit` is a run of the base pass with no light.
    Coverage(const CompiledShader& compiled, Runner& runner, const Globals& unlit, bool faceted);

    /// What a run shows: its output, scaled so that blending by opacity gives the pass's blend.
    Values shown(const Globals& run) const { return first(run.at("matprev_output"), 3) * scale_; }

    Value opacity;
    Value culled;  ///< The opacity, and 0 on a side that is not drawn.

private:
    Value scale_;
};

}  // namespace matprev
