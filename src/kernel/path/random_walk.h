#pragma once

#include "kernel/models/medium.h"
#include "kernel/path/wavefront.h"

namespace matprev {

/// Takes paths through the inside of objects, by a random walk.
class RandomWalk {
public:
    void add(const Path& path, const Medium& medium, Mask mask) {
        paths_[0].push(path, mask);
        media_[0].push(medium, mask);
    }

    /// Scatters each path until its next stretch reaches a surface.
    void finish(const Wavefront& wavefront);

    bool has_arrivals() const { return arrivals_.size() > 0; }
    /// Appends the paths that have finished, and what they met.
    void hand_back(Batch<Path>& paths, Batch<Hit>& hits);

private:
    void step(const Wavefront& wavefront, uint32_t number);

    std::array<Batch<Path>, 2> paths_;
    std::array<Batch<Medium>, 2> media_;
    Batch<Hit> hits_;
    Batch<Arrival> arrivals_;
};

}  // namespace matprev
