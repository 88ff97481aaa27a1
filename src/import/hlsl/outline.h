#pragma once

#include "import/hlsl/runner.h"

namespace matprev {

/// The outline that a pass draws with the back faces of a swollen mesh. The mesh stays as it is
/// here, so the outline is a band of the same width just inside each curved silhouette.
class Outline {
public:
    /// Adds to `warnings` what becomes of the pass.
    Outline(const CompiledShader& compiled, Runner& runner, Warnings& warnings);

    /// Runs `pass`, with the outline in place of its colour where the band lies.
    Globals run(const CompiledPass& pass, const Conditions& conditions) const;

private:
    const CompiledShader& compiled_;
    Runner& runner_;
    std::optional<Value> band_;
};

}  // namespace matprev
