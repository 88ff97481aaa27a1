#pragma once

#include <optional>
#include <string_view>

#include "spec/material_graph.h"

namespace matprev::materialx {

enum class Primaries : uint8_t { rec709, ap1, ap0, p3, adobe, rec2020 };

/// A colour space that MaterialX documents name.
struct NamedColorSpace {
    static constexpr float srgb_curve = 0;

    /// Nothing if the name is unknown.
    static std::optional<NamedColorSpace> find(std::string_view name);

    /// Undoes the transfer curve. Here and below, a fourth channel is alpha and stays as it is.
    Values to_linear(Values color) const;

    Primaries primaries = Primaries::rec709;
    float gamma = 1;
};

/// Whether the name says that values are not to be converted.
bool is_data_space(std::string_view name);

/// Between linear spaces, with the Bradford adaptation of their whites.
Values to_rec709(Values color, Primaries from);
Values from_rec709(Values color, Primaries to);

}  // namespace matprev::materialx
