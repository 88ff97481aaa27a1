// Light that paths find by themselves, as opposed to light that shading aims for.

#include "kernel/lights/lights.h"
#include "kernel/path/wavefront.h"

namespace matprev {
namespace {

/// L p_bsdf / (p_bsdf + p_light): the balance heuristic (Veach and Guibas 1995).
Color weighted(const Radiance& radiance, const Path& path) {
    return radiance.color * (path.pdf / (path.pdf + radiance.pdf));
}

Color background(const FrameView& frame, const Vec3& direction) {
    const EnvironmentView& environment = frame.environment;
    const Color color =
        frame.settings.background == Background::color
            ? Color(frame.settings.background_color)
            : Color(environment.sky) + lookup_direction(environment, environment.image, direction);
    return frame.settings.color_space == ColorSpace::gamma ? encode_srgb(color) : color;
}

}  // namespace

[[gnu::flatten]] void escape(const Wavefront& wavefront, Batch<Arrival>& arrivals) {
    const FrameView& frame = wavefront.frame;
    arrivals.for_each([&](const Arrival& arrival, Mask active, size_t /*first*/) {
        const Path& path = arrival.path;
        if (wavefront.bounce > 0) {
            Color light = Color(frame.environment.ambient) +
                          weighted(image_radiance(frame.environment, path.ray.direction), path);
            if (const Mask sees = (path.history & History::sees_discs) != 0; any(sees)) {
                for (const LightView& disc : frame.lights) {
                    if (disc.shadow_spread > 0)
                        light +=
                            where(sees, weighted(disc_radiance(disc, path.ray.direction), path));
                }
            }
            wavefront.film.add(
                path.slot, limit_firefly(path.throughput * light, frame, wavefront.bounce), active);
        } else if (frame.settings.background == Background::transparent ||
                   frame.layer != Layer::picture) {
            wavefront.film.make_transparent(path.slot, active);
        } else {
            wavefront.film.add(path.slot, background(frame, path.ray.direction), active);
        }
    });
}

[[gnu::flatten]] void cross_rects(const Wavefront& wavefront, Batch<Path>& paths,
                                  const Batch<Hit>& hits) {
    for (const LightView& light : wavefront.frame.lights) {
        if (light.kind != LightKind::rect) continue;
        paths.for_each([&](const Path& path, Mask active, size_t first) {
            const Radiance radiance = rect_along(light, path.ray, hits.load(first).distance);
            const Color found = path.throughput * weighted(radiance, path);
            wavefront.film.add(path.slot, limit_firefly(found, wavefront.frame, wavefront.bounce),
                               active & (radiance.pdf > 0));
        });
    }
}

}  // namespace matprev
