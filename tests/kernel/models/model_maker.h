#pragma once

#include <map>
#include <numeric>

#include "kernel/models/parameters.h"
#include "kernel/sampling/statistics.h"

namespace matprev {

using Values = std::map<std::string_view, float>;

template <class Model>
Model make(const Values& values) {
    struct Source {
        const Values& values;

        float at(size_t index) const {
            const ParamInfo& info = parameter_infos<Model>[index];
            return values.contains(info.name) ? values.at(info.name) : info.fallback.x;
        }
        Color varying(size_t index) const { return Color(at(index)); }
        Direction direction(size_t index) const {
            return {Vec3(parameter_infos<Model>[index].fallback)};
        }
        int uniform(size_t index) const { return int(at(index)); }
    };
    return bind_parameters<Model>(Source{values});
}

inline Vec3 up() { return {0, 0, 1}; }
inline Vec3 tilted(double degrees) {
    return {float(sin(radians(degrees))), 0, float(cos(radians(degrees)))};
}

template <class Function>
double integral(Function function) {
    const std::vector<double> cells = SphereCells::integrate(function);
    return std::accumulate(cells.begin(), cells.end(), 0.0);
}

}  // namespace matprev
