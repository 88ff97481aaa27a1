#include "regression/approve.h"

#include <dirent.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/file.h>

#include <deque>
#include <memory>

#include "json/values.h"

namespace matprev {
namespace {

constexpr size_t max_report_megabytes = 1024;

const Node& member(const Node& object, std::string_view key) {
    const Node* found = object.find(key);
    if (found == nullptr)
        object.fail(fmt::format("there is no \"{}\"", key),
                    "approve takes the --report folder of matprev test");
    return *found;
}

/// A name that is not UTF-8 has its exact bytes under KEY_bytes.
std::string file_name(const Node& object, const std::string& key) {
    const Node* bytes = object.find(key + "_bytes");
    if (bytes == nullptr) return to_text(member(object, key));
    std::string name;
    for (const Node& byte : bytes->children) name += char(to_integer(byte, {1, 255}));
    return name;
}

/// A report may come from anywhere, so its paths must stay inside their folder.
fs::path inside(const fs::path& folder, const Node& object, const std::string& key,
                const char* suffix = "") {
    const fs::path relative = file_name(object, key) + suffix;
    if (relative.is_absolute() || std::count(relative.begin(), relative.end(), "..") > 0) {
        member(object, key)
            .fail(
                fmt::format("\"{}\" leads out of {}", excerpt(relative.string()), folder.string()));
    }
    return folder / relative;
}

/// An approval that was killed leaves drafts, in any of the folders.
void remove_drafts_under(const fs::path& references) {
    remove_drafts(references);
    std::error_code missing;
    for (const auto& entry : fs::recursive_directory_iterator(
             references, fs::directory_options::skip_permission_denied, missing)) {
        if (std::error_code dangling; entry.is_directory(dangling)) remove_drafts(entry);
    }
}

/// Adds a draft of the frame's reference, unless the frame has none or it is in place already.
void stage(const Node& frame, const fs::path& report, const fs::path& references,
           std::deque<Draft>& drafts) {
    if (frame.find("candidate_checksum") == nullptr) return;
    const fs::path candidate = inside(report, member(frame, "files"), "candidate");
    const fs::path target = inside(references, frame, "name", ".exr");
    const std::string& shown = to_text(member(frame, "candidate_checksum"));
    const std::string current = checksum(target);
    if (current == shown) return;
    if (checksum(candidate) != shown) {
        throw Error(
            fmt::format("{}: this is not the render that the report shows\n  run the test again",
                        candidate.string()));
    }
    if (current != to_text(member(frame, "replaced_checksum"))) {
        throw Error(
            fmt::format("{}: this is not the reference that the report compared with\n"
                        "  run the test again, or give --references if the report was moved",
                        target.string()));
    }
    prepare_output(target);
    drafts.emplace_back(target, read_bytes(candidate));
}

}  // namespace

std::vector<fs::path> approve(const ApproveJob& job) {
    Disk disk;
    const Node root = load_json(job.report / "report.json", disk, max_report_megabytes);
    const fs::path recorded = job.report / file_name(root, "references");
    const fs::path references = job.references.empty() ? fs::proximate(recorded) : job.references;
    // Approvals take turns, so that none takes another's drafts for leftovers.
    const auto close = [](DIR* folder) { closedir(folder); };
    const std::unique_ptr<DIR, decltype(close)> lock(opendir(references.c_str()), close);
    if (lock) flock(dirfd(lock.get()), LOCK_EX);
    remove_drafts_under(references);

    std::deque<Draft> drafts;
    std::vector<std::string> names;
    bool matched = false;
    for (const Node& one : member(root, "cases").children) {
        const std::string& name = names.emplace_back(file_name(one, "name"));
        if (name != job.only && fnmatch(job.only.c_str(), name.c_str(), 0) != 0) continue;
        matched = true;
        for (const Node& frame : member(one, "frames").children)
            stage(frame, job.report, references, drafts);
    }
    if (!matched)
        throw Error(fmt::format("--only {}: no case has such a name\n  {}", excerpt(job.only),
                                suggest(job.only, names)));

    std::vector<fs::path> written;
    written.reserve(drafts.size());
    for (Draft& draft : drafts) written.push_back(draft.commit());
    return written;
}

}  // namespace matprev
