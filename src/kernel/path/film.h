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
        count
    };

    void reset(size_t count) { std::fill_n(samples_.begin(), count, Rgba{{}, 1}); }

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

    /// sum L - b sum C, where b = cov(L, C) / var(C) is the regression estimate of the best
    /// coefficient (Lavenberg and Welch 1981), kept within 0..1. It clears the controls.
    Rgba controlled_sum(size_t first, size_t count) {
        Rgba total, controls, products, squares;
        for (size_t slot = first; slot < first + count; ++slot) {
            const Rgba control = take(Channel::control, slot);
            const Rgba& sample = samples_[slot];
            total += sample;
            controls += control;
            products += {control.rgb * sample.rgb, control.alpha * sample.alpha};
            squares += {control.rgb * control.rgb, control.alpha * control.alpha};
        }
        // A fit to fewer samples adds more error than it removes.
        if (count < 8) return total;
        const Rgb mean = controls.rgb / float(count);
        const Rgb slope = (products.rgb - mean * total.rgb) /
                          max_each(squares.rgb - mean * controls.rgb, Rgb(1e-30f));
        const Rgb correction = controls.rgb * min_each(max_each(Rgb(), slope), Rgb(1));
        return {max_each(Rgb(), total.rgb - correction), total.alpha};
    }

private:
    Rgba take(Channel channel, size_t slot) {
        return std::exchange(samples_[slot_in(channel, slot)], {});
    }

    std::array<Rgba, size_t(Channel::count) * batch_size> samples_{};
};

}  // namespace matprev
