#include "render/fireflies.h"

#include <vector>

namespace matprev {
namespace {

constexpr float tolerated = 1.5f;  ///< Times the mean of the eight neighbours.
constexpr int radius = 4;

struct Firefly {
    int x = 0, y = 0;
    float usual = 0;  ///< The brightness around it.
    Rgb excess;
};

float brightness(const Image& image, int x, int y) { return max_component(image.at(x, y).rgb); }

template <class Visit>
void for_each_near(const Image& image, int x, int y, int reach, Visit visit) {
    for (int row = max(y - reach, 0); row <= min(y + reach, image.height - 1); ++row) {
        for (int column = max(x - reach, 0); column <= min(x + reach, image.width - 1); ++column)
            visit(column, row);
    }
}

std::vector<Firefly> find_fireflies(const Image& image, const Raster<float>& indirect,
                                    int samples) {
    std::vector<Firefly> fireflies;
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const float own = brightness(image, x, y);
            const float light = min(indirect.at(x, y) / float(samples), own);
            // Nearly every pixel ends here.
            if (light <= tolerated * min(brightness(image, max(x - 1, 0), y),
                                         brightness(image, min(x + 1, image.width - 1), y)))
                continue;
            float sum = -own, count = -1;
            for_each_near(image, x, y, 1, [&](int column, int row) {
                sum += brightness(image, column, row);
                count += 1;
            });
            const float usual = sum / count, excess = light - tolerated * usual;
            if (excess > 0 && usual > 0)
                fireflies.push_back({x, y, usual, image.at(x, y).rgb * (excess / own)});
        }
    }
    return fireflies;
}

}  // namespace

void spread_fireflies(Image& image, const Raster<float>& indirect, int samples) {
    const std::vector<Firefly> fireflies = find_fireflies(image, indirect, samples);
    for (const Firefly& firefly : fireflies) image.at(firefly.x, firefly.y).rgb += -firefly.excess;
    for (const Firefly& firefly : fireflies) {
        // A tent, times the likeness in brightness, which keeps the light from crossing edges.
        const auto weight = [&](int x, int y) {
            const float other = brightness(image, x, y);
            const int tent =
                (radius + 1 - std::abs(x - firefly.x)) * (radius + 1 - std::abs(y - firefly.y));
            return float(tent) * min(other, firefly.usual) / max(other, firefly.usual);
        };
        float total = 0;
        for_each_near(image, firefly.x, firefly.y, radius,
                      [&](int x, int y) { total += weight(x, y); });
        for_each_near(image, firefly.x, firefly.y, radius, [&](int x, int y) {
            image.at(x, y).rgb += firefly.excess * (weight(x, y) / max(total, 1e-30f));
        });
    }
}

}  // namespace matprev
