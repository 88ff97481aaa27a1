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

struct FloatPixels {
    static Rgba load(const Rgba& pixel) { return pixel; }
    static Rgba store(const Rgba& value, int /*place*/) { return value; }
};

class CodedPixels {
public:
    explicit CodedPixels(const CodeValues& values) : values_(values), nearest_(steps + 1) {
        for (size_t step = 0, code = 0; step <= steps; ++step) {
            while (code < 255 && values[code] + values[code + 1] < 2 * float(step) / steps) ++code;
            nearest_[step] = uint8_t(code);
        }
    }

    Rgba load(const Codes& pixel) const {
        return {{values_[pixel[0]], values_[pixel[1]], values_[pixel[2]]},
                float(pixel[3]) * (1.0f / 255)};
    }

    /// Ties go up and down by turns, or the levels would drift.
    Codes store(const Rgba& value, int place) const {
        const float nudge = place % 2 == 0 ? -0.7f : 1.7f;
        const auto code = [&](float x) {
            return nearest_[size_t(std::clamp(x * steps + nudge, 0.0f, float(steps)))];
        };
        return {code(value.rgb.x), code(value.rgb.y), code(value.rgb.z),
                uint8_t(value.alpha * 255 + (place % 2 == 0 ? 0.49f : 0.51f))};
    }

private:
    static constexpr size_t steps = 1 << 15;

    const CodeValues& values_;
    std::vector<uint8_t> nearest_;
};

template <class Pixel, class Format>
void resample_level(const Pixel* source, const ImageLevel& from, Pixel* target,
                    const ImageLevel& to, const Format& format) {
    const auto columns = box_taps(from.width, to.width);
    const auto rows = box_taps(from.height, to.height);
    tbb::parallel_for(0, to.height, [&](int y) {
        Pixel* results = target + to.offset + size_t(y) * size_t(to.width);
        for (int x = 0; x < to.width; ++x) {
            Rgba sum;
            for (const Tap& row : rows[y]) {
                const Pixel* line = source + from.offset + size_t(row.index) * size_t(from.width);
                for (const Tap& column : columns[x])
                    sum += format.load(line[column.index]) * (column.weight * row.weight);
            }
            results[x] = format.store(sum, x + y);
        }
    });
}

template <class Pixel, class Format>
void append_levels(Raster<Pixel>& image, const Format& format) {
    const std::vector<ImageLevel> levels = mip_levels(image.width, image.height);
    image.reserve(levels.back().end());
    image.pixels.resize(levels.back().end());
    for (size_t i = 1; i < levels.size(); ++i)
        resample_level(image.pixels.data(), levels[i - 1], image.pixels.data(), levels[i], format);
}

}  // namespace

void advise_huge_pages(void* start, size_t bytes) {
    constexpr size_t huge_page = size_t{2} << 20;
    if (std::align(huge_page, huge_page, start, bytes) != nullptr)
        madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

Image resample(const Image& source, int width, int height) {
    if (width == source.width && height == source.height) return source;
    Image result(width, height);
    resample_level(source.pixels.data(), {0, source.width, source.height}, result.pixels.data(),
                   {0, width, height}, FloatPixels());
    return result;
}

std::vector<ImageLevel> mip_levels(int width, int height) {
    std::vector<ImageLevel> levels{{0, width, height}};
    for (ImageLevel last = levels.back(); last.width > 1 || last.height > 1; last = levels.back())
        levels.push_back({last.end(), max(last.width / 2, 1), max(last.height / 2, 1)});
    return levels;
}

void append_mips(Image& image) { append_levels(image, FloatPixels()); }

void append_mips(Raster<Codes>& image, const CodeValues& values) {
    append_levels(image, CodedPixels(values));
}

}  // namespace matprev
