#include "mesh/shapes.h"

#include "mesh/lathe.h"

namespace matprev {
namespace {

/// Adds a grid of quads. `add_vertex(column, row)` appends a position, a normal and a UV.
template <class AddVertex>
void add_grid(int columns, int rows, Polygons& polygons, AddVertex add_vertex) {
    const int first = int(polygons.positions.size());
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) add_vertex(column, row);
    }
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const int low = first + row * (columns + 1) + column, high = low + columns + 1;
            for (const int index : {low, low + 1, high + 1, high})
                polygons.corners.push_back({index, index, index});
            polygons.faces.push_back({4});
        }
    }
}

/// The cloth at `turns` around it, and at `down` of the way from its middle to its hem.
Double3 drape(double turns, double down) {
    constexpr double radius = 0.66, leaves_degrees = 84, ball_share = 0.4;
    const double angle = 2 * std::numbers::pi * turns;
    const double fall = max(down - ball_share, 0.0) / (1 - ball_share);
    const Double2 on_ball = polar(radius, leaves_degrees * min(down / ball_share, 1.0));
    // Folds of uneven width and depth start at the shoulder, and drift sideways as they fall.
    const double phase = 9 * angle + 1.1 * sin(2 * angle + 1) + 0.7 * sin(5 * angle + 1.5 * down);
    const double grown = max(down - 0.2, 0.0) / 0.8;
    const double depth = (0.15 + 0.035 * sin(4 * angle + 2)) * grown * smoothstep(2.2 * grown);
    const double out = on_ball.x + 0.13 * fall + depth * sin(phase);
    const double around = angle + 0.36 * depth * sin(2 * phase);
    const double hem = -1 + 0.05 * (1 + sin(phase));
    return {-out * sin(around), mix(1 - radius + on_ball.y, hem, fall), -out * cos(around)};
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

Mesh make_cube() {
    constexpr double edge = 0.1;
    constexpr int steps = 4;  // Each face has half of an edge's arc.
    const auto coordinate = [&](int index) {
        const int step = index <= steps ? steps - index : index - steps - 1;
        const double distance = 1 - edge + edge * step / steps;
        return index <= steps ? -distance : distance;
    };
    constexpr Double3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
    Polygons polygons;
    for (const auto& axes : {std::array{x, y}, {-z, y}, {-x, y}, {z, y}, {x, -z}, {x, z}}) {
        add_grid(2 * steps + 1, 2 * steps + 1, polygons, [&](int column, int row) {
            const double u = coordinate(column), v = coordinate(row);
            const Double3 sharp = axes[0] * u + axes[1] * v + cross(axes[0], axes[1]);
            const Double3 inner = min_each(max_each(sharp, Double3(edge - 1)), Double3(1 - edge));
            const Double3 normal = normalize(sharp - inner);
            polygons.positions.push_back(inner + normal * edge);
            polygons.normals.emplace_back(normal);
            polygons.uvs.push_back({float(0.5 + 0.5 * u), float(0.5 + 0.5 * v)});
        });
    }
    return build_mesh(polygons);
}

Mesh make_cloth(int segments) {
    const int columns = 3 * segments, rows = max(segments / 2, 4);
    Polygons polygons;
    add_grid(columns, rows, polygons, [&](int column, int row) {
        constexpr double step = 1e-4;
        const double turns = double(column % columns) / columns, down = 1 - double(row) / rows;
        const Double3 along = drape(turns + step, down) - drape(turns - step, down);
        const Double3 up = drape(turns, down - step) - drape(turns, down + step);
        // The texture lies flat around the top, and gets finer toward the hem to keep its shape.
        const Double2 flat = polar(down * (0.7 + 0.5 * square(down)), 360 * turns);
        polygons.positions.push_back(drape(turns, down));
        polygons.normals.emplace_back(row == rows ? Double3(0, 1, 0) : normalize(cross(along, up)));
        polygons.uvs.push_back({float(0.5 - flat.x), float(1 + flat.y)});
    });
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
