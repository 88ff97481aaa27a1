#pragma once

#include "kernel/path/path_vertex.h"

namespace matprev {

/// A control variate for camera paths: C = albedo (E' - E) / pi, where E is the environment's
/// irradiance with nothing in the way, which is tabulated, and E' estimates it from the path's own
/// light sample and BSDF sample. Its mean is 0, and Film::apply_control subtracts it.
class ControlVariate {
public:
    static bool wanted(const Wavefront& wavefront) {
        return wavefront.bounce == 0 && wavefront.frame.shortcuts.control_variate;
    }

    void add_light(const FrameView& frame, const Vec3& normal, const LightSample& sample,
                   Float bsdf_pdf) {
        add(frame.environment, normal, sample.direction, {sample.color, sample.pdf}, bsdf_pdf,
            sample.pdf > 0);
    }

    /// `albedo` is that of the diffuse lobe, which `l` must have been drawn from in proportion.
    /// `pdf` is 0 if no direction was drawn.
    void finish(const PathVertex& at, const Vec3& normal, const Color& albedo, const Vec3& l,
                Float pdf) {
        if (!any(max_component(albedo) > 0)) return;
        const EnvironmentView& environment = at.frame.environment;
        add(environment, normal, l, image_radiance(environment, l), pdf, pdf > 0);
        at.wavefront.film.add(Film::slot_in(Film::Channel::control, at.path.slot),
                              albedo * (estimate_ * (1 / pi) - known(environment, normal)),
                              at.active);
    }

private:
    void add(const EnvironmentView& environment, const Vec3& normal, const Vec3& l,
             const Radiance& radiance, Float bsdf_pdf, Mask drawn) {
        const Color capped =
            min_each(radiance.color, Color(environment.tint * environment.open_sky.cap));
        estimate_ += where(drawn, capped * (max(dot(normal, l), 0) / (radiance.pdf + bsdf_pdf)));
    }

    /// E / pi.
    static Color known(const EnvironmentView& environment, const Vec3& normal) {
        const Vec3 n = environment.to_world.transposed(normal);
        const Float size = max(abs(n.x) + abs(n.y) + abs(n.z), 1e-9f);
        constexpr uint32_t side = OpenSky::side;
        const auto place = [&](Float x) {
            return saturate(0.5f + 0.5f * x / size) * (side - 1.0001f);
        };
        const Float column = place(n.x), row = place(n.z);
        const UInt first =
            select(n.y < 0, UInt(side * side), UInt()) + to_uint(row) * side + to_uint(column);
        const auto along_row = [&](UInt index) {
            return mix(gather_rows(environment.open_sky.irradiance, index).xyz,
                       gather_rows(environment.open_sky.irradiance, index + 1).xyz,
                       fraction(column));
        };
        return mix(along_row(first), along_row(first + side), fraction(row)) *
               Color(environment.tint) * size;
    }

    Color estimate_;
};

}  // namespace matprev
