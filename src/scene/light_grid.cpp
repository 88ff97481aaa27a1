#include "scene/light_grid.h"

#include <bit>

#include "contract/frame_view.h"
#include "scene/irradiance.h"

namespace matprev {
namespace {

constexpr int min_height = 128;
constexpr size_t square_count = 1 << 16;

/// The relative area of the cells in a row.
float ring_of(const Image& image, int y) {
    return sin((float(y) + 0.5f) / float(image.height) * pi);
}

float brightness(const Rgba& cell) { return cell.rgb.x + cell.rgb.y + cell.rgb.z; }

/// Sums of importance over aligned squares of every size.
class Pyramid {
public:
    Pyramid(std::vector<float> finest, int width) : width_(width) {
        levels_.push_back(std::move(finest));
        for (size_t fine = width; fine > 2; fine /= 2) {
            const std::vector<float>& below = levels_.back();
            std::vector<float> level(below.size() / 4);
            for (size_t y = 0, index = 0; y < fine / 2; y += 2) {
                for (size_t at = y * fine; at < (y + 1) * fine; at += 2) {
                    level[index++] =
                        below[at] + below[at + 1] + below[at + fine] + below[at + fine + 1];
                }
            }
            levels_.push_back(std::move(level));
        }
    }

    /// The level of the two squares that make up the whole image.
    int top() const { return int(levels_.size()) - 1; }
    double total() const { return double(levels_.back()[0]) + levels_.back()[1]; }
    float at(int level, int x, int y) const {
        return levels_[level][size_t(y) * size_t(width_ >> level) + size_t(x)];
    }

private:
    int width_;
    std::vector<std::vector<float>> levels_;
};

float mean_brightness(const Image& cells) {
    double light = 0, area = 0;
    for (int y = 0; y < cells.height; ++y) {
        double row = 0;
        for (int x = 0; x < cells.width; ++x) row += brightness(cells.at(x, y));
        light += row * ring_of(cells, y);
        area += double(cells.width) * ring_of(cells, y);
    }
    return float(light / area);
}

/// The irradiance from radiance above `cap`, if that is a fair part of all the light.
float sun_of(const Image& cells, float cap, float mean) {
    double excess = 0;
    for (int y = 0; y < cells.height; ++y) {
        float row = 0;
        for (int x = 0; x < cells.width; ++x)
            row += max(max_component(cells.at(x, y).rgb) - cap, 0.0f);
        excess += row * ring_of(cells, y);
    }
    const auto sun = float(excess * 2 * pi * pi / double(cells.pixels.size()));
    return sun > 0.05f * (4 * pi * mean / 3) ? sun : 0;
}

/// Only light above the mean is aimed at. Reflected rays find the rest well enough, and the
/// combination has less variance (Karlík et al. 2019).
std::vector<float> importance_of(const Image& cells, float mean) {
    std::vector<float> importance(cells.pixels.size());
    for (int y = 0, index = 0; y < cells.height; ++y) {
        const float ring = ring_of(cells, y);
        for (int x = 0; x < cells.width; ++x, ++index) {
            importance[index] = max(brightness(cells.at(x, y)) - mean, 0.0f) * ring;
        }
    }
    return importance;
}

/// Lists squares along a Hilbert curve, each as often as its importance calls for.
class SquareLister {
public:
    SquareLister(const Pyramid& pyramid, LightGrid& grid) : pyramid_(pyramid), grid_(grid) {}

    /// The curve enters the square at the corner (`flip`, `flip`), and leaves it one side's length
    /// further along X, or along Y if `transpose`. `count` entries are to be shared out within it.
    void visit(int level, int x, int y, bool transpose, bool flip, size_t count) {
        // Sharing out fewer entries than this would add more rounding error than detail.
        constexpr size_t min_to_split = 16;
        if (count == 0) return;
        if (level == 0 || count < min_to_split) {
            add(level, x, y, count);
            return;
        }

        const auto quarter = [&](int step) {
            int column = step / 2, row = (step + 1) / 2 % 2;
            if (transpose) std::swap(column, row);
            return flip ? std::pair(2 * x + 1 - column, 2 * y + 1 - row)
                        : std::pair(2 * x + column, 2 * y + row);
        };
        double before = 0;
        size_t given = 0;
        for (int step = 0; step < 4; ++step) {
            const auto [column, row] = quarter(step);
            before += pyramid_.at(level - 1, column, row);
            const size_t due =
                step == 3 ? count : min(share_of(count, before / pyramid_.at(level, x, y)), count);
            visit(level - 1, column, row, transpose != (step % 3 == 0), flip != (step == 3),
                  due - given);
            given = due;
        }
    }

    static size_t share_of(size_t count, double share) {
        return size_t(std::llround(double(count) * share));
    }

private:
    void add(int level, int x, int y, size_t count) {
        const int side = 1 << level, left = x * side, top = y * side;
        const auto packed =
            uint32_t(left | (top | level << PackedSquare::row_bits) << PackedSquare::column_bits);
        grid_.squares.insert(grid_.squares.end(), count, packed);
        const float density =
            float(count) / square_count * float(grid_.cells.pixels.size()) / square(float(side));
        for (int row = top; row < top + side; ++row) {
            for (int column = left; column < left + side; ++column)
                grid_.cells.at(column, row).alpha = density;
        }
    }

    const Pyramid& pyramid_;
    LightGrid& grid_;
};

}  // namespace

LightGrid build_light_grid(const Image& environment, int max_height) {
    const int height =
        std::clamp(int(std::bit_floor(unsigned(environment.height))), min_height, max_height);
    LightGrid grid{resample(environment, 2 * height, height), {}, {}};
    for (Rgba& cell : grid.cells.pixels) cell.alpha = 0;

    const float mean = mean_brightness(grid.cells);
    grid.cap = 30 * mean;
    grid.open_sky = tabulate_open_sky(grid.cells, grid.cap);

    const Pyramid pyramid(importance_of(grid.cells, mean), grid.cells.width);
    const double all_light = double(mean) * double(grid.cells.pixels.size()) * 2 / pi;
    if (pyramid.total() <= 0.001 * all_light) return grid;

    grid.sun = sun_of(grid.cells, grid.cap, mean);
    SquareLister lister(pyramid, grid);
    const size_t in_left =
        SquareLister::share_of(square_count, pyramid.at(pyramid.top(), 0, 0) / pyramid.total());
    lister.visit(pyramid.top(), 0, 0, false, false, in_left);
    lister.visit(pyramid.top(), 1, 0, false, false, square_count - in_left);
    return grid;
}

}  // namespace matprev
