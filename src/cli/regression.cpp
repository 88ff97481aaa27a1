// `diff`, `test` and `approve`.

#include "cli/console.h"
#include "cli/options.h"
#include "cli/report.h"
#include "regression/approve.h"
#include "regression/diff.h"
#include "regression/gate.h"
#include "regression/report_formats.h"
#include "render/threads.h"

namespace matprev {
namespace {

void print_case(const CaseResult& one) {
    const FrameResult& worst = one.worst();
    const bool despite_changes = worst.status == Status::passed && !one.changes.empty();
    print_line(fmt::format("{:<8} {}: {}{}", status_names[size_t(worst.status)], worst.name,
                           worst.message, despite_changes ? ", though these inputs changed:" : ""));
    for (const Change& change : one.changes) print_line("         " + change.describe());
}

/// Runs `compare`, and tells its results in each way that was asked for.
bool publish(const CommonOptions& options, const fs::path& junit,
             const std::function<Results()>& compare) {
    if (!junit.empty()) {
        if (extension_of(junit) != ".xml")
            throw Error(fmt::format("--junit {}: end the name in .xml", junit.string()));
        prepare_output(junit);
    }
    Results results;
    run_with_threads(options.threads, [&] { results = compare(); });
    if (!junit.empty()) write_atomically(junit, to_junit(results));

    if (options.json) {
        fmt::print("{}", to_json(results));
        return results.passed();
    }
    for (const CaseResult& one : results.cases) {
        if (!options.quiet || one.worst().status != Status::passed || !one.changes.empty())
            print_case(one);
    }
    if (!options.quiet && results.cases.size() > 1) fmt::print("{}\n", results.summary());
    return results.passed();
}

bool run_diff(const CommonOptions& options, const DiffJob& job, const fs::path& junit) {
    if (job.criteria.allowed_percent > 0 && job.criteria.metric != Metric::max) {
        throw Error(
            "--allow counts pixels above the threshold of --metric max\n  add --metric max");
    }
    return publish(options, junit, [&] {
        Console console(options.quiet);
        Renderer renderer(options.isa);
        return diff(renderer, job, console.listener());
    });
}

bool run_test(const CommonOptions& options, const TestJob& job, const fs::path& junit) {
    bool approvable = false;
    const bool passed = publish(options, junit, [&] {
        Console console(options.quiet);
        Renderer renderer(options.isa);
        const Results results = test(renderer, job, console.listener());
        approvable = results.count(Status::added) + results.count(Status::inconclusive) +
                         results.count(Status::changed) >
                     0;
        return results;
    });
    std::fflush(stdout);
    if (approvable) {
        Console(options.quiet)
            .conclude(job.report.empty()
                          ? "add --report FOLDER to see these renders and approve them"
                          : fmt::format("see {}; matprev approve accepts what it shows",
                                        (job.report / "index.html").string()));
    }
    return passed;
}

void run_approve(const CommonOptions& options, const ApproveJob& job) {
    std::vector<std::string> files;
    for (const fs::path& file : approve(job)) files.push_back(file);
    if (options.json) {
        print_report({{"approved", files}});
    } else if (!options.quiet) {
        for (const std::string& file : files) print_line("approved " + file);
        if (files.empty()) fmt::print("there was nothing to approve\n");
    }
}

using Text = Command::Text;

ExitStatus status_of(bool passed) { return passed ? ExitStatus::success : ExitStatus::some_failed; }

void add_threshold(Command& command, std::optional<double>& threshold, Text help) {
    command.handled("--threshold", "X", help, [&](Text value) {
        threshold = to_number(typed("--threshold", value.starts_with('.') ? "0" + value : value),
                              {0, any_number.high});
    });
}

/// Returns where --junit is read into.
const fs::path& add_report_options(Command& command, fs::path& report) {
    auto& junit = command.make<fs::path>();
    command.path("--report", "FOLDER", report, "Write an HTML and a JSON report here");
    command.path("--junit", "FILE", junit, "Write JUnit XML");
    return junit;
}

void add_diff(Command command) {
    auto& common = command.make<CommonOptions>();
    auto& job = command.make<DiffJob>();
    command
        .path("reference", "PATH", job.reference, "The images, or the material, as they should be")
        .required();
    command.path("test", "PATH", job.test, "The images, or the material, to judge").required();
    command.handled("--metric", "flip|rmse|max", "What to measure (default: flip)", [&](Text name) {
        job.criteria.metric = Metric(to_choice(typed("--metric", name), metric_names));
    });
    add_threshold(command, job.criteria.threshold,
                  "The highest value that passes (default: 0.03 for flip, otherwise 0.004)");
    command.handled(
        "--allow", "PERCENT", "With max: the share of pixels that may be above the threshold",
        [&](Text percent) {
            job.criteria.allowed_percent =
                to_number(typed("--allow", percent.substr(0, percent.find('%'))), {0, 100});
        });
    command.path("--mask", "FILE", job.mask, "Compare only where this image is white, or opaque");
    command.path("-o,--output", "FILE", job.heat_map, "Write a heat map");
    const fs::path& junit = add_report_options(command, job.report);
    auto& scene = command.make<SceneOptions>();
    add_scene_options(command, scene);
    add_processor_options(command, common);
    command.runs([&] {
        job.stage = scene.stage;
        job.overrides = scene.overrides;
        return status_of(run_diff(common, job, junit));
    });
}

void add_test(Command command) {
    auto& common = command.make<CommonOptions>();
    auto& scene = command.make<SceneOptions>();
    auto& inputs = command.make<std::vector<std::string>>();
    auto& job = command.make<TestJob>();
    command.texts("inputs", "PATH", inputs, "Scenes, materials, or folders of them").required();
    command.path("--references", "FOLDER", job.references, "Where the references are").required();
    add_threshold(command, job.threshold,
                  "The highest FLIP that passes against a plain image (default: 0.03)");
    const fs::path& junit = add_report_options(command, job.report);
    add_turn_options(command, scene, "Test this many frames of a turn (default: one still)");
    add_scene_options(command, scene);
    add_processor_options(command, common);
    command.runs([&] {
        job.inputs.assign(inputs.begin(), inputs.end());
        job.stage = scene.stage;
        job.overrides = scene.overrides;
        return status_of(run_test(common, job, junit));
    });
}

void add_approve(Command command) {
    auto& common = command.make<CommonOptions>();
    auto& job = command.make<ApproveJob>();
    command.path("report", "FOLDER", job.report, "The --report folder of matprev test").required();
    command.text("--only", "GLOB", job.only, "Approve only the cases with such a name");
    command.path("--references", "FOLDER", job.references,
                 "Where the references are, if the report was moved");
    add_output_options(command, common);
    command.runs([&] {
        run_approve(common, job);
        return ExitStatus::success;
    });
}

}  // namespace

void add_regression_commands(Commands& commands) {
    add_diff(commands.add("diff",
                          "Score how two images, folders, #### sequences or materials differ",
                          "before.png after.exr -o heat.png"));
    add_test(commands.add("test",
                          "Render scenes or materials and compare them with their references",
                          "materials --references references --report report --size 128x128"));
    add_approve(commands.add("approve", "Make a report's new and changed renders the references",
                             "report --only 'metals/*'"));
}

}  // namespace matprev
