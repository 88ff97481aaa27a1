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

void write_encoded(const fs::path& file, const char* format, const OIIO::ImageSpec& spec,
                   const void* pixels) {
    // In memory first, because OpenImageIO can take a short write to a file for a success.
    std::vector<unsigned char> bytes;
    OIIO::Filesystem::IOVecOutput memory(bytes);
    const auto output = OIIO::ImageOutput::create(format, &memory);
    if (!output || !output->open(file.string(), spec) ||
        !output->write_image(spec.format, pixels) || !output->close()) {
        throw Error(fmt::format("{}: cannot encode the image: {}", file.string(),
                                output ? output->geterror() : OIIO::geterror()));
    }
    write_atomically(file, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace matprev
