#pragma once

#include "kernel/models/openpbr/fresnel.h"
#include "kernel/sampling/table.h"

// The share of light that microfacets scatter in one bounce, from tables that are integrated when
// first needed.
namespace matprev {
namespace detail {

inline constexpr float max_contrast = 0.9f;

inline Float contrast_axis(Float eta) { return 0.5f + contrast_of(eta) * (0.5f / max_contrast); }
inline Float eta_on_axis(Float axis) { return eta_of((2 * axis - 1) * max_contrast); }

/// The first axis of each table is the square root of the view's cosine, and the second is the
/// roughness. `across` is the squared sine of the view's azimuth.
inline GgxLobe lobe_at(Float root_cosine, Float roughness, Float anisotropy = 0, Float across = 0) {
    const Float cosine = max(square(root_cosine), 1e-3f), ring = 1 - square(cosine);
    return {Ggx(roughness, anisotropy),
            {safe_sqrt(ring * (1 - across)), safe_sqrt(ring * across), cosine}};
}

/// The mean of `kept(h)` over visible normals, on a Fibonacci lattice.
template <class Kept>
Float mean_over_normals(const GgxLobe& lobe, int count, Kept kept) {
    Float sum;
    for (int i = 0; i < count; ++i) {
        const float turns = float(i) * std::numbers::phi_v<float>;
        // The steep normals, which lose the light, get more of the points.
        const float root = (float(i) + 0.5f) / float(count);
        sum += kept(lobe.normal({1 - square(root), turns - floor(turns)})) * (2 * root);
    }
    return sum / float(count);
}

inline Float reflected_by(const GgxLobe& lobe, const Vec3& h) {
    const Vec3 l = reflect(lobe.view(), h);
    return where(l.z > 0, lobe.unmasked(l));
}

inline Float white_albedo(const GgxLobe& lobe) {
    return mean_over_normals(lobe, 233, [&](const Vec3& h) { return reflected_by(lobe, h); });
}

}  // namespace detail

/// With a Fresnel factor of 1.
[[gnu::noinline, gnu::flatten]] inline Float white_albedo(const GgxLobe& lobe) {
    const Vec3& v = lobe.view();
    const Ggx& ggx = lobe.ggx();
    if (!any(ggx.anisotropy() > 0.01f)) {
        static const Table<24, 24> even(
            [](const auto& at) { return detail::white_albedo(detail::lobe_at(at[0], at[1])); });
        return even.at({sqrt(v.z), ggx.roughness()});
    }
    // Near the grooves' direction the albedo changes fast, so that axis is the azimuth's cosine.
    static const Table<12, 10, 6, 6> brushed([](const auto& at) {
        return detail::white_albedo(detail::lobe_at(at[0], at[1], at[2], 1 - square(at[3])));
    });
    const Float along = abs(v.x) / sqrt(max(square(v.x) + square(v.y), 1e-12f));
    return brushed.at({sqrt(v.z), ggx.roughness(), ggx.anisotropy(), along});
}

/// What a dielectric reflects.
[[gnu::noinline, gnu::flatten]] inline Float dielectric_albedo(const GgxLobe& lobe, Float eta) {
    static const Table<16, 12, 37> table([](const auto& at) {
        const GgxLobe there = detail::lobe_at(at[0], at[1]);
        const Float index = detail::eta_on_axis(at[2]);
        return detail::mean_over_normals(there, 55, [&](const Vec3& h) {
            return fresnel(dot(there.view(), h), index) * detail::reflected_by(there, h);
        });
    });
    return table.at({sqrt(lobe.view().z), lobe.ggx().roughness(), detail::contrast_axis(eta)});
}

/// What a dielectric reflects and refracts together.
[[gnu::noinline, gnu::flatten]] inline Float glass_albedo(const GgxLobe& lobe, Float eta) {
    static const Table<16, 12, 37> table([](const auto& at) {
        const GgxLobe there = detail::lobe_at(at[0], at[1]);
        const Float index = detail::eta_on_axis(at[2]);
        return detail::mean_over_normals(there, 144, [&](const Vec3& h) {
            const Vec3 l = refract(there.view(), h, index);
            return mix(where(l.z < 0, there.unmasked(l)), detail::reflected_by(there, h),
                       fresnel(dot(there.view(), h), index));
        });
    });
    return table.at({sqrt(lobe.view().z), lobe.ggx().roughness(), detail::contrast_axis(eta)});
}

}  // namespace matprev
