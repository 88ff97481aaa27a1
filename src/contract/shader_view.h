#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <span>
#include <string_view>

#include "contract/shader_ops.h"

// A user's shader as the kernel runs it. Positions and directions are Unity's: the scene's, with X
// negated.
namespace matprev {

using Register = uint16_t;

struct Instruction {
    Op op = Op::copy;
    Register target = 0, a = 0, b = 0, c = 0;
    uint32_t immediate = 0;
};

/// The registers that the kernel fills. A vector or matrix takes one for each component.
struct Input {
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

struct PointOutput {
    static constexpr size_t emission = 0, normal = 3, color = 6, albedo = 9;
    static constexpr size_t glossy_share = 12, metalness = 13, roughness = 14;
    /// Culling hides a side from the camera, but light meets both.
    static constexpr size_t opacity = 15, opacity_to_camera = 16, count = 17;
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

/// `opacity` gives only those members of PointOutput. A Standard shader has no `forward` program.
enum class Purpose : uint8_t { forward, path, opacity, count };

/// What the kernel measures about R before it first uses a shader.
struct ShaderFit {
    static constexpr uint32_t max_shapes = 12;
    /// Each shape has three rows: the integral of shape / pi, the share of samples that should go
    /// to the highlight, and whether it wraps past the terminator.
    static constexpr uint32_t albedo_row = 0, share_row = 1, wraps_row = 2, rows_per_shape = 3;
    static constexpr uint32_t columns = 16;  ///< They step through sqrt(n.v).

    std::array<float, size_t{max_shapes} * rows_per_shape * columns> table{};
    float exponent = 1;   ///< Of the highlight's lobe.
    bool mirror = false;  ///< That lobe lies around the mirror direction, as Phong's does.
    float horizon = 0;    ///< The broad lobe's density at the horizon, for 1 at the zenith.
    bool glossy = false;  ///< Some shape has a highlight.
    bool wraps = false;   ///< Some light passes the terminator.
};

/// The part of a shader that the kernel writes.
struct ShaderState {
    static constexpr uint32_t max_iterations = 1 << 16;

    std::once_flag fitted;
    ShaderFit fit;
    std::atomic<bool> endless{false};     ///< Loops ran past `max_iterations` at one point.
    std::atomic<bool> not_finite{false};  ///< A colour was NaN or infinite, and became black.
    std::atomic<bool> reported{false};    ///< The user has been told of that.
};

struct ShaderView {
    /// For each Purpose: with the vertex stage run at the point itself, and at a triangle's
    /// corners.
    std::array<ShaderProgram, size_t(Purpose::count)> smooth, faceted;
    bool standard = false;               ///< It only sets the parameters of OpenPBR.
    bool lit = false;                    ///< R is not 0 throughout.
    bool per_vertex = false;             ///< The vertex stage does the lighting.
    uint32_t view_dependent_shapes = 0;  ///< One bit for each.
    ShaderState* state = nullptr;
    std::string_view place;  ///< Of the program, for messages.
};

}  // namespace matprev
