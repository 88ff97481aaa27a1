#pragma once

#include "import/materialx/evaluator.h"

// What several groups of nodes compute with.
namespace matprev::materialx {

inline Value absolute(Value x) { return apply(Op::absolute, x); }
inline Value rounded_down(Value x) { return apply(Op::floor, x); }
inline Value root_of(Value x) { return apply(Op::sqrt, x); }
inline Value power(Value base, Value exponent) { return apply(Op::pow, base, exponent); }
inline Value power(Value base, float exponent) { return power(base, base.like(exponent)); }
inline Value is_positive(Value x) { return less(x.like(0), x); }
inline Value sign_of(Value x) { return is_positive(x) - is_positive(-x); }
inline Value signed_power(Value base, Value exponent) {
    return exponent.is(1) ? base : power(absolute(base), exponent) * sign_of(base);
}
inline Value modulo(Value x, Value period) { return x - period * rounded_down(x / period); }
inline Value modulo(Value x, float period) { return modulo(x, x.like(period)); }
inline Value fraction_of(Value x) { return x - rounded_down(x); }
inline Value clamped(Value x, Value low, Value high) { return minimum(maximum(x, low), high); }
inline Value at_least(Value x, float low) { return maximum(x, x.like(low)); }
inline Value arc_sine(Value x) { return apply(Op::atan2, x, root_of(at_least(1 - x * x, 0))); }
inline Value largest(const Values& color) {
    return maximum(maximum(component(color, 0), component(color, 1)), component(color, 2));
}

inline Value smooth_step(Value x, Value low, Value high) {
    const Value t = saturate((x - low) / (high - low));
    return choose(less(x, high), choose(less(low, x), t * t * (3 - t * 2), x.like(0)), x.like(1));
}

/// Angles are in radians and turn clockwise, as MaterialX's do.
inline Values rotated(const Values& point, Value angle) {
    const Value c = apply(Op::cos, angle), s = apply(Op::sin, angle);
    return {c * point[0] + s * point[1], c * point[1] - s * point[0]};
}
inline Values rotated(const Values& vector, Value angle, const Values& unit_axis) {
    const Value c = apply(Op::cos, angle), s = apply(Op::sin, angle);
    return vector * c + cross(vector, unit_axis) * s +
           unit_axis * (dot(unit_axis, vector) * (1 - c));
}
inline Value in_radians(Value degrees) { return degrees * float(radians(1)); }

/// From the eye to the surface, in world space.
inline Values view_direction(MaterialGraph& graph) {
    return normalize(graph.position() - graph.graph.inputs(InputRegister::eye, 3));
}

/// ACEScg's weights, whatever the document's space.
inline Values default_luma(MaterialGraph& graph) {
    return graph.constant({0.2722287f, 0.6740818f, 0.0536895f});
}

/// The input `lumacoeffs`.
inline Values luma_of(Call& call) { return call.get("lumacoeffs", default_luma(call.graph)); }

/// `letters` is as in "gb" or "xxx1".
Values swizzled(const Values& values, std::string_view letters);

Values hsv_to_rgb(const Values& hsv);

/// The transform of <place2d>.
Values placed(Value shifts_first, const Values& uv, const Values& pivot, const Values& scale,
              Value degrees, const Values& offset);

/// The world's direction for a `vector` in the tangent frame that the node's inputs give.
Values from_tangent_space(Call& call, const Values& vector);

}  // namespace matprev::materialx
