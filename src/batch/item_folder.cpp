#include "batch/item_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/frame_names.h"
#include "base/lists.h"
#include "batch/signature.h"
#include "image/animation.h"
#include "image/read.h"

namespace matprev {
namespace {

constexpr std::array animation_formats{"gif", "mp4", "webp"};

/// Nothing is lost by replacing what is no picture, under the name of a frame that a batch wrote.
bool is_damaged(const fs::path& file) {
    try {
        read_image(file);
        return false;
    } catch (const Error&) {
        return true;
    }
}

}  // namespace

fs::path ItemFolder::png(int frame) const { return folder_ / fmt::format("{:04}.png", frame); }

std::vector<fs::path> ItemFolder::files_of(int frame) const {
    std::vector<fs::path> files{png(frame)};
    if (outputs_.exr) files.push_back(png(frame).replace_extension(".exr"));
    return files;
}

fs::path ItemFolder::animation(const std::string& format) const {
    return folder_ / ("turntable." + format);
}

Animation ItemFolder::collect(int frames) const {
    Animation collected;
    for (int frame = 1; frame <= frames; ++frame) collected.add(read_image(png(frame)).image);
    return collected;
}

/// An animation has no signature if it was cut short, or written by version 0.2.0. It is the
/// batch's own if the batch's frames encode to the same bytes.
bool ItemFolder::is_made_of_frames(const fs::path& file, int frames) const {
    constexpr size_t riff_header = 8;  // A signature changes the size that WebP keeps here.
    if (recognised_.contains(file)) return true;
    for (int frame = 1; frame <= frames; ++frame) {
        if (!is_signed(png(frame))) return false;
    }
    try {
        const std::string bytes = read_bytes(file);
        if (frames == 0 || bytes.size() <= riff_header) return false;
        std::string whole = collect(frames).encode(file, default_frame_rate(frames));
        if (whole.compare(riff_header, bytes.size() - riff_header, bytes, riff_header) != 0)
            return false;
        recognised_[file] = std::move(whole);
        return true;
    } catch (const Error&) {
        return false;
    }
}

int ItemFolder::recorded_frames() const {
    return read_record(record_file()).value_or(Record()).frames;
}

std::vector<fs::path> ItemFolder::animations() const {
    std::vector<fs::path> files;
    files.reserve(outputs_.animations.size());
    for (const std::string& format : outputs_.animations) files.push_back(animation(format));
    return files;
}

void ItemFolder::require_own(int frames, std::span<const fs::path> inputs) const {
    if (!fs::exists(folder_)) return;
    const int recorded = recorded_frames();
    const auto require = [&](const fs::path& file, auto is_own_though_unsigned) {
        if (!fs::exists(file)) return;
        // Another shard may sign the file meanwhile, so the signature is looked for last too.
        if (fs::is_regular_file(file) && !is_among(file, inputs) &&
            (fs::is_empty(file) || is_signed(file) || is_own_though_unsigned() || is_signed(file)))
            return;
        throw Error(
            fmt::format("{}: this is an input, or is not from a batch, and would be replaced\n  "
                        "move it, or give -o another folder",
                        file.string()));
    };
    for (int frame = 1; frame <= frames; ++frame) {
        for (const fs::path& file : files_of(frame))
            require(file, [&] { return frame <= recorded && is_damaged(file); });
    }
    for (const fs::path& file : animations())
        require(file, [&] { return is_made_of_frames(file, recorded); });
}

void ItemFolder::claim() const {
    prepare_output(record_file());
    std::ofstream(record_file(), std::ios::app).close();
    // Once a frame is replaced, nothing would show whose these are.
    for (const char* format : animation_formats) {
        const fs::path file = animation(format);
        if (!is_file(file) || is_signed(file)) continue;
        const auto earlier = read_record(record_file());
        if (!earlier || !is_made_of_frames(file, earlier->frames)) continue;
        std::string bytes = std::move(recognised_.extract(file).mapped());
        add_comment(bytes, extension_of(file), animation_signature(*earlier));
        write_atomically(file, bytes);
    }
}

bool ItemFolder::has_frame(const Record& record, int frame) const {
    return std::ranges::all_of(files_of(frame), [&](const fs::path& file) {
        return key_in(file) == frame_key(record, frame);
    });
}

std::string ItemFolder::stamp_of_frame(int frame) const {
    std::string stamps;
    for (const fs::path& file : files_of(frame)) stamps += stamp_of(file) + '\n';
    return stamps;
}

void ItemFolder::write_frame(const Record& record, int frame, Picture picture) const {
    picture.metadata[key_name] = frame_key(record, frame);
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

/// Frames past the last, and the EXRs and animations of an earlier run that this one did not ask
/// for.
void ItemFolder::remove_outdated(const Record& record, std::span<const fs::path> inputs) const {
    const auto remove = [&](const fs::path& file) {
        if (!is_among(file, inputs)) fs::remove(file);
    };
    for (const char* name : {"####.png", "####.exr"}) {
        for (const int frame : existing_frames(folder_ / name)) {
            const fs::path file = frame_path(folder_ / name, frame);
            if (frame < 1 || (frame <= record.frames && contains(files_of(frame), file))) continue;
            if (is_signed(file) &&
                (frame > record.frames || key_in(file) != frame_key(record, frame)))
                remove(file);
        }
    }
    for (const char* format : animation_formats) {
        const fs::path file = animation(format);
        if (is_signed(file) && !is_signed(file, animation_signature(record))) remove(file);
    }
}

void ItemFolder::finish(Record record, const std::string& frame_stamps) const {
    std::vector<fs::path> inputs;
    for (const Dependency& dependency : record.dependencies) {
        if (dependency.kind == Query::Kind::content) inputs.emplace_back(dependency.file);
    }
    remove_outdated(record, inputs);
    if (!outputs_.animations.empty()) {
        const Animation collected = collect(record.frames);
        for (const fs::path& file : animations())
            collected.write(file, default_frame_rate(record.frames), animation_signature(record));
    }
    record.seal = seal(record, frame_stamps);
    write_record(record_file(), record);
}

}  // namespace matprev
