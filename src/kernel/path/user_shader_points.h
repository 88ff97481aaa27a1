#pragma once

#include "kernel/graph/interpreter.h"
#include "kernel/path/path_vertex.h"

namespace matprev {

/// A user's shader at up to 64 points of one surface. It takes and gives the kernel's own
/// coordinates, and converts them to Unity's. A thread uses one at a time for each Purpose.
class ShaderPoints {
public:
    /// For at most `vectors` vectors at once.
    ShaderPoints(const FrameView& frame, const ObjectView& object, const MaterialView& material,
                 Purpose purpose, size_t vectors);

    void set_point(size_t vector, const SurfaceInteraction& point, const Path& path,
                   const Hit& hit);
    /// A point of the plane that faces +Z, at the origin of a default ObjectView.
    void set_probe(size_t vector, Vec2 uv, const Vec3& v);
    void set_light(size_t vector, const Vec3& l) {
        interpreter.set(InputRegister::light, vector, mirror(l));
    }

    Vec3 normal(size_t vector) const {
        return mirror(interpreter.triple(Section::point, PointOutput::normal, vector));
    }
    /// A PointOutput from 0 to 1.
    Float share(size_t output, size_t vector) const {
        const Float value = interpreter.number(Section::point, output, vector);
        return where(value > 0, min(value, 1));
    }

    /// The broad lobe keeps some samples, so that every direction stays covered.
    Float glossy_share(size_t vector) const {
        return min(share(PointOutput::glossy_share, vector), 0.9f);
    }

    /// A colour with no negative channel. One that is not finite is noted, and becomes black.
    Color color(Section section, size_t output, size_t vector) const {
        const Color value = interpreter.triple(section, output, vector);
        const Mask finite = abs(value.x + value.y + value.z) < 1e30f;
        if (any(!finite)) [[unlikely]]
            shader_.state->not_finite = true;
        return where(finite, max_each(value, Color()));
    }

    Interpreter& interpreter;

private:
    template <class T>
    static Vector3<T> mirror(const Vector3<T>& v) {
        return {-v.x, v.y, v.z};
    }

    void set_object(size_t vectors);
    void set_vertex(Register first, size_t vector, const SurfaceInteraction& point, const Hit& hit);
    void set_corners(size_t vector, Float side, const Hit& hit);
    void set_neighbours(size_t vector, const SurfaceInteraction& point, const Path& path,
                        const Hit& hit);
    Row fetch(const Instruction& step, const Vec3& operands) const;

    const FrameView& frame_;
    const ObjectView& object_;
    const MaterialView& material_;
    const ShaderView& shader_;
    const ShaderProgram& program_;
};

/// Measures the shader's response, unless that has been done.
const ShaderFit& fit_of(const MaterialView& material);

}  // namespace matprev
