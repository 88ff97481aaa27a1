#pragma once

#include "contract/frame_view.h"
#include "kernel/simd/math.h"
#include "kernel/simd/queue.h"

// The state of a batch of paths, which advance together one bounce at a time.
namespace matprev {

/// Large enough to fill vectors at deep bounces, small enough to stay in the L2 cache.
inline constexpr size_t batch_size = 1024;

struct Ray {
    Vec3 origin, direction;
};

/// The bits of `Path::history`.
struct History {
    static constexpr uint32_t free_bounces = 0xff;  ///< How many did not count toward the limit.
    static constexpr uint32_t max_free_bounces = 24;
    static constexpr uint32_t dispersed = 1 << 8;   ///< It carries one wavelength.
    static constexpr uint32_t sees_discs = 1 << 9;  ///< To it, soft directional lights are discs.
    static constexpr uint32_t recording = 1 << 10;  ///< Its light goes into the BounceCache.
    /// Emitters were sampled where it last scattered.
    static constexpr uint32_t sampled_emitters = 1 << 11;
    static constexpr uint32_t emission_only = 1
                                              << 12;  ///< It is such a sample, and ends at its hit.
    /// It has met only focusing surfaces since a wide bounce, where photons were looked up.
    static constexpr uint32_t gathered = 1 << 13;
    /// And at least one of them, so the photons stand for the lamps and suns that it finds.
    static constexpr uint32_t focused = 1 << 14;
    static constexpr int depth_shift = 29;  ///< The top bits count the solids that it is in.
    static constexpr uint32_t lasting = free_bounces | dispersed | recording | ~0U << depth_shift;
};

struct Path {
    Ray ray;
    Color throughput;
    Float pdf;        ///< Of the direction, for multiple importance sampling.
    Float travelled;  ///< From the camera to the ray's origin, for texture footprints.
    Float min_alpha;  ///< The least alpha of the microfacets that it meets.
    UInt sample;      ///< Index into the Sequence.
    UInt slot;        ///< Index into the Film.
    UInt history;
    Float passed{};  ///< From where it last scattered to the ray's origin.

    Mask has(uint32_t bit) const { return (history & bit) != 0; }
    UInt depth() const { return history >> History::depth_shift; }
};

/// The `pdf` of a direction that no light sample competes with.
inline constexpr float certain_pdf = 1e18f;

inline constexpr uint32_t no_surface = 0xfffffffe;
/// In the place of a surface: the path needs no more shading.
inline constexpr uint32_t settled = no_surface + 1;

struct Hit {
    Float distance = infinity;
    UInt surface = no_surface;
    UInt triangle;
    Vec2 barycentric;
    UInt flags{};

    static constexpr uint32_t back = 1;      ///< The ray met the side that is wound clockwise.
    static constexpr uint32_t touching = 2;  ///< The back of another face lies in the same place.

    Mask has(uint32_t flag) const { return (flags & flag) != 0; }
};

inline Hit select(Mask mask, const Hit& a, const Hit& b) {
    return {select(mask, a.distance, b.distance),
            select(mask, a.surface, b.surface),
            select(mask, a.triangle, b.triangle),
            {select(mask, a.barycentric.x, b.barycentric.x),
             select(mask, a.barycentric.y, b.barycentric.y)},
            select(mask, a.flags, b.flags)};
}

/// Hits that are nearer than this to each other are in the same place, for all that floats can
/// tell.
inline Float same_place(const ObjectView& object, Float distance) {
    return 0x1p-19f * (distance + 0.5f * max_component(object.magnitude));
}

struct ShadowRay {
    Ray ray;
    Float distance;
    Color direct;   ///< Arrives unless any object is in the way.
    Color wrapped;  ///< Arrives unless an object other than `owner` is in the way.
    UInt owner;
    UInt slot;
};

template <class Item>
using Batch = Queue<Item, batch_size>;

/// The dimensions of the Sequence. Each bounce has its own set.
struct Dimensions {
    uint32_t bounce = 0;

    static constexpr uint32_t pixel = 0, wavelength = 0x3000, photon = 0x3006;
    uint32_t direction() const { return bounce << 16 | 1; }
    uint32_t roulette() const { return bounce << 16 | 2; }
    uint32_t light(size_t index) const { return bounce << 16 | uint32_t(3 + 2 * index); }
    uint32_t light_choice(size_t group) const { return light(group) + 1; }
    uint32_t side() const { return bounce << 16 | 0x3001; }
    uint32_t emitter(uint32_t part) const { return bounce << 16 | (0x3002 + part); }
    uint32_t caustic() const { return bounce << 16 | 0x3004; }
    uint32_t cache() const { return bounce << 16 | 0x3005; }
    uint32_t cutout(uint32_t object) const { return bounce << 16 | (0x4000 + object); }
    uint32_t walk(uint32_t step, uint32_t part) const {
        return bounce << 16 | (0x8000 + 2 * step + part);
    }
};

}  // namespace matprev
