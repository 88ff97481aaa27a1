// Paints the example textures into the folder that is given. tools/gallery runs it.

#include <cstdio>
#include <random>

#include "image/paint.h"
#include "image/write.h"

namespace matprev {
namespace {

constexpr int size = 256;
constexpr int tiles_per_side = 4;

/// The height of a glazed tile over its grout, from 0 to 1, at a position counted in tiles.
float tile_height(float x, float y) {
    constexpr float corner = 0.12f, grout = 0.025f, bevel = 0.08f;
    const auto into_corner = [](float t) {
        return max(abs(t - floor(t) - 0.5f) - (0.5f - grout - corner), 0.0f);
    };
    return smoothstep((corner - std::hypot(into_corner(x), into_corner(y))) / bevel);
}

Rgb tile_color(float u, float v) {
    constexpr Rgb deep(0.015f, 0.1f, 0.3f), pale(0.08f, 0.48f, 0.52f), grout(0.55f, 0.52f, 0.46f);
    const float x = u * tiles_per_side, y = v * tiles_per_side;
    std::mt19937 random(int(x) + tiles_per_side * int(y));
    const Rgb glaze = mix(deep, pale, square(float(random() % 256) / 255));
    return mix(grout, glaze, saturate(6 * tile_height(x, y)));
}

Rgb tile_normal(float u, float v) {
    constexpr float depth = 0.035f, step = 0.004f;
    const float x = u * tiles_per_side, y = v * tiles_per_side;
    // Rows run down the image, and a normal map's Y runs up it.
    const Float3 normal =
        normalize(Float3(tile_height(x - step, y) - tile_height(x + step, y),
                         tile_height(x, y + step) - tile_height(x, y - step), 2 * step / depth));
    // Writing a PNG encodes as sRGB, which this undoes.
    return decode_srgb(normal * 0.5f + Rgb(0.5f));
}

}  // namespace
}  // namespace matprev

int main(int argc, char** argv) try {
    using namespace matprev;
    const fs::path folder = argc == 2 ? argv[1] : ".";
    write_image(folder / "tiles.png", paint(size, size, tile_color));
    write_image(folder / "tiles_normal.png", paint(size, size, tile_normal));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
