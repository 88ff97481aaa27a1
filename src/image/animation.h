#pragma once

#include "base/files.h"
#include "base/process.h"
#include "image/image.h"

namespace matprev {

/// The one beside the libraries, or else the one on PATH.
std::string ffmpeg();

/// Whether the name ends in .gif, .webp or .mp4.
bool is_animation_name(const fs::path& file);

/// Throws unless ffmpeg runs. Call it before any time is spent on frames.
void require_animation_encoder();

/// Frames a second at which a whole turn takes three seconds, as far as players allow.
double default_frame_rate(int frames_in_turn);

/// Adds up to 254 bytes, as they are, at the end of an encoded animation.
void add_comment(std::string& file, const std::string& extension, std::string comment);

/// Collects frames in a temporary file, and has ffmpeg encode them as a loop.
class Animation {
public:
    /// Takes pixels as a PNG stores them: sRGB from 0 to 1, with straight alpha.
    void add(const Image& shown);

    /// In the format that the name ends in.
    /// WebP keeps alpha; GIF and MP4 show mid grey through it.
    std::string encode(const fs::path& file, double frames_per_second) const;

    /// Writes atomically, and may be called for several files.
    void write(const fs::path& file, double frames_per_second,
               const std::string& comment = {}) const;

private:
    ScratchFile frames_;
    int width_ = 0, height_ = 0;
    bool opaque_ = true;
};

}  // namespace matprev
