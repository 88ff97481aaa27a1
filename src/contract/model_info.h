#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/color.h"

namespace matprev {

/// A `direction` is in tangent space, and is set by a texture in the form of a normal map.
enum class ParamKind : uint8_t { color, number, flag, choice, direction };

struct Range {
    double low = 0, high = 1;
};

/// One row of a model's parameter table. Validation, help, schema and reference all read it.
struct ParamInfo {
    std::string_view name;
    ParamKind kind;
    Rgb fallback;  ///< The default. A number, 0 or 1, or an index into `choices` fills all three.
    Range range;
    std::string_view help;
    std::span<const std::string_view> choices;
};

/// How a model presents itself to the user.
struct ModelText {
    std::string_view name;
    std::string_view summary;
    std::string_view formula;  ///< R: what the surface shows under a white light of intensity 1.
    std::string_view ambient;  ///< The ambient term of forward shading.
};

/// What a material asks of the objects that have it.
struct MaterialTraits {
    bool cutout = false;    ///< Rays may pass straight through.
    bool oriented = false;  ///< It needs tangents.
    bool solid = false;     ///< It needs to know the inside from the outside.
};

/// The values that a material gives a parameter.
struct ParamSpan {
    Rgb low, high;
    bool textured = false;
};

struct ModelInfo {
    ModelText text;
    bool per_vertex;
    std::span<const ParamInfo> parameters;
    /// Null if the model has none of them.
    MaterialTraits (*traits)(std::span<const ParamSpan> values) noexcept = nullptr;
};

using Models = std::span<const ModelInfo>;

}  // namespace matprev
