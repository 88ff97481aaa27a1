#pragma once

#include "kernel/path/path_vertex.h"

namespace matprev {

/// The light that the environment would shed on a matte surface with nothing in the way is known.
/// So it shows by how much a camera path's two directions, toward the light and onward, were lucky
/// or unlucky, and the film takes that out of the pixel: a control variate.
class Control {
public:
    Control(const PathVertex& at, const Vec3& normal)
        : at_(at),
          normal_(normal),
          wanted_(at.wavefront.bounce == 0 && at.frame.environment.open_sky.irradiance != nullptr) {
    }

    void add_light(size_t index, const Incident& incident, Float bounce_pdf) {
        if (wanted_ && at_.frame.lights[index].kind == LightKind::environment)
            add(incident.direction, {incident.color, incident.pdf}, bounce_pdf, incident.pdf > 0);
    }

    /// `color` is that of the matte lobe, which `l` must have been drawn from in proportion.
    /// `pdf` is 0 if no direction was drawn.
    void finish(const Color& color, const Vec3& l, Float pdf) {
        if (!wanted_ || !any(max_component(color) > 0)) return;
        add(l, image_radiance(at_.frame.environment, l), pdf, pdf > 0);
        at_.wavefront.film.add(Film::control_slot(at_.path.slot),
                               color * (estimate_ * (1 / pi) - known()), at_.active);
    }

private:
    void add(const Vec3& l, const Radiance& radiance, Float bounce_pdf, Mask drawn) {
        const EnvironmentView& environment = at_.frame.environment;
        const Color capped =
            min_each(radiance.color, Color(environment.tint * environment.open_sky.cap));
        estimate_ += where(drawn, capped * (max(dot(normal_, l), 0) / (radiance.pdf + bounce_pdf)));
    }

    Color known() const {
        const EnvironmentView& environment = at_.frame.environment;
        const Vec3 n = environment.to_world.transposed(normal_);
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

    const PathVertex& at_;
    const Vec3& normal_;
    bool wanted_;
    Color estimate_;
};

}  // namespace matprev
