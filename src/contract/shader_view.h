#pragma once

#include <array>
#include <mutex>
#include <span>
#include <string_view>

#include "contract/program.h"

// A user's shader as the kernel runs it. The light's direction and the normal that it gives back
// are Unity's: the scene's, with X negated.
namespace matprev {

struct PointOutput {
    static constexpr size_t emission = 0, normal = 3, albedo = 6, glossy_share = 9;
    /// Culling hides a side from the camera, but light meets both.
    static constexpr size_t opacity = 10, opacity_to_camera = 11, count = 12;
};

/// `opacity` gives only those members of PointOutput.
enum class Purpose : uint8_t { forward, path, opacity, count };

/// What the kernel measures about R before it first uses a shader.
struct ShaderFit {
    static constexpr uint32_t max_shapes = 12;
    /// Each shape has three rows: the integral of shape / pi, the share of samples that should go
    /// to the highlight, and whether it wraps past the terminator.
    static constexpr uint32_t albedo_row = 0, share_row = 1, wraps_row = 2, rows_per_shape = 3;
    static constexpr uint32_t columns = table_columns;

    std::array<float, size_t{max_shapes} * rows_per_shape * columns> table{};
    float exponent = 1;   ///< Of the highlight's lobe.
    bool mirror = false;  ///< That lobe lies around the mirror direction, as Phong's does.
    float horizon = 0;    ///< The broad lobe's density at the horizon, for 1 at the zenith.
    bool glossy = false;  ///< Some shape has a highlight.
    bool wraps = false;   ///< Some light passes the terminator.
};

/// The part of a shader that the kernel writes.
struct ShaderState : ProgramFaults {
    std::once_flag fitted;
    ShaderFit fit;
};

struct ShaderView {
    /// For each Purpose: with the vertex stage run at the point itself, and at a triangle's
    /// corners.
    std::array<ShaderProgram, size_t(Purpose::count)> smooth, faceted;
    bool lit = false;                    ///< R is not 0 throughout.
    bool per_vertex = false;             ///< The vertex stage does the lighting.
    uint32_t view_dependent_shapes = 0;  ///< One bit for each.
    ShaderState* state = nullptr;
    std::string_view place;  ///< Of the program, for messages.
};

}  // namespace matprev
