#include "image/image.h"

#include <sys/mman.h>

#include <memory>

#include "image/mips.h"

namespace matprev {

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

void advise_huge_pages(void* start, size_t bytes) {
    constexpr size_t huge_page = size_t{2} << 20;
    if (std::align(huge_page, huge_page, start, bytes) != nullptr)
        madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

Image resample(const Image& source, int width, int height) {
    if (width == source.width && height == source.height) return source;
    Image result(width, height);
    resample_level<Averaging::plain>(source.pixels.data(), {0, source.width, source.height},
                                     result.pixels.data(), {0, width, height}, FloatPixels());
    return result;
}

std::vector<ImageLevel> mip_levels(int width, int height) {
    std::vector<ImageLevel> levels{{0, width, height}};
    for (ImageLevel last = levels.back(); last.width > 1 || last.height > 1; last = levels.back())
        levels.push_back({last.end(), max(last.width / 2, 1), max(last.height / 2, 1)});
    return levels;
}

void append_mips(Image& image) { append_levels<Averaging::plain>(image, FloatPixels()); }

}  // namespace matprev
