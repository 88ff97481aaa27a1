#include "scene/irradiance.h"

#include "contract/frame_view.h"
#include "image/paint.h"

namespace matprev {
namespace {

/// The pixels of a small latitude-longitude image, as distant lights.
class Patches {
public:
    explicit Patches(const Image& image) {
        for (int y = 0; y < image.height; ++y) {
            const float v = (float(y) + 0.5f) / float(image.height);
            const float solid_angle = 2 * pi * pi * sin(v * pi) / float(image.pixels.size());
            for (int x = 0; x < image.width; ++x) {
                patches_.push_back({lat_long_direction((float(x) + 0.5f) / float(image.width), v),
                                    image.at(x, y).rgb * solid_angle});
            }
        }
    }

    Rgb irradiance(const Float3& normal) const {
        Rgb sum;
        for (const Patch& patch : patches_) {
            const float cosine = dot(normal, patch.direction);
            sum += patch.power * (cosine + abs(cosine));
        }
        return sum / (2 * pi);
    }

private:
    struct Patch {
        Float3 direction;
        Rgb power;
    };

    std::vector<Patch> patches_;
};

}  // namespace

Image convolve_irradiance(const Image& environment) {
    const Patches patches(resample(environment, 128, 64));
    return paint(64, 32,
                 [&](float u, float v) { return patches.irradiance(lat_long_direction(u, v)); });
}

std::vector<Rgba> tabulate_open_sky(const Image& environment, float cap) {
    const int block = environment.height / 32;
    const Patches patches(generate(64, 32, [&](int column, int row) {
        Rgb sum;
        float area = 0;
        for (int y = row * block; y < (row + 1) * block; ++y) {
            const float ring = sin((float(y) + 0.5f) / float(environment.height) * pi);
            for (int x = column * block; x < (column + 1) * block; ++x)
                sum += min_each(environment.at(x, y).rgb, Rgb(cap)) * ring;
            area += ring * float(block);
        }
        return Rgba{sum / area};
    }));

    constexpr int side = OpenSky::side;
    const auto coordinate = [](int index) { return 2 * float(index) / (side - 1) - 1; };
    return generate(
               side, 2 * side,
               [&](int column, int row) {
                   const float x = coordinate(column), z = coordinate(row % side),
                               y = 1 - abs(x) - abs(z);
                   const bool looked_up = y > -5.0f / side;
                   return Rgba{looked_up ? patches.irradiance({x, row < side ? y : -y, z}) : Rgb()};
               })
        .pixels;
}

}  // namespace matprev
