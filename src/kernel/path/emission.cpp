// Light that paths find by themselves, as opposed to light that shading aims for.

#include "kernel/lights/lights.h"
#include "kernel/path/caustics.h"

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

/// The light grid's cells would show in a sharp reflection, which therefore gets the image itself.
Radiance sky_along(const EnvironmentView& environment, const Path& path) {
    if (environment.grid == nullptr) return {};
    const Vec2 at = lat_long_position(environment, path.ray.direction);
    Radiance sky = grid_radiance(environment, at, path.ray.direction);
    if (const Mask sharp = path.pdf > 1000; any(sharp)) {
        const Color texel =
            lookup_level(environment.image, 0, at, Sampler{.wrap_v = Wrap::clamp}).xyz;
        sky.color = select(sharp, texel * Color(environment.tint), sky.color);
    }
    return sky;
}

/// After several sharp bounces a sun would show as scattered sparks, so such paths see a wider and
/// dimmer disc of the same power (Kaplanyan and Dachsbacher 2013).
Radiance disc_along(const Wavefront& wavefront, LightView disc, const Path& path) {
    const Radiance plain = disc_radiance(disc, path.ray.direction);
    const float widened =
        wavefront.bounce < 3 ? 0 : 0.17f * wavefront.frame.shortcuts.regularization;
    // Light sampling keeps the true disc, so it must have next to no part in these paths.
    const float light_pdf = 1 / (pi * square(disc.shadow_spread));
    const Mask sharp = path.pdf > 20 * light_pdf;
    if (widened <= disc.shadow_spread || !any(sharp)) return plain;
    disc.shadow_spread = widened;
    return {select(sharp, disc_radiance(disc, path.ray.direction).color, plain.color),
            select(sharp, light_pdf, plain.pdf)};
}

Color distant_light(const Wavefront& wavefront, const Path& path) {
    const FrameView& frame = wavefront.frame;
    const Mask focused = path.has(History::focused);
    Radiance sky = sky_along(frame.environment, path);
    if (any(focused))
        sky.color = select(focused, without_sun(frame.environment, sky.color), sky.color);
    Color light = Color(frame.environment.ambient) + weighted(sky, path);
    if (const Mask sees = path.has(History::sees_discs) & !focused; any(sees)) {
        for (const LightView& disc : frame.lights) {
            if (disc.shadow_spread > 0)
                light += where(sees, weighted(disc_along(wavefront, disc, path), path));
        }
    }
    return light;
}

}  // namespace

[[gnu::flatten]] void escape(const Wavefront& wavefront, Batch<Arrival>& arrivals) {
    const FrameView& frame = wavefront.frame;
    if (frame.pass == RenderPass::photons) return;
    arrivals.for_each([&](const Arrival& arrival, Mask active, size_t /*first*/) {
        const Path& path = arrival.path;
        if (wavefront.bounce > 0) {
            wavefront.film.add(path.slot, path.throughput * distant_light(wavefront, path), active);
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
            const Radiance radiance =
                rect_along(light, path.ray, hits.load(first).distance, path.passed);
            wavefront.film.add(path.slot, path.throughput * weighted(radiance, path),
                               active & (radiance.pdf > 0) & !path.has(History::focused));
        });
    }
}

}  // namespace matprev
