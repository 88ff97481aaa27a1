#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

// Scalar spellings of the operations in simd/, so that one template serves host and kernel.
namespace matprev {

using std::abs;
using std::cos;
using std::floor;
using std::max;
using std::min;
using std::pow;
using std::sin;
using std::sqrt;

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float infinity = std::numeric_limits<float>::infinity();

constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }

template <class T>
constexpr T select(bool condition, T if_true, T if_false) {
    return condition ? if_true : if_false;
}

template <class T>
constexpr T square(T x) {
    return x * x;
}

template <class T>
T saturate(T x) {
    return min(max(x, T(0)), T(1));
}

template <class T, class Share>
T mix(const T& from, const T& to, Share share) {
    return from + (to - from) * share;
}

/// Rises from 0 to 1 as `x` does, with no slope at either end.
template <class T>
T smoothstep(T x) {
    const T t = saturate(x);
    return t * t * (T(3) - T(2) * t);
}

}  // namespace matprev
