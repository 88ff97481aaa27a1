#include "scene/traced_mesh.h"

#include "base/cache.h"

namespace matprev {
namespace {

/// By the sign of the volume that the surface encloses.
bool is_inside_out(const Mesh& mesh) {
    double volume = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const auto& [first, second, third] = triangle.vertices;
        const Vertex &a = mesh.vertices[first], &b = mesh.vertices[second],
                     &c = mesh.vertices[third];
        const Float3 area = cross(b.position - a.position, c.position - a.position);
        volume +=
            dot(area, a.position) * (dot(area, a.normal + b.normal + c.normal) < 0 ? -1.0f : 1.0f);
    }
    return volume < -1e-6;
}

}  // namespace

MeshView TracedMesh::view(const MaterialTraits& needs, const RenderSettings& settings) const {
    // Work done beforehand pays in proportion to the paths that each triangle will see.
    const double paths =
        double(settings.width) * settings.height * settings.samples / double(mesh.triangles.size());
    const BvhQuality quality = paths > 8 ? BvhQuality::fast_trace : BvhQuality::fast_build;
    std::shared_ptr<RTCSceneTy>& bvh = bvhs_[size_t(quality)];
    if (!bvh) bvh = build_bvh(mesh, quality);

    if (needs.oriented && tangents_.empty()) tangents_ = compute_tangents(mesh);
    const auto data_of = [](const auto& list) { return list.empty() ? nullptr : list.data(); };
    return {.bvh = bvh.get(),
            .vertices = mesh.vertices.data(),
            .triangles = mesh.triangles.data(),
            .tangents = tangents_.data(),
            .half_size = mesh.half_size,
            .inside_out = needs.solid && is_inside_out(mesh),
            .triangle_count = uint32_t(mesh.triangles.size()),
            .colors = data_of(mesh.extras.colors),
            .second_uvs = data_of(mesh.extras.second_uvs)};
}

size_t TracedMesh::bytes() const {
    constexpr size_t bvh_bytes_per_triangle = 112;
    return bytes_of(mesh.vertices) + bytes_of(mesh.extras.colors) +
           bytes_of(mesh.extras.second_uvs) + bytes_of(mesh.extras.tangents) +
           mesh.triangles.size() *
               (sizeof(Triangle) + 3 * sizeof(Tangent) + bvh_bytes_per_triangle);
}

}  // namespace matprev
