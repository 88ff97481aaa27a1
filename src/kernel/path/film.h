#pragma once

#include "kernel/geometry/batch.h"

namespace matprev {

/// The light that each path of the batch has gathered.
class Film {
public:
    void reset(size_t count) { std::fill_n(samples_.begin(), count, Rgba{{}, 1}); }

    /// Light that is added here makes the sample in `slot` that much more transparent.
    static UInt clarity_slot(UInt slot) { return slot + uint32_t(batch_size); }
    /// What is added here has a mean of 0, and rises and falls with the sample in `slot`.
    static UInt control_slot(UInt slot) { return slot + uint32_t(2 * batch_size); }

    void add(UInt slot, const Color& light, Mask mask) {
        add_rows(samples_.data(), slot, {light, 0}, mask);
    }

    void make_transparent(UInt slot, Mask mask) { add_rows(samples_.data(), slot, {{}, -1}, mask); }

    /// Forgets the light so far, and puts `label` in the place of alpha.
    void restart(UInt slot, Float label, Mask mask) {
        add_rows(samples_.data(), slot, Row{{}, label} - gather_rows(samples_.data(), slot), mask);
    }

    void apply_clarity(size_t count) {
        for (size_t slot = 0; slot < count; ++slot) {
            const float alpha =
                samples_[slot].alpha - std::exchange(samples_[slot + batch_size], {}).rgb.x;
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

    Rgba sum(size_t first, size_t count) const {
        Rgba total;
        for (const Rgba& sample : std::span(samples_).subspan(first, count)) total += sample;
        return total;
    }

    /// The sum, less what a least-squares fit puts down to the controls. It clears them.
    Rgba controlled_sum(size_t first, size_t count) {
        Rgba total, controls, products, squares;
        for (size_t slot = first; slot < first + count; ++slot) {
            const Rgba control = std::exchange(samples_[slot + 2 * batch_size], {}),
                       &sample = samples_[slot];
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
        const Rgb luck = controls.rgb * min_each(max_each(Rgb(), slope), Rgb(1));
        return {max_each(Rgb(), total.rgb - luck), total.alpha};
    }

private:
    std::array<Rgba, 3 * batch_size> samples_{};
};

}  // namespace matprev
