#include "image/write.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <fmt/format.h>

#include <array>

#include "base/diagnostics.h"
#include "image/view.h"

namespace matprev {
namespace {

using Bytes = std::vector<unsigned char>;

Bytes to_bytes(const Image& image) {
    Bytes bytes;
    bytes.reserve(4 * image.pixels.size());
    for (const Rgba& pixel : image.pixels) {
        const Rgba shown = to_display(pixel, 255) * 255;
        for (size_t i = 0; i < 4; ++i)
            bytes.push_back(static_cast<unsigned char>(std::lrint(shown.channel(i))));
    }
    return bytes;
}

std::vector<Rgba> interleave(const Image& image, const Layers& layers) {
    std::vector<Rgba> pixels;
    pixels.reserve(image.pixels.size() * (1 + layers.size()));
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        pixels.push_back(image.pixels[i]);
        for (const auto& [name, layer] : layers) pixels.push_back(layer->pixels[i]);
    }
    return pixels;
}

/// Encodes in memory, because OpenImageIO can take a short write to a file for a success.
void encode(const fs::path& file, const char* format, const OIIO::ImageSpec& spec,
            const void* pixels) {
    Bytes bytes;
    OIIO::Filesystem::IOVecOutput memory(bytes);
    const auto output = OIIO::ImageOutput::create(format, &memory);
    if (!output || !output->open(file.string(), spec) ||
        !output->write_image(spec.format, pixels) || !output->close()) {
        throw Error(fmt::format("{}: cannot encode the image: {}", file.string(),
                                output ? output->geterror() : OIIO::geterror()));
    }
    write_atomically(file, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

void require_image_format(const fs::path& file) {
    if (extension_of(file) != ".png" && extension_of(file) != ".exr") {
        throw Error(fmt::format(
            "{}: cannot write this kind of file\n  end the name in .png or .exr", file.string()));
    }
}

void write_image(const fs::path& file, const Image& image, const Metadata& metadata,
                 const Layers& layers) {
    require_image_format(file);
    OIIO::ImageSpec spec(image.width, image.height, 4, OIIO::TypeFloat);
    for (const auto& [key, value] : metadata) spec.attribute(key, value);

    if (extension_of(file) == ".png") {
        spec.set_format(OIIO::TypeUInt8);
        spec.attribute("oiio:ColorSpace", "sRGB");
        spec.attribute("oiio:UnassociatedAlpha", 1);
        spec.attribute("png:compressionLevel", 4);
        encode(file, "png", spec, to_bytes(image).data());
    } else {
        constexpr std::array rec709{0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, 0.3127f, 0.329f};
        spec.attribute("oiio:ColorSpace", "lin_rec709");
        spec.attribute("chromaticities", OIIO::TypeDesc(OIIO::TypeDesc::FLOAT, 8), rec709.data());
        spec.attribute("compression", "zip");
        for (const auto& [name, layer] : layers) {
            for (const char* channel : {".R", ".G", ".B", ".A"})
                spec.channelnames.push_back(name + channel);
        }
        spec.nchannels = int(spec.channelnames.size());
        encode(file, "openexr", spec, interleave(image, layers).data());
    }
}

}  // namespace matprev
