#include "image/codec.h"

#include <OpenImageIO/filesystem.h>
#include <fmt/format.h>

#include "base/diagnostics.h"

namespace matprev {

OIIO::ImageInput::unique_ptr open_image(const fs::path& file, const OIIO::ImageSpec& hints) {
    const std::string name = file.string();
    // OpenImageIO 2 takes what follows a question mark for options, unless it is told the format.
    if (name.find('?') != std::string::npos && file.has_extension()) {
        auto input = OIIO::ImageInput::create(extension_of(file).substr(1));
        if (OIIO::ImageSpec spec; input && input->open(name, spec, hints)) return input;
    }
    return OIIO::ImageInput::open(name, &hints);
}

std::string encode_image(const fs::path& name, const char* format, const OIIO::ImageSpec& spec,
                         const void* pixels) {
    std::vector<unsigned char> bytes;
    OIIO::Filesystem::IOVecOutput memory(bytes);
    const auto output = OIIO::ImageOutput::create(format, &memory);
    if (!output || !output->open(name.string(), spec) ||
        !output->write_image(spec.format, pixels) || !output->close()) {
        throw Error(fmt::format("{}: cannot encode the image: {}", name.string(),
                                output ? output->geterror() : OIIO::geterror()));
    }
    return {bytes.begin(), bytes.end()};
}

}  // namespace matprev
