#pragma once

#include <array>
#include <bit>

#include "kernel/simd/lanes.h"

// Reads and writes in which every lane has its own index.
namespace matprev {

inline Float gather(const float* table, UInt index) {
    return Float(hn::GatherIndex(FloatTag(), table, hn::BitCast(IntTag(), index.raw)));
}

inline UInt gather(const uint32_t* table, UInt index) {
    return UInt(hn::GatherIndex(UIntTag(), table, hn::BitCast(IntTag(), index.raw)));
}

inline std::array<uint32_t, lanes> unpack(UInt a) {
    std::array<uint32_t, lanes> values;
    a.store(values.data());
    return values;
}

/// Calls `visit(lane)` for each lane of `mask`, in order.
template <class Visit>
void for_each_lane(Mask mask, Visit visit) {
    std::array<uint8_t, 8> bytes{};
    hn::StoreMaskBits(FloatTag(), mask.raw, bytes.data());
    for (auto bits = std::bit_cast<uint64_t>(bytes); bits != 0; bits &= bits - 1) {
        visit(size_t(std::countr_zero(bits)));
    }
}

/// Four 32-bit values that lie side by side in memory, such as an Rgba or a Triangle.
struct Row {
    Vec3 xyz;
    Float w;

    friend Row operator+(const Row& a, const Row& b) { return {a.xyz + b.xyz, a.w + b.w}; }
    friend Row operator-(const Row& a, const Row& b) { return {a.xyz - b.xyz, a.w - b.w}; }
    friend Row operator*(const Row& a, Float b) { return {a.xyz * b, a.w * b}; }
};

namespace detail {

/// A vector whose k-th block of four lanes is the row `index[4 * k]`.
template <class Tag>
auto load_blocks(Tag tag, const float* table, const uint32_t* index) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return hn::LoadU(tag, table + size_t{4} * *index);
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, load_blocks(half, table, index + hn::MaxLanes(half)),
                           load_blocks(half, table, index));
    }
}

}  // namespace detail

/// The `index`-th 16 bytes of `table`. Loading rows and transposing beats four gathers.
inline Row gather_rows(const void* table, UInt index) {
    const FloatTag tag;
    const auto indices = unpack(index);
    const auto load = [&](size_t lane) {
        return detail::load_blocks(tag, static_cast<const float*>(table), &indices[lane]);
    };
    const auto a = load(0), b = load(1), c = load(2), d = load(3);
    const auto xy_even = hn::InterleaveLower(tag, a, c), zw_even = hn::InterleaveUpper(tag, a, c);
    const auto xy_odd = hn::InterleaveLower(tag, b, d), zw_odd = hn::InterleaveUpper(tag, b, d);
    return {{Float(hn::InterleaveLower(tag, xy_even, xy_odd)),
             Float(hn::InterleaveUpper(tag, xy_even, xy_odd)),
             Float(hn::InterleaveLower(tag, zw_even, zw_odd))},
            Float(hn::InterleaveUpper(tag, zw_even, zw_odd))};
}

/// Calls `put(tag, row of value, row of table)` for each lane of `mask`.
template <class Put>
void scatter_rows(void* table, UInt index, const Row& value, Mask mask, Put put) {
    std::array<float, 4 * lanes> rows;
    hn::StoreInterleaved4(value.xyz.x.raw, value.xyz.y.raw, value.xyz.z.raw, value.w.raw,
                          FloatTag(), rows.data());
    const auto indices = unpack(index);
    const hn::FixedTag<float, 4> four;
    for_each_lane(mask, [&](size_t lane) {
        put(four, hn::LoadU(four, &rows[4 * lane]),
            static_cast<float*>(table) + size_t{4} * indices[lane]);
    });
}

/// table[index] = value, in the lanes of `mask`.
inline void store_rows(void* table, UInt index, const Row& value, Mask mask) {
    scatter_rows(table, index, value, mask,
                 [](auto four, auto row, float* to) { hn::Store(row, four, to); });
}

/// table[index] += value, in the lanes of `mask`.
inline void add_rows(void* table, UInt index, const Row& value, Mask mask) {
    scatter_rows(table, index, value, mask, [](auto four, auto row, float* to) {
        hn::Store(hn::Add(hn::Load(four, to), row), four, to);
    });
}

}  // namespace matprev
