#pragma once

#include "contract/shader_view.h"
#include "kernel/sampling/lobes.h"

namespace matprev {

/// Where to aim samples for a user's shader: a broad lobe, and a highlight as a ShaderFit found it.
struct FittedLobes {
    const ShaderFit& fit;
    Vec3 n, v;
    Float glossy_share;

    Vec3 sample(Vec2 u) const {
        if (!fit.glossy) return broad().sample(u);
        const Mask glossy = choose(glossy_share, u.x);
        return select(glossy, fit.mirror ? mirrored().sample(u) : halfway().sample(u),
                      broad().sample(u));
    }

    Float pdf(const Vec3& l) const {
        return fit.glossy ? mix(broad().pdf(l), glossy_pdf(l), glossy_share) : broad().pdf(l);
    }

    Float glossy_pdf(const Vec3& l) const {
        return fit.mirror ? mirrored().pdf(l) : halfway().pdf(l);
    }
    RampLobe broad() const { return {n, fit.horizon, 1}; }

private:
    PowerLobe mirrored() const { return {reflect(v, n), fit.exponent}; }
    HalfVectorLobe halfway() const { return {{n, fit.exponent}, v}; }
};

}  // namespace matprev
