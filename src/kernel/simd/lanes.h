#pragma once

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/color.h"

// Values with one element per SIMD lane. The compiler's target flags decide how many there are.
namespace matprev {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using UIntTag = hn::ScalableTag<uint32_t>;
using IntTag = hn::ScalableTag<int32_t>;

inline constexpr size_t lanes = hn::MaxLanes(FloatTag());
static_assert(lanes >= 4, "rows are transposed in blocks of four lanes");

struct Mask {
    hn::Mask<FloatTag> raw = hn::FirstN(FloatTag(), 0);

    friend Mask operator&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
    friend Mask operator|(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
    friend Mask operator!(Mask a) { return {hn::Not(a.raw)}; }
};

inline Mask first_lanes(size_t count) { return {hn::FirstN(FloatTag(), min(count, lanes))}; }
inline bool any(Mask mask) { return !hn::AllFalse(FloatTag(), mask.raw); }
inline size_t count(Mask mask) { return hn::CountTrue(FloatTag(), mask.raw); }

struct Float {
    hn::Vec<FloatTag> raw;

    Float() : raw(hn::Zero(FloatTag())) {}
    Float(float value) : raw(hn::Set(FloatTag(), value)) {}
    explicit Float(hn::Vec<FloatTag> vector) : raw(vector) {}

    static Float load(const float* from) { return Float(hn::LoadU(FloatTag(), from)); }
    void store(float* to) const { hn::StoreU(raw, FloatTag(), to); }

    Float& operator+=(Float other) { return *this = *this + other; }
    friend Float operator-(Float a) { return Float(hn::Neg(a.raw)); }
    friend Float operator+(Float a, Float b) { return Float(hn::Add(a.raw, b.raw)); }
    friend Float operator-(Float a, Float b) { return Float(hn::Sub(a.raw, b.raw)); }
    friend Float operator*(Float a, Float b) { return Float(hn::Mul(a.raw, b.raw)); }
    friend Float operator/(Float a, Float b) { return Float(hn::Div(a.raw, b.raw)); }
    friend Mask operator<(Float a, Float b) { return {hn::Lt(a.raw, b.raw)}; }
    friend Mask operator<=(Float a, Float b) { return {hn::Le(a.raw, b.raw)}; }
    friend Mask operator>(Float a, Float b) { return b < a; }
    friend Mask operator>=(Float a, Float b) { return b <= a; }
};

struct UInt {
    hn::Vec<UIntTag> raw;

    UInt() : raw(hn::Zero(UIntTag())) {}
    UInt(uint32_t value) : raw(hn::Set(UIntTag(), value)) {}
    explicit UInt(hn::Vec<UIntTag> vector) : raw(vector) {}

    static UInt load(const uint32_t* from) { return UInt(hn::LoadU(UIntTag(), from)); }
    void store(uint32_t* to) const { hn::StoreU(raw, UIntTag(), to); }
    /// first, first + 1, ...
    static UInt counting_from(size_t first) {
        return UInt(hn::Iota(UIntTag(), 0)) + uint32_t(first);
    }

    friend UInt operator+(UInt a, UInt b) { return UInt(hn::Add(a.raw, b.raw)); }
    friend UInt operator-(UInt a, UInt b) { return UInt(hn::Sub(a.raw, b.raw)); }
    friend UInt operator*(UInt a, UInt b) { return UInt(hn::Mul(a.raw, b.raw)); }
    friend UInt operator&(UInt a, UInt b) { return UInt(hn::And(a.raw, b.raw)); }
    friend UInt operator|(UInt a, UInt b) { return UInt(hn::Or(a.raw, b.raw)); }
    friend UInt operator^(UInt a, UInt b) { return UInt(hn::Xor(a.raw, b.raw)); }
    friend UInt operator<<(UInt a, int bits) { return UInt(hn::ShiftLeftSame(a.raw, bits)); }
    friend UInt operator>>(UInt a, int bits) { return UInt(hn::ShiftRightSame(a.raw, bits)); }
    friend Mask operator==(UInt a, UInt b) {
        return {hn::RebindMask(FloatTag(), hn::Eq(a.raw, b.raw))};
    }
    friend Mask operator!=(UInt a, UInt b) { return !(a == b); }
    friend Mask operator>(UInt a, UInt b) {
        return {hn::RebindMask(FloatTag(), hn::Gt(a.raw, b.raw))};
    }
};

using Vec2 = Vector2<Float>;
using Vec3 = Vector3<Float>;
using Color = Vector3<Float>;

inline UInt as_bits(Float a) { return UInt(hn::BitCast(UIntTag(), a.raw)); }
inline Float as_float(UInt a) { return Float(hn::BitCast(FloatTag(), a.raw)); }

/// Conversions of value, for 0 <= a < 2^31. `to_uint` rounds down.
inline Float to_float(UInt a) {
    return Float(hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), a.raw)));
}
inline UInt to_uint(Float a) {
    return UInt(hn::BitCast(UIntTag(), hn::ConvertTo(IntTag(), a.raw)));
}

inline Float select(Mask mask, Float a, Float b) {
    return Float(hn::IfThenElse(mask.raw, a.raw, b.raw));
}
inline UInt select(Mask mask, UInt a, UInt b) {
    return as_bits(select(mask, as_float(a), as_float(b)));
}
inline Vec3 select(Mask mask, const Vec3& a, const Vec3& b) {
    return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}

/// `a` in the lanes of `mask` and zero elsewhere. Unlike a product, it removes NaN.
inline Float where(Mask mask, Float a) { return Float(hn::IfThenElseZero(mask.raw, a.raw)); }
inline Vec3 where(Mask mask, const Vec3& a) {
    return {where(mask, a.x), where(mask, a.y), where(mask, a.z)};
}

inline UInt bits_where(Mask mask, uint32_t bits) { return select(mask, UInt(bits), UInt()); }

inline Float min(Float a, Float b) { return Float(hn::Min(a.raw, b.raw)); }
inline Float max(Float a, Float b) { return Float(hn::Max(a.raw, b.raw)); }
inline UInt min(UInt a, UInt b) { return UInt(hn::Min(a.raw, b.raw)); }

inline float first_lane(Float a) { return hn::GetLane(a.raw); }
inline float sum_of_lanes(Float a) { return hn::GetLane(hn::SumOfLanes(FloatTag(), a.raw)); }
inline uint32_t min_of_lanes(UInt a) { return hn::GetLane(hn::MinOfLanes(UIntTag(), a.raw)); }

inline UInt reverse_bits(UInt a) {
    const hn::Repartition<uint8_t, UIntTag> bytes;
    alignas(16) static constexpr std::array<uint8_t, 16> byte_order{3,  2,  1, 0, 7,  6,  5,  4,
                                                                    11, 10, 9, 8, 15, 14, 13, 12};
    alignas(16) static constexpr std::array<uint8_t, 16> reversed_nibble{0, 8, 4, 12, 2, 10, 6, 14,
                                                                         1, 9, 5, 13, 3, 11, 7, 15};
    const auto shuffle = [&](auto table, auto index) {
        const auto result =
            hn::TableLookupBytes(hn::BitCast(bytes, table), hn::BitCast(bytes, index));
        return UInt(hn::BitCast(UIntTag(), result));
    };
    const UInt swapped = shuffle(a.raw, hn::LoadDup128(bytes, byte_order.data()));
    const auto nibbles = hn::LoadDup128(bytes, reversed_nibble.data());
    return shuffle(nibbles, (swapped & 0x0f0f0f0f).raw) << 4 |
           shuffle(nibbles, (swapped >> 4 & 0x0f0f0f0f).raw);
}

}  // namespace matprev
