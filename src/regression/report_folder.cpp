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

ReportFolder::ReportFolder(fs::path folder, std::span<const fs::path> inputs)
    : folder_(std::move(folder)) {
    for (const fs::path& input : inputs) {
        if (!input.empty() && is_within(input, folder_)) {
            throw Error(fmt::format(
                "{}: this input is inside the report\n  give the report a folder of its own",
                input.string()));
        }
    }
    if (!fs::is_directory(folder_ / report_images) && fs::is_directory(folder_) &&
        !fs::is_empty(folder_)) {
        throw Error(
            fmt::format("{}: this folder holds other files\n  give the report a folder of its own",
                        folder_.string()));
    }
    // The summary goes first, so that nothing can be approved from half a report.
    fs::remove(folder_ / "report.json");
    fs::remove(folder_ / "index.html");
    remove_drafts(folder_);
    fs::remove_all(folder_ / images);
    prepare_output(folder_ / images / "0.png");
}

std::string ReportFolder::add_file(std::string_view role, std::string_view extension) {
    // Numbers, unlike the user's names, are safe in paths and URLs.
    return fmt::format("{}/{}-{}{}", report_images, ++file_count_, role, extension);
}

std::string ReportFolder::add_picture(std::string_view role, const Image& shown) {
    std::string file = add_file(role, ".png");
    write_png(folder_ / file, shown, {}, {});
    return file;
}

std::string ReportFolder::add_heat_map(const Verdict& verdict, const Image& test) {
    std::string file = add_file("heat", ".png");
    write_image(folder_ / file, heat_map(verdict, test));
    return file;
}

fs::path ReportFolder::write_page(std::string_view html) const {
    write_atomically(folder_ / "index.html", html);
    return folder_ / "index.html";
}

void ReportFolder::finish(const Results& results, const fs::path& references) const {
    const fs::path relative = references.empty()
                                  ? references
                                  : fs::relative(fs::absolute(references), fs::absolute(folder_));
    write_page(to_html(results));
    write_atomically(folder_ / "report.json", to_json(results, relative.string()));
}

}  // namespace matprev
