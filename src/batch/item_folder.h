#pragma once

#include <map>

#include "batch/record.h"
#include "image/animation.h"
#include "render/picture.h"

namespace matprev {

/// Where a batch writes, and what besides PNG frames.
struct BatchOutputs {
    fs::path folder;
    bool exr = false;
    std::vector<std::string> animations;  ///< Extensions, without the dot.
};

/// The files of one turntable. Each frame holds its key, so a frame and the knowledge that it is
/// current appear in one step, and machines that share the folder need no lock.
class ItemFolder {
public:
    ItemFolder(const BatchOutputs& outputs, const std::string& name)
        : outputs_(outputs), folder_(outputs.folder / name) {}

    const fs::path& path() const { return folder_; }
    fs::path record_file() const { return folder_ / ".matprev-record"; }
    fs::path png(int frame) const;

    /// Throws if writing would replace one of `inputs`, or a file that no batch wrote.
    void require_own(int frames, std::span<const fs::path> inputs) const;
    /// Creates the folder, and marks it as a batch's.
    void claim() const;

    /// Whether the frame's files decode in full and were made for this record.
    bool has_frame(const Record& record, int frame) const;
    std::string stamp_of_frame(int frame) const;
    void write_frame(const Record& record, int frame, Picture picture) const;

    /// Whether every file is as it was when `finish` wrote this record.
    bool is_sealed(const Record& record) const;
    /// For when all frames are there: drops outdated files, and writes animations and record.
    /// `frame_stamps` are those that the frames had when they were found current, joined.
    void finish(Record record, const std::string& frame_stamps) const;

private:
    std::vector<fs::path> files_of(int frame) const;
    fs::path animation(const std::string& format) const;
    std::vector<fs::path> animations() const;
    Animation collect(int frames) const;
    int recorded_frames() const;
    bool is_made_of_frames(const fs::path& file, int frames) const;
    void remove_outdated(const Record& record, std::span<const fs::path> inputs) const;
    std::string seal(const Record& record, const std::string& frame_stamps) const;

    const BatchOutputs& outputs_;
    fs::path folder_;
    /// The unsigned animations that were found to be made of the frames, encoded in full.
    mutable std::map<fs::path, std::string> recognised_;
};

}  // namespace matprev
