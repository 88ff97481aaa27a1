#pragma once

#include <memory>

#include "import/hlsl/harness.h"
#include "import/hlsl/shaderlab.h"
#include "spec/load_context.h"

namespace matprev {

class Spirv;

/// The words that follow `#pragma` on each such line of a pass, or `#` for include_with_pragmas.
using Pragmas = std::vector<std::vector<std::string>>;

Pragmas pragmas_of(const Pass& pass);
/// Those of the files that `pragmas` include from `file`.
Pragmas included_pragmas(const fs::path& file, const Pragmas& pragmas, Disk& disk);

struct PassOptions {
    std::vector<std::string> defined;  ///< Macros.
    /// For a surface shader; otherwise the two functions are named.
    std::optional<SurfacePragma> surface;
    std::string vertex, fragment;
};

struct CompiledPass {
    std::shared_ptr<const Spirv> module;
    Harness harness;
    std::vector<Uniform> uniforms;
    size_t code_size = 0;

    size_t bytes() const { return 4 * code_size; }
};

/// Runs `step`, and puts `place` before the message of any Error.
template <class Step>
auto at_place(const std::string& place, Step step) {
    try {
        return step();
    } catch (const Error& error) {
        throw Error(place + ": " + error.what());
    }
}

/// Compiles a pass of `file` with the stand-ins for Unity's includes, unless the cache has it.
CompiledPass compile_pass(const fs::path& file, const Pass& pass, const PassOptions& options,
                          const LoadContext& context);

}  // namespace matprev
