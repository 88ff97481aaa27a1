#include "scene/traced_mesh.h"

#include <fmt/format.h>

#include "contract/embree.h"
#include "scene/cache.h"

namespace matprev {
namespace {

void check(RTCDevice device) {
    const RTCError error = rtcGetDeviceError(device);
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != RTC_ERROR_NONE)
        throw Error(fmt::format("Embree failed with error code {}", int(error)));
}

RTCDevice shared_device() {
    static RTCDeviceTy* const device = rtcNewDevice(nullptr);
    if (device == nullptr) throw Error("Embree cannot start on this processor");
    return device;
}

std::shared_ptr<RTCSceneTy> build_bvh(const Mesh& mesh) {
    RTCDevice device = shared_device();
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    // Embree reads 16 bytes at a time, which both strides leave room for.
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh.vertices.data(), 0, sizeof(Vertex), mesh.vertices.size());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh.triangles.data(), 0, sizeof(Triangle), mesh.triangles.size());
    rtcCommitGeometry(geometry);

    std::shared_ptr<RTCSceneTy> scene(rtcNewScene(device), rtcReleaseScene);
    // Without this, rays leak through shared edges.
    rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
    rtcAttachGeometry(scene.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene.get());
    check(device);
    return scene;
}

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

MeshView TracedMesh::view(const MaterialTraits& needs) const {
    if (!bvh_) bvh_ = build_bvh(mesh);
    if (needs.oriented && tangents_.empty()) tangents_ = compute_tangents(mesh);
    return {bvh_.get(),
            mesh.vertices.data(),
            mesh.triangles.data(),
            tangents_.data(),
            mesh.half_size,
            true,
            needs.solid && is_inside_out(mesh)};
}

size_t TracedMesh::bytes() const {
    constexpr size_t bvh_bytes_per_triangle = 64;
    return bytes_of(mesh.vertices) +
           mesh.triangles.size() *
               (sizeof(Triangle) + 3 * sizeof(Tangent) + bvh_bytes_per_triangle);
}

}  // namespace matprev
