#include "image/image.h"

#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <memory>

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

void resample_level(const Rgba* source, const ImageLevel& from, Rgba* target,
                    const ImageLevel& to) {
    const auto columns = box_taps(from.width, to.width);
    const auto rows = box_taps(from.height, to.height);
    tbb::parallel_for(0, to.height, [&](int y) {
        Rgba* sums = target + to.offset + size_t(y) * size_t(to.width);
        for (const Tap& row : rows[y]) {
            const Rgba* line = source + from.offset + size_t(row.index) * size_t(from.width);
            for (int x = 0; x < to.width; ++x) {
                Rgba sum = sums[x];
                for (const Tap& column : columns[x])
                    sum += line[column.index] * (column.weight * row.weight);
                sums[x] = sum;
            }
        }
    });
}

}  // namespace

void Image::reserve(size_t count) {
    if (count <= pixels.capacity()) return;
    pixels.reserve(count);
    // Page faults would otherwise take longer than decoding. The advice may be declined.
    constexpr size_t huge_page = size_t{2} << 20;
    void* start = pixels.data();
    size_t bytes = count * sizeof(Rgba);
    if (std::align(huge_page, huge_page, start, bytes) != nullptr)
        madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

Image resample(const Image& source, int width, int height) {
    if (width == source.width && height == source.height) return source;
    Image result(width, height);
    resample_level(source.pixels.data(), {0, source.width, source.height}, result.pixels.data(),
                   {0, width, height});
    return result;
}

std::vector<ImageLevel> mip_levels(int width, int height) {
    std::vector<ImageLevel> levels{{0, width, height}};
    for (ImageLevel last = levels.back(); last.width > 1 || last.height > 1; last = levels.back())
        levels.push_back({last.end(), max(last.width / 2, 1), max(last.height / 2, 1)});
    return levels;
}

void append_mips(Image& image) {
    const std::vector<ImageLevel> levels = mip_levels(image.width, image.height);
    image.reserve(levels.back().end());
    image.pixels.resize(levels.back().end());
    for (size_t i = 1; i < levels.size(); ++i)
        resample_level(image.pixels.data(), levels[i - 1], image.pixels.data(), levels[i]);
}

}  // namespace matprev
