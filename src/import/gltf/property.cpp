#include "import/gltf/property.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/diagnostics.h"

namespace matprev::gltf {

void Property::fail(std::string_view problem) const {
    throw Error(fmt::format("{}: {}", place_, problem));
}

void Property::require(bool holds, std::string_view expected) const {
    if (holds) return;
    if (!exists()) fail(fmt::format("this is missing\n  expected {}", expected));
    fail(fmt::format("found {}\n  expected {}",
                     value_->is_structured() ? fmt::format("an {}", value_->type_name())
                                             : excerpt(dump(*value_)),
                     expected));
}

Property Property::operator[](const std::string& key) const {
    const nlohmann::json* member = nullptr;
    if (exists()) {
        require(value_->is_object(), "an object");
        // Some exporters write null for what they leave out.
        if (const auto found = value_->find(key); found != value_->end() && !found->is_null())
            member = &*found;
    }
    return {member, place_ + '/' + key};
}

std::vector<std::string> Property::keys() const {
    std::vector<std::string> names;
    if (!exists() || !value_->is_object()) return names;
    for (const auto& member : value_->items()) names.push_back(member.key());
    return names;
}

size_t Property::size() const {
    if (!exists()) return 0;
    require(value_->is_array(), "a list");
    return value_->size();
}

Property Property::item(size_t index) const {
    return {index < size() ? &(*value_)[index] : nullptr, place_ + '/' + std::to_string(index)};
}

std::vector<Property> Property::items() const {
    std::vector<Property> list;
    list.reserve(size());
    for (size_t i = 0; i < size(); ++i) list.push_back(item(i));
    return list;
}

Property Property::item(const Property& index) const {
    if (index.count() >= size()) {
        index.fail(fmt::format("index {} is past the file's {} {}", index.count(), size(),
                               place_.substr(place_.rfind('/') + 1)));
    }
    return item(index.count());
}

size_t Property::count() const {
    const double value = exists() && value_->is_number() ? value_->get<double>() : -1;
    require(value >= 0 && value < 0x1p40 && value == std::floor(value), "a whole number from 0");
    return size_t(value);
}

double Property::number(double fallback) const {
    if (!exists()) return fallback;
    require(value_->is_number(), "a number");
    // Exporters write the largest float or double for "infinite".
    return std::clamp(value_->get<double>(), -1e30, 1e30);
}

bool Property::flag(bool fallback) const {
    if (!exists()) return fallback;
    require(value_->is_boolean(), "true or false");
    return value_->get<bool>();
}

std::string_view Property::text() const {
    if (!exists()) return {};
    require(value_->is_string(), "text");
    return value_->get_ref<const std::string&>();
}

void Property::read_numbers(std::span<double> values) const {
    require(size() == values.size(), fmt::format("{} numbers", values.size()));
    for (size_t i = 0; i < values.size(); ++i) values[i] = item(i).number(0);
}

}  // namespace matprev::gltf
