#include "batch/signature.h"

#include <fmt/format.h>

#include <fstream>

#include "image/read.h"

namespace matprev {
namespace {

/// Decoders stop at the last pixel, and would miss a cut that comes after it.
bool has_png_end(const fs::path& file) {
    constexpr std::string_view end = "IEND\xAE\x42\x60\x82";
    std::string tail(end.size(), '\0');
    std::ifstream(file, std::ios::binary)
        .seekg(-std::ssize(end), std::ios::end)
        .read(tail.data(), std::ssize(end));
    return tail == end;
}

}  // namespace

std::string frame_key(const Record& record, int frame) {
    return fmt::format("{} {}", record.key,
                       TurntableSpec{.frames = record.frames, .pivot = {}}.degrees_at(frame));
}

std::string animation_signature(const Record& record) {
    return fmt::format("{} {} in {} frames", key_name, record.key, record.frames);
}

std::optional<std::string> key_in(const fs::path& frame) {
    if (frame.extension() == ".png" ? !has_png_end(frame) : !is_file(frame)) return {};
    try {
        return read_image(frame).metadata[key_name];
    } catch (const Error&) {
        return {};
    }
}

bool is_signed(const fs::path& file, std::string_view signature) {
    // A frame's signature is in its header, so the first block usually settles it.
    constexpr std::streamsize block_size = 8192;
    if (!is_file(file)) return false;
    std::ifstream stream(file, std::ios::binary);
    std::string block(block_size, '\0'), window;
    while (stream.read(block.data(), block_size).gcount() > 0) {
        window.append(block, 0, size_t(stream.gcount()));
        if (window.find(signature) != std::string::npos) return true;
        window.erase(0, window.size() - min(window.size(), signature.size()));
    }
    return false;
}

}  // namespace matprev
