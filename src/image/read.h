#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>

#include "base/files.h"
#include "image/image.h"
#include "image/primaries.h"

namespace matprev {

/// An image file, or the bytes of one.
struct ImageSource {
    fs::path file;  ///< With `bytes`, only its name in messages.
    std::optional<std::string_view> bytes{};
};

struct ImageHeader {
    int width = 0, height = 0;
    int max_code = 0;  ///< What stood for 1 in a file of integers; 0 for one of floats.
    bool is_grey = false, has_alpha = false;
    std::optional<Chromaticities> chromaticities;
    Metadata metadata;
    std::set<std::string> layers;

    bool integer() const { return max_code > 0; }
    size_t pixel_count() const { return size_t(width) * size_t(height); }
};

/// Reads an image's values as its file holds them: not decoded from sRGB, not multiplied by alpha.
/// Grey is copied to red, green and blue. A missing blue is 0, and a missing alpha is 1.
class ImageReader {
public:
    /// With a `layer`, reads the channels LAYER.R, LAYER.G, LAYER.B and LAYER.A instead.
    explicit ImageReader(const ImageSource& source, const std::string& layer = {});
    ~ImageReader();
    ImageReader(const ImageReader&) = delete;
    ImageReader& operator=(const ImageReader&) = delete;

    const ImageHeader& header() const { return header_; }

    /// Has the colours divided by alpha, if the file holds them multiplied by it.
    void straighten_alpha();

    /// For a file of 8 bits a channel.
    Raster<Codes> read_codes();

    /// `convert(y, row, pixels)` fills one row of the result. Several threads call it at once.
    template <class Pixel, class Convert>
    Raster<Pixel> read(Convert convert) {
        Raster<Pixel> image = reserved<Pixel>();
        read_rows([&](int rows) { image.grow_to(rows); },
                  [&](int y, std::span<Rgba> row) { convert(y, row, &image.at(0, y)); });
        return image;
    }

private:
    struct File;

    /// With room for mip levels and a spare pixel. Memory is touched only as rows arrive, so a file
    /// that is cut short fails before it fills any.
    template <class Pixel>
    Raster<Pixel> reserved() const {
        Raster<Pixel> image;
        image.width = header_.width;
        image.height = header_.height;
        image.reserve(mip_levels(image.width, image.height).back().end() + 1);
        return image;
    }

    void read_rows(const std::function<void(int)>& grow_to,
                   const std::function<void(int, std::span<Rgba>)>& take);

    std::unique_ptr<File> file_;
    ImageHeader header_;
};

/// All that an ImageReader reads.
struct StoredImage {
    Image image;
    int max_code = 0;
    Metadata metadata{};
    std::set<std::string> layers{};

    bool integer() const { return max_code > 0; }
};

StoredImage read_image(const ImageSource& source, const std::string& layer = {});

inline StoredImage read_image(const fs::path& file, const std::string& layer = {}) {
    return read_image(ImageSource{file}, layer);
}

/// Whether the extension is that of a common image format.
bool is_image_name(const fs::path& file);

}  // namespace matprev
