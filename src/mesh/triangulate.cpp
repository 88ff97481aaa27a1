#include "mesh/triangulate.h"

#include <vector>

namespace matprev {
namespace {

/// Twice the area of a triangle, negative if it runs clockwise about `normal`.
double signed_area(const Double3& a, const Double3& b, const Double3& c, const Double3& normal) {
    return dot(cross(b - a, c - a), normal);
}

/// Ear clipping (Meisters 1975): cuts off one convex corner at a time that has no other inside.
void clip_ears(std::span<const Double3> points, const Double3& normal,
               const std::vector<size_t>& concave,
               const std::function<void(size_t, size_t, size_t)>& emit) {
    const size_t size = points.size();
    std::vector<size_t> next(size);
    std::vector<bool> clipped(size);
    for (size_t i = 0; i < size; ++i) next[i] = (i + 1) % size;

    const auto is_ear = [&](const Double3& a, const Double3& b, const Double3& c) {
        return signed_area(a, b, c, normal) >= 0 &&
               std::ranges::none_of(concave, [&](size_t other) {
                   const Double3& p = points[other];
                   // A face with a hole visits the ends of the cut twice.
                   return !clipped[other] && p != a && p != b && p != c &&
                          signed_area(a, b, p, normal) >= 0 && signed_area(b, c, p, normal) >= 0 &&
                          signed_area(c, a, p, normal) >= 0;
               });
    };

    // A face that crosses itself may have no ear. After a whole round without one, it is fanned.
    size_t a = 0, misses = 0;
    for (size_t left = size; left >= 3;) {
        const size_t b = next[a], c = next[b];
        if (misses > left || is_ear(points[a], points[b], points[c])) {
            emit(a, b, c);
            next[a] = c;
            clipped[b] = true;
            if (misses <= left) misses = 0;
            --left;
        } else {
            a = b;
            ++misses;
        }
    }
}

}  // namespace

Double3 polygon_normal(std::span<const Double3> points) {
    Double3 sum;
    for (size_t i = 2; i < points.size(); ++i)
        sum += cross(points[i - 1] - points[0], points[i] - points[0]);
    return normalize(sum);
}

void triangulate(std::span<const Double3> points, const Double3& normal,
                 const std::function<void(size_t, size_t, size_t)>& emit) {
    const size_t size = points.size();
    std::vector<size_t> concave;
    for (size_t i = 0; size > 3 && i < size; ++i) {
        if (signed_area(points[(i + size - 1) % size], points[i], points[(i + 1) % size], normal) <=
            0)
            concave.push_back(i);
    }
    if (concave.empty()) {
        for (size_t i = 2; i < size; ++i) emit(0, i - 1, i);
    } else {
        clip_ears(points, normal, concave, emit);
    }
}

}  // namespace matprev
