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
std::array<int, 3> color_channels(const fs::path& file, const OIIO::ImageSpec& spec,
                                  const std::string& prefix) {
    for (const auto& names : {std::array{"R", "G", "B"}, std::array{"X", "Y", "Z"}}) {
        const std::array found{spec.channelindex(prefix + names[0]),
                               spec.channelindex(prefix + names[1]),
                               spec.channelindex(prefix + names[2])};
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

/// Reads a strip at a time, so that a large image is in memory only once.
Image read_pixels(const fs::path& file, OIIO::ImageInput& input, const std::string& prefix) {
    const OIIO::ImageSpec spec = input.spec();
    const std::array<int, 3> rgb = color_channels(file, spec, prefix);
    const int alpha = prefix.empty() ? spec.alpha_channel : spec.channelindex(prefix + "A");
    const bool tiled = spec.tile_width > 0;
    const int strip = tiled ? spec.tile_height : 256;
    const auto channels = size_t(spec.nchannels);
    std::vector<float> values(size_t(spec.width) * size_t(strip) * channels);

    Image image(spec.full_width, spec.full_height, Image::Room::for_mips);
    for (int top = spec.y; top < spec.y + spec.height; top += strip) {
        const int bottom = min(top + strip, spec.y + spec.height);
        const bool read =
            tiled ? input.read_tiles(0, 0, spec.x, spec.x + spec.width, top, bottom, 0, 1, 0,
                                     spec.nchannels, OIIO::TypeFloat, values.data())
                  : input.read_scanlines(0, 0, top, bottom, 0, 0, spec.nchannels, OIIO::TypeFloat,
                                         values.data());
        // A truncated JPEG reads "successfully", and only leaves an error behind.
        if (!read || input.has_error()) fail(file, input.geterror());

        // The stored pixels may cover only part of the picture, or overhang it.
        for (int y = max(top, spec.full_y); y < min(bottom, spec.full_y + spec.full_height); ++y) {
            for (int x = max(spec.x, spec.full_x);
                 x < min(spec.x + spec.width, spec.full_x + spec.full_width); ++x) {
                const float* pixel =
                    &values[(size_t(y - top) * size_t(spec.width) + size_t(x - spec.x)) * channels];
                image.at(x - spec.full_x, y - spec.full_y) = {
                    {pixel[rgb[0]], pixel[rgb[1]], pixel[rgb[2]]}, alpha >= 0 ? pixel[alpha] : 1};
            }
        }
    }
    return image;
}

/// Radiance files may store their rows from the bottom. A camera's orientation tag in other
/// formats is ignored, as game engines ignore it.
void put_top_row_first(const fs::path& file, int orientation, Image& image) {
    constexpr int top_down = 1, bottom_up = 4;
    if (orientation == top_down) return;
    if (orientation != bottom_up) fail(file, "its rows do not run from left to right");
    for (int y = 0; y < image.height / 2; ++y) {
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + image.width,
                         &image.at(0, image.height - 1 - y));
    }
}

}  // namespace

StoredImage read_image(const fs::path& file, const std::string& layer) {
    require_file(file);
    OIIO::ImageSpec hints;
    hints.attribute("oiio:UnassociatedAlpha", 1);
    const auto input = OIIO::ImageInput::open(file.string(), &hints);
    if (!input) fail(file, OIIO::geterror());

    const OIIO::ImageSpec spec = input->spec();
    check_size(file, spec.width, spec.height);
    check_size(file, spec.full_width, spec.full_height);
    if (spec.depth > 1 || spec.deep) fail(file, "it is a volume or a deep image");

    StoredImage stored{read_pixels(file, *input, layer.empty() ? layer : layer + ".")};
    if (!spec.format.is_floating_point()) stored.max_code = spec.format.size() == 1 ? 255 : 65535;
    for (const OIIO::ParamValue& attribute : spec.extra_attribs) {
        if (attribute.type() == OIIO::TypeString)
            stored.metadata[attribute.name().string()] = attribute.get_ustring().string();
    }
    for (const std::string& name : spec.channelnames) {
        if (name.ends_with(".R")) stored.layers.insert(name.substr(0, name.size() - 2));
    }
    if (std::string_view(input->format_name()) == "hdr") {
        put_top_row_first(file, spec.get_int_attribute("Orientation", 1), stored.image);
    }
    return stored;
}

bool is_image_name(const fs::path& file) {
    static const std::set<std::string> extensions{".bmp", ".dpx", ".exr", ".hdr",  ".jpeg", ".jpg",
                                                  ".png", ".tga", ".tif", ".tiff", ".webp"};
    return extensions.contains(extension_of(file));
}

}  // namespace matprev
