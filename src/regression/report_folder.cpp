#include "regression/report_folder.h"

#include <fmt/format.h>

#include "base/diagnostics.h"
#include "image/write.h"
#include "regression/report_formats.h"

namespace matprev {
namespace {

constexpr std::string_view images = report_images;

}  // namespace

void record(const Verdict& verdict, FrameResult& frame) {
    frame.status = verdict.conclusive ? Status::changed : Status::inconclusive;
    if (verdict.passed) frame.status = Status::passed;
    frame.message = verdict.message;
    frame.value = verdict.value;
    frame.measures = verdict.measures;
}

bool ReportFolder::is_at(const fs::path& folder) { return fs::is_directory(folder / images); }

ReportFolder::ReportFolder(fs::path folder, std::span<const fs::path> inputs)
    : folder_(std::move(folder)) {
    for (const fs::path& input : inputs) {
        if (!input.empty() && is_within(input, folder_)) {
            throw Error(
                fmt::format("{}: this is inside the report\n  give --report a folder of its own",
                            input.string()));
        }
    }
    if (!is_at(folder_) && fs::is_directory(folder_) && !fs::is_empty(folder_)) {
        throw Error(
            fmt::format("{}: this folder holds other files\n  give --report a folder of its own",
                        folder_.string()));
    }
    // The summary goes first, so that nothing can be approved from half a report.
    fs::remove(folder_ / "report.json");
    fs::remove(folder_ / "index.html");
    remove_drafts(folder_);
    fs::remove_all(folder_ / images);
    prepare_output(folder_ / images / "0.png");
}

fs::path ReportFolder::add_file(FrameResult& frame, const std::string& role,
                                std::string_view extension) {
    // Numbers, unlike the user's names, are safe in paths and URLs.
    return folder_ /
           (frame.files[role] = fmt::format("{}/{}-{}{}", images, ++file_count_, role, extension));
}

void ReportFolder::add_picture(FrameResult& frame, const std::string& role, const Image& shown) {
    write_png(add_file(frame, role, ".png"), shown, {}, {});
}

void ReportFolder::add_heat_map(FrameResult& frame, const Verdict& verdict, const Image& test) {
    write_image(add_file(frame, "heat", ".png"), heat_map(verdict, test));
}

void ReportFolder::finish(const Results& results, const fs::path& references) const {
    const fs::path relative = references.empty()
                                  ? references
                                  : fs::relative(fs::absolute(references), fs::absolute(folder_));
    write_atomically(folder_ / "index.html", to_html(results));
    write_atomically(folder_ / "report.json", to_json(results, relative.string()));
}

}  // namespace matprev
