#pragma once

#include "kernel/path/film.h"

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

    /// Adds the light of the rays that get through to `film`, and empties `rays`.
    void trace_shadows(const FrameView& frame, Batch<ShadowRay>& rays, Film& film);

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

    static void intersect_cutout(const FrameView& frame, uint32_t object, Batch<Path>& paths,
                                 uint32_t bounce, Batch<Hit>& hits);
    void dim_by_cutout(const FrameView& frame, uint32_t object, Batch<ShadowRay>& rays);

    Batch<MeshRay> mesh_rays_;
    Batch<UInt> arriving_;
};

}  // namespace matprev
