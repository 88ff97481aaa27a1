#include "scene/texture.h"

namespace matprev {
namespace {

Image with_mips(Image image, Texture::Mips mips) {
    if (mips == Texture::Mips::all) append_mips(image);
    return image;
}

void point_at(const Image& image, TextureView& view) { view.texels = image.pixels.data(); }

void point_at(const Raster<Codes>& image, TextureView& view) {
    view.codes = reinterpret_cast<const uint32_t*>(image.pixels.data());
}

template <size_t channels>
void point_at(const Raster<std::array<uint16_t, channels>>& image, TextureView& view) {
    view.wide_codes = reinterpret_cast<const uint32_t*>(image.pixels.data());
    view.wide_channels = channels;
}

}  // namespace

std::vector<ImageLevel> levels_of(int width, int height, Texture::Mips mips) {
    std::vector<ImageLevel> levels = mip_levels(width, height);
    if (mips == Texture::Mips::none) levels.resize(1);
    return levels;
}

Texture::Texture(Image image, Mips mips) : Texture(with_mips(std::move(image), mips), mips, {}) {}

Texture::Texture(Texels texels, Mips mips, const CodeValues& code_values)
    : texels_(std::move(texels)), code_values_(code_values) {
    std::visit(
        [&](const auto& image) {
            for (const ImageLevel& level : levels_of(image.width, image.height, mips))
                levels_.push_back(
                    {uint32_t(level.offset), float(level.width), float(level.height)});
        },
        texels_);
    // The kernel reads whole pairs of codes, and so past the last of an odd number.
    if (auto* image = std::get_if<Raster<std::array<uint16_t, 3>>>(&texels_))
        image->pixels.emplace_back();
}

TextureView Texture::view() const {
    TextureView view;
    view.levels = levels_;
    view.code_values = code_values_.data();
    std::visit([&](const auto& image) { point_at(image, view); }, texels_);
    return view;
}

size_t Texture::bytes() const {
    return std::visit([](const auto& image) { return bytes_of(image.pixels); }, texels_);
}

}  // namespace matprev
