#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/graph/interpreter.h"

namespace matprev {

/// What a program refers to besides its registers.
struct ProgramData {
    std::span<const ParamValue> textures;
    ProgramFaults& faults;
    const float* table = nullptr;
};

/// The point at `uv` of a plane that faces +Z, with u along +X.
SurfaceInteraction probed_point(Vec2 uv);

/// A program at up to 64 points of one surface. It fills the InputRegisters that the program uses,
/// apart from those of lights, and serves its look-ups.
class GraphPoints {
public:
    /// For at most `vectors` vectors at once. It runs Section::object.
    GraphPoints(Interpreter& machine, const ShaderProgram& program, const ProgramData& data,
                const FrameView& frame, const ObjectView& object, size_t vectors);
    GraphPoints(const GraphPoints&) = delete;
    GraphPoints& operator=(const GraphPoints&) = delete;

    void set_point(size_t vector, const SurfaceInteraction& point, const Path& path,
                   const Hit& hit);
    /// The `probed_point`, on a default ObjectView.
    void set_probe(size_t vector, Vec2 uv, const Vec3& v);
    /// Only the corners and the eye mean anything: for a vertex stage.
    void set_triangles(size_t vector, UInt triangles);

    /// Three outputs. If they are not finite, that is noted and they become 0.
    Vec3 finite(Section section, size_t output, size_t vector) const {
        const Vec3 value = interpreter.triple(section, output, vector);
        const Mask is_finite = abs(value.x + value.y + value.z) < 1e30f;
        if (any(!is_finite)) [[unlikely]]
            data_.faults.not_finite = true;
        return where(is_finite, value);
    }

    Interpreter& interpreter;

private:
    bool uses(uint32_t bits) const { return (program_.uses & bits) != 0; }
    Vec3 to_scene(const Vec3& position) const {
        return position * frame_.unit + Vec3(frame_.origin);
    }

    void set_object(size_t vectors);
    void set_vertex(Register first, size_t vector, const SurfaceInteraction& point, const Hit& hit);
    void set_attributes(Register first, size_t vector, Vec2 uv, const Hit& hit);
    void set_corners(size_t vector, const SurfaceInteraction& point, const Hit& hit);
    void set_neighbours(size_t vector, const SurfaceInteraction& point, const Path& path,
                        const Hit& hit);
    Row fetch(const Instruction& step, const Vec3& operands) const;

    const ShaderProgram& program_;
    ProgramData data_;
    const FrameView& frame_;
    const ObjectView& object_;
};

}  // namespace matprev
