#include "kernel/graph/noise.h"

namespace matprev {
namespace {

UInt minus(UInt a, UInt b) { return UInt(hn::Sub(a.raw, b.raw)); }
UInt rotated(UInt a, int bits) { return a << bits | a >> (32 - bits); }

/// Jenkins's lookup3 (2006), on a key of `length` words.
struct Lookup3 {
    Lookup3(uint32_t length, UInt first, UInt second, UInt third) {
        const uint32_t seed = 0xdeadbeef + 4 * length + 13;
        words = {first + seed, second + seed, third + seed};
    }

    /// Makes room for a fourth word.
    void stir() {
        static constexpr std::array shifts{4, 6, 8, 16, 19, 4};
#pragma GCC unroll 6
        for (size_t i = 0; i < shifts.size(); ++i) {
            UInt &word = words[i % 3], &before = words[(i + 2) % 3];
            word = minus(word, before) ^ rotated(before, shifts[i]);
            before = before + words[(i + 1) % 3];
        }
    }

    UInt finish(uint32_t fourth = 0) const {
        static constexpr std::array shifts{14, 11, 25, 16, 4, 14, 24};
        std::array<UInt, 3> state{words[0] + fourth, words[1], words[2]};
#pragma GCC unroll 7
        for (size_t i = 0; i < shifts.size(); ++i) {
            const UInt before = state[(i + 1) % 3];
            state[(i + 2) % 3] = minus(state[(i + 2) % 3] ^ before, rotated(before, shifts[i]));
        }
        return state[2];
    }

    std::array<UInt, 3> words;
};

/// In two's complement.
UInt cell_of(Float x) { return to_uint(clamp(floor(x), -2e9f, 2e9f)); }

Float fade(Float t) { return t * t * t * (t * (t * 6 - 15) + 10); }

/// The dot product of `d` with the gradient that the low bits of `hash` pick (Perlin 2002).
template <bool Solid>
Float gradient(UInt hash, const Vec3& d) {
    const auto clear = [&](uint32_t bits) { return (hash & bits) == 0; };
    const Float u = select(clear(Solid ? 8 : 4), d.x, d.y);
    const Float v = Solid ? select(clear(12), d.y, select((hash & 13) == 12, d.x, d.z))
                          : 2 * select(clear(4), d.y, d.x);
    return as_float(as_bits(u) ^ hash << 31) + as_float(as_bits(v) ^ (hash >> 1) << 31);
}

template <bool Solid, bool ThreeChannels>
[[gnu::flatten]] Vec3 perlin(const Vec3& p) {
    const UInt x = cell_of(p.x), y = cell_of(p.y), z = Solid ? cell_of(p.z) : 0;
    const Vec3 within(fraction(p.x), fraction(p.y), fraction(p.z));
    const auto corner = [&](uint32_t i, uint32_t j, uint32_t k) {
        const UInt hash = Lookup3(Solid ? 3 : 2, x + i, y + j, z + k).finish();
        const Vec3 d = within - Vec3(float(i), float(j), float(k));
        if (!ThreeChannels) return Vec3(gradient<Solid>(hash, d), 0, 0);
        return Vec3(gradient<Solid>(hash, d), gradient<Solid>(hash >> 8, d),
                    gradient<Solid>(hash >> 16, d));
    };
    const auto layer = [&](uint32_t k) {
        return mix(mix(corner(0, 0, k), corner(1, 0, k), fade(within.x)),
                   mix(corner(0, 1, k), corner(1, 1, k), fade(within.x)), fade(within.y));
    };
    // The factors bring the extremes to -1 and 1.
    return Solid ? mix(layer(0), layer(1), fade(within.z)) * 0.982f : layer(0) * 0.6616f;
}

Float to_unit(UInt hash) { return to_float(hash >> 1) * 0x1p-31f; }

}  // namespace

Vec3 perlin_noise(const Vec3& p, uint32_t variant) {
    static constexpr std::array variants{perlin<false, false>, perlin<true, false>,
                                         perlin<false, true>, perlin<true, true>};
    return variants[variant](p);
}

[[gnu::flatten]] Vec3 cell_noise(const Vec3& p, uint32_t variant) {
    const bool solid = (variant & Noise::solid) != 0;
    const UInt x = cell_of(p.x), y = cell_of(p.y), z = solid ? cell_of(p.z) : 0;
    if ((variant & Noise::three_channels) == 0)
        return Vec3(to_unit(Lookup3(solid ? 3 : 2, x, y, z).finish()));
    // The channel's number is the key's last word.
    if (!solid) {
        const auto channel = [&](uint32_t i) { return to_unit(Lookup3(3, x, y, i).finish()); };
        return {channel(0), channel(1), channel(2)};
    }
    Lookup3 hash(4, x, y, z);
    hash.stir();
    return {to_unit(hash.finish(0)), to_unit(hash.finish(1)), to_unit(hash.finish(2))};
}

}  // namespace matprev
