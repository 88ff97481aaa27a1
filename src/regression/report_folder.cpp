#include "regression/report_folder.h"

#include <fmt/format.h>

#include "base/diagnostics.h"
#include "image/paint.h"
#include "image/view.h"
#include "image/write.h"
#include "regression/report_formats.h"

namespace matprev {
namespace {

constexpr std::string_view images = "matprev-images";

}  // namespace

void record(const Verdict& verdict, FrameResult& frame) {
    frame.status = verdict.passed ? Status::passed : Status::changed;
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
    fs::remove_all(folder_ / images);
    prepare_output(folder_ / images / "0.png");
}

fs::path ReportFolder::add_file(FrameResult& frame, const std::string& role,
                                std::string_view extension) {
    // Numbers, unlike the user's names, are safe in paths and URLs.
    return folder_ /
           (frame.files[role] = fmt::format("{}/{}-{}{}", images, ++file_count_, role, extension));
}

void ReportFolder::add_picture(FrameResult& frame, const std::string& role,
                               const StoredImage& picture) {
    const Image& image = picture.image;
    write_image(add_file(frame, role, ".png"),
                generate(image.width, image.height, [&](int x, int y) {
                    return picture.integer() ? from_display(image.at(x, y)) : image.at(x, y);
                }));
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

namespace {

/// Whether `path` is a link to one of the `depth` + 1 folders that the search came through.
bool leads_back(const fs::path& path, int depth) {
    fs::path above = path;
    for (int level = 0; level <= depth; ++level) {
        above = above.parent_path();
        if (std::error_code dangling; fs::equivalent(path, above, dangling)) return true;
    }
    return false;
}

}  // namespace

std::vector<fs::path> find_files(const fs::path& folder, bool (*wanted)(const fs::path&)) {
    std::vector<fs::path> files;
    for (auto entry = fs::recursive_directory_iterator(
             folder, fs::directory_options::follow_directory_symlink);
         entry != end(entry); ++entry) {
        const fs::path& path = entry->path();
        if (path.filename().string().starts_with('.') || ReportFolder::is_at(path) ||
            (entry->is_symlink() && leads_back(path, entry.depth()))) {
            entry.disable_recursion_pending();
        } else if (!entry->is_directory() && wanted(path)) {
            files.push_back(path.lexically_relative(folder));
        }
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace matprev
