#include <memory>
#include <set>

#include "image/paint.h"
#include "kernel/lights/environment.h"
#include "kernel/sampling/lobes.h"
#include "kernel/sampling/sequence.h"
#include "kernel/sampling/statistics.h"
#include "kernel/simd/queue.h"
#include "scene/light_grid.h"

namespace matprev {
namespace {

TEST(ChiSquare, RejectsAWrongDensity) {
    const PowerLobe drawn{{0, 0, 1}, 20}, claimed{{0, 0, 1}, 21};
    EXPECT_FALSE(follows_density([&](Vec2 u) { return drawn.sample(u); },
                                 [&](const Vec3& l) { return claimed.pdf(l); }));
}

TEST(Sequence, EachPixelHasOnePointInEveryElementaryInterval) {
    constexpr uint32_t count = 64;
    for (uint32_t pixel = 0; pixel < 20; ++pixel) {
        for (uint32_t columns = 1; columns <= count; columns *= 2) {
            std::set<std::pair<int, int>> cells;
            for (uint32_t i = 0; i < count; ++i) {
                const Vec2 u = Sequence(Sequence::first_index(pixel, 3 * pixel, 512) + i, pixel)
                                   .point(pixel % 5);
                cells.emplace(int(first_lane(u.x) * float(columns)),
                              int(first_lane(u.y) * count / float(columns)));
            }
            EXPECT_EQ(cells.size(), count);
        }
    }
}

TEST(Sequence, DimensionsAreUncorrelated) {
    constexpr size_t count = 1 << 16;
    for (uint32_t dimension = 1; dimension < 8; ++dimension) {
        double product = 0;
        for (size_t first = 0; first < count; first += lanes) {
            const Sequence sequence(UInt::counting_from(first), 0);
            product += sum_of_lanes(sequence.number(0) * sequence.number(dimension)) / count;
        }
        EXPECT_NEAR(product, 0.25, 0.002);
    }
}

TEST(Queue, KeepsTheChosenLanesInOrder) {
    const auto queue = std::make_unique<Queue<UInt, 64>>();
    for (size_t first = 0; first < 32; first += lanes) {
        const UInt values = UInt::counting_from(first);
        queue->push(values, (values & 3) == 1);
    }
    queue->push(99, first_lanes(1));
    std::vector<uint32_t> kept;
    queue->for_each([&](UInt values, Mask active, size_t /*first*/) {
        for_each_lane(active, [&](size_t lane) { kept.push_back(unpack(values)[lane]); });
    });
    EXPECT_EQ(kept, (std::vector<uint32_t>{1, 5, 9, 13, 17, 21, 25, 29, 99}));
}

TEST(Environment, SamplesPassChiSquare) {
    const LightGrid grid =
        build_light_grid(paint(256, 128,
                               [](float u, float v) {
                                   const Float3 direction = lat_long_direction(u, v);
                                   return Rgb(0.1f + 9 * pow(max(direction.x, 0.0f), 8.0f) +
                                              3 * pow(max(-direction.z, 0.0f), 4.0f));
                               }),
                         512);
    EnvironmentView view;
    view.grid = grid.cells.pixels.data();
    view.grid_height = uint32_t(grid.cells.height);
    view.squares = grid.squares;
    view.to_world = rotation_y(40).rounded();
    EXPECT_TRUE(follows_density([&](Vec2 u) { return sample_environment(view, u).direction; },
                                [&](const Vec3& l) { return image_radiance(view, l).pdf; }));
}

}  // namespace
}  // namespace matprev
