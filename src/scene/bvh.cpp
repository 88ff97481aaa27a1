#include "scene/bvh.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <atomic>
#include <numeric>

#include "base/diagnostics.h"
#include "contract/embree.h"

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

/// Embree reads 16 bytes at a time, which both strides leave room for.
void share_triangles(const Mesh& mesh, RTCGeometry geometry) {
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh.vertices.data(), 0, sizeof(Vertex), mesh.vertices.size());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh.triangles.data(), 0, sizeof(Triangle), mesh.triangles.size());
}

using Corners = std::array<Float3, 3>;

/// Moves each edge outward by more than a test within the mesh's box can err by rounding. False for
/// a triangle so small or so sharp that this would change its shape.
bool widen(Corners& corners) {
    constexpr float margin = 0x1p-19f, longest_move = 0x1p-11f;
    Corners edges;
    float perimeter = 0;
    for (size_t i = 0; i < 3; ++i) {
        const Float3 edge = corners[(i + 1) % 3] - corners[i];
        if (edge == Float3()) return true;  // No ray meets it.
        perimeter += length(edge);
        edges[i] = normalize(edge);
    }
    for (size_t i = 0; i < 3; ++i) {
        const Float3 &arriving = edges[(i + 2) % 3], &leaving = edges[i];
        const float move = margin / (length(arriving + leaving) / 2);
        if (move > min(longest_move, 0.02f * perimeter)) return false;
        corners[i] += normalize(arriving - leaving) * move;
    }
    return true;
}

/// Triangles that overlap a little need no RTC_SCENE_FLAG_ROBUST, which slows tracing by a fifth.
/// If one of them cannot be widened, this returns false and its buffers are of no use.
bool copy_widened_triangles(const Mesh& mesh, RTCGeometry geometry) {
    const size_t count = mesh.triangles.size();
    auto* corners = static_cast<Corners*>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Float3), 3 * count));
    auto* indices = static_cast<uint32_t*>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(uint32_t), count));
    check(shared_device());
    std::iota(indices, indices + 3 * count, 0);
    std::atomic<bool> all = true;
    tbb::parallel_for(size_t{0}, count, [&](size_t i) {
        corners[i] = mesh.corners_of(mesh.triangles[i]);
        if (!widen(corners[i])) all = false;
    });

    return all;
}

}  // namespace

void start_at_widest_corners(Mesh& mesh) {
    tbb::parallel_for(size_t{0}, mesh.triangles.size(), [&](size_t i) {
        const auto [a, b, c] = mesh.corners_of(mesh.triangles[i]);
        const std::array opposite{dot(b - c, b - c), dot(c - a, c - a), dot(a - b, a - b)};
        auto& vertices = mesh.triangles[i].vertices;
        std::ranges::rotate(
            vertices, vertices.begin() + (std::ranges::max_element(opposite) - opposite.begin()));
    });
}

std::shared_ptr<RTCSceneTy> build_bvh(const Mesh& mesh, BvhQuality quality) {
    RTCDevice device = shared_device();
    const std::shared_ptr<RTCGeometryTy> geometry(
        rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
    std::shared_ptr<RTCSceneTy> scene(rtcNewScene(device), rtcReleaseScene);
    // The kernel filters hits to find faces that lie in the same place.
#if MATPREV_EMBREE_VERSION >= 4
    unsigned flags = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;
#else
    unsigned flags = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;
#endif
    if (quality == BvhQuality::fast_build || !copy_widened_triangles(mesh, geometry.get())) {
        share_triangles(mesh, geometry.get());
        flags |= RTC_SCENE_FLAG_ROBUST;
    }
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the enumerators are bits.
    rtcSetSceneFlags(scene.get(), RTCSceneFlags(flags));
    if (quality == BvhQuality::fast_build) {
        rtcSetSceneBuildQuality(scene.get(), RTC_BUILD_QUALITY_LOW);
        rtcSetGeometryBuildQuality(geometry.get(), RTC_BUILD_QUALITY_LOW);
    }
    rtcCommitGeometry(geometry.get());
    rtcAttachGeometry(scene.get(), geometry.get());
    rtcCommitScene(scene.get());
    check(device);
    return scene;
}

}  // namespace matprev
