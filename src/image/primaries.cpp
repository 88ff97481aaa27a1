#include "image/primaries.h"

#include <algorithm>

namespace matprev {
namespace {

Double3 xyz_of(const Chromaticities& xy, size_t point) {
    const double x = xy[2 * point], y = xy[2 * point + 1];
    return {x, y, 1 - x - y};
}

Double3 white_of(const Chromaticities& xy) { return xyz_of(xy, 3) / xyz_of(xy, 3).y; }

/// The primaries, scaled so that they add up to white.
Transform rgb_to_xyz(const Chromaticities& xy) {
    const Transform primaries{xyz_of(xy, 0), xyz_of(xy, 1), xyz_of(xy, 2), {}};
    return primaries * scaling(primaries.inverse().vector(white_of(xy)));
}

/// Bradford's transform, which scales cone responses so that one white becomes the other.
Transform adaptation(const Double3& from, const Double3& to) {
    const Transform cones{
        {0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}, {}};
    return cones.inverse() * scaling(cones.vector(to) / cones.vector(from)) * cones;
}

bool are_alike(const Chromaticities& a, const Chromaticities& b) {
    return std::ranges::equal(a, b, [](float x, float y) { return abs(x - y) < 1e-3f; });
}

}  // namespace

std::optional<Affine<float>> conversion_to_rec709(const Chromaticities& source) {
    if (are_alike(source, rec709_chromaticities)) return {};
    // These say that the channels are X, Y and Z themselves, which need no other white.
    constexpr Chromaticities xyz{1, 0, 0, 1, 0, 0, 1 / 3.0f, 1 / 3.0f};
    const Transform to_xyz =
        are_alike(source, xyz)
            ? Transform()
            : adaptation(white_of(source), white_of(rec709_chromaticities)) * rgb_to_xyz(source);
    const Transform result = rgb_to_xyz(rec709_chromaticities).inverse() * to_xyz;
    // Some programs write zeros.
    const double size = length(result.x) + length(result.y) + length(result.z);
    return size < 100 ? std::optional(result.rounded()) : std::nullopt;
}

}  // namespace matprev
