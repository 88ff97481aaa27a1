#pragma once

#include <optional>
#include <string_view>

#include "image/primaries.h"
#include "spec/material.h"

namespace matprev {

/// A colour space that MaterialX documents name.
struct NamedColorSpace {
    enum class Primaries : uint8_t { rec709, ap1, p3, adobe };
    static constexpr float srgb_curve = 0;

    /// Nothing if the name is unknown.
    static std::optional<NamedColorSpace> find(std::string_view name);

    Rgb to_linear_rec709(const Rgb& color) const;
    /// The nearest that an image can be read as, and whether that is this very space.
    std::pair<Encoding, bool> as_encoding() const;

    Primaries primaries = Primaries::rec709;
    float gamma = 1;
};

}  // namespace matprev
