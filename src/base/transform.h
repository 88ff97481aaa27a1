#pragma once

#include "base/vector.h"

namespace matprev {

/// An affine map, stored as the images of the three axes and of the origin.
template <class T>
struct Affine {
    Vector3<T> x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin;

    template <class U>
    Vector3<U> vector(const Vector3<U>& v) const {
        return Vector3<U>(x) * v.x + Vector3<U>(y) * v.y + Vector3<U>(z) * v.z;
    }

    template <class U>
    Vector3<U> point(const Vector3<U>& p) const {
        return Vector3<U>(origin) + vector(p);
    }

    /// Applies the transpose, which carries normals in the opposite direction to points.
    template <class U>
    Vector3<U> transposed(const Vector3<U>& n) const {
        return {dot(Vector3<U>(x), n), dot(Vector3<U>(y), n), dot(Vector3<U>(z), n)};
    }

    T determinant() const { return dot(x, cross(y, z)); }

    Affine inverse() const {
        const T scale = 1 / determinant();
        const Affine rows{cross(y, z) * scale, cross(z, x) * scale, cross(x, y) * scale, {}};
        const Affine axes;
        return {rows.transposed(axes.x), rows.transposed(axes.y), rows.transposed(axes.z),
                -rows.transposed(origin)};
    }

    Affine<float> rounded() const { return {Float3(x), Float3(y), Float3(z), Float3(origin)}; }

    friend Affine operator*(const Affine& outer, const Affine& inner) {
        return {outer.vector(inner.x), outer.vector(inner.y), outer.vector(inner.z),
                outer.point(inner.origin)};
    }
};

using Transform = Affine<double>;

inline Transform translation(const Double3& offset) {
    Transform result;
    result.origin = offset;
    return result;
}

inline Transform scaling(const Double3& by) {
    return {{by.x, 0, 0}, {0, by.y, 0}, {0, 0, by.z}, {}};
}

/// Anticlockwise, seen from the tip of the unit vector `axis` (Rodrigues' formula).
inline Transform rotation(const Double3& axis, double degrees) {
    const double c = cos(radians(degrees));
    const double s = sin(radians(degrees));
    const auto turn = [&](const Double3& v) {
        return v * c + cross(axis, v) * s + axis * (dot(axis, v) * (1 - c));
    };
    return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1}), {}};
}

inline Transform rotation_y(double degrees) { return rotation({0, 1, 0}, degrees); }

/// A frame at `position` whose -Z axis points at `target` and whose +X axis is level.
inline Transform look_at(const Double3& position, const Double3& target) {
    const Double3 back = normalize(position - target);
    const bool vertical = back.x == 0 && back.z == 0;
    const Double3 right = vertical ? Double3(1, 0, 0) : normalize(cross(Double3(0, 1, 0), back));
    return {right, cross(back, right), back, position};
}

/// The direction `azimuth` degrees anticlockwise from +Z and `elevation` degrees above the horizon.
inline Double3 direction_at(double azimuth_degrees, double elevation_degrees) {
    return (rotation_y(azimuth_degrees) * rotation({1, 0, 0}, -elevation_degrees)).z;
}

/// The direction at (u, v) of a latitude-longitude image: top +Y, centre -Z, u = 3/4 at +X.
template <class T>
Vector3<T> lat_long_direction(T u, T v) {
    const T longitude = (u - T(0.5f)) * T(2 * pi);
    const T ring = sin(v * T(pi));
    return {ring * sin(longitude), cos(v * T(pi)), -ring * cos(longitude)};
}

/// An axis-aligned box, empty at first.
struct Bounds {
    Double3 lower{double(infinity)}, upper{-double(infinity)};

    void include(const Double3& p) {
        lower = min_each(lower, p);
        upper = max_each(upper, p);
    }
    Double3 center() const { return (lower + upper) * 0.5; }
    Double3 half_size() const { return (upper - lower) * 0.5; }
};

}  // namespace matprev
