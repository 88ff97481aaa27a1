#pragma once

#include "kernel/geometry/batch.h"

namespace matprev {

/// Finds what rays meet. Analytic shapes are tested in place. Each mesh has a BVH in its own
/// space, so that it can turn without a rebuild, and only rays that meet its box go to Embree.
class Tracer {
public:
    struct Query {
        uint32_t bounce = 0;
        bool limited = false;  ///< `hits` holds how far each path may go.
    };

    /// Stores the nearest hit of each path at the same index of `hits`.
    void intersect(const FrameView& frame, Batch<Path>& paths, Query query, Batch<Hit>& hits);

    /// Finds what blocks each ray, for `unblocked` to tell.
    void trace_shadows(const FrameView& frame, Batch<ShadowRay>& rays);

    /// The light that gets through, of the vector at `first` of the rays that were last traced.
    Color unblocked(const ShadowRay& shadow, size_t first) const {
        const UInt parts = arriving_.load(first);
        return where((parts & direct_bit) != 0, shadow.direct) +
               where((parts & wrapped_bit) != 0, shadow.wrapped);
    }

    /// Which parts of a shadow ray's light are still on their way.
    static constexpr uint32_t direct_bit = 1, wrapped_bit = 2;

private:
    struct MeshRay {
        Ray ray;
        Float distance;
        UInt index;
    };

    using Objects = std::span<const uint32_t>;
    using Selection = Batch<Path>::Selection;

    void intersect_objects(const FrameView& frame, Objects objects, const Selection& near,
                           Batch<Path>& paths, uint32_t bounce, Batch<Hit>& hits);
    void block_by_objects(const FrameView& frame, Objects objects, const Selection& near,
                          Batch<ShadowRay>& rays);
    void keep_if_near(const ObjectView& object, const Ray& ray, Float distance, Mask wanted,
                      size_t first);

    static void intersect_cutout(const FrameView& frame, uint32_t index, Batch<Path>& paths,
                                 uint32_t bounce, Batch<Hit>& hits);
    void dim_by_cutout(const FrameView& frame, uint32_t object, Batch<ShadowRay>& rays);

    Batch<MeshRay> mesh_rays_;
    Batch<UInt> arriving_;
};

}  // namespace matprev
