#pragma once

#include "graph/graph.h"

// Arithmetic on the components of vectors. A vector of one component stands for any size, and
// components that a longer one lacks are 0.
namespace matprev {

inline Value component(const Values& vector, size_t index) {
    if (vector.size() == 1) return vector[0];
    return index < vector.size() ? vector[index] : vector[0].like(0);
}

/// The first `count` components.
inline Values first(const Values& vector, size_t count) {
    Values result;
    for (size_t i = 0; i < count; ++i) result.push_back(component(vector, i));
    return result;
}

/// `formula` of the vectors' components, one by one.
template <class Formula, class... Vectors>
Values componentwise(Formula formula, const Vectors&... vectors) {
    Values result;
    for (size_t i = 0; i < std::max({vectors.size()...}); ++i)
        result.push_back(formula(component(vectors, i)...));
    return result;
}

template <class... Vectors>
Values each(Op op, const Vectors&... vectors) {
    return componentwise([op](auto... values) { return apply(op, values...); }, vectors...);
}

inline Values operator+(const Values& a, const Values& b) { return each(Op::add, a, b); }
inline Values operator-(const Values& a, const Values& b) { return each(Op::subtract, a, b); }
inline Values operator*(const Values& a, const Values& b) { return each(Op::multiply, a, b); }
inline Values operator/(const Values& a, const Values& b) { return each(Op::divide, a, b); }
inline Values operator*(const Values& a, Value b) { return a * Values{b}; }
inline Values operator/(const Values& a, Value b) { return a / Values{b}; }
inline Values operator+(const Values& a, float b) { return a + Values{a[0].like(b)}; }
inline Values operator-(const Values& a, float b) { return a + -b; }
inline Values operator*(const Values& a, float b) { return a * a[0].like(b); }
inline Values operator-(float a, const Values& b) { return Values{b[0].like(a)} - b; }

inline Value dot(const Values& a, const Values& b) {
    return a[0].graph->dot(a, first(b, a.size()));
}
inline Value length(const Values& vector) { return apply(Op::sqrt, dot(vector, vector)); }
inline Values normalize(const Values& vector) { return vector[0].graph->normalize(vector); }
inline Values cross(const Values& left, const Values& right) {
    const Values a = first(left, 3), b = first(right, 3);
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline Value saturate(Value a) { return apply(Op::saturate, a); }
inline Values saturate(const Values& a) { return each(Op::saturate, a); }
/// Unlike the usual formula, it depends on only one end where `share` is the constant 0 or 1.
inline Value mix(Value from, Value to, Value share) {
    return share.is(1) ? to : from + (to - from) * share;
}
inline Values mix(const Values& from, const Values& to, const Values& share) {
    return componentwise([](Value a, Value b, Value t) { return mix(a, b, t); }, from, to, share);
}
inline Values mix(const Values& from, const Values& to, Value share) {
    return mix(from, to, Values{share});
}
inline Values choose(Value condition, const Values& a, const Values& b) {
    return each(Op::choose, Values{condition}, a, b);
}

/// The transfer function of IEC 61966-2-1.
inline Value to_srgb(Value linear) {
    return choose(less(linear.like(0.0031308f), linear),
                  apply(Op::pow, linear, linear.like(1 / 2.4f)) * 1.055f - 0.055f, linear * 12.92f);
}
inline Value from_srgb(Value encoded) {
    return choose(less(encoded.like(0.04045f), encoded),
                  apply(Op::pow, (encoded + 0.055f) / 1.055f, encoded.like(2.4f)),
                  encoded / 12.92f);
}

}  // namespace matprev
