#include "image/read.h"

#include <OpenImageIO/imageio.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <array>
#include <climits>

#include "base/diagnostics.h"
#include "image/codec.h"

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

/// Decodes one strip of rows while it converts the one before, so that a large image is in memory
/// only once. `Value` is the file's own type for 8 and 16 bits, and otherwise float.
template <class Value, class Pixel = Rgba>
class StripReader {
public:
    StripReader(const fs::path& file, OIIO::ImageInput& input, const std::string& prefix)
        : file_(file),
          input_(input),
          spec_(input.spec()),
          rgb_(color_channels(file, spec_, prefix)),
          alpha_(prefix.empty() ? spec_.alpha_channel : spec_.channelindex(prefix + "A")),
          first_channel_(min(std::ranges::min(rgb_), alpha_ < 0 ? INT_MAX : alpha_)),
          channels_(max(std::ranges::max(rgb_), alpha_) + 1 - first_channel_),
          strip_rows_(spec_.tile_width > 0 ? spec_.tile_height : 256) {}

    Raster<Pixel> read() {
        image_.width = spec_.full_width;
        image_.height = spec_.full_height;
        image_.reserve(mip_levels(image_.width, image_.height).back().end());
        Strip decoded, waiting;
        for (int top = 0; top < spec_.height; top += strip_rows_) {
            tbb::parallel_invoke([&] { decode(top, decoded); }, [&] { convert(waiting); });
            std::swap(decoded, waiting);
        }
        convert(waiting);
        grow_to(image_.height);
        return std::move(image_);
    }

private:
    struct Strip {
        int top = 0, rows = 0;
        std::vector<Value> values;
    };

    void decode(int top, Strip& strip) const {
        strip.top = top;
        strip.rows = min(strip_rows_, spec_.height - top);
        strip.values.resize(size_t(spec_.width) * size_t(strip.rows) * size_t(channels_));
        const OIIO::TypeDesc type = OIIO::BaseTypeFromC<Value>::value;
        const int y = spec_.y + top, end_channel = first_channel_ + channels_;
        const bool read =
            spec_.tile_width > 0
                ? input_.read_tiles(0, 0, spec_.x, spec_.x + spec_.width, y, y + strip.rows, 0, 1,
                                    first_channel_, end_channel, type, strip.values.data())
                : input_.read_scanlines(0, 0, y, y + strip.rows, 0, first_channel_, end_channel,
                                        type, strip.values.data());
        // A truncated JPEG reads "successfully", and only leaves an error behind.
        if (!read || input_.has_error()) fail(file_, input_.geterror());
    }

    /// The stored pixels may cover only part of the picture, or overhang it.
    void convert(const Strip& strip) {
        const int64_t left = int64_t{spec_.x} - spec_.full_x;
        const int64_t top = int64_t{spec_.y} - spec_.full_y + strip.top;
        const auto within = [](int64_t at, int size) {
            return int(std::clamp<int64_t>(at, 0, size));
        };
        const int first_x = within(left, image_.width);
        const int end_x = within(left + spec_.width, image_.width);
        const int end_y = within(top + strip.rows, image_.height);
        grow_to(end_y);
        tbb::parallel_for(within(top, image_.height), end_y, [&](int y) {
            for (int x = first_x; x < end_x; ++x)
                image_.at(x, y) =
                    to_pixel(&strip.values[((y - top) * spec_.width + x - left) * channels_]);
        });
    }

    Pixel to_pixel(const Value* values) const {
        constexpr Value one = std::is_integral_v<Value> ? std::numeric_limits<Value>::max() : 1;
        const auto at = [&](int channel) {
            return channel >= 0 ? values[channel - first_channel_] : one;
        };
        if constexpr (std::is_same_v<Pixel, Codes>) {
            return {at(rgb_[0]), at(rgb_[1]), at(rgb_[2]), at(alpha_)};
        } else {
            const auto share = [&](int channel) { return float(at(channel)) / float(one); };
            return {{share(rgb_[0]), share(rgb_[1]), share(rgb_[2])}, share(alpha_)};
        }
    }

    /// Memory is touched only as rows arrive, so a file that is cut short fails before it fills
    /// any.
    void grow_to(int rows) {
        image_.pixels.resize(max(image_.pixels.size(), size_t(rows) * size_t(image_.width)));
    }

    const fs::path& file_;
    OIIO::ImageInput& input_;
    OIIO::ImageSpec spec_;
    std::array<int, 3> rgb_;
    int alpha_, first_channel_, channels_, strip_rows_;
    Raster<Pixel> image_;
};

Image read_pixels(const fs::path& file, OIIO::ImageInput& input, const std::string& prefix) {
    const OIIO::TypeDesc type = input.spec().format;
    if (type == OIIO::TypeUInt8) return StripReader<uint8_t>(file, input, prefix).read();
    if (type == OIIO::TypeUInt16) return StripReader<uint16_t>(file, input, prefix).read();
    return StripReader<float>(file, input, prefix).read();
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

OIIO::ImageInput::unique_ptr open_checked(const fs::path& file) {
    require_file(file);
    OIIO::ImageSpec hints;
    hints.attribute("oiio:UnassociatedAlpha", 1);
    auto input = open_image(file, hints);
    if (!input) fail(file, OIIO::geterror());

    const OIIO::ImageSpec& spec = input->spec();
    check_size(file, spec.width, spec.height);
    check_size(file, spec.full_width, spec.full_height);
    if (spec.depth > 1 || spec.deep) fail(file, "it is a volume or a deep image");
    return input;
}

}  // namespace

std::optional<Raster<Codes>> read_codes(const fs::path& file, size_t min_pixels) {
    const auto input = open_checked(file);
    if (input->spec().format != OIIO::TypeUInt8 || input->spec().image_pixels() < min_pixels)
        return {};
    return StripReader<uint8_t, Codes>(file, *input, {}).read();
}

StoredImage read_image(const fs::path& file, const std::string& layer) {
    const auto input = open_checked(file);
    const OIIO::ImageSpec spec = input->spec();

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
