// A document is a header, three sections that start with their length, and the merged picture, one
// whole channel after another. Numbers are big-endian. PSB, the large form, has longer lengths.

#include "image/psd.h"

#include <fmt/format.h>

#include <bit>

#include "base/diagnostics.h"

namespace matprev {
namespace {

class Cursor {
public:
    Cursor(const fs::path& name, std::string_view bytes) : name_(name), left_(bytes) {}

    std::string_view take(size_t count) {
        if (count > left_.size()) {
            throw Error(fmt::format("{}: cannot read the image: its alpha channel is damaged",
                                    name_.string()));
        }
        const std::string_view taken = left_.substr(0, count);
        left_.remove_prefix(count);
        return taken;
    }

    Cursor part(size_t count) { return {name_, take(count)}; }

    size_t number(size_t size) {
        size_t value = 0;
        for (const char byte : take(size)) value = value << 8 | uint8_t(byte);
        return value;
    }

private:
    const fs::path& name_;
    std::string_view left_;
};

/// PackBits: a byte n below 128 copies n + 1 bytes, and one above repeats the next 257 - n times.
void unpack_row(Cursor row, size_t size, std::string& plane) {
    const size_t end = plane.size() + size;
    while (plane.size() < end) {
        const size_t code = row.number(1);
        if (code < 128) plane += row.take(code + 1);
        if (code > 128) plane.append(257 - code, row.take(1).front());
    }
    plane.resize(end);
}

}  // namespace

std::vector<float> read_psd_alpha(const fs::path& name, std::string_view bytes,
                                  bool has_transparency) {
    constexpr size_t grey_mode = 1, rgb_mode = 3;
    Cursor file(name, bytes);
    file.take(4);
    const size_t version = file.number(2) == 1 ? 1 : 2;
    file.take(6);
    const size_t channels = file.number(2), height = file.number(4), width = file.number(4);
    const size_t value_size = file.number(2) / 8, mode = file.number(2);
    const size_t channel = (mode == rgb_mode ? 3 : 1) + (has_transparency ? 1 : 0);
    if ((mode != grey_mode && mode != rgb_mode) || channel >= channels || value_size == 0)
        return {};
    for (const size_t length_size : {size_t{4}, size_t{4}, 4 * version})
        file.take(file.number(length_size));

    const size_t row_size = width * value_size;
    std::string plane;
    if (const bool is_packed = file.number(2) != 0; is_packed) {
        Cursor lengths = file.part(channels * height * 2 * version);
        for (size_t row = 0; row < (channel + 1) * height; ++row) {
            const Cursor packed = file.part(lengths.number(2 * version));
            if (row >= channel * height) unpack_row(packed, row_size, plane);
        }
    } else {
        file.take(channel * height * row_size);
        plane = file.take(height * row_size);
    }

    Cursor values(name, plane);
    std::vector<float> alpha(width * height);
    for (float& value : alpha) {
        const auto code = uint32_t(values.number(value_size));
        value = value_size == 4 ? std::bit_cast<float>(code)
                                : float(code) / (value_size == 1 ? 255.0f : 65535.0f);
    }
    return alpha;
}

}  // namespace matprev
