#pragma once

#include <array>
#include <bit>
#include <utility>

#include "simd/memory.h"

namespace matprev {

/// A list in structure-of-arrays form, written and read a whole vector at a time.
/// `Item` is any struct that consists of Floats and UInts; each gets an array of its own.
template <class Item, size_t Capacity>
class Queue {
public:
    size_t size() const { return size_; }
    bool full() const { return size_ + lanes > Capacity; }
    void clear() { size_ = 0; }

    /// Appends the lanes of `keep`, leaving no gaps.
    void push(const Item& item, Mask keep) {
        const size_t kept = count(keep);
        if (kept == lanes) {
            store(size_, item);
        } else if (kept > 0) {
            const auto order = hn::Compress(UInt::counting_from(0).raw, as_uint_mask(keep));
            const auto indices = hn::IndicesFromVec(FloatTag(), order);
            const auto values = std::bit_cast<Fields>(item);
            for_each_field([&, at = size_](size_t field) {
                Float(hn::TableLookupLanes(values[field].raw, indices)).store(&arrays_[field][at]);
            });
        }
        size_ += kept;
    }

    Item load(size_t first) const {
        Fields values;
        for_each_field([&](size_t field) { values[field] = Float::load(&arrays_[field][first]); });
        return std::bit_cast<Item>(values);
    }

    void store(size_t first, const Item& item) {
        const auto values = std::bit_cast<Fields>(item);
        for_each_field([&](size_t field) { values[field].store(&arrays_[field][first]); });
    }

    Item gather(UInt index) const {
        Fields values;
        for_each_field(
            [&](size_t field) { values[field] = matprev::gather(arrays_[field].data(), index); });
        return std::bit_cast<Item>(values);
    }

    /// Overwrites the items at `index` with the lanes of `mask`.
    void scatter(UInt index, const Item& item, Mask mask) {
        const auto values = std::bit_cast<std::array<std::array<float, lanes>, field_count>>(item);
        const auto indices = unpack(index);
        for_each_lane(mask, [&](size_t lane) {
            for_each_field(
                [&](size_t field) { arrays_[field][indices[lane]] = values[field][lane]; });
        });
    }

    /// Calls `visit(item, active, first)` for each vector. Inactive lanes repeat the last item,
    /// so that they are safe to compute with and to use as indices.
    template <class Visit>
    void for_each(Visit visit) {
        const size_t end = size_;
        if (end % lanes != 0) {
            for (auto& array : arrays_) Float(array[end - 1]).store(&array[end]);
        }
        for (size_t first = 0; first < end; first += lanes) {
            visit(load(first), first_lanes(end - first), first);
        }
    }

private:
    static constexpr size_t field_count = sizeof(Item) / sizeof(Float);
    using Fields = std::array<Float, field_count>;

    static auto as_uint_mask(Mask mask) { return hn::RebindMask(UIntTag(), mask.raw); }

    /// Unrolled, so that fields stay in registers and unused ones are never loaded.
    template <class Visit>
    static void for_each_field(Visit visit) {
        [&]<size_t... Field>(std::index_sequence<Field...>) {
            (visit(Field), ...);
        }(std::make_index_sequence<field_count>());
    }

    // The padding takes the last vector's overhang and spreads the arrays over cache sets.
    alignas(64) std::array<std::array<float, Capacity + 16>, field_count> arrays_{};
    size_t size_ = 0;
};

}  // namespace matprev
