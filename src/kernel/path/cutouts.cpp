// Rays against objects that they may pass through, one surface at a time.

#include "kernel/geometry/packets.h"
#include "kernel/geometry/shapes.h"
#include "kernel/path/shade.h"
#include "kernel/sampling/sequence.h"
#include "kernel/sampling/warps.h"

namespace matprev {
namespace {

constexpr int max_layers = 256;

/// Calls `visit(surface, optics, lanes)` for each surface that the hits in `mask` lie on.
template <class Visit>
void for_each_surface(const FrameView& frame, const Hit& hit, Mask mask, Visit visit) {
    while (any(mask)) {
        const uint32_t index = min_of_lanes(select(mask, hit.surface, UInt(no_surface)));
        const Mask here = mask & (hit.surface == index);
        visit(frame.surfaces[index], frame.optics[index], here);
        mask = mask & !here;
    }
}

/// Of faces in the same place, the highest is on top: one that faces the ray, then a cut-out, which
/// is a decal there, then the later material.
UInt rank_of(const FrameView& frame, const Hit& hit, Mask mask) {
    UInt rank = hit.surface | bits_where(!hit.has(Hit::back), 1U << 30);
    for_each_surface(frame, hit, mask,
                     [&](const SurfaceView& surface, auto&& /*optics*/, Mask here) {
                         if (surface.material.cutout) rank = rank | bits_where(here, 1U << 29);
                     });
    return rank;
}

enum class Order : uint8_t { top_first, any };

/// Calls `visit(hit, found)` for each surface of the object along the path's ray, nearest first.
/// It returns the lanes that go on. `Twins` is the order of faces in the same place.
template <Order Twins, class Visit>
void for_each_layer(const FrameView& frame, const ObjectView& object, const Path& path, Float far,
                    Mask wanted, Visit visit) {
    const Ray local = to_local(object.to_object, path.ray);
    const bool is_mesh = object.geometry == Geometry::mesh;
    const bool may_have_twins = is_mesh && !object.mesh.single_slot;
    Float near;
    for (int layer = 0; layer < max_layers && any(wanted); ++layer) {
        Hit hit;
        if (is_mesh) {
            hit = intersect_mesh(object, local, near, far, wanted, false);
            wanted = wanted & (hit.surface != no_surface);
        } else {
            hit.distance = distance_to_shape(object, path.ray, near);
            hit.surface = object.first_surface;
            wanted = wanted & (hit.distance < far);
        }
        hit.distance = where(wanted, hit.distance);
        near = hit.distance + same_place(object, hit.distance);

        Hit under;
        if (Twins == Order::top_first && may_have_twins && any(wanted)) {
            const Hit twin = find_twin(object, local, hit, wanted);
            const Mask two = twin.surface != no_surface;
            const Mask swap = two & (rank_of(frame, twin, two) > rank_of(frame, hit, two));
            under = select(swap, hit, twin);
            hit = select(swap, twin, hit);
            under.distance = hit.distance;
            hit.flags = hit.flags | bits_where(two & under.has(Hit::back), Hit::touching);
        }
        wanted = wanted & visit(hit, wanted);
        if (Twins == Order::any && may_have_twins && any(wanted))
            under = find_twin(object, local, hit, wanted);
        // The two sides of one card are one layer.
        const Mask second = wanted & (under.surface != no_surface) & (under.surface != hit.surface);
        if (any(second)) wanted = wanted & (visit(under, second) | !second);
    }
}

Float opacity_of(const FrameView& frame, const Path& path, const Hit& hit, Mask found) {
    Float stopped = 1;
    for_each_surface(frame, hit, found,
                     [&](const SurfaceView& surface, auto&& /*optics*/, Mask here) {
                         if (surface.material.cutout)
                             stopped = select(here, opacity(frame, surface, path, hit), stopped);
                     });
    return stopped;
}

}  // namespace

void Tracer::intersect_cutout(const FrameView& frame, uint32_t index, Batch<Path>& paths,
                              uint32_t bounce, Batch<Hit>& hits) {
    const ObjectView& object = frame.objects[index];
    if (object.camera_only && bounce > 0) return;
    // A further pass also lies on top of a cut-out, whose own margin has brought it nearer.
    const float margins = object.camera_only ? 2 : 1;
    const bool nearest_only = object.nearest_only && bounce == 0;
    paths.for_each([&](const Path& path, Mask active, size_t first) {
        Float u =
            Sequence(path.sample, frame.settings.seed).number(Dimensions{bounce}.cutout(index));
        // The margins put a decal on top of another object's face, whichever is tested first.
        const Float far = hits.load(first).distance;
        for_each_layer<Order::top_first>(
            frame, object, path, far + same_place(object, far) * margins, active,
            [&](Hit hit, Mask found) {
                const Mask stops = choose(where(found, opacity_of(frame, path, hit, found)), u);
                hit.distance = max(hit.distance - same_place(object, hit.distance), 0);
                hits.scatter(UInt::counting_from(first), hit, found & stops);
                return nearest_only ? hit.has(Hit::back) & !stops : !stops;
            });
    });
}

void Tracer::dim_by_cutout(const FrameView& frame, uint32_t object, Batch<ShadowRay>& rays) {
    if (frame.objects[object].camera_only) return;
    rays.for_each([&](ShadowRay shadow, Mask active, size_t first) {
        Path path;
        path.ray = shadow.ray;
        Color clear(1);
        const auto dim = [&](const Hit& hit, Mask found) {
            Color through;
            for_each_surface(
                frame, hit, found,
                [&](const SurfaceView& surface, const SurfaceOptics& optics, Mask here) {
                    if (optics.pane)
                        through += where(here, pane_transmittance(frame, surface, path, hit));
                });
            clear = select(
                found, clear * mix(Color(1), through, opacity_of(frame, path, hit, found)), clear);
            return max_component(clear) > 0;
        };
        for_each_layer<Order::any>(frame, frame.objects[object], path, shadow.distance,
                                   active & (arriving_.load(first) != 0), dim);
        shadow.direct = shadow.direct * clear;
        shadow.wrapped = shadow.wrapped * select(shadow.owner == object, Color(1), clear);
        rays.store(first, shadow);
    });
}

}  // namespace matprev
