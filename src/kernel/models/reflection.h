#pragma once

#include "kernel/models/bsdf.h"
#include "kernel/sampling/lobes.h"

namespace matprev {

/// A model that responds to light. In its functions, `n`, `v` and `l` are unit vectors that point
/// away from the surface.
template <class Model>
concept Lit = requires(const Model model, Vec3 n, Vec3 v, Vec3 l) {
    model.eval(n, v, l);      // R, with any cosine factor included.
    model.lobes(n, v);        // Must cover every direction above the horizon where R is not 0.
    model.albedo(dot(n, v));  // The integral of R / pi; a bound will do if it is at most 1.
    model.ambient(Color());
};

/// A model whose R reaches past the terminator; `wrapped` is the part that does.
template <class Model>
concept Wraps = requires(const Model model, Vec3 n, Vec3 l) { model.wrapped(n, l); };

template <class Model>
concept Emits = requires(const Model model) { model.emitted(); };

/// How a model reflects environment, area and bounced light: R / pi from above the horizon,
/// scaled down in each channel whose albedo would pass 1.
template <Lit Model>
class Reflection {
public:
    Reflection(const Model& model, const Vec3& n, const Vec3& v)
        : model_(model),
          n_(n),
          v_(v),
          lobes_(model.lobes(n, v)),
          scale_(Color(1 / pi) / max_each(model.albedo(dot(n, v)), Color(1))) {}

    BsdfEval eval(const Vec3& l) const {
        return {where(dot(n_, l) > 0, model_.eval(n_, v_, l) * scale_), pdf(l)};
    }
    Vec3 sample(Vec2 u) const { return lobes_.sample(u); }
    Float pdf(const Vec3& l) const { return lobes_.pdf(l); }

private:
    const Model& model_;
    Vec3 n_, v_;
    decltype(model_.lobes(n_, v_)) lobes_;
    Color scale_;
};

}  // namespace matprev
