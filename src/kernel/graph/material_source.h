#pragma once

#include "kernel/geometry/texture.h"
#include "kernel/models/parameters.h"

namespace matprev {

/// Feeds a material's values at one footprint to `bind_parameters`.
struct MaterialSource {
    const MaterialView& material;
    const Footprint& footprint;

    Color varying(size_t index) const {
        const ParamValue& value = material.parameters[index];
        const Color constant(value.constant);
        if (!value.textured()) return constant;
        return max_each(mix(Color(value.low), constant, lookup(value, footprint)), Color());
    }

    Direction direction(size_t index) const {
        const ParamValue& value = material.parameters[index];
        if (!value.textured()) return {Vec3(value.constant)};
        return {lookup_vector(value, footprint), true};
    }

    int uniform(size_t index) const { return int(material.parameters[index].constant.x); }
};

}  // namespace matprev
