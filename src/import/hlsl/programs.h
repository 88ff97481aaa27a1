#pragma once

#include <deque>

#include "contract/shader_view.h"
#include "graph/schedule.h"
#include "import/hlsl/user_shader.h"
#include "spec/material_graph.h"

namespace matprev {

/// The bytecode of one material, with its values folded in. It owns what its view points to.
class ShaderPrograms {
public:
    ShaderPrograms(const UserShader& shader, const CompiledShader& compiled);

    const ShaderView& view() const { return view_; }

    uint32_t uses = 0;  ///< What any of the programs does.
    bool cutout = false;
    std::vector<GraphTexture> textures;  ///< As the programs number them.

private:
    class Builder;

    std::deque<Bytecode> bytecode_;
    std::string place_;
    mutable ShaderState state_;
    ShaderView view_;
};

}  // namespace matprev
