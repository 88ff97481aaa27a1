// The built-in shapes.

#include "mesh/shapes.h"

#include <gtest/gtest.h>

#include <map>

#include "mesh/ball.h"
#include "mesh/weld.h"

namespace matprev {
namespace {

Double3 position_of(const Mesh& mesh, uint32_t index) {
    return mesh.to_original.point(Double3(mesh.vertices[index].position));
}

/// Whether each edge is run along once in each direction.
bool is_closed(const Mesh& mesh) {
    const auto welded =
        weld(mesh.vertices.size(), [&](size_t i) { return weld_key(mesh.vertices[i].position); });
    std::map<std::pair<uint32_t, uint32_t>, int> edges;
    for (const auto& [vertices, slot] : mesh.triangles) {
        for (size_t i = 0; i < 3; ++i)
            ++edges[{welded[vertices[i]], welded[vertices[(i + 1) % 3]]}];
    }
    return std::ranges::all_of(edges, [&](const auto& edge) {
        return edge.second == 1 && edges.contains({edge.first.second, edge.first.first});
    });
}

/// 1 inside a closed mesh, 0 outside, and 2 where pieces overlap (Van Oosterom and Strackee 1983).
double winding_number(const Mesh& mesh, const Double3& point) {
    double sum = 0;
    for (const auto& [vertices, slot] : mesh.triangles) {
        const Double3 a = normalize(position_of(mesh, vertices[0]) - point),
                      b = normalize(position_of(mesh, vertices[1]) - point),
                      c = normalize(position_of(mesh, vertices[2]) - point);
        sum += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return sum / (2 * std::numbers::pi);
}

TEST(Shapes, TheBallAndTheCubeAreClosed) {
    for (const int segments : {5, 32, 96}) EXPECT_TRUE(is_closed(make_ball(segments))) << segments;
    EXPECT_TRUE(is_closed(make_cube()));
    EXPECT_FALSE(is_closed(make_plane()));
}

TEST(Shapes, TheyStandOnTheGroundWithinTheirBox) {
    for (const Mesh& mesh : {make_ball(32), make_cube(), make_cloth(32)}) {
        Bounds bounds;
        for (uint32_t i = 0; i < mesh.vertices.size(); ++i) bounds.include(position_of(mesh, i));
        EXPECT_NEAR(bounds.lower.y, -1, 1e-3);
        EXPECT_GE(min_component(bounds.lower), -1.00001);
        EXPECT_LE(max_component(bounds.upper), 1.00001);
    }
}

TEST(Shapes, NoPiecesOfTheBallOverlap) {
    const Mesh ball = make_ball(32);
    const Transform to_core = ball_core().inverse();
    for (size_t i = 0; i < ball.triangles.size(); i += 37) {
        const auto [a, b, c] = ball.triangles[i].vertices;
        const Double3 p = position_of(ball, a), q = position_of(ball, b), r = position_of(ball, c);
        const Double3 middle = (p + q + r) / 3.0;
        EXPECT_NEAR(winding_number(ball, middle + normalize(cross(q - p, r - p)) * 1e-4), 0, 0.01);
        EXPECT_GT(length(to_core.point(middle)), 1);
    }
}

TEST(Shapes, TexelsAreUprightAndSquareOnTheFrontOfTheBall) {
    const Mesh ball = make_ball(96);
    int checked = 0;
    for (const auto& [indices, slot] : ball.triangles) {
        const Vertex &a = ball.vertices[indices[0]], &b = ball.vertices[indices[1]],
                     &c = ball.vertices[indices[2]];
        if (min(a.position.z, a.normal.z) < 0.6f || a.position.x > 0 || abs(a.position.y) > 0.5f)
            continue;
        const Float3 first = b.position - a.position, second = c.position - a.position;
        const float area = (b.u - a.u) * (c.v - a.v) - (c.u - a.u) * (b.v - a.v);
        const Float3 along_u = (first * (c.v - a.v) - second * (b.v - a.v)) / area;
        const Float3 along_v = (second * (b.u - a.u) - first * (c.u - a.u)) / area;
        EXPECT_NEAR(length(along_u) / length(along_v), 1, 0.05);
        EXPECT_GT(dot(normalize(along_u), normalize(cross(Float3(0, 1, 0), a.normal))), 0.99);
        EXPECT_GT(along_v.y, 0);
        ++checked;
    }
    EXPECT_GT(checked, 100);
}

}  // namespace
}  // namespace matprev
