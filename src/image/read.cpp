#include "image/read.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <array>
#include <climits>

#include "base/diagnostics.h"
#include "image/codec.h"
#include "image/psd.h"

namespace matprev {
namespace {

constexpr int max_side = 32768;
constexpr size_t max_pixels = size_t{1} << 28;

[[noreturn]] void fail(const fs::path& file, std::string_view reason) {
    throw Error(fmt::format("{}: cannot read the image: {}", file.string(),
                            reason.substr(0, reason.find('\n'))));
}

/// The channels of the file that hold red, green, blue and alpha; -1 for none.
using Channels = std::array<int, 4>;

Channels find_channels(const fs::path& file, const OIIO::ImageSpec& spec, std::string_view format,
                       const std::string& prefix) {
    const auto named = [&](const char* name) { return spec.channelindex(prefix + name); };
    int alpha = prefix.empty() ? spec.alpha_channel : named("A");
    // Photoshop does not say that a channel after the colours is alpha. Game engines take it so.
    if (alpha < 0 && (format == "tiff" || format == "psd") && spec.nchannels != 3)
        alpha = spec.nchannels == 1 ? -1 : min(spec.nchannels - 1, 3);
    for (const auto& names : {std::array{"R", "G", "B"}, std::array{"X", "Y", "Z"}}) {
        const Channels found{named(names[0]), named(names[1]), named(names[2]), alpha};
        if (min({found[0], found[1], found[2]}) >= 0) return found;
        if (spec.nchannels == 2 && alpha < 0 && min(found[0], found[1]) >= 0) return found;
    }
    if (spec.nchannels <= 2) return {0, 0, 0, alpha};
    if (spec.nchannels <= 4) return {0, 1, 2, alpha};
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
template <class Value, class Pixel>
class StripReader {
public:
    using Grow = std::function<void(int)>;
    using Take = std::function<void(int, std::span<Pixel>)>;

    StripReader(const fs::path& file, OIIO::ImageInput& input, const Channels& channels)
        : file_(file), input_(input), spec_(input.spec()), wanted_(channels) {
        for (const int channel : channels) first_ = channel >= 0 ? min(first_, channel) : first_;
        count_ = std::ranges::max(channels) + 1 - first_;
    }

    /// Calls `take` for each row that the file holds, after `grow_to` for at least that many rows.
    void read(const Grow& grow_to, const Take& take) {
        Strip decoded, waiting;
        const int rows = spec_.tile_width > 0 ? spec_.tile_height : 256;
        for (int top = 0; top < spec_.height; top += rows) {
            tbb::parallel_invoke([&] { decode(top, min(rows, spec_.height - top), decoded); },
                                 [&] { convert(waiting, grow_to, take); });
            std::swap(decoded, waiting);
        }
        convert(waiting, grow_to, take);
        grow_to(spec_.full_height);
    }

private:
    struct Strip {
        int top = 0, rows = 0;
        std::vector<Value> values;
    };

    void decode(int top, int rows, Strip& strip) const {
        strip.top = top;
        strip.rows = rows;
        strip.values.resize(size_t(spec_.width) * size_t(rows) * size_t(count_));
        const OIIO::TypeDesc type = OIIO::BaseTypeFromC<Value>::value;
        const int y = spec_.y + top;
        const bool read =
            spec_.tile_width > 0
                ? input_.read_tiles(0, 0, spec_.x, spec_.x + spec_.width, y, y + rows, 0, 1, first_,
                                    first_ + count_, type, strip.values.data())
                : input_.read_scanlines(0, 0, y, y + rows, 0, first_, first_ + count_, type,
                                        strip.values.data());
        // A truncated JPEG reads "successfully", and only leaves an error behind.
        if (!read || input_.has_error()) fail(file_, input_.geterror());
    }

    /// The stored pixels may cover only part of the picture, or overhang it.
    void convert(const Strip& strip, const Grow& grow_to, const Take& take) const {
        const int64_t left = int64_t{spec_.x} - spec_.full_x;
        const int64_t top = int64_t{spec_.y} - spec_.full_y + strip.top;
        const auto within = [](int64_t at, int size) {
            return int(std::clamp<int64_t>(at, 0, size));
        };
        const int first_x = within(left, spec_.full_width);
        const int end_x = within(left + spec_.width, spec_.full_width);
        const int end_y = within(top + strip.rows, spec_.full_height);
        grow_to(end_y);
        tbb::parallel_for(within(top, spec_.full_height), end_y, [&](int y) {
            std::vector<Pixel> row(spec_.full_width);
            for (int x = first_x; x < end_x; ++x)
                row[x] = to_pixel(&strip.values[((y - top) * spec_.width + x - left) * count_]);
            take(y, row);
        });
    }

    Pixel to_pixel(const Value* values) const {
        constexpr Value one = std::is_integral_v<Value> ? std::numeric_limits<Value>::max() : 1;
        const auto at = [&](size_t channel, Value missing = 0) {
            return wanted_[channel] >= 0 ? values[wanted_[channel] - first_] : missing;
        };
        if constexpr (std::is_same_v<Pixel, Codes>) {
            return {at(0), at(1), at(2), at(3, one)};
        } else {
            const auto share = [](Value value) { return float(value) / float(one); };
            return {{share(at(0)), share(at(1)), share(at(2))}, share(at(3, one))};
        }
    }

    const fs::path& file_;
    OIIO::ImageInput& input_;
    OIIO::ImageSpec spec_;
    Channels wanted_;
    int first_ = INT_MAX, count_ = 0;
};

/// OpenImageIO finds a format from the content only of a file on disk.
const char* format_of(const ImageSource& source, std::string_view bytes) {
    static constexpr std::array<std::pair<std::string_view, const char*>, 11> signatures{
        {{"\x89PNG", "png"},
         {"\xff\xd8", "jpeg"},
         {"RIFF", "webp"},
         {"DDS ", "dds"},
         {"v/1\x01", "openexr"},
         {"II", "tiff"},
         {"MM", "tiff"},
         {"8BPS", "psd"},
         {"BM", "bmp"},
         {"GIF8", "gif"},
         {"#?", "hdr"}}};
    for (const auto& [signature, format] : signatures) {
        if (bytes.starts_with(signature)) return format;
    }
    // Targa has no signature, but its second byte is a flag.
    if (bytes.size() > 8 && uint8_t(bytes[1]) <= 1 && bytes.substr(4, 4) != "ftyp") return "targa";
    fail(source.file, bytes.starts_with("\xabKTX")
                          ? "KTX textures are not supported; export PNG, JPEG or WebP"
                          : "an embedded image must be PNG, JPEG, WebP, DDS, EXR, TIFF, PSD, BMP, "
                            "GIF, HDR or TGA");
}

ImageHeader header_of(const OIIO::ImageSpec& spec) {
    ImageHeader header;
    header.width = spec.full_width;
    header.height = spec.full_height;
    if (!spec.format.is_floating_point()) header.max_code = spec.format.size() == 1 ? 255 : 65535;
    for (const OIIO::ParamValue& attribute : spec.extra_attribs) {
        if (attribute.type() == OIIO::TypeString)
            header.metadata[attribute.name().string()] = attribute.get_ustring().string();
    }
    for (const std::string& name : spec.channelnames) {
        if (name.ends_with(".R")) header.layers.insert(name.substr(0, name.size() - 2));
    }
    if (Chromaticities xy{};
        spec.getattribute("chromaticities", OIIO::TypeDesc(OIIO::TypeDesc::FLOAT, 8), xy.data()))
        header.chromaticities = xy;
    return header;
}

}  // namespace

struct ImageReader::File {
    void open(const ImageSource& source) {
        name = source.file;
        OIIO::ImageSpec hints;
        hints.attribute("oiio:UnassociatedAlpha", 1);
        if (!source.bytes) {
            require_file(name);
            input = open_image(name, hints);
            if (!input) fail(name, OIIO::geterror());
            return;
        }
        const char* format = format_of(source, *source.bytes);
        input = OIIO::ImageInput::create(format);
        if (!input) fail(name, OIIO::geterror());
        // It only reads, but OpenImageIO 2 asks for a mutable pointer.
        memory = std::make_unique<OIIO::Filesystem::IOMemReader>(
            const_cast<char*>(source.bytes->data()), source.bytes->size());
        if (!input->set_ioproxy(memory.get()))
            fail(name, fmt::format("this OpenImageIO reads {} only from a file", format));
        if (OIIO::ImageSpec spec; !input->open(name.string(), spec, hints))
            fail(name, input->has_error() ? input->geterror() : "it is damaged");
    }

    /// Whether rows need more than copying.
    bool needs_mending() const { return divides || !alpha.empty(); }

    void mend(int y, std::span<Rgba> row) const {
        for (size_t x = 0; x < row.size(); ++x) {
            Rgba& pixel = row[x];
            if (divides && pixel.alpha > 0) pixel.rgb = pixel.rgb / min(pixel.alpha, 1.0f);
            if (!alpha.empty()) pixel.alpha = alpha[size_t(y) * row.size() + x];
        }
    }

    fs::path name;
    std::unique_ptr<OIIO::Filesystem::IOMemReader> memory;
    OIIO::ImageInput::unique_ptr input;
    Channels channels{};
    std::vector<float> alpha;  ///< A channel that OpenImageIO leaves out.
    bool is_premultiplied = false, divides = false, is_bottom_up = false;
};

ImageReader::ImageReader(const ImageSource& source, const std::string& layer)
    : file_(std::make_unique<File>()) {
    File& file = *file_;
    file.open(source);
    const OIIO::ImageSpec& spec = file.input->spec();
    const std::string_view format = file.input->format_name();
    check_size(file.name, spec.width, spec.height);
    check_size(file.name, spec.full_width, spec.full_height);
    if (spec.depth > 1 || spec.deep) fail(file.name, "it is a volume or a deep image");

    file.channels = find_channels(file.name, spec, format, layer.empty() ? layer : layer + ".");
    if (format == "psd") {
        const std::string stored = source.bytes ? std::string() : read_bytes(file.name);
        file.alpha =
            read_psd_alpha(file.name, source.bytes.value_or(stored), file.channels[3] >= 0);
        if (!file.alpha.empty() && file.alpha.size() != spec.image_pixels())
            fail(file.name, "it changed while it was read");
    }
    const bool may_be_premultiplied =
        spec.alpha_channel >= 0 && spec.get_int_attribute("oiio:UnassociatedAlpha") == 0;
    file.is_premultiplied = may_be_premultiplied && (format == "openexr" || format == "tiff");
    // OpenImageIO 2.4 multiplies WebP's colours by alpha, whatever it is asked.
    file.divides = may_be_premultiplied && format == "webp";

    // Radiance files may store their rows from the bottom. A camera's orientation tag in other
    // formats is ignored, as game engines ignore it.
    constexpr int top_down = 1, bottom_up = 4;
    const int orientation = format == "hdr" ? spec.get_int_attribute("Orientation", 1) : top_down;
    file.is_bottom_up = orientation == bottom_up;
    if (orientation != top_down && orientation != bottom_up)
        fail(file.name, "its rows do not run from left to right");

    header_ = header_of(spec);
    header_.is_grey = file.channels[0] == file.channels[1];
    header_.has_alpha = file.channels[3] >= 0 || !file.alpha.empty();
}

ImageReader::~ImageReader() = default;

void ImageReader::straighten_alpha() { file_->divides = file_->divides || file_->is_premultiplied; }

Raster<Codes> ImageReader::read_codes() {
    if (file_->needs_mending() || file_->input->spec().format != OIIO::TypeUInt8) {
        return read<Codes>([](int /*y*/, std::span<Rgba> row, Codes* pixels) {
            const auto code = [](float value) {
                return uint8_t(std::lrint(saturate(value) * 255));
            };
            for (const auto& [rgb, alpha] : row)
                *pixels++ = {code(rgb.x), code(rgb.y), code(rgb.z), code(alpha)};
        });
    }
    Raster<Codes> image = reserved<Codes>();
    StripReader<uint8_t, Codes>(file_->name, *file_->input, file_->channels)
        .read([&](int rows) { image.grow_to(rows); },
              [&](int y, std::span<Codes> row) { std::ranges::copy(row, &image.at(0, y)); });
    return image;
}

void ImageReader::read_rows(const std::function<void(int)>& grow_to,
                            const std::function<void(int, std::span<Rgba>)>& take) {
    const File& file = *file_;
    const auto mend_and_take = [&](int y, std::span<Rgba> row) {
        if (file.needs_mending()) file.mend(y, row);
        take(file.is_bottom_up ? header_.height - 1 - y : y, row);
    };
    if (file.is_bottom_up) grow_to(header_.height);
    const auto read_as = [&]<class Value>(Value /*type*/) {
        StripReader<Value, Rgba>(file.name, *file.input, file.channels)
            .read(grow_to, mend_and_take);
    };
    const OIIO::TypeDesc type = file.input->spec().format;
    if (type == OIIO::TypeUInt8) {
        read_as(uint8_t{});
    } else if (type == OIIO::TypeUInt16) {
        read_as(uint16_t{});
    } else {
        read_as(float{});
    }
}

StoredImage read_image(const ImageSource& source, const std::string& layer) {
    ImageReader reader(source, layer);
    const ImageHeader& header = reader.header();
    return {reader.read<Rgba>([](int /*y*/, std::span<Rgba> row, Rgba* pixels) {
                std::ranges::copy(row, pixels);
            }),
            header.max_code, header.metadata, header.layers};
}

bool is_image_name(const fs::path& file) {
    static const std::set<std::string> extensions{".bmp", ".dpx", ".exr", ".hdr",  ".jpeg", ".jpg",
                                                  ".png", ".tga", ".tif", ".tiff", ".webp"};
    return extensions.contains(extension_of(file));
}

}  // namespace matprev
