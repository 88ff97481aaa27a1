// Ends paths early with light that pilot paths found before them.

#include "kernel/path/wavefront.h"

namespace matprev {
namespace {

struct Cell {
    UInt index;
    Float size;
};

/// The middle three quarters of each axis cover the cube around the focus, and the rest of space
/// is squeezed into the margin. Each cell is split by the octant of the ray's direction.
Cell cell_of(const BounceCache& cache, const Vec3& position, const Vec3& direction) {
    const Vec3 offset = (position - Vec3(cache.focus)) * (1 / cache.radius);
    const Float reach = max(max_component(abs_each(offset)), 1);
    const Vec3 squeezed = offset * ((1 - 0.25f / reach) / reach);
    const auto side = float(cache.side);
    const auto place = [&](Float x) {
        return to_uint(clamp((x + 1) * (0.5f * side), 0, side - 1));
    };
    const auto sign = [](Float x) { return as_bits(x) >> 31; };
    const UInt box =
        (place(squeezed.y) * cache.side + place(squeezed.z)) * cache.side + place(squeezed.x);
    return {box << 3 | sign(direction.x) << 2 | sign(direction.y) << 1 | sign(direction.z),
            square(reach) * (2 * cache.radius / (0.75f * side))};
}

}  // namespace

[[gnu::flatten]] void use_bounce_cache(const Wavefront& wavefront, Batch<Path>& paths,
                                       Batch<Hit>& hits) {
    const BounceCache& cache = wavefront.frame.bounce_cache;
    paths.for_each([&](Path path, Mask active, size_t first) {
        Hit hit = hits.load(first);
        // Only a wide bounce hides the cells, and only from some way off.
        Mask blurred = active & (hit.surface != no_surface) & (path.pdf < 1) &
                       ((path.history & (History::emerging | History::recording)) == 0);
        if (!any(blurred)) return;
        const Cell cell =
            cell_of(cache, path.ray.origin + path.ray.direction * where(blurred, hit.distance),
                    path.ray.direction);
        blurred = blurred & (hit.distance > 0.5f * cell.size);

        if (wavefront.frame.pass == RenderPass::pilot) {
            wavefront.film.restart(path.slot, to_float(cell.index + BounceCache::first_label),
                                   blurred);
            path.throughput =
                select(blurred, Color(BounceCache::pilot_throughput), path.throughput);
            path.history = select(blurred, path.history | History::recording, path.history);
            paths.store(first, path);
            return;
        }
        const Row known = gather_rows(cache.cells, cell.index);
        const Mask found = blurred & (known.w > 0);
        wavefront.film.add(path.slot, path.throughput * known.xyz, found);
        hit.surface = select(found, UInt(settled), hit.surface);
        hits.store(first, hit);
    });
}

}  // namespace matprev
