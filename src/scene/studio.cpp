#include "scene/studio.h"

#include "base/transform.h"
#include "image/paint.h"

namespace matprev {

namespace {

Rgb gradient_at(const Preset& preset, float height) {
    return height > 0 ? mix(preset.horizon, preset.zenith, smoothstep(height * 1.2f))
                      : mix(preset.horizon, preset.nadir, smoothstep(-height * 1.6f));
}

/// A square wave between -1 and 1 that changes sign at whole numbers, over a distance of `blur`.
float square_wave(float x, float blur) {
    const float triangle = abs(x + 0.5f - 2 * floor(0.5f * x + 0.75f)) - 0.5f;
    return 2 * smoothstep(0.5f + triangle / blur) - 1;
}

/// How much of a texel a panel covers along one axis, with its frame and with its panes alone.
struct Cover {
    float frame = 0, panes = 0;

    Cover(float offset, float size, int count, float texel) {
        constexpr float bar = 2.2f;
        const float pitch = size / float(count), along = offset + size / 2;
        const float to_bar = abs(along - pitch * std::rint(along / pitch));
        frame = saturate(0.5f + (size / 2 + bar / 2 - abs(offset)) / texel);
        panes = abs(offset) < size / 2 ? saturate(0.5f + (to_bar - bar / 2) / texel) : 0;
    }
};

/// The floor is in the picture of the room, so rays that see it, or its reflection, end at once.
/// Behind the objects it looks out of focus.
Image paint_room(const Preset& preset) {
    constexpr int width = 1024, height = 512;
    constexpr float texel = 180.0f / height, checks_per_height = 3, contrast = 0.24f;
    constexpr Rgb bar_color(0.02f);

    std::vector<Float3> bearings;
    std::vector<std::vector<Cover>> across(preset.panels.size());
    for (int x = 0; x < width; ++x) {
        const float u = (float(x) + 0.5f) / width;
        bearings.emplace_back(rotation_y(45).vector(lat_long_direction(double(u), 0.5)));
        for (size_t i = 0; i < across.size(); ++i) {
            const Panel& panel = preset.panels[i];
            across[i].emplace_back(std::remainder(360 * u + panel.azimuth, 360.0f), panel.width,
                                   panel.columns, texel);
        }
    }

    Image image(width, height);
    tbb::parallel_for(0, height, [&](int y) {
        const float elevation = 90 - (float(y) + 0.5f) * texel;
        const float rise = sin(elevation * (pi / 180));
        const std::span row(&image.at(0, y), width);
        std::ranges::fill(row, Rgba{gradient_at(preset, rise), 1});
        if (const float blur = checks_per_height * 1.8f * (pi / height) / square(rise);
            rise < 0 && blur < 1) {
            const float distance = checks_per_height * sqrt(1 - square(rise)) / -rise;
            const float strength = contrast * smoothstep(1.5f * (1 - blur));
            for (size_t x = 0; x < row.size(); ++x) {
                const Float3 p = bearings[x] * distance;
                row[x].rgb =
                    row[x].rgb * (1 + strength * square_wave(p.x, blur) * square_wave(p.z, blur));
            }
        }
        for (size_t i = 0; i < across.size(); ++i) {
            const Panel& panel = preset.panels[i];
            const Cover up(elevation - panel.elevation, panel.height, panel.rows, texel);
            for (size_t x = 0; up.frame > 0 && x < row.size(); ++x) {
                const Rgb lit = mix(bar_color, Rgb(panel.radiance), up.panes * across[i][x].panes);
                row[x].rgb = mix(row[x].rgb, lit, up.frame * across[i][x].frame);
            }
        }
    });
    return image;
}

}  // namespace

Image paint_environment(const Preset& preset) {
    if (!preset.panels.empty()) return paint_room(preset);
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
        Rgb color =
            preset.sky != nullptr ? preset.sky(direction) : gradient_at(preset, direction.y);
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
    constexpr int size = 512;
    constexpr float texel = 2.0f / size, checks = 4, border = 0.92f;
    // How much of a texel is covered, at `depth` inside a mark.
    const auto coverage = [](float depth) { return saturate(0.5f + depth / (1.5f * texel)); };

    return paint(size, size, [&](float u, float v) {
        const float x = 2 * u - 1, y = 2 * v - 1;
        const float radius = sqrt(x * x + y * y);
        const float blur = 2.5f * checks * texel;
        const float check = square_wave(checks * (x + y) * 0.7071f, blur) *
                            square_wave(checks * (x - y) * 0.7071f, blur);
        const Rgb color = Rgb(0.52f) * (1 + 0.3f * check);
        // One wedge at the front, so that no two angles look alike.
        const float wedge = min((y - 0.86f) * 0.5f - abs(x), 0.985f - y);
        return mix(mix(color, rim_color, coverage(radius - border)), Rgb(0.8f), coverage(wedge));
    });
}

}  // namespace matprev
