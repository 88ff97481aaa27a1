#include "regression/gate.h"

#include <fmt/format.h>

#include "inputs/plan.h"
#include "regression/report_folder.h"
#include "regression/test_case.h"

namespace matprev {
namespace {

using FilesByName = std::map<std::string, fs::path>;

/// A .shader in a folder is left out, as its .mat or JSON files are the materials.
std::map<std::string, Request> find_cases(const TestJob& job, Models models,
                                          const Listener& listener) {
    const Plan plan = find_inputs(
        {{job.inputs.begin(), job.inputs.end()}, job.stage, job.overrides, {}, BareShaders::skip},
        models);
    if (!plan.warnings.empty()) throw Error(plan.warnings.front());
    for (const fs::path& file : plan.ignored) {
        if (kind_of(file, models) == FileKind::other && !file.string().ends_with(".schema.json"))
            listener.on_warning(
                fmt::format("{}: not tested, as it is no material or scene", file.string()));
    }
    std::map<std::string, Request> cases;
    for (const Item& item : plan.items) cases.emplace(item.name(), item.request());
    return cases;
}

/// Where a name has several images, the EXR is the reference: it is what `approve` writes.
FilesByName find_references(const fs::path& folder) {
    FilesByName references;
    if (!fs::exists(folder)) return references;
    for (const fs::path& file : find_files(folder, is_image_name)) {
        fs::path& entry = references[fs::path(file).replace_extension()];
        if (entry.empty() || file.extension() == ".exr") entry = folder / file;
    }
    return references;
}

/// The case that a frame belongs to: "jade" for both "jade" and "jade/0007".
std::string case_of(const fs::path& frame) {
    const bool numbered = frame.has_parent_path() && frame.filename().string().find_first_not_of(
                                                         "0123456789") == std::string::npos;
    return numbered ? frame.parent_path() : frame;
}

/// Whether matprev made the image on another design of the stage. The first had no number.
bool is_of_other_stage(const Metadata& metadata) {
    const auto stage = metadata.find("matprev.stage");
    return stage == metadata.end() ? metadata.contains("matprev.version")
                                   : stage->second != std::to_string(stage_version);
}

class Tester {
public:
    Tester(Renderer& renderer, const TestJob& job, const Listener& listener)
        : renderer_(renderer),
          job_(job),
          listener_(listener),
          cases_(find_cases(job, renderer.models(), listener)),
          unused_(find_references(job.references)) {
        if (!job.report.empty()) report_.emplace(job.report, std::array{job.references});
    }

    Results run() {
        for (const auto& [name, request] : cases_) {
            test_case(results_[name] = {name}, request);
            ++finished_;
        }
        add_unused_references();

        Results results{"test"};
        for (auto& [name, result] : results_) results.cases.push_back(std::move(result));
        results.sort_worst_first();
        if (report_) report_->finish(results, job_.references);
        return results;
    }

private:
    /// A fault of an input or a reference is that case's alone. A failed write ends the run.
    void test_case(CaseResult& result, const Request& request) {
        std::optional<TestCase> loaded;
        int frame = 1;
        const auto on_progress = [&](double share) {
            const double done = (frame - 1 + share) / (loaded ? loaded->frames() : 1);
            listener_.on_progress({(finished_ + done) / double(cases_.size())});
        };
        try {
            loaded.emplace(renderer_, request, on_progress);
            keep_apart_from_references(renderer_.dependencies().files());
        } catch (const Error& error) {
            result.frames.push_back({result.name, Status::error, error.what()});
            std::erase_if(unused_, [&](const auto& reference) {
                return reference.first == result.name || case_of(reference.first) == result.name;
            });
            return;
        }
        std::ranges::for_each(renderer_.warnings(), listener_.on_warning);

        for (; frame <= loaded->frames(); ++frame) {
            FrameResult& outcome = result.frames.emplace_back(FrameResult{
                loaded->frames() > 1 ? fmt::format("{}/{:04}", result.name, frame) : result.name});
            const FrameTest test = test_frame(*loaded, frame, outcome);
            if (result.changes.empty()) result.changes = test.changes;
            add_to_report(*loaded, frame, test, outcome);
        }
    }

    /// A texture among the references could be taken for one, and be replaced on approval.
    void keep_apart_from_references(const std::vector<fs::path>& assets) const {
        for (const fs::path& asset : assets) {
            if (is_within(asset, job_.references)) {
                throw Error(
                    fmt::format("{}: this input is among the references\n  give --references a "
                                "folder of its own",
                                asset.string()));
            }
        }
    }

    /// If the result has a `test_shown` and did not pass, that is the render to approve.
    FrameTest test_frame(TestCase& loaded, int frame, FrameResult& outcome) {
        FrameTest test;
        const auto attempt = [&](const std::function<void()>& step) {
            try {
                step();
            } catch (const Error& error) {
                outcome.status = Status::error;
                outcome.message = error.what();
            }
        };
        const auto found = unused_.extract(outcome.name);
        if (found.empty()) {
            outcome.status = Status::added;
            outcome.message =
                fmt::format("there is no {}.exr", (job_.references / outcome.name).string());
        } else {
            attempt([&] {
                const StoredImage stored = read_image(found.mapped());
                const std::optional<Reference> reference = read_reference(found.mapped(), stored);
                test = reference ? loaded.judge(frame, *reference)
                                 : loaded.judge_plain(frame, stored, job_.threshold);
                record(test.verdict, outcome);
                if (outcome.status != Status::passed && renderer_.spec().uses_stage() &&
                    is_of_other_stage(stored.metadata)) {
                    outcome.message =
                        "matprev's stage (the studio, the ball and the pedestal) has changed since "
                        "the reference was made; look at the new picture, and approve it";
                }
            });
        }
        if (outcome.status != Status::passed) {
            test.test_shown = {};
            if (report_ || found.empty()) attempt([&] { test.test_shown = loaded.show(frame); });
        }
        return test;
    }

    void add_to_report(TestCase& loaded, int frame, const FrameTest& test, FrameResult& outcome) {
        if (!report_) return;
        const bool has_reference = !test.reference_shown.pixels.empty();
        const bool has_test = !test.test_shown.pixels.empty();
        if (has_reference)
            outcome.files["reference"] = report_->add_picture("reference", test.reference_shown);
        if (has_test) outcome.files["test"] = report_->add_picture("test", test.test_shown);
        if (has_reference && has_test)
            outcome.files["heat"] = report_->add_heat_map(test.verdict, test.test_shown);
        if (outcome.status == Status::passed) {
            outcome.files.try_emplace("test", outcome.files.at("reference"));
        } else if (has_test) {
            outcome.files["candidate"] = report_->add_file("candidate", ".exr");
            const fs::path candidate = job_.report / outcome.files["candidate"];
            write_reference(candidate, loaded.render(frame), loaded.metadata(frame));
            outcome.candidate_checksum = checksum(candidate);
            outcome.replaced_checksum = checksum(job_.references / (outcome.name + ".exr"));
        }
    }

    /// When single files were picked out, other cases' references are left alone.
    void add_unused_references() {
        const bool whole_folders = std::ranges::all_of(
            job_.inputs, [](const fs::path& input) { return fs::is_directory(input); });
        for (const auto& [name, file] : unused_) {
            const std::string owner = case_of(name);
            if (!whole_folders && !cases_.contains(owner)) continue;
            results_.try_emplace(owner, CaseResult{owner})
                .first->second.frames.push_back(
                    {name, Status::missing,
                     fmt::format("no input gives {}; restore the input, or delete the reference",
                                 file.string())});
        }
    }

    Renderer& renderer_;
    const TestJob& job_;
    const Listener& listener_;
    std::map<std::string, Request> cases_;
    FilesByName unused_;
    std::optional<ReportFolder> report_;
    std::map<std::string, CaseResult> results_;
    int finished_ = 0;
};

}  // namespace

Results test(Renderer& renderer, const TestJob& job, const Listener& listener) {
    return Tester(renderer, job, listener).run();
}

}  // namespace matprev
