#include "integrator/tracer.h"

#include "integrator/packets.h"
#include "integrator/shapes.h"

namespace matprev {
namespace {

// Which parts of a shadow ray's light are still on their way.
constexpr uint32_t direct_bit = 1, wrapped_bit = 2;

UInt parts_blocked_by(uint32_t object, const ShadowRay& shadow) {
    return select(shadow.owner == object, UInt(direct_bit), UInt(direct_bit | wrapped_bit));
}

UInt bit_if_lit(const Color& light, uint32_t bit) {
    return select(max_component(light) > 0, UInt(bit), UInt());
}

}  // namespace

void Tracer::keep_if_near(const ObjectView& object, const Ray& ray, Float distance, Mask wanted,
                          size_t first) {
    const Ray local = to_local(object.to_object, ray);
    mesh_rays_.push({local, distance, UInt::counting_from(first)},
                    wanted & meets_box(local, distance, object.mesh.half_size));
}

[[gnu::flatten]] void Tracer::intersect(const FrameView& frame, Batch<Path>& paths, Query query,
                                        Batch<Hit>& hits) {
    paths.for_each([&](const Path& path, Mask /*active*/, size_t first) {
        Hit hit = query.limited ? hits.load(first) : Hit();
        for (const ObjectView& object : frame.objects) {
            if (object.geometry == Geometry::mesh || object.cutout) continue;
            const Float distance = distance_to_shape(object, path.ray);
            hit.surface = select(distance < hit.distance, UInt(object.first_surface), hit.surface);
            hit.distance = min(distance, hit.distance);
        }
        hits.store(first, hit);
    });

    for (uint32_t index = 0; index < frame.objects.size(); ++index) {
        const ObjectView& object = frame.objects[index];
        if (object.cutout) intersect_cutout(frame, index, paths, query.bounce, hits);
        if (object.geometry != Geometry::mesh || object.cutout) continue;
        mesh_rays_.clear();
        paths.for_each([&](const Path& path, Mask active, size_t first) {
            keep_if_near(object, path.ray, hits.load(first).distance, active, first);
        });
        mesh_rays_.for_each([&](const MeshRay& local, Mask active, size_t /*first*/) {
            const Hit hit =
                intersect_mesh(object, local.ray, 0, local.distance, active, query.bounce == 0);
            hits.scatter(local.index, hit, hit.surface != no_surface);
        });
    }
}

[[gnu::flatten]] void Tracer::trace_shadows(const FrameView& frame, Batch<ShadowRay>& rays,
                                            Film& film) {
    rays.for_each([&](const ShadowRay& shadow, Mask /*active*/, size_t first) {
        UInt parts =
            bit_if_lit(shadow.direct, direct_bit) | bit_if_lit(shadow.wrapped, wrapped_bit);
        for (uint32_t index = 0; index < frame.objects.size(); ++index) {
            const ObjectView& object = frame.objects[index];
            if (object.geometry == Geometry::mesh || object.cutout) continue;
            const Mask blocked = distance_to_shape(object, shadow.ray) < shadow.distance;
            parts = select(blocked, parts & (parts_blocked_by(index, shadow) ^ ~0U), parts);
        }
        arriving_.store(first, parts);
    });

    for (uint32_t index = 0; index < frame.objects.size(); ++index) {
        const ObjectView& object = frame.objects[index];
        if (object.cutout) dim_by_cutout(frame, index, rays);
        if (object.geometry != Geometry::mesh || object.cutout) continue;
        mesh_rays_.clear();
        rays.for_each([&](const ShadowRay& shadow, Mask active, size_t first) {
            const UInt at_stake = arriving_.load(first) & parts_blocked_by(index, shadow);
            keep_if_near(object, shadow.ray, shadow.distance, active & (at_stake != 0), first);
        });
        mesh_rays_.for_each([&](const MeshRay& local, Mask active, size_t /*first*/) {
            const Mask blocked =
                occluded_packet(object.mesh.bvh, local.ray, local.distance, active);
            if (!any(blocked)) return;
            const UInt spared = parts_blocked_by(index, rays.gather(local.index)) ^ ~0U;
            arriving_.scatter(local.index, arriving_.gather(local.index) & spared, blocked);
        });
    }

    rays.for_each([&](const ShadowRay& shadow, Mask active, size_t first) {
        const UInt parts = arriving_.load(first);
        const Color light = where((parts & direct_bit) != 0, shadow.direct) +
                            where((parts & wrapped_bit) != 0, shadow.wrapped);
        film.add(shadow.slot, light, active & (parts != 0));
    });
    rays.clear();
}

}  // namespace matprev
