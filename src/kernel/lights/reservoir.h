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
    Float roulette_threshold{};  ///< Below this strength the ray is not always traced.

    Float strength() const { return max_component(response.direct + response.wrapped); }
};

/// Resampled importance sampling (Talbot 2005) by weighted reservoir sampling (Chao 1982): keeps
/// candidate k with probability w_k / sum w, where w is its strength.
class Reservoir {
public:
    Reservoir() = default;
    explicit Reservoir(Float u) : u_(u) {}

    void offer(const Candidate& other) {
        total_ += other.strength();
        const Mask take = choose(other.strength() / max(total_, 1e-30f), u_);
        kept_ = {select(take, other.direction, kept_.direction),
                 select(take, other.distance, kept_.distance),
                 {select(take, other.response.direct, kept_.response.direct),
                  select(take, other.response.wrapped, kept_.response.wrapped)},
                 max(other.roulette_threshold, kept_.roulette_threshold)};
    }

    /// The kept candidate, divided by its probability.
    Candidate result() const {
        const Float strength = max(kept_.strength(), 1e-30f);
        const auto& [direct, wrapped] = kept_.response;
        return {kept_.direction,
                kept_.distance,
                {direct / strength * total_, wrapped / strength * total_},
                kept_.roulette_threshold};
    }

private:
    Candidate kept_;
    Float total_, u_;
};

}  // namespace matprev
