#pragma once

#include "base/scalar.h"

namespace matprev {

template <class T>
struct Vector2 {
    T x{}, y{};

    bool operator==(const Vector2&) const = default;
    friend Vector2 operator+(const Vector2& a, const Vector2& b) { return {a.x + b.x, a.y + b.y}; }
    friend Vector2 operator-(const Vector2& a, const Vector2& b) { return {a.x - b.x, a.y - b.y}; }
    friend Vector2 operator*(const Vector2& a, T b) { return {a.x * b, a.y * b}; }
    friend T cross(const Vector2& a, const Vector2& b) { return a.x * b.y - a.y * b.x; }
};

/// A point, direction or RGB colour. `T` is a scalar on the host and a SIMD value in the kernel.
template <class T>
struct Vector3 {
    T x{}, y{}, z{};

    constexpr Vector3() = default;
    constexpr Vector3(T first, T second, T third) : x(first), y(second), z(third) {}
    constexpr explicit Vector3(T all) : x(all), y(all), z(all) {}
    template <class U>
    constexpr explicit Vector3(const Vector3<U>& v) : x(T(v.x)), y(T(v.y)), z(T(v.z)) {}

    bool operator==(const Vector3&) const = default;
    Vector3& operator+=(const Vector3& other) { return *this = *this + other; }

    friend Vector3 operator-(const Vector3& a) { return {-a.x, -a.y, -a.z}; }
    friend Vector3 operator+(const Vector3& a, const Vector3& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    friend Vector3 operator-(const Vector3& a, const Vector3& b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
    friend Vector3 operator*(const Vector3& a, const Vector3& b) {
        return {a.x * b.x, a.y * b.y, a.z * b.z};
    }
    friend Vector3 operator/(const Vector3& a, const Vector3& b) {
        return {a.x / b.x, a.y / b.y, a.z / b.z};
    }
    friend Vector3 operator*(const Vector3& a, T b) { return a * Vector3(b); }
    friend Vector3 operator/(const Vector3& a, T b) { return a * (T(1) / b); }
};

using Float2 = Vector2<float>;
using Float3 = Vector3<float>;
using Double2 = Vector2<double>;
using Double3 = Vector3<double>;

template <class T>
T dot(const Vector3<T>& a, const Vector3<T>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
T length(const Vector3<T>& v) {
    return sqrt(dot(v, v));
}

/// The zero vector stays zero instead of becoming NaN.
template <class T>
Vector3<T> normalize(const Vector3<T>& v) {
    return v / max(length(v), T(1e-30f));
}

/// Mirrors `v` about the unit vector `axis`; both point away from the surface.
template <class T>
Vector3<T> reflect(const Vector3<T>& v, const Vector3<T>& axis) {
    return axis * (T(2) * dot(v, axis)) - v;
}

template <class T>
Vector3<T> min_each(const Vector3<T>& a, const Vector3<T>& b) {
    return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <class T>
Vector3<T> max_each(const Vector3<T>& a, const Vector3<T>& b) {
    return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

template <class T>
Vector3<T> abs_each(const Vector3<T>& v) {
    return {abs(v.x), abs(v.y), abs(v.z)};
}

template <class T>
T min_component(const Vector3<T>& v) {
    return min(v.x, min(v.y, v.z));
}

template <class T>
T max_component(const Vector3<T>& v) {
    return max(v.x, max(v.y, v.z));
}

}  // namespace matprev
