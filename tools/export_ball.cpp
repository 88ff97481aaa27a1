// Prints the shader ball, without its core, as an OBJ file for the renderers in the benchmark.

#include <fmt/format.h>

#include "mesh/ball.h"

int main() try {
    const matprev::Mesh ball = matprev::make_ball(96);
    for (const matprev::Vertex& vertex : ball.vertices) {
        const matprev::Double3 p = ball.to_original.point(matprev::Double3(vertex.position));
        const matprev::Float3& n = vertex.normal;
        fmt::print("v {:.7f} {:.7f} {:.7f}\nvt {} {}\nvn {} {} {}\n", p.x, p.y, p.z, vertex.u,
                   vertex.v, n.x, n.y, n.z);
    }
    for (const matprev::Triangle& triangle : ball.triangles) {
        const auto& [a, b, c] = triangle.vertices;
        fmt::print("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", a + 1, b + 1, c + 1);
    }
    return 0;
} catch (...) {
    return 1;
}
