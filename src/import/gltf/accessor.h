#pragma once

#include "import/gltf/asset.h"

namespace matprev::gltf {

/// The elements of an accessor, each of `width` numbers.
struct Elements {
    std::vector<float> numbers;
    size_t width = 1;

    size_t size() const { return numbers.size() / width; }
    const float* at(size_t element) const { return &numbers[element * width]; }
    Float3 triple(size_t element) const { return {at(element)[0], at(element)[1], at(element)[2]}; }
};

/// The accessor that `index` points at, which must have `width` numbers an element or more.
Elements read_elements(const Asset& asset, const Property& index, size_t width);

std::vector<uint32_t> read_indices(const Asset& asset, const Property& index);

/// Takes the integers of a normalised accessor to 0..1 or -1..1.
void normalize_integers(const Property& accessor, std::vector<float>& numbers);

}  // namespace matprev::gltf
