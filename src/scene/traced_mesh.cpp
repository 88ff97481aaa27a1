#include "scene/traced_mesh.h"

#include <algorithm>

#include "base/cache.h"
#include "mesh/shells.h"
#include "mesh/tangents.h"

namespace matprev {

const uint32_t* TracedMesh::shells(std::span<const MaterialTraits> needs) const {
    if (std::ranges::none_of(needs, &MaterialTraits::solid)) return nullptr;
    std::vector<bool> solid(mesh.slot_names.size(), true);
    for (size_t slot = 0; slot < needs.size(); ++slot) solid[slot] = needs[slot].solid;
    std::vector<uint32_t>& codes = shells_[solid];
    if (codes.empty()) codes = find_shells(mesh, solid);
    return codes.data();
}

MeshView TracedMesh::view(std::span<const MaterialTraits> needs,
                          const RenderSettings& settings) const {
    // Work done beforehand pays in proportion to the paths that each triangle will see.
    const double paths =
        double(settings.width) * settings.height * settings.samples / double(mesh.triangles.size());
    const BvhQuality quality = paths > 8 ? BvhQuality::fast_trace : BvhQuality::fast_build;
    std::shared_ptr<RTCSceneTy>& bvh = bvhs_[size_t(quality)];
    if (!bvh) bvh = build_bvh(mesh, quality);

    if (std::ranges::any_of(needs, &MaterialTraits::oriented) && tangents_.empty())
        tangents_ = compute_tangents(mesh);
    const auto data_of = [](const auto& list) { return list.empty() ? nullptr : list.data(); };
    return {.bvh = bvh.get(),
            .vertices = mesh.vertices.data(),
            .triangles = mesh.triangles.data(),
            .tangents = tangents_.data(),
            .half_size = mesh.half_size,
            .single_slot = needs.size() == 1,
            .triangle_count = uint32_t(mesh.triangles.size()),
            .colors = data_of(mesh.extras.colors),
            .second_uvs = data_of(mesh.extras.second_uvs),
            .shells = shells(needs)};
}

size_t TracedMesh::bytes() const {
    constexpr size_t bvh_bytes_per_triangle = 112;
    return bytes_of(mesh.vertices) + bytes_of(mesh.extras.colors) +
           bytes_of(mesh.extras.second_uvs) + bytes_of(mesh.extras.tangents) +
           mesh.triangles.size() *
               (sizeof(Triangle) + 3 * sizeof(Tangent) + bvh_bytes_per_triangle);
}

}  // namespace matprev
