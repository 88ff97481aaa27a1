#pragma once

#include <array>
#include <atomic>
#include <span>

#include "contract/shader_ops.h"

namespace matprev {

using Register = uint16_t;

struct Instruction {
    Op op = Op::copy;
    Register target = 0, a = 0, b = 0, c = 0;
    uint32_t immediate = 0;
};

/// The registers that the kernel fills, in the scene's own coordinates. A vector or matrix takes
/// one for each component.
struct InputRegister {
    /// Normals and tangents are turned toward the ray. The bitangent is cross(normal, tangent)
    /// times the tangent's fourth component and `facing`.
    struct Vertex {
        static constexpr Register position = 0, normal = 3, tangent = 6, uv = 10;
        static constexpr Register weights = 12;  ///< Of the second and third corners.
        static constexpr Register second_uv = 14, color = 16, size = 20;
    };

    // For each object. Matrices have three rows of four.
    static constexpr Register object_to_world = 0, world_to_object = 12, world_to_view = 24;
    static constexpr Register screen = 36;        ///< Width, height and focal length, in pixels.
    static constexpr Register sample_share = 39;  ///< Of a pixel's area, that textures filter over.
    static constexpr Register turn = 40;          ///< FrameView::turn.
    // For each point.
    static constexpr Register eye = 41;
    static constexpr Register facing = 44;         ///< -1 on the back of the surface, or else 1.
    static constexpr Register footprint = 45;      ///< The area of the first UV set to filter over.
    static constexpr Register mapped_normal = 46;  ///< With the material's normal map.
    /// Each of these starts a Vertex. The point is in world space, and so are its neighbours one
    /// pixel to the right and one up. The triangle's corners are in object space.
    static constexpr Register point = 49, neighbours = point + Vertex::size,
                              corners = neighbours + 2 * Vertex::size;
    // For each light.
    static constexpr Register light = corners + 3 * Vertex::size, light_color = light + 3,
                              atten = light_color + 3;
    static constexpr Register light_buffer =
        atten + 1;  ///< What earlier lights left for a PrePass.
    static constexpr Register fetched = light_buffer + 4, count = fetched + 4;
};

/// What a value depends on, as bits.
struct Uses {
    static constexpr uint32_t object = 1, eye = 2, uv = 4, geometry = 8, tangent = 16, corners = 32,
                              neighbours = 64, facing = 128, second_uv = 256, color = 512,
                              light = 1024;
    static constexpr uint32_t point = light - 1 - object;
};

/// The parts of a program. `object` and `point` come first. The others, which only a user's
/// lighting function has, may follow in any order.
enum class Section : uint8_t {
    object,
    point,        ///< Gives a material's parameters, or a shader's PointOutput.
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

/// What went wrong while a program ran. The kernel writes it.
struct ProgramFaults {
    static constexpr uint32_t max_iterations = 1 << 16;

    std::atomic<bool> endless{false};     ///< Loops ran past `max_iterations` at one point.
    std::atomic<bool> not_finite{false};  ///< A result was NaN or infinite, and became 0.
    std::atomic<bool> reported{false};    ///< The user has been told of that.
};

/// The columns in each row of what Op::table reads. They step through the root of a cosine.
inline constexpr uint32_t table_columns = 16;

}  // namespace matprev
