// Rays against objects that they may pass through, one surface at a time.

#include "kernel/geometry/packets.h"
#include "kernel/geometry/shapes.h"
#include "kernel/path/shade.h"
#include "kernel/sampling/sequence.h"
#include "kernel/sampling/warps.h"

namespace matprev {
namespace {

constexpr int max_layers = 256;

/// Calls `visit(hit, opacity, found)` for each surface of the object along the path's ray, nearest
/// first. It returns the lanes that go on.
template <class Visit>
void for_each_layer(const FrameView& frame, const ObjectView& object, const Path& path, Float far,
                    Mask wanted, Visit visit) {
    const Ray local = to_local(object.to_object, path.ray);
    Float near;
    for (int layer = 0; layer < max_layers && any(wanted); ++layer) {
        Hit hit;
        if (object.geometry == Geometry::mesh) {
            hit = intersect_mesh(object, local, near, far, wanted, false);
            wanted = wanted & (hit.surface != no_surface);
        } else {
            hit.distance = distance_to_shape(object, path.ray, near);
            hit.surface = object.first_surface;
            wanted = wanted & (hit.distance < far);
        }
        hit.distance = where(wanted, hit.distance);

        Float stopped = 1;
        for (Mask left = wanted; any(left);) {
            const uint32_t index = min_of_lanes(select(left, hit.surface, UInt(no_surface)));
            const Mask here = left & (hit.surface == index);
            if (const SurfaceView& surface = frame.surfaces[index]; surface.material.cutout)
                stopped = select(here, opacity(frame, surface, path, hit), stopped);
            left = left & !here;
        }
        wanted = wanted & visit(hit, stopped, wanted);
        near = hit.distance * (1 + 0x1p-18f);
    }
}

}  // namespace

void Tracer::intersect_cutout(const FrameView& frame, uint32_t object, Batch<Path>& paths,
                              uint32_t bounce, Batch<Hit>& hits) {
    paths.for_each([&](const Path& path, Mask active, size_t first) {
        Float u =
            Sequence(path.sample, frame.settings.seed).number(Dimensions{bounce}.cutout(object));
        for_each_layer(frame, frame.objects[object], path, hits.load(first).distance, active,
                       [&](const Hit& hit, Float stopped, Mask found) {
                           const Mask stops = choose(stopped, u);
                           hits.scatter(UInt::counting_from(first), hit, found & stops);
                           return !stops;
                       });
    });
}

void Tracer::dim_by_cutout(const FrameView& frame, uint32_t object, Batch<ShadowRay>& rays) {
    rays.for_each([&](ShadowRay shadow, Mask active, size_t first) {
        Path path;
        path.ray = shadow.ray;
        Float clear = 1;
        for_each_layer(frame, frame.objects[object], path, shadow.distance,
                       active & (arriving_.load(first) != 0),
                       [&](const Hit& /*hit*/, Float stopped, Mask found) {
                           clear = select(found, clear * (1 - stopped), clear);
                           return clear > 0;
                       });
        shadow.direct = shadow.direct * clear;
        shadow.wrapped = shadow.wrapped * select(shadow.owner == object, 1, clear);
        rays.store(first, shadow);
    });
}

}  // namespace matprev
