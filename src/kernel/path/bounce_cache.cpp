// Ends paths early with light that pilot paths found before them.

#include "kernel/path/wavefront.h"

namespace matprev {
namespace {

struct Cell {
    UInt index;
    Float size;
    /// Its corner on the side that the ray came from. Only points that see the anchor share the
    /// cell, so no wall can lie between them.
    Vec3 anchor;
};

/// The middle three quarters of each axis cover the cube around the focus, and the rest of space
/// is squeezed into the margin. Each cell is split by the octant of the ray's direction.
Cell cell_of(const BounceCache& cache, const Vec3& position, const Vec3& direction) {
    const Vec3 offset = (position - Vec3(cache.focus)) * (1 / cache.radius);
    const Float reach = max(max_component(abs_each(offset)), 1);
    const Vec3 squeezed = offset * ((1 - 0.25f / reach) / reach);
    const auto side = float(cache.side);
    const auto place = [&](Float x) { return floor(clamp((x + 1) * (0.5f * side), 0, side - 1)); };
    const auto sign = [](Float x) { return as_bits(x) >> 31; };
    const Vec3 box(place(squeezed.x), place(squeezed.y), place(squeezed.z));
    const UInt octant = sign(direction.x) << 2 | sign(direction.y) << 1 | sign(direction.z);

    const auto corner = [&](Float low, Float toward) {
        return clamp(low + to_float(sign(toward)), 0.5f, side - 0.5f) * (2 / side) - 1;
    };
    const Vec3 anchor(corner(box.x, direction.x), corner(box.y, direction.y),
                      corner(box.z, direction.z));
    const Float extent = max(max_component(abs_each(anchor)), 0.75f);
    return {to_uint((box.y * side + box.z) * side + box.x) << 3 | octant,
            square(reach) * (2 * cache.radius / (0.75f * side)),
            Vec3(cache.focus) + anchor * (0.25f * cache.radius / (extent * (1 - extent)))};
}

/// A ray to the anchor, with the cell's index as its slot. It is dark if the path should go on.
ShadowRay probe(const Wavefront& wavefront, const Path& path, const Hit& hit, Mask active) {
    const FrameView& frame = wavefront.frame;
    // Only a wide bounce hides the cells, and only from some way off.
    Mask wanted = active & (hit.surface != no_surface) & (path.pdf < 1) & (path.depth() == 0) &
                  !path.has(History::recording);
    if (!any(wanted)) return {path.ray, 0, {}, {}, {}, {}};
    wanted =
        wanted & (gather_rows(frame.optics.data(), select(wanted, hit.surface, UInt())).xyz.x > 0);
    // The point is taken a little short of the surface, which it might otherwise be behind.
    const Vec3 point = path.ray.origin + path.ray.direction * where(wanted, 0.999f * hit.distance);
    const Cell cell = cell_of(frame.bounce_cache, point, path.ray.direction);
    wanted = wanted & (hit.distance > frame.bounce_cache.min_distance * cell.size);
    const Float distance = max(length(cell.anchor - point), 1e-9f);
    // It overshoots, or both sides of a wall might see an anchor that lies on it.
    return {{point, (cell.anchor - point) / distance},
            1.01f * distance,
            Color(where(wanted, 1)),
            {},
            {},
            cell.index};
}

}  // namespace

[[gnu::flatten]] void use_bounce_cache(const Wavefront& wavefront, Batch<Path>& paths,
                                       Batch<Hit>& hits) {
    Batch<ShadowRay>& probes = wavefront.shadows.front();
    paths.for_each([&](const Path& path, Mask active, size_t first) {
        probes.push(probe(wavefront, path, hits.load(first), active), active);
    });
    wavefront.tracer.trace_shadows(wavefront.frame, probes);

    paths.for_each([&](Path path, Mask active, size_t first) {
        const ShadowRay ray = probes.load(first);
        const Mask in_cell = active & (wavefront.tracer.unblocked(ray, first).x > 0.5f);
        if (!any(in_cell)) return;
        if (wavefront.frame.pass == RenderPass::pilot) {
            wavefront.film.restart(path.slot, to_float(ray.slot + BounceCache::first_label),
                                   in_cell);
            path.throughput =
                select(in_cell, Color(BounceCache::pilot_throughput), path.throughput);
            path.history = path.history | bits_where(in_cell, History::recording);
            paths.store(first, path);
            return;
        }
        const Row known = gather_rows(wavefront.frame.bounce_cache.cells, ray.slot);
        const Mask found = in_cell & (known.w >= BounceCache::fewest_paths);
        wavefront.film.add(path.slot, path.throughput * known.xyz, found);
        Hit hit = hits.load(first);
        hit.surface = select(found, UInt(settled), hit.surface);
        hits.store(first, hit);
    });
    probes.clear();
}

}  // namespace matprev
