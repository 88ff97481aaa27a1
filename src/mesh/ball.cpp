#include "mesh/ball.h"

#include <span>

#include "mesh/lathe.h"

// Lengths are in radii of the head.
namespace matprev {
namespace {

constexpr double head_height = 1.06, gap = 0.008;
/// The hollow lies toward the window, so the wall is thin at the lip and thick at the back.
constexpr double hollow_radius = 0.61, hollow_offset = 0.26;
/// The window takes in the top of the head, where its UVs would have a pole.
constexpr double window_azimuth = 52, window_tilt = 40, window_degrees = 43;
/// Two repeats around the head.
constexpr Double2 uv_span{2, 1 / std::numbers::pi};

Transform ground() { return translation({0, -1, 0}) * scaling(Double3(2 / (head_height + 1))); }

/// From the head's own space, in which the window is at +Y.
Transform head() {
    return ground() * translation({0, head_height, 0}) * rotation_y(window_azimuth) *
           rotation({1, 0, 0}, window_tilt);
}

/// Mercator's projection keeps a texture upright, and its texels square, all over the head. The
/// middle of the texture is at the front, and the seam is opposite the window, along edges.
void project_upright(Polygons& polygons) {
    const Double3 center = head().origin;
    const auto on_head = [&](const Polygons::Corner& corner) {
        return normalize(polygons.positions[corner.position] - center);
    };
    const auto turns = [](const Double3& p) {
        return std::atan2(p.x, p.z) / (2 * std::numbers::pi);
    };
    for (size_t first = 0; first < polygons.corners.size(); first += 3) {
        const auto corners = std::span(polygons.corners).subspan(first, 3);
        const double middle =
            turns(on_head(corners[0]) + on_head(corners[1]) + on_head(corners[2]));
        const double side = std::rint(middle - window_azimuth / 360);
        for (Polygons::Corner& corner : corners) {
            const Double3 p = on_head(corner);
            const double around = turns(p) - (std::rint(turns(p) - middle) + side);
            const double up = std::atanh(std::clamp(p.y, -0.999, 0.999));
            corner.uv = int(polygons.uvs.size());
            polygons.uvs.push_back({float(0.5 + around * uv_span.x), float(0.4 + up * uv_span.y)});
        }
    }
}

Polygons make_head(int segments) {
    constexpr double shoulder = 0.11, lip = 0.02, lip_degrees = 52;
    const Double2 hollow{0, hollow_offset};
    const Double2 shoulder_center = polar(1 - shoulder, window_degrees + 3);
    const Double2 lip_center = hollow + polar(hollow_radius + lip, lip_degrees);
    // The bevel between the two touches both.
    const Double2 across = shoulder_center - lip_center;
    const double bevel_degrees = -(std::atan2(across.y, across.x) +
                                   std::asin((shoulder - lip) / std::hypot(across.x, across.y))) /
                                 radians(1);

    Polygons polygons;
    Lathe(segments).arc({}, 1, window_degrees + 3, 180).revolve(head(), uv_span, polygons);
    project_upright(polygons);
    Lathe(segments)
        .arc(hollow, -hollow_radius, 0, lip_degrees - 180)
        .arc(lip_center, lip, lip_degrees - 180, bevel_degrees)
        .arc(shoulder_center, shoulder, bevel_degrees, window_degrees + 3)
        .revolve(head(), {1, uv_span.y}, polygons);
    return polygons;
}

/// A ring that cradles the head, and thins toward its rim.
void add_foot(int segments, Polygons& polygons) {
    constexpr double edge = 0.014, bore = 0.42, seat_degrees = 145, steep = 58, shallow = 12;
    const Double2 seat = Double2{0, head_height} + polar(1 + gap / 2 + edge, seat_degrees);
    // A cove runs from the seat down to the rim, and touches both.
    const Double2 fall = polar(1, steep) - polar(1, shallow);
    const double cove = (edge - seat.y) / fall.y;
    Lathe(segments)
        .arc({bore, edge}, edge, -180, -50)
        .arc(seat, edge, -50, steep)
        .arc(seat + polar(cove, steep), edge - cove, steep, shallow)
        .arc(seat + fall * cove, edge, shallow, 180)
        .point({bore, 0}, 180)
        .revolve(ground(), uv_span, polygons);
}

}  // namespace

Mesh make_ball(int segments) {
    // An even number puts edges along the seam.
    const int even = segments + segments % 2;
    Polygons polygons = make_head(even);
    add_foot(even, polygons);
    return build_mesh(polygons);
}

Transform ball_core() {
    return head() * translation({0, hollow_offset, 0}) * scaling(Double3(hollow_radius - gap));
}

}  // namespace matprev
