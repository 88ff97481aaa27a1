#include "scene/moving_mesh.h"

#include <utility>

namespace matprev {
namespace {

/// In sizes of the mesh. Farther vertices would leave the rest without precision.
constexpr float max_shift = 1000;

}  // namespace

Mesh separate_triangles(const Mesh& mesh, std::optional<uint32_t> slot) {
    Mesh part{{}, {}, mesh.slot_names, mesh.to_original, mesh.half_size, {}};
    for (Triangle triangle : mesh.triangles) {
        if (slot && triangle.slot != *slot) continue;
        const auto [a, b, c] = mesh.corners_of(triangle);
        for (uint32_t& index : triangle.vertices) {
            const auto copy = [&](const auto& from, auto& to) {
                if (!from.empty()) to.push_back(from[index]);
            };
            copy(mesh.vertices, part.vertices);
            copy(mesh.extras.colors, part.extras.colors);
            copy(mesh.extras.second_uvs, part.extras.second_uvs);
            copy(mesh.extras.tangents, part.extras.tangents);
            if (Float3& normal = part.vertices.back().normal; normal == Float3())
                normal = normalize(cross(b - a, c - a));
            index = uint32_t(part.vertices.size() - 1);
        }
        part.triangles.push_back(triangle);
    }
    return part;
}

Mesh make_grid() {
    constexpr int cells = 64;
    Polygons polygons;
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) {
            polygons.positions.emplace_back(2.0 * column / cells - 1, 0, 1 - 2.0 * row / cells);
            if (row == 0 || column == 0) continue;
            const int last = row * (cells + 1) + column;
            for (const int corner : {last - cells - 2, last - cells - 1, last, last - 1})
                polygons.corners.push_back({corner});
            polygons.faces.push_back({4});
        }
    }
    return build_mesh(polygons);
}

MovedMesh::MovedMesh(const Mesh& rest, std::span<const GraphView* const> programs,
                     const FrameView& frame, const ObjectView& object, const KernelApi& kernel)
    : mesh{rest.vertices, rest.triangles, {}, rest.to_original, {}, {}} {
    std::vector<Float3> shifts(rest.vertices.size());
    for (uint32_t slot = 0; slot < programs.size(); ++slot) {
        if (programs[slot] != nullptr)
            kernel.shift_vertices(frame, object, slot, *programs[slot], shifts.data());
    }
    const Affine<float> from_original = rest.to_original.inverse().rounded();
    for (size_t i = 0; i < shifts.size(); ++i) {
        const Float3 shift = from_original.vector(shifts[i]);
        Float3& position = mesh.vertices[i].position;
        position += min_each(max_each(shift, Float3(-max_shift)), Float3(max_shift));
        mesh.half_size = max_each(mesh.half_size, abs_each(position));
    }
    bvh_ = build_bvh(mesh, BvhQuality::fast_build);
}

void MovedMesh::replace(MeshView& rest) const {
    rest.unmoved = std::exchange(rest.vertices, mesh.vertices.data());
    rest.bvh = bvh_.get();
    rest.half_size = mesh.half_size;
}

}  // namespace matprev
