#include "image/read.h"

#include <OpenImageIO/imageio.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "base/diagnostics.h"

namespace matprev {
namespace {

constexpr int max_side = 32768;
constexpr size_t max_pixels = size_t{1} << 28;

[[noreturn]] void fail(const fs::path& file, std::string_view reason) {
    throw Error(fmt::format("{}: cannot read the image: {}", file.string(),
                            reason.substr(0, reason.find('\n'))));
}

/// The channels that hold red, green and blue.
std::array<int, 3> color_channels(const fs::path& file, const OIIO::ImageSpec& spec) {
    for (const auto& names : {std::array{"R", "G", "B"}, std::array{"X", "Y", "Z"}}) {
        const std::array found{spec.channelindex(names[0]), spec.channelindex(names[1]),
                               spec.channelindex(names[2])};
        if (std::ranges::min(found) >= 0) return found;
    }
    if (spec.nchannels <= 2) return {0, 0, 0};
    if (spec.nchannels <= 4) return {0, 1, 2};
    fail(file,
         fmt::format("it has no R, G and B channels, only {}", fmt::join(spec.channelnames, ", ")));
}

void check_size(const fs::path& file, int width, int height) {
    if (min(width, height) < 1 || max(width, height) > max_side ||
        size_t(width) * size_t(height) > max_pixels) {
        fail(file, fmt::format("it is {}x{}; the limits are {} a side and {} pixels", width, height,
                               max_side, max_pixels));
    }
}

}  // namespace

StoredImage read_image(const fs::path& file) {
    require_file(file);
    OIIO::ImageSpec hints;
    hints.attribute("oiio:UnassociatedAlpha", 1);
    const auto input = OIIO::ImageInput::open(file.string(), &hints);
    if (!input) fail(file, OIIO::geterror());

    const OIIO::ImageSpec spec = input->spec();
    check_size(file, spec.width, spec.height);
    check_size(file, spec.full_width, spec.full_height);
    if (spec.depth > 1 || spec.deep) fail(file, "it is a volume or a deep image");
    const std::array<int, 3> rgb = color_channels(file, spec);

    const auto channels = size_t(spec.nchannels);
    std::vector<float> values(spec.image_pixels() * channels);
    // A truncated JPEG reads "successfully", and only leaves an error behind.
    if (!input->read_image(0, 0, 0, spec.nchannels, OIIO::TypeFloat, values.data()) ||
        input->has_error()) {
        fail(file, input->geterror());
    }

    // The stored pixels may cover only part of the picture, or overhang it.
    StoredImage stored{Image(spec.full_width, spec.full_height), !spec.format.is_floating_point()};
    const int left = spec.x - spec.full_x, top = spec.y - spec.full_y;
    for (int y = max(top, 0); y < min(top + spec.height, spec.full_height); ++y) {
        for (int x = max(left, 0); x < min(left + spec.width, spec.full_width); ++x) {
            const float* pixel =
                &values[(size_t(y - top) * size_t(spec.width) + size_t(x - left)) * channels];
            stored.image.at(x, y) = {{pixel[rgb[0]], pixel[rgb[1]], pixel[rgb[2]]},
                                     spec.alpha_channel >= 0 ? pixel[spec.alpha_channel] : 1};
        }
    }
    return stored;
}

}  // namespace matprev
