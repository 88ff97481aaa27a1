#pragma once

#include <array>
#include <tuple>

#include "contract/model_info.h"
#include "kernel/simd/math.h"

namespace matprev {

/// A row of a parameter table: what the user is told, and the member that receives the value.
template <class Owner, class Value>
struct Param {
    ParamInfo info;
    Value Owner::* member;
};

/// A vector in tangent space: X along u, Y along v and Z out of the surface.
struct Direction {
    Vec3 value;
    bool mapped = false;
};

/// Measured colours can pass 1 a little; values far above it are bytes typed by mistake.
inline constexpr Range reflectance{0, 4};

/// The default is an Rgb or a grey level.
template <class Owner, class Default>
constexpr auto param(std::string_view name, Color Owner::* member, Default fallback, Range range,
                     std::string_view help) {
    return Param<Owner, Color>{{name, ParamKind::color, Rgb(fallback), range, help, {}}, member};
}

template <class Owner>
constexpr auto param(std::string_view name, Direction Owner::* member, Float3 fallback,
                     std::string_view help) {
    return Param<Owner, Direction>{{name, ParamKind::direction, fallback, {}, help, {}}, member};
}

template <class Owner>
constexpr auto param(std::string_view name, Float Owner::* member, float fallback, Range range,
                     std::string_view help) {
    return Param<Owner, Float>{{name, ParamKind::number, Rgb(fallback), range, help, {}}, member};
}

/// A flag that is off by default.
template <class Owner>
constexpr auto param(std::string_view name, bool Owner::* member, std::string_view help) {
    return Param<Owner, bool>{{name, ParamKind::flag, {}, {}, help, {}}, member};
}

/// A choice of the enumerators that `choices` names in order. The first is the default.
template <class Owner, class Enum>
constexpr auto param(std::string_view name, Enum Owner::* member,
                     std::span<const std::string_view> choices, std::string_view help) {
    return Param<Owner, Enum>{{name, ParamKind::choice, {}, {}, help, choices}, member};
}

/// A model's table without the members, as the host reads it.
template <class Model>
inline constexpr auto parameter_infos =
    std::apply([](auto... rows) { return std::array{rows.info...}; }, Model::parameters());

template <class Model>
constexpr size_t index_of_parameter(std::string_view name) {
    const auto& infos = parameter_infos<Model>;
    return size_t(std::ranges::find(infos, name, &ParamInfo::name) - infos.begin());
}

/// Fills a model from its table. `source.varying(i)` gives the i-th parameter for each lane,
/// `source.direction(i)` a Direction, and `source.uniform(i)` a flag or the index of a choice.
template <class Model, class Source>
Model bind_parameters(const Source& source) {
    Model model;
    size_t index = 0;
    const auto fill = [&]<class Owner, class Value>(const Param<Owner, Value>& row) {
        if constexpr (std::is_same_v<Value, Color>) {
            model.*row.member = source.varying(index);
        } else if constexpr (std::is_same_v<Value, Float>) {
            // Constants were validated, but a texel can hold anything.
            model.*row.member = clamp(source.varying(index).x, float(row.info.range.low),
                                      float(row.info.range.high));
        } else if constexpr (std::is_same_v<Value, Direction>) {
            model.*row.member = source.direction(index);
        } else {
            model.*row.member = Value(source.uniform(index));
        }
        ++index;
    };
    static constexpr auto table = Model::parameters();
    std::apply([&](const auto&... rows) { (fill(rows), ...); }, table);
    model.prepare();
    return model;
}

}  // namespace matprev
