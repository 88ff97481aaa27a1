#pragma once

#include "kernel/geometry/batch.h"

namespace matprev {

/// The light that each path of the batch has gathered.
class Film {
public:
    enum class Channel : uint8_t {
        radiance,
        indirect,      ///< Radiance that came by way of a rough bounce.
        transparency,  ///< Red is taken from the sample's alpha.
        control,       ///< A ControlVariate: it has a mean of 0, and correlates with `radiance`.
        albedo,        ///< Of the first lit surface, less 1.
        normal,        ///< Of that surface, with its sharpness as alpha.
        count
    };

    void reset(size_t count) {
        std::fill_n(samples_.begin(), count, Rgba{{}, 1});
        covariance_ = control_variance_ = {};
    }

    /// A path's own slot is in the `radiance` channel.
    template <class Slot>
    static Slot slot_in(Channel channel, Slot slot) {
        return slot + uint32_t(size_t(channel) * batch_size);
    }

    /// The path that a slot of any channel belongs to.
    static UInt path_of(UInt slot) { return slot & uint32_t(batch_size - 1); }

    void add(UInt slot, const Color& light, Mask mask) {
        add_rows(samples_.data(), slot, {light, 0}, mask);
    }

    /// `pdf` is that of the path's first bounce.
    void add_guides(UInt slot, const Color& albedo, const Vec3& normal, Float pdf, Mask mask) {
        const Float sharpness = where(pdf > 0, 1 - 200 / (pdf + 200));
        store_rows(samples_.data(), slot_in(Channel::albedo, slot), {albedo - Color(1), 0}, mask);
        store_rows(samples_.data(), slot_in(Channel::normal, slot), {normal, sharpness}, mask);
    }

    void make_transparent(UInt slot, Mask mask) { add_rows(samples_.data(), slot, {{}, -1}, mask); }

    /// Forgets the light so far, and puts `label` in the place of alpha.
    void restart(UInt slot, Float label, Mask mask) {
        store_rows(samples_.data(), slot, {{}, label}, mask);
    }

    void apply_transparency(size_t count) {
        for (size_t slot = 0; slot < count; ++slot) {
            const float alpha = samples_[slot].alpha - take(Channel::transparency, slot).rgb.x;
            samples_[slot].alpha = alpha > 1e-4f ? alpha : 0;
        }
    }

    /// Replaces the colour of each of the first `count` samples by `convert` of it.
    template <class Convert>
    void transform(size_t count, Convert convert) {
        for (size_t first = 0; first < count; first += lanes) {
            const UInt slot = UInt::counting_from(first);
            const Color color = gather_rows(samples_.data(), slot).xyz;
            add(slot, convert(color) - color, first_lanes(count - first));
        }
    }

    /// Moves indirect light into `radiance`, and returns the brightest channel of its sum.
    float merge_indirect(size_t first, size_t count) {
        Rgba total;
        for (size_t slot = first; slot < first + count; ++slot) {
            const Rgba light = take(Channel::indirect, slot);
            samples_[slot] += light;
            total += light;
        }
        return max_component(total.rgb);
    }

    Rgba sum(size_t first, size_t count) const {
        Rgba total;
        for (const Rgba& sample : std::span(samples_).subspan(first, count)) total += sample;
        return total;
    }

    /// Turns each sample L into L - b C, where b = cov(L, C) / var(C) is the regression estimate of
    /// the best coefficient (Lavenberg and Welch 1981), kept within 0..1. It clears the controls.
    void apply_control(size_t first, size_t count) {
        Rgba total, controls, products, squares;
        for (size_t slot = first; slot < first + count; ++slot) {
            const Rgba& control = samples_[slot_in(Channel::control, slot)];
            const Rgba& sample = samples_[slot];
            total += sample;
            controls += control;
            products += {control.rgb * sample.rgb, control.alpha * sample.alpha};
            squares += {control.rgb * control.rgb, control.alpha * control.alpha};
        }
        const Rgb mean = controls.rgb / float(count);
        // A fit to few samples adds more error than it removes, so it takes in the pixels before.
        const float carried = count < 8 ? 0.8f : 0;
        covariance_ = covariance_ * carried + products.rgb - mean * total.rgb;
        control_variance_ = control_variance_ * carried + squares.rgb - mean * controls.rgb;
        const Rgb slope = covariance_ / max_each(control_variance_, Rgb(1e-30f));
        const Rgb kept = min_each(max_each(Rgb(), slope), Rgb(1));
        for (size_t slot = first; slot < first + count; ++slot)
            samples_[slot].rgb += -take(Channel::control, slot).rgb * kept;
    }

    /// Merges the samples of one pass into `pixel`, and clears their guides. Each group is
    /// stratified by itself, so the spread of the groups is nearer to the true variance than that
    /// of single samples.
    void add_to(PixelEstimate& pixel, size_t first, size_t count) {
        constexpr size_t groups = PixelEstimate::groups;
        const size_t each = count / groups;
        std::array<Rgba, groups> colors, albedos;
        Rgba color, albedo, normal;
        for (size_t group = 0; group < groups; ++group) {
            for (size_t slot = first + group * each; slot < first + (group + 1) * each; ++slot) {
                colors[group] += samples_[slot];
                albedos[group] += take(Channel::albedo, slot);
                normal += take(Channel::normal, slot);
            }
            color += colors[group];
            albedo += albedos[group];
        }

        pixel.samples += float(count);
        const float kept = 1 - float(count) / pixel.samples, weight = 1 / pixel.samples;
        pixel.color += (color - pixel.color * float(count)) * weight;
        pixel.albedo = pixel.albedo * kept + (albedo.rgb + Rgb(float(count))) * weight;
        pixel.normal = pixel.normal * kept + normal.rgb * weight;
        pixel.sharpness = pixel.sharpness * kept + normal.alpha * weight;

        const Rgb light = pixel.color.rgb / (pixel.albedo + Rgb(PixelEstimate::least_albedo));
        Rgba squares, unexplained;
        for (size_t group = 0; group < groups; ++group) {
            const Rgba off = colors[group] - color * (1.0f / groups);
            const Rgb rest = off.rgb - light * (albedos[group] - albedo * (1.0f / groups)).rgb;
            squares += {off.rgb * off.rgb, off.alpha * off.alpha};
            unexplained += {rest * rest, 0};
        }
        const float to_variance = square(weight) * groups / (groups - 1);
        pixel.variance = pixel.variance * square(kept);
        pixel.variance += squares * to_variance;
        pixel.light_variance = pixel.light_variance * square(kept) + unexplained.rgb * to_variance;
    }

private:
    Rgba take(Channel channel, size_t slot) {
        return std::exchange(samples_[slot_in(channel, slot)], {});
    }

    std::array<Rgba, size_t(Channel::count) * batch_size> samples_{};
    Rgb covariance_, control_variance_;
};

}  // namespace matprev
