#include "mesh/lathe.h"

namespace matprev {

Double2 polar(double distance, double degrees) {
    return Double2{sin(radians(degrees)), cos(radians(degrees))} * distance;
}

Lathe& Lathe::point(Double2 position, double normal_degrees) {
    const Double2 step = rings_.empty() ? Double2() : position - rings_.back().position;
    const double length = std::hypot(step.x, step.y);
    if (rings_.empty() || length > 1e-9) {
        rings_.push_back({position, polar(1, normal_degrees),
                          rings_.empty() ? 0 : rings_.back().along + length});
    }
    return *this;
}

Lathe& Lathe::arc(Double2 center, double radius, double from_degrees, double to_degrees) {
    // A chord strays from its arc by radius * angle^2, which this keeps the same on every arc.
    const double turns = abs(to_degrees - from_degrees) / 360;
    const int steps = max(int(std::ceil(turns * segments_ * sqrt(abs(radius)))), 1);
    for (int step = 0; step <= steps; ++step) {
        const double degrees = mix(from_degrees, to_degrees, double(step) / steps);
        point(center + polar(radius, degrees), degrees);
    }
    return *this;
}

void Lathe::revolve(const Transform& placement, Double2 uv_span, Polygons& polygons) const {
    const int first = int(polygons.positions.size());
    const int uv_shift = int(polygons.uvs.size()) - first;
    for (const Ring& ring : rings_) {
        for (int segment = 0; segment <= segments_; ++segment) {
            // The seam's two sides get the very same position, so that no ray slips through.
            const Double2 around = polar(-1, 360.0 * (segment % segments_) / segments_);
            const auto spin = [&](Double2 p) {
                return Double3(p.x * around.x, p.y, p.x * around.y);
            };
            const Double2 uv{double(segment) / segments_ * uv_span.x,
                             (rings_.back().along - ring.along) * uv_span.y};
            polygons.positions.emplace_back(placement.point(spin(ring.position)));
            polygons.normals.emplace_back(normalize(placement.vector(spin(ring.normal))));
            polygons.uvs.push_back({float(uv.x), float(uv.y)});
        }
    }
    for (int ring = 0; ring + 1 < int(rings_.size()); ++ring) {
        for (int segment = 0; segment < segments_; ++segment) {
            const int upper = first + ring * (segments_ + 1) + segment,
                      lower = upper + segments_ + 1;
            const auto add = [&](std::initializer_list<int> indices) {
                for (const int index : indices)
                    polygons.corners.push_back({index, index + uv_shift, index});
                polygons.faces.push_back({3});
            };
            // On the axis, one of the two triangles has no area.
            if (abs(rings_[ring + 1].position.x) > 1e-9) add({upper, lower, lower + 1});
            if (abs(rings_[ring].position.x) > 1e-9) add({upper, lower + 1, upper + 1});
        }
    }
}

}  // namespace matprev
