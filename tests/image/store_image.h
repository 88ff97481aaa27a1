#pragma once

#include <OpenImageIO/imageio.h>

#include "fixture.h"

namespace matprev {

/// Stores `at(x, y, channel)`, counted from the corner of the stored pixels.
inline void store_image(const std::string& file, const OIIO::ImageSpec& spec,
                        const std::function<float(int, int, int)>& at) {
    std::vector<float> values;
    for (int y = 0; y < spec.height; ++y) {
        for (int i = 0; i < spec.width * spec.nchannels; ++i)
            values.push_back(at(i / spec.nchannels, y, i % spec.nchannels));
    }
    const auto output = OIIO::ImageOutput::create(file);
    ASSERT_TRUE(output->open(file, spec) && output->write_image(OIIO::TypeFloat, values.data()) &&
                output->close());
}

/// Of an image whose colours are stored as they are given, whatever its alpha.
inline OIIO::ImageSpec straight_spec(int width, int height, int channels = 4,
                                     OIIO::TypeDesc type = OIIO::TypeUInt8) {
    OIIO::ImageSpec spec(width, height, channels, type);
    spec.attribute("oiio:UnassociatedAlpha", 1);
    return spec;
}

/// An image of one colour.
inline void store_flat(const std::string& file, const OIIO::ImageSpec& spec,
                       const std::vector<float>& values) {
    store_image(file, spec, [&](int, int, int channel) { return values.at(size_t(channel)); });
}

}  // namespace matprev
