#pragma once

#include "contract/material_view.h"
#include "graph/schedule.h"
#include "scene/texture.h"

namespace matprev {

/// A material's expressions and its height map, compiled into one program.
class MaterialProgram {
public:
    static bool is_needed_by(const MaterialSpec& material);

    MaterialProgram(const MaterialSpec& material, ColorSpace color_space);
    /// A program whose parameters are just these values.
    MaterialProgram(const Expression& expression, ColorSpace color_space);

    /// Those that it reads.
    const std::vector<TextureRequest>& textures() const { return textures_; }
    /// ParamValue::output for each parameter, and then for the normal.
    const std::vector<int32_t>& outputs() const { return outputs_; }
    uint32_t uses() const { return parameters_.uses; }

    /// `loaded` has an item for each of `textures()`. The view lasts as long as the program.
    const GraphView& link(std::vector<ParamValue> loaded);

private:
    Bytecode parameters_, opacity_;
    std::vector<TextureRequest> textures_;
    std::vector<int32_t> outputs_;
    std::vector<ParamValue> loaded_;
    std::string place_;
    ProgramFaults faults_;
    GraphView view_;
};

}  // namespace matprev
