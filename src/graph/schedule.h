#pragma once

#include "graph/graph.h"

namespace matprev {

/// What each Section must compute.
using SectionOutputs = std::array<Values, size_t(Section::count)>;

/// Owns what a ShaderProgram points to.
struct Bytecode {
    std::array<std::vector<Instruction>, size_t(Section::count)> code;
    std::array<std::vector<Register>, size_t(Section::count)> outputs;
    std::vector<float> constants;
    uint32_t registers = 0;
    uint32_t uses = 0;

    ShaderProgram view() const;
};

/// Keeps what the outputs need, and puts each operation in the earliest section that can do it.
Bytecode schedule(const Graph& graph, const SectionOutputs& outputs);

}  // namespace matprev
