#pragma once

#include "contract/shader_view.h"
#include "kernel/graph/points.h"

namespace matprev {

/// A user's shader at up to 64 points of one surface. A thread uses one at a time for each Purpose.
class ShaderPoints : public GraphPoints {
public:
    /// For at most `vectors` vectors at once.
    ShaderPoints(const FrameView& frame, const ObjectView& object, const MaterialView& material,
                 Purpose purpose, size_t vectors);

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

    Color color(Section section, size_t output, size_t vector) const {
        return max_each(finite(section, output, vector), Color());
    }

private:
    static Vec3 mirror(const Vec3& v) { return {-v.x, v.y, v.z}; }
};

/// Measures the shader's response, unless that has been done.
const ShaderFit& fit_of(const MaterialView& material);

}  // namespace matprev
