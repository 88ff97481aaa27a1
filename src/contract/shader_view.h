#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <span>
#include <string_view>

#include "contract/program.h"

// A user's shader as the kernel runs it. Positions and directions are Unity's: the scene's, with X
// negated.
namespace matprev {

struct PointOutput {
    static constexpr size_t emission = 0, normal = 3, color = 6, albedo = 9;
    static constexpr size_t glossy_share = 12, metalness = 13, roughness = 14;
    /// Culling hides a side from the camera, but light meets both.
    static constexpr size_t opacity = 15, opacity_to_camera = 16, count = 17;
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
