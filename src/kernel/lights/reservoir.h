#pragma once

#include "kernel/sampling/warps.h"

namespace matprev {

/// Light sent toward the viewer, split by what can shadow it as in ShadowRay.
struct Response {
    Color direct, wrapped;
};

/// The light that one shadow ray would deliver.
struct Candidate {
    Vec3 direction{0, 1, 0};
    Float distance;
    Response response;
    Float faint{};  ///< Less light than this is not always worth the ray.

    Float strength() const { return max_component(response.direct + response.wrapped); }
};

/// Keeps one of several candidates, in proportion to strength (Chao 1982).
class Reservoir {
public:
    explicit Reservoir(Float u) : u_(u) {}

    void offer(const Candidate& other) {
        total_ += other.strength();
        const Mask take = choose(other.strength() / max(total_, 1e-30f), u_);
        kept_ = {select(take, other.direction, kept_.direction),
                 select(take, other.distance, kept_.distance),
                 {select(take, other.response.direct, kept_.response.direct),
                  select(take, other.response.wrapped, kept_.response.wrapped)}};
    }

    /// The kept candidate, brightened to stand for them all.
    Candidate result() const {
        const Float strength = max(kept_.strength(), 1e-30f);
        const auto& [direct, wrapped] = kept_.response;
        return {kept_.direction,
                kept_.distance,
                {direct / strength * total_, wrapped / strength * total_}};
    }

private:
    Candidate kept_;
    Float total_, u_;
};

}  // namespace matprev
