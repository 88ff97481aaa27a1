#include "batch/item_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/frame_names.h"
#include "image/animation.h"
#include "image/read.h"

namespace matprev {
namespace {

constexpr const char* key_name = "matprev.key";

/// The angle is what counts, so the first frame stays when the number of frames changes.
std::string key_of(const Record& record, int frame) {
    return fmt::format("{} {}", record.key,
                       TurntableSpec{.frames = record.frames, .pivot = {}}.degrees_at(frame));
}

/// Decoders stop at the last pixel, and would miss a cut that comes after it.
bool has_png_end(const fs::path& file) {
    constexpr std::string_view end = "IEND\xAE\x42\x60\x82";
    std::string tail(end.size(), '\0');
    std::ifstream(file, std::ios::binary)
        .seekg(-std::ssize(end), std::ios::end)
        .read(tail.data(), std::ssize(end));
    return tail == end;
}

/// Empty unless the image is whole.
std::string metadata_in(const fs::path& file, const char* name) {
    if (file.extension() == ".png" ? !has_png_end(file) : stamp_of(file).empty()) return {};
    try {
        return read_image(file).metadata[name];
    } catch (const Error&) {
        return {};
    }
}

/// A batch signs each frame and animation. The signature outlasts most damage to the file.
bool is_signed(const fs::path& file) {
    return read_bytes(file).find(key_name) != std::string::npos;
}

}  // namespace

fs::path ItemFolder::png(int frame) const { return folder_ / fmt::format("{:04}.png", frame); }

std::vector<fs::path> ItemFolder::files_of(int frame) const {
    std::vector<fs::path> files{png(frame)};
    if (outputs_.exr) files.push_back(png(frame).replace_extension(".exr"));
    return files;
}

std::vector<fs::path> ItemFolder::animations() const {
    std::vector<fs::path> files;
    files.reserve(outputs_.animations.size());
    for (const std::string& format : outputs_.animations)
        files.push_back(folder_ / fmt::format("turntable.{}", format));
    return files;
}

void ItemFolder::require_own(int frames, std::span<const fs::path> inputs) const {
    if (!fs::exists(folder_)) return;
    std::vector<fs::path> files = animations();
    for (int frame = 1; frame <= frames; ++frame)
        std::ranges::move(files_of(frame), std::back_inserter(files));
    for (const fs::path& file : files) {
        if (!fs::exists(file)) continue;
        const auto is_same = [&](const fs::path& input) {
            std::error_code missing;
            return fs::equivalent(file, input, missing);
        };
        if (!fs::is_regular_file(file) || std::ranges::any_of(inputs, is_same) ||
            (!fs::is_empty(file) && !is_signed(file))) {
            throw Error(
                fmt::format("{}: this is an input, or is not from a batch, and would be "
                            "replaced\n  move it, or give -o another folder",
                            file.string()));
        }
    }
}

void ItemFolder::claim() const {
    prepare_output(record_file());
    std::ofstream(record_file(), std::ios::app).close();
}

bool ItemFolder::has_frame(const Record& record, int frame) const {
    return std::ranges::all_of(files_of(frame), [&](const fs::path& file) {
        return metadata_in(file, key_name) == key_of(record, frame);
    });
}

std::string ItemFolder::stamp_of_frame(int frame) const {
    std::string stamps;
    for (const fs::path& file : files_of(frame)) stamps += stamp_of(file) + '\n';
    return stamps;
}

void ItemFolder::write_frame(const Record& record, int frame, Picture picture) const {
    picture.metadata[key_name] = key_of(record, frame);
    for (const fs::path& file : files_of(frame)) write_picture(file, picture);
}

std::string ItemFolder::seal(const Record& record, const std::string& frame_stamps) const {
    std::string stamps = fmt::format("{}\n{}", record.key, frame_stamps);
    for (const fs::path& file : animations()) stamps += stamp_of(file) + '\n';
    return checksum_of(stamps);
}

bool ItemFolder::is_sealed(const Record& record) const {
    std::string frame_stamps;
    for (int frame = 1; frame <= record.frames; ++frame) frame_stamps += stamp_of_frame(frame);
    return record.seal == seal(record, frame_stamps);
}

void ItemFolder::finish(Record record, const std::string& frame_stamps) const {
    for (const char* name : {"####.png", "####.exr"}) {
        for (const int frame : existing_frames(folder_ / name)) {
            const fs::path file = frame_path(folder_ / name, frame);
            if (frame > record.frames && !metadata_in(file, key_name).empty()) fs::remove(file);
        }
    }
    if (!outputs_.animations.empty()) {
        Animation animation;
        for (int frame = 1; frame <= record.frames; ++frame)
            animation.add(read_image(png(frame)).image);
        for (const fs::path& file : animations())
            animation.write(file, default_frame_rate(record.frames),
                            fmt::format("{} {}", key_name, record.key));
    }
    record.seal = seal(record, frame_stamps);
    write_record(record_file(), record);
}

}  // namespace matprev
