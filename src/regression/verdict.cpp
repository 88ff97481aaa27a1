#include "regression/verdict.h"

#include <fmt/format.h>

#include <array>

#include "image/paint.h"

namespace matprev {
namespace {

std::optional<Verdict> rule_out_non_finite(const Image& image, std::string_view role) {
    // Zero times a finite value is 0, and times anything else NaN.
    const auto is_faulty = [](const Rgba& pixel) {
        return std::isnan(0 * pixel.rgb.x + 0 * pixel.rgb.y + 0 * pixel.rgb.z + 0 * pixel.alpha);
    };
    const auto first = std::ranges::find_if(image.pixels, is_faulty);
    if (first == image.pixels.end()) return {};
    const auto index = first - image.pixels.begin();
    return Verdict{
        false,
        fmt::format("the {} image has NaN or infinity in {} of its pixels, first at ({}, {})", role,
                    std::ranges::count_if(image.pixels, is_faulty), index % image.width,
                    index / image.width),
        {}};
}

}  // namespace

std::optional<Verdict> rule_out(const Image& reference, const Image& test) {
    if (reference.width != test.width || reference.height != test.height) {
        return Verdict{
            false,
            fmt::format("the sizes differ: the reference is {}x{} and the test image is {}x{}",
                        reference.width, reference.height, test.width, test.height),
            {}};
    }
    auto fault = rule_out_non_finite(test, "test");
    return fault ? fault : rule_out_non_finite(reference, "reference");
}

Image heat_map(const Verdict& verdict, const Image& like) {
    static constexpr std::array<Rgb, 5> stops{
        Rgb(0), {0.3f, 0.07f, 0.5f}, {0.72f, 0.2f, 0.45f}, {1, 0.55f, 0.3f}, {1, 1, 0.75f}};
    constexpr float lowest_peak = 1.0f / 64;
    // Images that could not be compared are wrong everywhere.
    const std::vector<float>& heat =
        verdict.heat.empty() ? std::vector(like.pixels.size(), 1.0f) : verdict.heat;
    const float peak = std::clamp(std::ranges::max(heat), lowest_peak, 1.0f);
    return generate(like.width, like.height, [&](size_t x, size_t y) {
        // The root keeps faint differences visible beside strong ones.
        const float position = 4 * sqrt(saturate(heat[y * size_t(like.width) + x] / peak));
        const size_t below = min(size_t(position), size_t{3});
        return Rgba{decode_srgb(mix(stops[below], stops[below + 1], position - float(below))), 1};
    });
}

}  // namespace matprev
