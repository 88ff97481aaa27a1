#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "base/vector.h"

namespace matprev::gltf {

/// A value in a glTF file's JSON, which may be absent. One of the wrong type is an Error that names
/// its place.
class Property {
public:
    Property(const nlohmann::json* value, std::string place)
        : value_(value), place_(std::move(place)) {}

    bool exists() const { return value_ != nullptr; }
    const std::string& place() const { return place_; }
    [[noreturn]] void fail(std::string_view problem) const;

    Property operator[](const std::string& key) const;
    Property extension(const std::string& name) const { return (*this)["extensions"][name]; }
    std::vector<std::string> keys() const;

    /// Of a list.
    size_t size() const;
    Property item(size_t index) const;
    std::vector<Property> items() const;
    /// The item that `index` points at.
    Property item(const Property& index) const;

    /// Fails if it is absent.
    size_t count() const;
    size_t count(size_t fallback) const { return exists() ? count() : fallback; }
    double number(double fallback) const;
    bool flag(bool fallback) const;
    std::string_view text() const;

    template <size_t Size>
    std::array<double, Size> numbers(std::array<double, Size> values) const {
        if (exists()) read_numbers(values);
        return values;
    }
    Double3 triple(double fallback) const {
        const auto [x, y, z] = numbers<3>({fallback, fallback, fallback});
        return {x, y, z};
    }

private:
    void require(bool holds, std::string_view expected) const;
    void read_numbers(std::span<double> values) const;

    const nlohmann::json* value_;
    std::string place_;
};

}  // namespace matprev::gltf
