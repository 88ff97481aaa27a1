#include "image/write.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <fmt/format.h>

#include <array>

#include "base/diagnostics.h"

namespace matprev {
namespace {

using Bytes = std::vector<unsigned char>;

Bytes to_display(const Image& image) {
    const auto quantize = [](float value) {
        return static_cast<unsigned char>(std::lrint(255 * saturate(value)));
    };
    Bytes bytes;
    bytes.reserve(4 * image.pixels.size());
    for (const Rgba& pixel : image.pixels) {
        const Rgb color = pixel.alpha > 0 ? encode_srgb(pixel.rgb / pixel.alpha) : Rgb();
        for (const float value : {color.x, color.y, color.z, pixel.alpha})
            bytes.push_back(quantize(value));
    }
    return bytes;
}

/// Encodes in memory, because OpenImageIO can take a short write to a file for a success.
Bytes encode(const fs::path& file, const char* format, const OIIO::ImageSpec& spec,
             const void* pixels) {
    Bytes bytes;
    OIIO::Filesystem::IOVecOutput memory(bytes);
    const auto output = OIIO::ImageOutput::create(format, &memory);
    if (!output || !output->open(file.string(), spec) ||
        !output->write_image(spec.format, pixels) || !output->close()) {
        throw Error(fmt::format("{}: cannot encode the image: {}", file.string(),
                                output ? output->geterror() : OIIO::geterror()));
    }
    return bytes;
}

}  // namespace

void require_image_format(const fs::path& file) {
    if (extension_of(file) != ".png" && extension_of(file) != ".exr") {
        throw Error(fmt::format(
            "{}: cannot write this kind of file\n  end the name in .png or .exr", file.string()));
    }
}

void write_image(const fs::path& file, const Image& image, const Metadata& metadata) {
    require_image_format(file);
    OIIO::ImageSpec spec(image.width, image.height, 4, OIIO::TypeFloat);
    for (const auto& [key, value] : metadata) spec.attribute(key, value);

    if (extension_of(file) == ".png") {
        spec.set_format(OIIO::TypeUInt8);
        spec.attribute("oiio:ColorSpace", "sRGB");
        spec.attribute("oiio:UnassociatedAlpha", 1);
        spec.attribute("png:compressionLevel", 4);
        write_atomically(file, encode(file, "png", spec, to_display(image).data()));
    } else {
        constexpr std::array rec709{0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, 0.3127f, 0.329f};
        spec.attribute("oiio:ColorSpace", "lin_rec709");
        spec.attribute("chromaticities", OIIO::TypeDesc(OIIO::TypeDesc::FLOAT, 8), rec709.data());
        spec.attribute("compression", "zip");
        write_atomically(file, encode(file, "openexr", spec, image.pixels.data()));
    }
}

}  // namespace matprev
