#include "scene/studio.h"

#include "base/transform.h"
#include "image/paint.h"

namespace matprev {

Image paint_environment(const Preset& preset) {
    // Each of these takes a direction to where the glow is a unit disc in X and Y, at negative Z.
    std::vector<Affine<float>> to_glow;
    for (const Glow& glow : preset.glows) {
        const Transform size =
            scaling({sin(radians(glow.half_width)), sin(radians(glow.half_height)), 1});
        to_glow.push_back(
            (look_at({}, direction_at(glow.azimuth, glow.elevation)) * size).inverse().rounded());
    }
    return paint(512, 256, [&](float u, float v) {
        const Float3 direction = lat_long_direction(u, v);
        Rgb color = direction.y > 0
                        ? mix(preset.horizon, preset.zenith, smoothstep(direction.y * 1.2f))
                        : mix(preset.horizon, preset.nadir, smoothstep(-direction.y * 1.6f));
        for (size_t i = 0; i < to_glow.size(); ++i) {
            const Float3 local = to_glow[i].vector(direction);
            const Glow& glow = preset.glows[i];
            if (local.z < 0)
                color += glow.radiance *
                         smoothstep((1 - sqrt(square(local.x) + square(local.y))) / glow.softness);
        }
        return color;
    });
}

Image paint_dial() {
    constexpr int size = 768;
    constexpr Rgb ink(0.5f);
    // How much of a texel is covered, at `depth` inside a mark.
    const auto coverage = [](float depth) { return saturate(0.5f + depth * size / 2); };

    return paint(size, size, [&](float u, float v) {
        const float x = 2 * u - 1, y = 2 * v - 1;
        const float radius = sqrt(x * x + y * y);
        if (radius < 0.78f) return pedestal_color;

        const float ticks = std::atan2(x, y) * (18 / pi), nearest = std::rint(ticks);
        const float off_tick = abs(ticks - nearest) * (pi / 18) * radius;
        const float start = int(nearest) % 3 == 0 ? 0.86f : 0.91f;
        // The tick at the front is a wedge, so that no two angles look alike.
        const float half_width = nearest == 0 ? (radius - start) * 0.45f : 0.005f;
        const float depth = min({half_width - off_tick, radius - start, 0.96f - radius});
        return mix(pedestal_color, ink, coverage(depth));
    });
}

}  // namespace matprev
