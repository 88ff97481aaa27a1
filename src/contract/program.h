#pragma once

#include <array>
#include <span>

#include "contract/shader_ops.h"

namespace matprev {

using Register = uint16_t;

struct Instruction {
    Op op = Op::copy;
    Register target = 0, a = 0, b = 0, c = 0;
    uint32_t immediate = 0;
};

/// The registers that the kernel fills. A vector or matrix takes one for each component.
struct InputRegister {
    // For each object. Matrices have three rows of four.
    static constexpr Register object_to_world = 0, world_to_object = 12, world_to_view = 24;
    static constexpr Register screen = 36;  ///< Width, height and focal length, in pixels.
    // For each point.
    static constexpr Register eye = 39, facing = 42, footprint = 43;
    /// Each of these starts a Vertex. The point is in world space, and so are its neighbours one
    /// pixel to the right and one up. The triangle's corners are in object space.
    static constexpr Register point = 44, neighbours = 58, corners = 86;
    struct Vertex {
        static constexpr Register position = 0, normal = 3, tangent = 6, uv = 10;
        static constexpr Register weights = 12;  ///< Of the second and third corners.
        static constexpr Register size = 14;
    };
    // For each light.
    static constexpr Register light = 128, light_color = 131, atten = 134;
    static constexpr Register light_buffer = 135;  ///< What earlier lights left for a PrePass.
    static constexpr Register fetched = 139, count = 143;
};

/// What a value depends on, as bits.
struct Uses {
    static constexpr uint32_t object = 1, eye = 2, uv = 4, geometry = 8, tangent = 16, corners = 32,
                              neighbours = 64, facing = 128, light = 256;
    static constexpr uint32_t point = light - 1 - object;
};

/// The parts of a program. `object` and `point` come first, and the others may follow in any order.
enum class Section : uint8_t {
    object,
    point,        ///< Gives the values of PointOutput.
    main_light,   ///< What the base pass shows, and then the light buffer.
    added_light,  ///< What a further light adds, and then the light buffer.
    response,     ///< R for punctual lights, and then the part from corners that face the light.
    reflection,   ///< R for other light.
    wrapped,      ///< R without highlights.
    shapes,       ///< The luminance of R, and then the shapes that R is a weighted sum of.
    count
};

struct ProgramSection {
    std::span<const Instruction> code;
    std::span<const Register> outputs;
};

struct ShaderProgram {
    std::array<ProgramSection, size_t(Section::count)> sections;
    std::span<const float> constants;  ///< They fill the registers that follow the inputs.
    uint32_t registers = 0;
    uint32_t uses = 0;
};

}  // namespace matprev
