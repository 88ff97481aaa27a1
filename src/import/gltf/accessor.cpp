#include "import/gltf/accessor.h"

#include <fmt/format.h>

#include <cstring>
#include <limits>
#include <map>

#include "base/text.h"

namespace matprev::gltf {
namespace {

/// Such an accessor costs the file nothing, however long it is.
constexpr size_t max_elements_without_view = 1 << 24;

/// Calls `visit` with a zero of the type that `owner`'s "componentType" stands for.
template <class Visit>
void with_component_type(const Property& owner, Visit visit) {
    const Property type = owner["componentType"];
    switch (type.count()) {
        case 5120: visit(int8_t{}); break;
        case 5121: visit(uint8_t{}); break;
        case 5122: visit(int16_t{}); break;
        case 5123: visit(uint16_t{}); break;
        case 5125: visit(uint32_t{}); break;
        case 5126: visit(float{}); break;
        default: type.fail(fmt::format("{} is no component type of glTF", type.count()));
    }
}

size_t width_of(const Property& accessor) {
    static const std::map<std::string_view, size_t> widths{
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    const Property type = accessor["type"];
    if (!widths.contains(type.text())) {
        type.fail(fmt::format("found \"{}\"\n  expected SCALAR, VEC2, VEC3, VEC4 or MAT4",
                              excerpt(type.text())));
    }
    return widths.at(type.text());
}

/// `count` elements from the "bufferView" of `source`, of the "componentType" of `typed`.
template <class Number>
std::vector<Number> read_view(const Asset& asset, const Property& source, const Property& typed,
                              size_t count, size_t width) {
    const Property view = asset.root()["bufferViews"].item(source["bufferView"]);
    const std::string_view bytes = asset.view(view);
    const size_t offset = source["byteOffset"].count(0);
    std::vector<Number> numbers;
    with_component_type(typed, [&](auto component) {
        const size_t size = width * sizeof(component),
                     stride = max(view["byteStride"].count(0), size);
        if (count > 0 &&
            (offset + size > bytes.size() || count - 1 > (bytes.size() - offset - size) / stride))
            source.fail(fmt::format("its {} elements reach past the end of their view", count));
        numbers.resize(count * width);
        for (size_t i = 0; i < count; ++i) {
            for (size_t j = 0; j < width; ++j) {
                std::memcpy(&component, &bytes[offset + i * stride + j * sizeof(component)],
                            sizeof(component));
                if constexpr (std::is_integral_v<Number> &&
                              !std::is_unsigned_v<decltype(component)>) {
                    typed.fail("indices must be unsigned integers");
                } else {
                    numbers[i * width + j] = Number(component);
                }
            }
        }
    });
    return numbers;
}

template <class Number>
std::vector<Number> read_accessor(const Asset& asset, const Property& accessor) {
    const size_t count = accessor["count"].count(), width = width_of(accessor);
    std::vector<Number> numbers;
    if (accessor["bufferView"].exists()) {
        numbers = read_view<Number>(asset, accessor, accessor, count, width);
    } else if (count <= max_elements_without_view) {
        numbers.resize(count * width);
    } else {
        accessor.fail(
            fmt::format("it has no data, and more than {} elements", max_elements_without_view));
    }
    const Property sparse = accessor["sparse"];
    if (!sparse.exists()) return numbers;
    const size_t changes = sparse["count"].count();
    const auto places =
        read_view<uint32_t>(asset, sparse["indices"], sparse["indices"], changes, 1);
    const auto values = read_view<Number>(asset, sparse["values"], accessor, changes, width);
    for (size_t i = 0; i < changes; ++i) {
        if (places[i] >= count)
            sparse.fail(fmt::format("index {} is past its {} elements", places[i], count));
        std::copy_n(&values[i * width], width, &numbers[places[i] * width]);
    }
    return numbers;
}

}  // namespace

void normalize_integers(const Property& accessor, std::vector<float>& numbers) {
    if (!accessor["normalized"].flag(false)) return;
    with_component_type(accessor, [&](auto component) {
        if constexpr (std::is_integral_v<decltype(component)>) {
            const auto one = float(std::numeric_limits<decltype(component)>::max());
            for (float& number : numbers) number = max(number / one, -1.0f);
        }
    });
}

Elements read_elements(const Asset& asset, const Property& index, size_t width) {
    const Property accessor = asset.root()["accessors"].item(index);
    if (width_of(accessor) < width)
        index.fail(fmt::format("its accessor must have {} numbers an element", width));
    Elements elements{read_accessor<float>(asset, accessor), width_of(accessor)};
    normalize_integers(accessor, elements.numbers);
    return elements;
}

std::vector<uint32_t> read_indices(const Asset& asset, const Property& index) {
    return read_accessor<uint32_t>(asset, asset.root()["accessors"].item(index));
}

}  // namespace matprev::gltf
