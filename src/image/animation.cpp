#include "image/animation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/diagnostics.h"
#include "base/lists.h"
#include "image/installation.h"

namespace matprev {
namespace {

Words encoder_options(const std::string& extension, int width, int height, bool opaque) {
    if (extension == ".webp") {
        return {"-c:v", "libwebp_anim", "-pix_fmt", "bgra", "-quality",
                "92",   "-loop",        "0",        "-f",   "webp"};
    }
    // GIF's own transparency is all or nothing, which would turn a soft shadow into a black blot.
    const std::string flatten =
        opaque ? ""
               : "split[front][back];[back]lutrgb=r=128:g=128:b=128:a=255[grey];"
                 "[grey][front]overlay=format=rgb,";
    if (extension == ".gif") {
        // One palette and an ordered dither keep the still parts of the picture still.
        return {
            "-vf",
            flatten + "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4",
            "-loop",
            "0",
            "-f",
            "gif"};
    }
    // Players need 4:2:0, which needs even sizes, and they guess the colours unless told.
    const std::string even =
        width % 2 + height % 2 == 0
            ? ""
            : fmt::format(
                  "pad=ceil(iw/2)*2:ceil(ih/2)*2,fillborders=right={}:bottom={}:mode=smear,",
                  width % 2, height % 2);
    const std::string filters =
        flatten + even +
        "scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_int,format=yuv420p,"
        "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
    return {"-vf", filters,     "-c:v",       "libx264", "-crf",
            "16",  "-movflags", "+faststart", "-f",      "mp4"};
}

std::string to_bytes(uint32_t number, bool big_endian) {
    std::string bytes;
    for (int shift = 0; shift < 32; shift += 8) bytes += char(number >> shift);
    if (big_endian) std::ranges::reverse(bytes);
    return bytes;
}

}  // namespace

// ffmpeg writes comments into MP4 alone, so each format gets the block that its players skip.
void add_comment(std::string& file, const std::string& extension, std::string comment) {
    if (comment.size() % 2 != 0) comment += ' ';
    const auto size = uint32_t(comment.size());
    if (extension == ".gif") {
        file.insert(file.size() - 1, "\x21\xFE" + (char(size) + comment) + '\0');
    } else if (extension == ".webp") {
        file += "NOTE" + to_bytes(size, false) + comment;
        file.replace(4, 4, to_bytes(uint32_t(file.size() - 8), false));
    } else {
        file += to_bytes(size + 8, true) + "free" + comment;
    }
}

std::string ffmpeg() {
    const fs::path beside_libraries = library_prefix() / "bin/ffmpeg";
    return fs::exists(beside_libraries) ? beside_libraries : "ffmpeg";
}

bool is_animation_name(const fs::path& file) {
    const std::string extension = extension_of(file);
    return extension == ".gif" || extension == ".webp" || extension == ".mp4";
}

void require_animation_encoder() {
    try {
        run_program({ffmpeg(), "-version"});
    } catch (const Error& error) {
        throw Error(fmt::format("{}\n  animations need ffmpeg on PATH", error.what()));
    }
}

// Browsers slow down a GIF that has more than 50 frames a second.
double default_frame_rate(int frames_in_turn) {
    return std::clamp(frames_in_turn / 3.0, 1.0, 50.0);
}

void Animation::add(const Image& shown) {
    if (width_ > 0 && (shown.width != width_ || shown.height != height_))
        throw Error("the frames of an animation must all have one size");
    width_ = shown.width;
    height_ = shown.height;
    std::string bytes;
    bytes.reserve(4 * shown.pixels.size());
    for (const Rgba& pixel : shown.pixels) {
        for (size_t i = 0; i < 4; ++i)
            bytes += char(std::lrint(255 * std::clamp(pixel.channel(i), 0.0f, 1.0f)));
        opaque_ = opaque_ && bytes.back() == char(255);
    }
    frames_.append(bytes);
}

std::string Animation::encode(const fs::path& file, double frames_per_second) const {
    Words words{ffmpeg(),
                "-v",
                "error",
                "-xerror",
                "-nostdin",
                "-y",
                "-f",
                "rawvideo",
                "-pixel_format",
                "rgba",
                "-video_size",
                fmt::format("{}x{}", width_, height_),
                "-framerate",
                fmt::format("{}", frames_per_second),
                "-i",
                "pipe:0"};
    append(words, encoder_options(extension_of(file), width_, height_, opaque_));
    words.emplace_back("/dev/stdout");  // Unlike pipe:1, this lets ffmpeg go back to the header.
    try {
        return run_program(std::move(words), frames_);
    } catch (const Error& error) {
        throw Error(
            fmt::format("{}: cannot encode the animation: {}", file.string(), error.what()));
    }
}

void Animation::write(const fs::path& file, double frames_per_second,
                      const std::string& comment) const {
    std::string bytes = encode(file, frames_per_second);
    if (!comment.empty()) add_comment(bytes, extension_of(file), comment);
    write_atomically(file, bytes);
}

}  // namespace matprev
