#pragma once

#include <deque>

#include "graph/schedule.h"
#include "import/hlsl/user_shader.h"

namespace matprev {

/// The bytecode of one material, with its values folded in. It owns what its view points to.
class ShaderPrograms {
public:
    ShaderPrograms(const UserShader& shader, const CompiledShader& compiled,
                   ColorSpace color_space);

    const ShaderView& view() const { return view_; }

    uint32_t uses = 0;  ///< What any of the programs does.
    bool cutout = false;
    bool moves_vertices = false;

private:
    class Builder;

    std::deque<Bytecode> bytecode_;
    std::string place_;
    ShaderState state_;
    ShaderView view_;
};

}  // namespace matprev
