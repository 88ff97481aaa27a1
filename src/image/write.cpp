#include "image/write.h"

#include <OpenImageIO/imageio.h>
#include <fmt/format.h>

#include "base/diagnostics.h"
#include "image/codec.h"
#include "image/paint.h"
#include "image/primaries.h"
#include "image/view.h"

namespace matprev {
namespace {

template <class Code>
std::vector<Code> to_integers(const Image& shown) {
    constexpr float max_code = std::numeric_limits<Code>::max();
    std::vector<Code> codes(4 * shown.pixels.size());
    auto code = codes.begin();
    for (const Rgba& pixel : shown.pixels) {
        for (const float value : {pixel.rgb.x, pixel.rgb.y, pixel.rgb.z, pixel.alpha})
            *code++ = Code(int(2 * max_code * value + 1) / 2);
    }
    return codes;
}

std::vector<float> interleave(const Image& image, const Layers& layers, size_t channel_count) {
    std::vector<float> values;
    values.reserve(image.pixels.size() * channel_count);
    const auto add = [&](const Rgba& pixel, size_t count) {
        for (size_t channel = 0; channel < count; ++channel)
            values.push_back(pixel.channel(channel));
    };
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        add(image.pixels[i], 4);
        for (const ExrLayer& layer : layers) add(layer.image->pixels[i], layer.channels.size());
    }
    return values;
}

OIIO::ImageSpec spec_of(const Image& image, OIIO::TypeDesc type, const Metadata& metadata) {
    OIIO::ImageSpec spec(image.width, image.height, 4, type);
    for (const auto& [key, value] : metadata) spec.attribute(key, value);
    return spec;
}

}  // namespace

void require_image_format(const fs::path& file) {
    if (extension_of(file) != ".png" && extension_of(file) != ".exr") {
        throw Error(fmt::format(
            "{}: cannot write this kind of file\n  end the name in .png or .exr", file.string()));
    }
}

std::string encode_png(const Image& shown, const PngFormat& format, const Metadata& metadata,
                       const fs::path& name) {
    const bool deep = format.bits == 16;
    OIIO::ImageSpec spec = spec_of(shown, deep ? OIIO::TypeUInt16 : OIIO::TypeUInt8, metadata);
    spec.attribute("oiio:ColorSpace", format.srgb ? "sRGB" : "unknown");
    spec.attribute("oiio:UnassociatedAlpha", 1);
    // Twice as fast as trying every filter at level 4, for a tenth more bytes.
    constexpr int filter_up = 16;
    spec.attribute("png:filter", filter_up);
    spec.attribute("png:compressionLevel", 2);
    return deep ? encode_image(name, "png", spec, to_integers<uint16_t>(shown).data())
                : encode_image(name, "png", spec, to_integers<uint8_t>(shown).data());
}

void write_png(const fs::path& file, const Image& shown, const PngFormat& format,
               const Metadata& metadata) {
    write_atomically(file, encode_png(shown, format, metadata, file));
}

void write_image(const fs::path& file, const Image& image, const Metadata& metadata,
                 const Layers& layers) {
    require_image_format(file);
    if (extension_of(file) == ".png") {
        const auto shown = [&](int x, int y) { return to_display(image.at(x, y), 255); };
        write_png(file, generate(image.width, image.height, shown), {}, metadata);
        return;
    }
    write_atomically(file, encode_exr(image, metadata, layers, file));
}

std::string encode_exr(const Image& image, const Metadata& metadata, const Layers& layers,
                       const fs::path& name) {
    OIIO::ImageSpec spec = spec_of(image, OIIO::TypeFloat, metadata);
    spec.attribute("oiio:ColorSpace", "lin_rec709");
    spec.attribute("chromaticities", OIIO::TypeDesc(OIIO::TypeDesc::FLOAT, 8),
                   rec709_chromaticities.data());
    spec.attribute("compression", "zip");
    for (const ExrLayer& layer : layers) {
        for (const char channel : layer.channels)
            spec.channelnames.push_back(fmt::format("{}.{}", layer.name, channel));
    }
    spec.nchannels = int(spec.channelnames.size());
    return encode_image(name, "openexr", spec,
                        interleave(image, layers, spec.channelnames.size()).data());
}

}  // namespace matprev
