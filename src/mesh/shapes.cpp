#include "mesh/shapes.h"

#include "mesh/lathe.h"

namespace matprev {
namespace {

constexpr double fillet = 0.035;
/// Two repeats around the head, and square texels at its widest.
constexpr Double2 ball_uv_span{2, 1 / std::numbers::pi};

/// The angle from the axis at which a flat face at `height` rounds into the unit sphere.
double shoulder_degrees(double height) {
    return std::acos((height - std::copysign(fillet, height)) / (1 - fillet)) / radians(1);
}

/// A unit sphere with a bowl and a flat rim at +Y, a groove around it and a flat face at -Y.
void add_head(int segments, const Transform& placement, Polygons& polygons) {
    constexpr double rim_height = 0.76, bowl_radius = 0.6, bowl_degrees = 62, back_height = -0.84;
    constexpr double groove_degrees = 92, groove_radius = 0.04;
    const double rim = shoulder_degrees(rim_height), back = shoulder_degrees(back_height);
    const double lip = std::asin((groove_radius + fillet) / (1 - fillet)) / radians(1);
    const auto under_surface = [](double degrees) { return polar(1 - fillet, degrees); };

    const Double2 to_brim = polar(bowl_radius + fillet, 180 - bowl_degrees);
    const Double2 bowl_center{0, rim_height - fillet - to_brim.y};

    Lathe(segments)
        .arc(bowl_center, -bowl_radius, 0, -bowl_degrees)
        .arc(bowl_center + to_brim, fillet, -bowl_degrees, 0)
        .arc(under_surface(rim), fillet, 0, rim)
        .arc({}, 1, rim, groove_degrees - lip)
        .arc(under_surface(groove_degrees - lip), fillet, groove_degrees - lip, groove_degrees + 90)
        .arc(polar(0.93, groove_degrees), -groove_radius, groove_degrees + 90, groove_degrees - 90)
        .arc(under_surface(groove_degrees + lip), fillet, groove_degrees - 90, groove_degrees + lip)
        .arc({}, 1, groove_degrees + lip, back)
        .arc(under_surface(back), fillet, back, 180)
        .revolve(placement, ball_uv_span, polygons);
    Lathe(segments)
        .point(under_surface(back) + polar(fillet, 180), 180)
        .point({0, back_height}, 180)
        .revolve_flat(placement, ball_uv_span.y, polygons);
}

/// A round foot on y = 0, with a hollow neck that rises into the head.
void add_foot(int segments, const Transform& placement, Polygons& polygons) {
    constexpr double radius = 0.8, height = 0.13, neck_radius = 0.4, cove = 0.14;
    Lathe(segments)
        .arc({neck_radius + cove, height + cove}, -cove, 170, 0)
        .arc({radius - fillet, height - fillet}, fillet, 0, 90)
        .arc({radius - fillet, fillet}, fillet, 90, 180)
        .point({0, 0}, 180)
        .revolve(placement, ball_uv_span, polygons);
}

}  // namespace

Mesh make_sphere(int segments) {
    const int rings = (segments + 1) / 2;
    const double outline_length = 2 * rings * sin(radians(90.0 / rings));
    Polygons polygons;
    Lathe(segments).arc({}, 1, 0, 180).revolve({}, {1, 1 / outline_length}, polygons);
    return build_mesh(polygons);
}

Mesh make_plane() {
    Polygons polygons;
    polygons.positions = {{-1, 0, 1}, {1, 0, 1}, {1, 0, -1}, {-1, 0, -1}};
    polygons.corners = {{0}, {1}, {2}, {3}};
    polygons.faces = {{4}};
    return build_mesh(polygons);
}

Mesh make_ball(int segments) {
    constexpr double head_height = 1.25, pearl_radius = 0.3;
    const Transform foot = translation({0, -1, 0}) * scaling(Double3(2 / (head_height + 1)));
    const Transform upright = foot * translation({0, head_height, 0});
    const Transform tilt = rotation_y(38) * rotation({1, 0, 0}, 64);

    Polygons polygons;
    add_foot(segments, foot, polygons);
    add_head(segments, upright * tilt, polygons);
    // The pearl stays upright, which keeps the poles of its UVs out of sight.
    Lathe(max(segments * 2 / 3, 4))
        .arc({}, 1, 0, 180)
        .revolve(upright * translation(tilt.y * 0.56) * scaling(Double3(pearl_radius)),
                 {1, 0.5 / std::numbers::pi}, polygons);
    return build_mesh(polygons);
}

Mesh make_pedestal_rim() {
    // It starts just under the disc, so that rays which hit or leave the disc miss its box.
    constexpr double top = -0.001, bottom = -0.07, edge = 0.014;
    Polygons polygons;
    Lathe(160)
        .arc({0.999, top - edge}, edge, 0, 90)
        .arc({0.999, bottom + edge}, edge, 90, 180)
        .revolve({}, {1, 1}, polygons);
    return build_mesh(polygons);
}

}  // namespace matprev
