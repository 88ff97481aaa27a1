// Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (2020), and
// "Visualizing Errors in Rendered High Dynamic Range Images" (2021).

#include "kernel/flip/flip.h"

#include <memory>

#include "kernel/flip/filters.h"
#include "kernel/simd/memory.h"

namespace matprev {
namespace {

/// Linear Rec. 709 to CIE XYZ, relative to the white point.
// NOLINTNEXTLINE(modernize-use-std-numbers): 0.4339 only happens to be near log10(e).
constexpr Affine<float> rgb_to_xyz{{0.433895f, 0.212637f, 0.017752f},
                                   {0.376243f, 0.715183f, 0.109465f},
                                   {0.189862f, 0.072180f, 0.872783f},
                                   {}};

/// What an observer makes of one place in one image.
struct Percept {
    Vec3 color;  ///< L*a*b*, with a and b scaled by lightness for the Hunt effect.
    Float edge, point;
};

Vec3 to_hunt_lab(const Color& rgb) {
    const auto compress = [](Float t) {
        constexpr float delta = 6.0f / 29;
        return select(t > delta * delta * delta, pow(t, 1.0f / 3),
                      t * (1 / (3 * delta * delta)) + 4.0f / 29);
    };
    const Vec3 xyz = rgb_to_xyz.vector(rgb);
    const Float x = compress(xyz.x), y = compress(xyz.y), z = compress(xyz.z);
    const Float lightness = 116 * y - 16;
    return {lightness, 5 * (x - y) * lightness, 2 * (y - z) * lightness};
}

/// The HyAB distance, compressed.
Float color_distance(const Vec3& a, const Vec3& b) {
    const Vec3 delta = a - b;
    return pow(abs(delta.x) + sqrt(square(delta.y) + square(delta.z)), 0.7f);
}

/// `widest` is the distance from green to blue. The first 40% of it takes 95% of the scale.
Float error_between(const Percept& a, const Percept& b, Float widest) {
    const Float distance = color_distance(a.color, b.color) / widest;
    const Float color = select(distance < 0.4f, distance * (0.95f / 0.4f),
                               0.95f + (distance - 0.4f) * (0.05f / 0.6f));
    const Float feature = sqrt(max(abs(a.edge - b.edge), abs(a.point - b.point)) *
                               (1 / std::numbers::sqrt2_v<float>));
    return pow(color, 1 - feature);
}

/// The linear colour that a display shows for a pixel, over black.
Color displayed(const Row& pixel, float exposure) {
    if (exposure == 0) return decode_srgb(pixel.xyz) * pixel.w;
    const auto tone_map = [&](Float value) {
        const Float x = clamp(value * exposure, 0, 1e6f);
        const auto& [a, b, c, d, e] = FlipPass::tone_curve;
        return saturate(x * (a * x + b) / (x * (c * x + d) + e));
    };
    return {tone_map(pixel.xyz.x), tone_map(pixel.xyz.y), tone_map(pixel.xyz.z)};
}

/// Filters one image down a tile. Rows are filtered across as they come, and the last few are
/// kept for filtering down, so that the work stays in the cache. Its functions are not inlined,
/// so that both images go through the same instructions and equal pixels give exactly 0.
class Observer {
public:
    static constexpr int radius = FlipFilters::radius;

    [[gnu::noinline, gnu::flatten]] void read_row(const FlipPass& pass, const Rgba* image,
                                                  const Tile& tile, int y) {
        const Rgba* row = image + ptrdiff_t{std::clamp(y, 0, pass.height - 1)} * pass.width;
        for (int x = 0; x < tile.width + 2 * radius; x += lanes) {
            const Float column = to_float(UInt::counting_from(x)) + float(tile.x - radius);
            const Row pixel = gather_rows(row, to_uint(clamp(column, 0, float(pass.width - 1))));
            const Vec3 xyz = rgb_to_xyz.vector(displayed(pixel, pass.exposure));
            xyz.y.store(&luminance_[x]);
            (xyz.x - xyz.y).store(&red_green_[x]);
            (xyz.y - xyz.z).store(&blue_yellow_[x]);
        }
        for (int x = 0; x < tile.width; x += lanes) {
            const auto across = [&](const auto& filter, const Line& line) {
                return filter.apply(
                    [&](int offset) { return Float::load(&line[x + radius + offset]); });
            };
            across_[x / lanes][slot(y)] = {across(filters_.luminance, luminance_),
                                           across(filters_.red_green, red_green_),
                                           across(filters_.blue_yellow_wide, blue_yellow_),
                                           across(filters_.blue_yellow_narrow, blue_yellow_),
                                           across(filters_.blur, luminance_),
                                           across(filters_.slope, luminance_),
                                           across(filters_.curvature, luminance_)};
        }
    }

    /// Row `y + radius` must be the last that was read.
    [[gnu::noinline, gnu::flatten]] Percept perceive(int x, int y) const {
        const auto down = [&](const auto& filter, Float Across::* member) {
            return filter.apply(
                [&](int offset) { return across_[x / lanes][slot(y + offset)].*member; });
        };
        const Float luminance = down(filters_.luminance, &Across::luminance);
        const Float blue_yellow =
            mix(down(filters_.blue_yellow_wide, &Across::wide),
                down(filters_.blue_yellow_narrow, &Across::narrow), Float(filters_.narrow_share));
        const Color rgb =
            xyz_to_rgb_.vector(Vec3(luminance + down(filters_.red_green, &Across::red_green),
                                    luminance, luminance - blue_yellow));
        const auto strength = [&](const auto& derivative, Float Across::* member) {
            return sqrt(square(down(filters_.blur, member)) +
                        square(down(derivative, &Across::blur)));
        };
        return {to_hunt_lab(min_each(max_each(rgb, Color()), Color(1))),
                strength(filters_.slope, &Across::slope),
                strength(filters_.curvature, &Across::curvature)};
    }

private:
    static constexpr unsigned kept_rows = 32;
    using Line = std::array<float, FlipPass::max_tile_width + 2 * radius + lanes>;

    struct Across {
        Float luminance, red_green, wide, narrow, blur, slope, curvature;
    };

    static unsigned slot(int y) { return unsigned(y) % kept_rows; }

    std::array<std::array<Across, kept_rows>, FlipPass::max_tile_width / lanes> across_;
    Line luminance_{}, red_green_{}, blue_yellow_{};
    FlipFilters filters_;
    Affine<float> xyz_to_rgb_ = rgb_to_xyz.inverse();
};

}  // namespace

[[gnu::flatten]] void flip_tile(const FlipPass& pass, const Tile& tile) noexcept {
    thread_local const auto observers = std::make_unique<std::array<Observer, 2>>();
    [[maybe_unused]] const FlushDenormals flush;
    const std::array images{pass.reference, pass.test};
    const Float widest = color_distance(to_hunt_lab({0, 1, 0}), to_hunt_lab({0, 0, 1}));

    for (int y = tile.y - 2 * Observer::radius; y < tile.y + tile.height; ++y) {
        for (size_t i = 0; i < 2; ++i)
            (*observers)[i].read_row(pass, images[i], tile, y + Observer::radius);
        for (int x = 0; y >= tile.y && x < tile.width; x += lanes) {
            std::array<Percept, 2> seen;
            for (size_t i = 0; i < 2; ++i) seen[i] = (*observers)[i].perceive(x, y);
            std::array<float, lanes> errors{};
            error_between(seen[0], seen[1], widest).store(errors.data());
            float* worst = pass.errors + ptrdiff_t{y} * pass.width + tile.x + x;
            for (int i = 0; i < min(int(lanes), tile.width - x); ++i)
                worst[i] = max(worst[i], errors[i]);
        }
    }
}

}  // namespace matprev
