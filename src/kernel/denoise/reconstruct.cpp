// An edge-avoiding a-trous filter (Dammertz et al. 2010) on light without its albedo, guided by
// variance (Schied et al. 2017). Its taps come in opposite pairs, so slopes pass unchanged, and a
// pair counts as far as noise can explain how much its mean differs from the pixel.

#include "kernel/denoise/reconstruct.h"

#include <memory>

#include "kernel/denoise/planes.h"
#include "kernel/simd/memory.h"

namespace matprev {
namespace {

/// The taps of level i are 2^i pixels away.
struct Level {
    float straight, diagonal;  ///< The weights of pairs, beside the pixel's own 1.
    float strictness;          ///< Multiplies how far a pair's bend exceeds the noise.
    float tolerance;           ///< The squared bend over its variance that costs nothing.
    float normal_bend;         ///< Multiplies the squared bend of the normals.
    float caution;             ///< Adds to the pixel's own weight where it is sharp.
};

/// These were fitted to exact renders of metal, glass, wax, plastic and textures, at 4 to 64
/// samples.
struct Tuning {
    std::array<Level, 3> levels{{{4.7f, 2.7f, 1, 0.04f, 3, 2.4f},
                                 {2.7f, 2.6f, 1.5f, 0.07f, 0.1f, 5.8f},
                                 {1, 0.9f, 0.9f, 1.8f, 0.1f, 40}}};
    float normal_change = 2.4f, albedo_bend = 100;
    float shared_variance = 0.1f;   ///< The part that a pixel takes from its neighbours.
    float shared_channels = 0.11f;  ///< And a channel from the others.
    float forgiven = 0.27f;   ///< Of the least bend, which a lone speck has in every direction.
    float speckle_onset = 4;  ///< Multiplies the variance over the squared light.

    // What stays of the variances as error. They overstate the noise of stratified samples.
    float filtered_share = 0.6f, filtered_power = 0.86f, albedo_share = 0.48f, sharp_share = 0.15f;
    float blur_onset = 3.6f, blur_limit = 2.6f;
};

constexpr Tuning tuning;

/// A vector of PixelEstimates from one row. Those beyond the picture repeat its edge.
struct Estimates {
    Estimates(const Reconstruction& job, int x, int y) {
        const Float column = to_float(UInt::counting_from(0)) + float(x);
        const int row = std::clamp(y, 0, job.height - 1);
        const PixelEstimate* line = job.estimates + ptrdiff_t{row} * job.width;
        const UInt first = to_uint(clamp(column, 0, float(job.width - 1))) * PixelEstimate::rows;
        color = gather_rows(line, first);
        albedo = gather_rows(line, first + 1).xyz + Color(PixelEstimate::least_albedo);
        normal = gather_rows(line, first + 2);
        variance = gather_rows(line, first + 3);
        light_variance = gather_rows(line, first + 4).xyz;
        if (row == y) inside = (column >= 0) & (column < float(job.width));
    }

    Row color, normal, variance;
    Color albedo, light_variance;
    Mask inside;
};

Float mean_of(const Color& a) { return (a.x + a.y + a.z) * (1.0f / 3); }
Float squared_length(const Vec3& a) { return dot(a, a); }

/// Much like exp(-x), and cheaper.
Float falloff(Float x) { return square(square(1 / (1 + 0.25f * x))); }

/// Roughly sRGB. It goes on rising above white, where an EXR or a tone map still shows noise.
Float displayed(Float light) {
    const Float root = sqrt(max(light, 0) + 0.001f);
    return min(root, 1.2f - 0.2f / max(root, 1));
}

/// The mean over the channels of the variance as displayed.
Float displayed_variance(const Color& mean, const Color& variance, float exposure) {
    const auto of = [&](Float value, Float squared) {
        const Float deviation = sqrt(squared);
        return square(displayed((value + deviation) * exposure) -
                      displayed((value - deviation) * exposure));
    };
    return (of(mean.x, variance.x) + of(mean.y, variance.y) + of(mean.z, variance.z)) * (1.0f / 12);
}

class Reconstructor {
public:
    [[gnu::flatten]] void reconstruct(const Reconstruction& job, const Tile& tile) {
        tile_ = tile;
        if (job.denoise) {
            margin_ = Plane::apron;
            read(job);
            for (size_t level = 0; level < tuning.levels.size(); ++level) filter(level);
        }
        margin_ = 0;
        for_each([&](int at, int x, int y) { write(job, at, x, y); });
    }

private:
    using Offsets = std::array<int, 4>;  ///< To one pixel of each pair.

    static constexpr size_t last = tuning.levels.size() % 2;

    /// Calls `visit(index, column, row)` over the tile and the margin.
    template <class Visit>
    void for_each(Visit visit) const {
        for (int y = -margin_; y < tile_.height + margin_; ++y) {
            for (int x = -margin_; x < tile_.width + margin_; x += lanes)
                visit(Plane::index(x, y), tile_.x + x, tile_.y + y);
        }
    }

    void read(const Reconstruction& job) {
        Planes& own = light_[1];  // Free until the first level.
        for_each([&](int at, int x, int y) {
            const Estimates pixels(job, x, y);
            const Color inverse = Color(1) / pixels.albedo;
            light_[0].store(at, pixels.color.xyz * inverse);
            albedo_.store(at, pixels.albedo);
            sharpness_.store(at, pixels.normal.w);
            // No pair reaches beyond the picture, as this is like no normal.
            normal_.store(at, select(pixels.inside, pixels.normal.xyz, Vec3(100)));
            own.store(at, pixels.light_variance * inverse * inverse);
        });
        margin_ -= 1;
        for_each([&](int at, int /*x*/, int /*y*/) {
            const Color around(own.x.blurred(at), own.y.blurred(at), own.z.blurred(at));
            const Float mean = mean_of(around) + 1e-30f;
            const Color scale =
                Color(mean) / mix(around, Color(mean), Float(tuning.shared_channels));
            channel_scale_.store(at, scale);
            const Float variance =
                dot(mix(own.load(at), around, Float(tuning.shared_variance)), scale);
            variance_[0].store(at, variance);
            first_variance_.store(at, variance);
        });
    }

    Float squared_bend(const Planes& light, int at, int offset) const {
        const Color bend = light.bend(at, offset);
        return dot(bend * bend, channel_scale_.load(at));
    }

    void filter(size_t index) {
        const int step = 1 << index;
        const Offsets offsets{step, step * Plane::stride, step * (Plane::stride + 1),
                              step * (Plane::stride - 1)};
        const Planes& light = light_[index % 2];
        const Plane& variance = variance_[index % 2];
        margin_ -= step;
        measure_pairs(light, variance, offsets);
        margin_ -= 1;
        weigh_pairs(tuning.levels[index], offsets);
        margin_ -= step;
        exchange(light, variance, offsets, light_[(index + 1) % 2], variance_[(index + 1) % 2]);
    }

    void measure_pairs(const Planes& light, const Plane& variance, const Offsets& offsets) {
        for_each([&](int at, int /*x*/, int /*y*/) {
            const Float relative = variance.load(at) / (squared_length(light.load(at)) + 1e-30f);
            speckle_.store(at, min(tuning.speckle_onset * relative, 1));
            for (size_t i = 0; i < offsets.size(); ++i) {
                const Float bend = squared_bend(light, at, offsets[i]);
                const Float expected = variance.load(at) + 0.25f * (variance.load(at - offsets[i]) +
                                                                    variance.load(at + offsets[i]));
                excess_[i].store(at, bend / (expected + 0.002f * bend + 1e-30f));
            }
        });
    }

    void weigh_pairs(const Level& level, const Offsets& offsets) {
        for_each([&](int at, int /*x*/, int /*y*/) {
            std::array<Float, 4> excess, weights;
            for (size_t i = 0; i < excess.size(); ++i) excess[i] = excess_[i].blurred(at);
            const Float least = min(min(excess[0], excess[1]), min(excess[2], excess[3]));
            const Float free = level.tolerance + tuning.forgiven * least;
            Float total = 1 + level.caution * sharpness_.load(at);
            for (size_t i = 0; i < offsets.size(); ++i) {
                const int offset = offsets[i];
                const Vec3 turn = normal_.load(at + offset) - normal_.load(at - offset);
                const Float distance =
                    max(excess[i] - free, 0) * level.strictness +
                    squared_length(normal_.bend(at, offset)) * level.normal_bend +
                    squared_length(turn) * tuning.normal_change +
                    squared_length(albedo_.bend(at, offset)) * tuning.albedo_bend;
                weights[i] = falloff(distance) * (i < 2 ? level.straight : level.diagonal);
                total += weights[i];
            }
            const Float scale = 0.5f / total;
            for (size_t i = 0; i < weights.size(); ++i) weights_[i].store(at, weights[i] * scale);
        });
    }

    /// A pixel's own weights keep slopes. But a speck would then give its neighbours less than it
    /// loses, so among specks two pixels use the same weight for each other.
    void exchange(const Planes& light, const Plane& variance, const Offsets& offsets,
                  Planes& new_light, Plane& new_variance) const {
        for_each([&](int at, int /*x*/, int /*y*/) {
            Float own = 1, sum_variance;
            Color sum;
            for (size_t i = 0; i < offsets.size(); ++i) {
                for (const int other : {at - offsets[i], at + offsets[i]}) {
                    const Float mine = weights_[i].load(at);
                    const Float weight = mix(mine, sqrt(mine * weights_[i].load(other)),
                                             max(speckle_.load(at), speckle_.load(other)));
                    own += -weight;
                    sum += light.load(other) * weight;
                    sum_variance += square(weight) * variance.load(other);
                }
            }
            new_light.store(at, sum + light.load(at) * own);
            new_variance.store(at, sum_variance + square(own) * variance.load(at));
        });
    }

    /// The share of the light's variance that stays as error: what the filter let through, and its
    /// blur, which grows with the detail that it left until that stands clear of the noise.
    Float share_left(int at) const {
        const Float before = first_variance_.load(at) + 1e-30f;
        const Float passed = min(variance_[last].load(at) / before, 1);
        const Float detail = tuning.blur_onset * (squared_bend(light_[last], at, 1) +
                                                  squared_bend(light_[last], at, Plane::stride));
        return tuning.filtered_share * pow(passed, tuning.filtered_power) +
               tuning.sharp_share * sharpness_.load(at) +
               (1 - passed) * detail / (tuning.blur_limit * detail + before);
    }

    void write(const Reconstruction& job, int at, int x, int y) const {
        const Estimates pixels(job, x, y);
        Color color = pixels.color.xyz;
        Float share = 1;
        if (job.denoise) {
            const Color filtered = light_[last].load(at) * pixels.albedo;
            // The background stays as it is, and so does light whose square overflows.
            const Mask taken =
                (squared_length(pixels.normal.xyz) > 0) & (squared_length(filtered) < infinity);
            color = select(taken, filtered, color);
            share = select(taken, share_left(at), tuning.filtered_share);
        }
        color = max_each(color, Color());
        const Color variance =
            pixels.light_variance * share +
            max_each(pixels.variance.xyz - pixels.light_variance, Color()) * tuning.albedo_share;
        const Float error =
            displayed_variance(color, variance, job.exposure) + 0.4f * pixels.variance.w;

        const size_t first = size_t(y) * size_t(job.width) + size_t(x);
        const size_t count = min(size_t(tile_.x + tile_.width - x), lanes);
        store_rows(job.image + first, UInt::counting_from(0), {color, pixels.color.w},
                   first_lanes(count));
        std::array<float, lanes> errors;
        where(error < infinity, error).store(errors.data());
        std::copy_n(errors.begin(), count, job.squared_errors + first);
    }

    Tile tile_;
    int margin_ = 0;  ///< How far around the tile the planes are good. Each step uses some up.
    Planes albedo_, normal_;
    std::array<Planes, 2> light_;
    std::array<Plane, 2> variance_;  ///< Of the light, summed over its channels.
    Plane sharpness_, first_variance_;
    Plane speckle_;  ///< 1 where the noise is as large as the light.
    Planes
        channel_scale_;  ///< Evens out the variances of the channels, as a faint one can be clean.
    std::array<Plane, 4> excess_;   ///< Each pair's squared bend, over its variance.
    std::array<Plane, 4> weights_;  ///< Of each pixel of a pair.
};

}  // namespace

void reconstruct_tile(const Reconstruction& job, const Tile& tile) noexcept {
    thread_local const auto reconstructor = std::make_unique<Reconstructor>();
    [[maybe_unused]] const FlushDenormals flush;
    reconstructor->reconstruct(job, tile);
}

}  // namespace matprev
