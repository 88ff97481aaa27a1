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
    static constexpr uint32_t emerging = 1 << 10;   ///< It is on its way up from under a surface.
    static constexpr uint32_t recording = 1 << 11;  ///< Its light goes into the BounceCache.
    static constexpr uint32_t lasting = free_bounces | dispersed | recording;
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
};

inline constexpr uint32_t no_surface = 0xfffffffe;
/// In the place of a surface: the path needs no more shading.
inline constexpr uint32_t settled = no_surface + 1;

struct Hit {
    Float distance = infinity;
    UInt surface = no_surface;
    UInt triangle;
    Vec2 barycentric;
};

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

    static constexpr uint32_t pixel = 0, wavelength = 0x3000;
    uint32_t direction() const { return bounce << 16 | 1; }
    uint32_t roulette() const { return bounce << 16 | 2; }
    uint32_t light(size_t index) const { return bounce << 16 | uint32_t(3 + 2 * index); }
    uint32_t light_choice(size_t group) const { return light(group) + 1; }
    uint32_t side() const { return bounce << 16 | 0x3001; }
    uint32_t cutout(uint32_t object) const { return bounce << 16 | (0x4000 + object); }
    uint32_t walk(uint32_t step, uint32_t part) const {
        return bounce << 16 | (0x8000 + 2 * step + part);
    }
};

}  // namespace matprev
