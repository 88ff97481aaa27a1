#include "regression/approve.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <deque>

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

/// A report may come from anywhere, so its paths must stay inside their folder.
fs::path inside(const fs::path& folder, const Node& node, std::string_view suffix) {
    const fs::path relative = to_text(node) + std::string(suffix);
    if (relative.is_absolute() || std::count(relative.begin(), relative.end(), "..") > 0) {
        node.fail(fmt::format("{} leads out of {}", node.describe(), folder.string()));
    }
    return folder / relative;
}

/// Adds a draft of the frame's reference, unless the frame has none or it is in place already.
void stage(const Node& frame, const fs::path& report, const fs::path& references,
           std::deque<Draft>& drafts) {
    if (frame.find("candidate_checksum") == nullptr) return;
    const fs::path candidate = inside(report, member(member(frame, "files"), "candidate"), "");
    const fs::path target = inside(references, member(frame, "name"), ".exr");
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
    const fs::path recorded = job.report / to_text(member(root, "references"));
    const fs::path references = job.references.empty() ? fs::proximate(recorded) : job.references;

    std::deque<Draft> drafts;
    std::vector<std::string> names;
    bool matched = false;
    for (const Node& one : member(root, "cases").children) {
        const std::string& name = names.emplace_back(to_text(member(one, "name")));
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
