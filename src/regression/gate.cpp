#include "regression/gate.h"

#include <fmt/format.h>

#include "post/view_transform.h"
#include "regression/estimate.h"
#include "regression/metrics.h"
#include "regression/reference.h"
#include "regression/report_folder.h"
#include "scene/scene.h"

namespace matprev {
namespace {

using FilesByName = std::map<std::string, fs::path>;

std::string without_extension(fs::path file) { return file.replace_extension(); }

/// A .shader in a folder is left out, as its .mat or JSON files are the materials.
std::map<std::string, Request> find_cases(const TestJob& job, Models models) {
    const Plan plan = find_inputs(
        {{job.inputs.begin(), job.inputs.end()}, job.stage, job.overrides, {}, BareShaders::skip},
        models);
    if (!plan.warnings.empty()) throw Error(plan.warnings.front());
    std::map<std::string, Request> cases;
    for (const Item& item : plan.items) cases.emplace(item.name(), item.request());
    return cases;
}

/// Where a name has several images, the EXR is the reference: it is what `approve` writes.
FilesByName find_references(const fs::path& folder) {
    FilesByName references;
    if (!fs::exists(folder)) return references;
    for (const fs::path& file : find_files(folder, is_image_name)) {
        fs::path& entry = references[without_extension(file)];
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

/// A PNG reference has been through the scene's view, so the render must go through it too.
StoredImage as_in(const StoredImage& reference, const Image& linear, const View& view) {
    if (!reference.integer() || (view.tone_map == ToneMap::standard && view.exposure_stops == 0))
        return {linear};
    return {as_png_values(linear, view, 16), 65535};
}

class Tester {
public:
    Tester(Renderer& renderer, const TestJob& job, const Listener& listener)
        : renderer_(renderer),
          kernel_(renderer.kernel()),
          job_(job),
          listener_(listener),
          cases_(find_cases(job, renderer.models())),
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
    void test_case(CaseResult& result, const Request& request) {
        try {
            renderer_.load(request);
            keep_apart_from_references(renderer_.dependencies().files());
        } catch (const Error& error) {
            result.frames.push_back({result.name, Status::error, error.what()});
            std::erase_if(unused_, [&](const auto& reference) {
                return case_of(reference.first) == result.name;
            });
            return;
        }
        std::ranges::for_each(renderer_.warnings(), listener_.on_warning);
        InputValues values = renderer_.values();
        for (const fs::path& file : renderer_.dependencies().files()) {
            // The values stand for these.
            if (extension_of(file) == ".json" || file == request.file) continue;
            values["content of " + excerpt(file.filename().string())] = checksum(file);
        }

        renderer_.set({"test", "render.samples",
                       std::to_string(samples_for_estimate(renderer_.spec().render))});
        const SceneSpec& spec = renderer_.spec();
        const Scene& scene = renderer_.scene();
        const int frames = spec.turntable.frames_given ? spec.turntable.frames : 1;
        for (int number = 1; number <= frames; ++number) {
            const Frame frame = scene.frame(spec.turntable.degrees_at(number));
            const Estimate rendered = estimate(*kernel_.api, frame.view(), [&](double share) {
                listener_.on_progress(
                    {(finished_ + (number - 1 + share) / frames) / double(cases_.size())});
            });
            FrameResult& outcome = result.frames.emplace_back(FrameResult{
                frames > 1 ? fmt::format("{}/{:04}", result.name, number) : result.name});
            const std::optional<InputValues> before =
                judge(outcome, rendered, frame.view(), spec.render.view, false_alarm_rate / frames);
            if (before && result.changes.empty()) result.changes = changes_between(*before, values);
            if (report_ && outcome.status != Status::passed) {
                const fs::path candidate = report_->add_file(outcome, "candidate", ".exr");
                write_reference(candidate, rendered, values, metadata_of(spec, kernel_, number));
                outcome.candidate_checksum = checksum(candidate);
                outcome.replaced_checksum = checksum(job_.references / (outcome.name + ".exr"));
            }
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

    /// Returns what the reference was made from, if it says.
    std::optional<InputValues> judge(FrameResult& outcome, const Estimate& rendered,
                                     const FrameView& frame, const View& view, double alarm_rate) {
        const StoredImage picture{rendered.mean};
        if (report_) report_->add_picture(outcome, "test", picture);
        const auto found = unused_.extract(outcome.name);
        if (found.empty()) {
            outcome.status = Status::added;
            outcome.message =
                fmt::format("there is no {}.exr", (job_.references / outcome.name).string());
            return {};
        }
        Reference reference;
        try {
            reference = read_reference(found.mapped());
        } catch (const Error& error) {
            outcome.message = error.what();
            return {};
        }
        const Verdict verdict =
            reference.estimate
                ? compare_estimates(*reference.estimate, rendered, alarm_rate)
                : compare_plain(reference.picture, as_in(reference.picture, rendered.mean, view),
                                frame);
        record(verdict, outcome);
        if (report_) {
            report_->add_picture(outcome, "reference", reference.picture);
            report_->add_heat_map(outcome, verdict, rendered.mean);
        }
        return reference.estimate ? std::optional(reference.inputs) : std::nullopt;
    }

    /// By FLIP over the objects, since another renderer's background says nothing of the material.
    Verdict compare_plain(const StoredImage& reference, const StoredImage& picture,
                          const FrameView& frame) const {
        const Image coverage = render_coverage(*kernel_.api, frame);
        const bool covered =
            std::ranges::any_of(coverage.pixels, [](const Rgba& pixel) { return pixel.alpha > 0; });
        const bool clear =
            std::ranges::any_of(coverage.pixels, [](const Rgba& pixel) { return pixel.alpha < 1; });
        // With a transparent background, the images' own alpha says where the objects are in both.
        const bool masked =
            covered && clear && frame.settings.background != Background::transparent;
        return compare_images(*kernel_.api, reference, picture,
                              {.threshold = job_.threshold, .mask = masked ? &coverage : nullptr});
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
    const Kernel& kernel_;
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
