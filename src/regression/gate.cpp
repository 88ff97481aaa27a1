#include "regression/gate.h"

#include <fmt/format.h>

#include "import/importers.h"
#include "post/view_transform.h"
#include "regression/estimate.h"
#include "regression/metrics.h"
#include "regression/reference.h"
#include "regression/report_folder.h"
#include "scene/scene.h"

namespace matprev {
namespace {

using FilesByName = std::map<std::string, fs::path>;

/// A .shader is left out, as its .mat or JSON files are the materials.
bool is_case(const fs::path& file) {
    if (extension_of(file) == ".json") return !file.string().ends_with(".schema.json");
    return is_imported(file) && extension_of(file) != ".shader";
}

std::string without_extension(fs::path file) { return file.replace_extension(); }

/// A case is named by its path within the folder that was given, or else by its file's stem.
FilesByName find_cases(const std::vector<fs::path>& inputs) {
    FilesByName cases;
    const auto add = [&](const fs::path& relative, const fs::path& file) {
        const auto [entry, added] = cases.emplace(without_extension(relative), file);
        if (!added && !fs::equivalent(entry->second, file)) {
            throw Error(
                fmt::format("{} and {} would share one reference\n  rename one, or give a folder "
                            "that holds both",
                            entry->second.string(), file.string()));
        }
    };
    for (const fs::path& input : inputs) {
        if (!fs::is_directory(input)) {
            require_file(input);
            add(input.filename(), input);
            continue;
        }
        const std::vector<fs::path> files = find_files(input, is_case);
        if (files.empty())
            throw Error(
                fmt::format("{}: there are no .json, .mtlx or .mat files to test", input.string()));
        for (const fs::path& file : files) add(file, input / file);
    }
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
    Tester(const Kernel& kernel, const TestJob& job, const JobListener& listener)
        : kernel_(kernel),
          job_(job),
          listener_(listener),
          cases_(find_cases(job.inputs)),
          unused_(find_references(job.references)) {
        if (!job.report.empty()) report_.emplace(job.report, std::array{job.references});
    }

    Results run() {
        for (const auto& [name, file] : cases_) {
            test_case(results_[name] = {name}, file);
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
    void test_case(CaseResult& result, const fs::path& file) {
        Document document;
        Assets assets;
        try {
            document = load_document(file, job_.stage, job_.overrides, kernel_.api->models);
            assets = load_assets(document.scene, kernel_.api->models);
            keep_apart_from_references(assets.files);
        } catch (const Error& error) {
            result.frames.push_back({result.name, Status::error, error.what()});
            std::erase_if(unused_, [&](const auto& reference) {
                return case_of(reference.first) == result.name;
            });
            return;
        }
        std::ranges::for_each(assets.warnings, listener_.on_warning);
        for (const fs::path& asset : assets.files)
            document.values["content of " + excerpt(asset.filename().string())] = checksum(asset);

        SceneSpec& spec = document.scene;
        spec.render.samples = samples_for_estimate(spec.render);
        const Scene scene(spec, std::move(assets), kernel_.api->models);
        const int frames = spec.turntable.frames_given ? spec.turntable.frames : 1;
        for (int number = 1; number <= frames; ++number) {
            const Frame frame = scene.frame(spec.turntable.degrees_at(number));
            const Estimate rendered = estimate(*kernel_.api, frame.view(), [&](double share) {
                listener_.on_progress((finished_ + (number - 1 + share) / frames) /
                                      double(cases_.size()));
            });
            FrameResult& outcome = result.frames.emplace_back(FrameResult{
                frames > 1 ? fmt::format("{}/{:04}", result.name, number) : result.name});
            const std::optional<InputValues> before =
                judge(outcome, rendered, frame.view(), spec.render.view, false_alarm_rate / frames);
            if (before && result.changes.empty())
                result.changes = changes_between(*before, document.values);
            if (report_ && outcome.status != Status::passed) {
                const fs::path candidate = report_->add_file(outcome, "candidate", ".exr");
                write_reference(candidate, rendered, document.values,
                                metadata_of(spec, kernel_, number));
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

    const Kernel& kernel_;
    const TestJob& job_;
    const JobListener& listener_;
    FilesByName cases_, unused_;
    std::optional<ReportFolder> report_;
    std::map<std::string, CaseResult> results_;
    int finished_ = 0;
};

}  // namespace

Results test(const Kernel& kernel, const TestJob& job, const JobListener& listener) {
    return Tester(kernel, job, listener).run();
}

}  // namespace matprev
