#pragma once

#include <tuple>

#include "contract/embree.h"
#include "kernel/geometry/batch.h"

// Embree's packet queries, for the kernel's vector width and for both Embree 3 and 4.
namespace matprev {

namespace detail {

template <class For4, class For8, class For16>
constexpr auto for_width(For4 four, For8 eight, For16 sixteen) {
    return std::get<lanes / 8>(std::tuple{four, eight, sixteen});
}

using Packet = std::tuple_element_t<lanes / 8, std::tuple<RTCRayHit4, RTCRayHit8, RTCRayHit16>>;
using RayPacket = decltype(Packet::ray);

/// Rounding errors grow with distance, so a ray from afar starts just outside the mesh's box, which
/// spans at most -1..1. Returns the distance that it has skipped.
inline Float fill(RayPacket& packet, const Ray& ray, Float near, Float far) {
    const Float scale = 1 / length(ray.direction);
    const Float skipped = max((-dot(ray.origin, ray.direction) * scale - 2) * scale, 0);
    const Vec3 origin = ray.origin + ray.direction * skipped;
    origin.x.store(packet.org_x);
    origin.y.store(packet.org_y);
    origin.z.store(packet.org_z);
    ray.direction.x.store(packet.dir_x);
    ray.direction.y.store(packet.dir_y);
    ray.direction.z.store(packet.dir_z);
    max(far - skipped, 0).store(packet.tfar);
    max(near - skipped, 0).store(packet.tnear);
    Float().store(packet.time);
    UInt(~0U).store(packet.mask);
    UInt().store(packet.flags);
    return skipped;
}

template <class Arguments, class Function, class Rays>
void query(Function function, RTCScene scene, Rays& rays, Mask active, bool coherent,
           RTCFilterFunctionN filter = nullptr) {
    alignas(64) const auto valid =
        std::bit_cast<std::array<int, lanes>>(select(active, UInt(~0U), UInt()));
    Arguments arguments;
#if MATPREV_EMBREE_VERSION >= 4
    if constexpr (std::is_same_v<Arguments, RTCIntersectArguments>) {
        rtcInitIntersectArguments(&arguments);
    } else {
        rtcInitOccludedArguments(&arguments);
    }
    if (coherent) arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    if (filter != nullptr) arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    arguments.filter = filter;
    function(valid.data(), scene, &rays, &arguments);
#else
    rtcInitIntersectContext(&arguments);
    if (coherent) arguments.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    arguments.filter = filter;
    function(valid.data(), scene, &arguments, &rays);
#endif
}

#if MATPREV_EMBREE_VERSION >= 4
using IntersectArguments = RTCIntersectArguments;
using OccludedArguments = RTCOccludedArguments;
#else
using IntersectArguments = RTCIntersectContext;
using OccludedArguments = RTCIntersectContext;
#endif

/// Rejects the triangle that a ray's `id` names.
inline void skip_triangle(const RTCFilterFunctionNArguments* hits) {
    for (unsigned i = 0; i < hits->N; ++i) {
        if (RTCHitN_primID(hits->hit, hits->N, i) == RTCRayN_id(hits->ray, hits->N, i))
            hits->valid[i] = 0;
    }
}

}  // namespace detail

/// The nearest triangle between two distances, other than `except`, for a ray in the object's own
/// space.
inline Hit intersect_mesh(const ObjectView& object, const Ray& ray, Float near, Float far,
                          Mask active, bool coherent, const UInt* except = nullptr) {
    detail::Packet packet;
    const Float skipped = detail::fill(packet.ray, ray, near, far);
    UInt(RTC_INVALID_GEOMETRY_ID).store(packet.hit.geomID);
    if (except != nullptr) except->store(packet.ray.id);
    detail::query<detail::IntersectArguments>(
        detail::for_width(rtcIntersect4, rtcIntersect8, rtcIntersect16), object.mesh.bvh, packet,
        active, coherent, except != nullptr ? detail::skip_triangle : nullptr);
    const Mask found = UInt::load(packet.hit.geomID) != RTC_INVALID_GEOMETRY_ID;
    const UInt triangle = select(found, UInt::load(packet.hit.primID), UInt());
    const UInt slot =
        object.mesh.single_slot ? UInt() : as_bits(gather_rows(object.mesh.triangles, triangle).w);
    const Vec3 normal(Float::load(packet.hit.Ng_x), Float::load(packet.hit.Ng_y),
                      Float::load(packet.hit.Ng_z));
    return {Float::load(packet.ray.tfar) + skipped,
            select(found, slot + object.first_surface, UInt(no_surface)),
            triangle,
            {where(found, Float::load(packet.hit.u)), where(found, Float::load(packet.hit.v))},
            bits_where(found & (dot(normal, ray.direction) > 0), Hit::back)};
}

/// Another triangle in the same place as `hit`.
[[gnu::noinline]] inline Hit find_twin(const ObjectView& object, const Ray& ray, const Hit& hit,
                                       Mask active) {
    const Float distance = where(active, hit.distance), margin = same_place(object, distance);
    return intersect_mesh(object, ray, distance - margin, distance + margin, active, false,
                          &hit.triangle);
}

inline Mask occluded_packet(RTCScene scene, const Ray& ray, Float distance, Mask active) {
    detail::RayPacket packet;
    detail::fill(packet, ray, 0, distance);
    detail::query<detail::OccludedArguments>(
        detail::for_width(rtcOccluded4, rtcOccluded8, rtcOccluded16), scene, packet, active, false);
    return active & (Float::load(packet.tfar) < 0);
}

}  // namespace matprev
