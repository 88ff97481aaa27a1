#include "image/image.h"

#include "image/paint.h"

namespace matprev {
namespace {

struct Tap {
    int index;
    float weight;
};

/// For each new pixel, the old ones under a box as wide as the wider of the two.
std::vector<std::vector<Tap>> box_taps(int old_size, int new_size) {
    const double step = double(old_size) / new_size;
    const double width = max(step, 1.0);
    std::vector<std::vector<Tap>> taps(new_size);
    for (int i = 0; i < new_size; ++i) {
        const double start = (i + 0.5) * step - width / 2;
        for (int index = int(floor(start)); index < start + width; ++index) {
            const double overlap = min(index + 1.0, start + width) - max(double(index), start);
            taps[i].push_back({std::clamp(index, 0, old_size - 1), float(overlap / width)});
        }
    }
    return taps;
}

}  // namespace

Image resample(const Image& source, int width, int height) {
    if (width == source.width && height == source.height) return source;
    const auto columns = box_taps(source.width, width);
    const auto rows = box_taps(source.height, height);
    return generate(width, height, [&](int x, int y) {
        Rgba sum;
        for (const Tap& row : rows[y]) {
            for (const Tap& column : columns[x]) {
                sum += source.at(column.index, row.index) * (column.weight * row.weight);
            }
        }
        return sum;
    });
}

}  // namespace matprev
