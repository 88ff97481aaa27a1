#include "kernel/geometry/tracer.h"

#include "kernel/geometry/packets.h"
#include "kernel/geometry/shapes.h"

namespace matprev {
namespace {

UInt parts_blocked_by(uint32_t object, const ShadowRay& shadow) {
    return select(shadow.owner == object, UInt(Tracer::direct_bit),
                  UInt(Tracer::direct_bit | Tracer::wrapped_bit));
}

bool dims(const ObjectView& object) { return object.cutout || object.has_panes; }

UInt bit_if_lit(const Color& light, uint32_t bit) {
    return bits_where(max_component(light) > 0, bit);
}

/// Of two hits in the same place, the one that faces the ray, or else the nearer.
Hit front_of(const Hit& a, const Hit& b) {
    const Mask opposed = ((a.flags ^ b.flags) & Hit::back) != 0;
    const Mask first = (opposed & b.has(Hit::back)) | ((a.distance <= b.distance) & !opposed);
    Hit front = select(first, a, b);
    front.flags = front.flags | bits_where(opposed, Hit::touching);
    return front;
}

/// Looks for a second face where that matters: behind a sheet, which may have two sides of its own,
/// and within a solid, which may touch another.
Hit front_in_mesh(const ObjectView& object, const Ray& ray, const Hit& hit, Mask enclosed) {
    const bool solid = object.mesh.shells != nullptr;
    if (solid && object.mesh.single_slot) return hit;
    const Mask doubtful = solid ? (enclosed & (hit.surface != no_surface)) | hit.has(Hit::back)
                                : hit.has(Hit::back) & !enclosed;
    if (!any(doubtful)) return hit;
    const Hit twin = find_twin(object, ray, hit, doubtful);
    const Mask found = twin.surface != no_surface;
    return select(solid ? found & (twin.surface != hit.surface) : found, front_of(hit, twin), hit);
}

/// Calls `visit(objects, selection)` for each undivided cluster under `index`, with the vectors of
/// `rays` that come to its box within `reach(ray, first)`.
template <class Item, class Reach, class Visit>
[[gnu::flatten]] void for_each_cluster(const FrameView& frame, uint32_t index, Batch<Item>& rays,
                                       const typename Batch<Item>::Selection& selection,
                                       const Reach& reach, const Visit& visit) {
    const Cluster& cluster = frame.clusters[index];
    if (cluster.second_half == 0) {
        visit(std::span(cluster.objects).first(cluster.object_count), selection);
        return;
    }
    for (const uint32_t half : {index + 1, cluster.second_half}) {
        const Cluster& box = frame.clusters[half];
        typename Batch<Item>::Selection near;
        rays.for_each_of(selection, [&](const Item& item, Mask active, size_t first) {
            const Ray ray{item.ray.origin - Vec3(box.center), item.ray.direction};
            near[first / lanes] = any(active & meets_box(ray, reach(item, first), box.half_size));
        });
        if (near.any()) for_each_cluster(frame, half, rays, near, reach, visit);
    }
}

}  // namespace

void Tracer::keep_if_near(const ObjectView& object, const Ray& ray, Float distance, Mask wanted,
                          size_t first) {
    const Ray local = to_local(object.to_object, ray);
    mesh_rays_.push({local, distance, UInt::counting_from(first)},
                    wanted & meets_box(local, distance, object.mesh.half_size));
}

void Tracer::intersect(const FrameView& frame, Batch<Path>& paths, Query query, Batch<Hit>& hits) {
    for (size_t first = 0; !query.limited && first < paths.size(); first += lanes)
        hits.store(first, {});
    for_each_cluster(
        frame, 0, paths, ~Selection(),
        [&](const Path& /*path*/, size_t first) { return hits.load(first).distance; },
        [&](Objects objects, const Selection& near) {
            intersect_objects(frame, objects, near, paths, query.bounce, hits);
        });
}

[[gnu::noinline, gnu::flatten]] void Tracer::intersect_objects(const FrameView& frame,
                                                               Objects objects,
                                                               const Selection& near,
                                                               Batch<Path>& paths, uint32_t bounce,
                                                               Batch<Hit>& hits) {
    paths.for_each_of(near, [&](const Path& path, Mask /*active*/, size_t first) {
        Hit hit = hits.load(first);
        for (const uint32_t index : objects) {
            const ObjectView& object = frame.objects[index];
            if (object.geometry == Geometry::mesh || object.cutout) continue;
            const Float distance = distance_to_shape(object, path.ray);
            hit.surface = select(distance < hit.distance, UInt(object.first_surface), hit.surface);
            hit.flags = select(distance < hit.distance, UInt(), hit.flags);
            hit.distance = min(distance, hit.distance);
        }
        hits.store(first, hit);
    });

    for (const uint32_t index : objects) {
        const ObjectView& object = frame.objects[index];
        if (object.cutout) intersect_cutout(frame, index, paths, bounce, hits);
        if (object.geometry != Geometry::mesh || object.cutout) continue;
        mesh_rays_.clear();
        paths.for_each_of(near, [&](const Path& path, Mask active, size_t first) {
            const Hit hit = hits.load(first);
            const Float margin = where(hit.surface != no_surface, same_place(object, hit.distance));
            keep_if_near(object, path.ray, hit.distance + margin, active, first);
        });
        mesh_rays_.for_each([&](const MeshRay& local, Mask active, size_t /*first*/) {
            Hit hit = intersect_mesh(object, local.ray, 0, local.distance, active, bounce == 0);
            const Mask found = hit.surface != no_surface;
            if (any(hit.has(Hit::back)) || object.mesh.shells != nullptr)
                hit = front_in_mesh(object, local.ray, hit, paths.gather(local.index).depth() > 0);
            const Mask tied =
                found & (hit.distance + 2 * same_place(object, hit.distance) > local.distance);
            if (any(tied)) [[unlikely]] {
                const Hit earlier = hits.gather(local.index);
                hit = select(tied & (earlier.surface != no_surface), front_of(earlier, hit), hit);
            }
            hits.scatter(local.index, hit, found);
        });
    }
}

[[gnu::flatten]] void Tracer::trace_shadows(const FrameView& frame, Batch<ShadowRay>& rays) {
    rays.for_each([&](const ShadowRay& shadow, Mask /*active*/, size_t first) {
        arriving_.store(
            first, bit_if_lit(shadow.direct, direct_bit) | bit_if_lit(shadow.wrapped, wrapped_bit));
    });
    for_each_cluster(
        frame, 0, rays, ~Selection(),
        [&](const ShadowRay& shadow, size_t first) {
            return select(arriving_.load(first) != 0, shadow.distance, -1);
        },
        [&](Objects objects, const Selection& near) {
            block_by_objects(frame, objects, near, rays);
        });
}

[[gnu::noinline, gnu::flatten]] void Tracer::block_by_objects(const FrameView& frame,
                                                              Objects objects,
                                                              const Selection& near,
                                                              Batch<ShadowRay>& rays) {
    rays.for_each_of(near, [&](const ShadowRay& shadow, Mask /*active*/, size_t first) {
        UInt parts = arriving_.load(first);
        for (const uint32_t index : objects) {
            const ObjectView& object = frame.objects[index];
            if (object.geometry == Geometry::mesh || dims(object)) continue;
            const Mask blocked = distance_to_shape(object, shadow.ray) < shadow.distance;
            const uint32_t whole = object.is_core ? index - 1 : index;
            parts = select(blocked, parts & (parts_blocked_by(whole, shadow) ^ ~0U), parts);
        }
        arriving_.store(first, parts);
    });

    for (const uint32_t index : objects) {
        const ObjectView& object = frame.objects[index];
        if (dims(object)) dim_by_cutout(frame, index, rays);
        if (object.geometry != Geometry::mesh || dims(object)) continue;
        mesh_rays_.clear();
        rays.for_each_of(near, [&](const ShadowRay& shadow, Mask active, size_t first) {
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
}

}  // namespace matprev
