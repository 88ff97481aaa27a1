#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <cstring>
#include <utility>

#include "kernel/simd/memory.h"

namespace matprev {

/// A list in structure-of-arrays form, written and read a whole vector at a time.
/// `Item` is any struct that consists of Floats and UInts; each gets an array of its own.
template <class Item, size_t Capacity>
class Queue {
public:
    /// A bit for each vector.
    using Selection = std::bitset<Capacity / lanes>;

    size_t size() const { return size_; }
    bool full() const { return size_ + lanes > Capacity; }
    void clear() { size_ = 0; }

    /// Appends the lanes of `keep`, leaving no gaps.
    void push(const Item& item, Mask keep) {
        const size_t first = size_;
        size_ += count(keep);
        if (size_ == first) return;
        const auto order =
            hn::Compress(UInt::counting_from(0).raw, hn::RebindMask(UIntTag(), keep.raw));
        const auto indices = hn::IndicesFromVec(FloatTag(), order);
        for_each_field([&](size_t field) {
            Float(hn::TableLookupLanes(get(item, field).raw, indices))
                .store(&arrays_[field][first]);
        });
    }

    Item load(size_t first) const {
        return assemble([&](size_t field) { return Float::load(&arrays_[field][first]); });
    }

    void store(size_t first, const Item& item) {
        for_each_field([&](size_t field) { get(item, field).store(&arrays_[field][first]); });
    }

    Item gather(UInt index) const {
        return assemble(
            [&](size_t field) { return matprev::gather(arrays_[field].data(), index); });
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

    template <class Visit>
    void for_each_of(const Selection& selection, Visit visit) {
        for_each([&](const Item& item, Mask active, size_t first) {
            if (selection[first / lanes]) visit(item, active, first);
        });
    }

private:
    static constexpr size_t field_count = sizeof(Item) / sizeof(Float);

    // Fields are copied one by one: a cast of the whole struct makes GCC copy it through memory.
    static Float get(const Item& item, size_t field) {
        Float value;
        std::memcpy(&value.raw, reinterpret_cast<const char*>(&item) + field * sizeof(Float),
                    sizeof(Float));
        return value;
    }

    template <class Field>
    static Item assemble(Field value_of) {
        Item item;
        for_each_field([&](size_t field) {
            const Float value = value_of(field);
            std::memcpy(reinterpret_cast<char*>(&item) + field * sizeof(Float), &value.raw,
                        sizeof(Float));
        });
        return item;
    }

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
