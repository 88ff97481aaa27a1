#pragma once

#include <bit>

#include "kernel/simd/math.h"

namespace matprev {

/// Owen-scrambled Sobol points, shuffled anew for each pair of dimensions (Burley 2020).
/// Pixels take consecutive runs of one sequence in Morton order, so that neighbours complement
/// each other and the error is blue noise (Ahmed and Wonka 2020).
class Sequence {
public:
    /// The index of a pixel's first sample. It wraps around far from the pixel.
    static uint32_t first_index(uint32_t x, uint32_t y, uint32_t samples) {
        return (spread_bits(x) | spread_bits(y) << 1) * std::bit_ceil(samples);
    }

    Sequence(UInt index, uint32_t seed) : reversed_index_(reverse_bits(index)), seed_(hash(seed)) {}

    /// A point in [0, 1)^2. Different values of `dimension` are independent.
    Vec2 point(uint32_t dimension) const {
        const uint32_t key = hash(seed_ + dimension * 0x9e3779b9);
        const UInt index = reverse_bits(scramble(reversed_index_, key));
        return {to_unit(scramble(index, hash(key + 1))),
                to_unit(scramble(times_pascal_matrix(index), hash(key + 2)))};
    }

    Float number(uint32_t dimension) const { return point(dimension).x; }

private:
    /// MurmurHash3's finaliser, offset so that 0 is no fixed point.
    static uint32_t hash(uint32_t x) {
        x += 0x9e3779b9;
        x = (x ^ x >> 16) * 0x85ebca6b;
        x = (x ^ x >> 13) * 0xc2b2ae35;
        return x ^ x >> 16;
    }

    static uint32_t spread_bits(uint32_t x) {
        x = (x | x << 8) & 0x00ff00ff;
        x = (x | x << 4) & 0x0f0f0f0f;
        x = (x | x << 2) & 0x33333333;
        return (x | x << 1) & 0x55555555;
    }

    /// Each bit is flipped by a hash of the bits below it: an Owen scramble, read backwards
    /// (Laine and Karras 2011, with Vegdahl's constants).
    static UInt scramble(UInt x, uint32_t key) {
        x = x ^ x * 0x3d20adea;
        x = (x + key) * (key >> 16 | 1);
        x = x ^ x * 0x05526c56;
        return x ^ x * 0x53a22864;
    }

    /// The generator of Sobol's second dimension is Pascal's triangle modulo 2, which factors
    /// into one butterfly step per bit of the bit position.
    static UInt times_pascal_matrix(UInt x) {
        x = x ^ x >> 16;
        x = x ^ (x >> 8 & 0x00ff00ff);
        x = x ^ (x >> 4 & 0x0f0f0f0f);
        x = x ^ (x >> 2 & 0x33333333);
        return x ^ (x >> 1 & 0x55555555);
    }

    static Float to_unit(UInt reversed) { return to_float(reverse_bits(reversed) >> 8) * 0x1p-24f; }

    UInt reversed_index_;
    uint32_t seed_;
};

}  // namespace matprev
