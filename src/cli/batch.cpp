#include "batch/batch.h"

#include <fstream>
#include <set>

#include "base/stopwatch.h"
#include "batch/failures.h"
#include "batch/farm.h"
#include "batch/output_folder.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/report.h"
#include "json/values.h"
#include "render/threads.h"

namespace matprev {
namespace {

using Text = Command::Text;
using State = ItemOutcome::State;

struct BatchOptions {
    CommonOptions common;
    SceneOptions scene;
    InputPaths inputs;
    BatchJob job;
    size_t cache_bytes = Cache::default_budget;
    fs::path directory;
    bool slurm = false, print_commands = false;
    int shards = 0;
    Words sbatch_options;
};

/// This process's arguments after `batch`, without those that are only about handing it out.
Words arguments_for_shards() {
    std::ifstream typed_words("/proc/self/cmdline");
    const std::set<std::string> flags{"--slurm", "--print-commands", "--json"};
    const std::set<std::string> valued{"--shards", "--sbatch", "--directory"};
    Words arguments;
    std::string word;
    while (std::getline(typed_words, word, '\0') && word != "batch") continue;
    for (bool only_inputs = false; std::getline(typed_words, word, '\0');) {
        const std::string name = only_inputs ? "" : word.substr(0, word.find('='));
        only_inputs = only_inputs || word == "--";
        if (!flags.contains(name) && !valued.contains(name)) {
            arguments.push_back(word);
        } else if (valued.contains(word)) {
            std::getline(typed_words, word, '\0');
        }
    }
    return arguments;
}

void hand_out(const BatchOptions& options, const Plan& plan, const Renderer& renderer,
              Console& console) {
    const int64_t frames = count_frames(plan, options.job.outputs, renderer);
    const int shards =
        int(min<int64_t>(options.shards > 0 ? options.shards : 32, max<int64_t>(frames, 1)));
    const Words arguments = arguments_for_shards();
    Report report{{"rendered", 0}, {"skipped", 0}, {"failed", 0}, {"shards", shards}};
    if (options.print_commands) {
        const Words lines = shard_commands(arguments, shards);
        report["commands"] = lines;
        for (const std::string& line : options.common.json ? Words() : lines)
            fmt::print("{}\n", line);
    } else {
        const bool threads_given =
            std::ranges::any_of(arguments, [](Text word) { return word.starts_with("--threads"); });
        const fs::path logs = claim_output(options.job.outputs.folder);
        const SlurmJobs jobs = submit_to_slurm(
            arguments,
            {shards, threads_given ? options.common.threads : 0, options.sbatch_options, logs});
        report["array_job"] = jobs.array;
        report["gallery_job"] = jobs.gallery;
        console.conclude(
            fmt::format("submitted {} in {} as job {}, and the gallery as job {}; logs go to {}",
                        counted(frames, "frame"), counted(shards, "task"), jobs.array, jobs.gallery,
                        logs.string()));
    }
    if (options.common.json) print_report(report);
}

/// What a batch came to, in frames.
struct Tally {
    Tally(const Plan& plan, const BatchResult& result, bool dry_run) {
        for (size_t i = 0; i < plan.items.size(); ++i) {
            const ItemOutcome& outcome = result.outcomes[i];
            rendered += outcome.rendered;
            skipped += outcome.skipped;
            if (outcome.state == State::set_aside)
                set_aside.push_back({{"name", plan.items[i].name()}, {"reason", outcome.problem}});
            if (outcome.missing() == 0) continue;
            const bool planned = dry_run && outcome.state != State::failed;
            if (!planned) failed_items.push_back(i);
            (planned ? to_render : failed) += outcome.missing();
            (planned ? work : failures)
                .push_back({{"name", plan.items[i].name()},
                            {"frames", outcome.missing()},
                            {planned ? "reason" : "error", outcome.problem}});
        }
    }

    int64_t rendered = 0, skipped = 0, failed = 0, to_render = 0;
    std::vector<size_t> failed_items;
    Report work = Report::array(), failures = Report::array(), set_aside = Report::array();
};

ExitStatus run_here(const BatchOptions& options, const Plan& plan, const Renderer& renderer,
                    Console& console) {
    const BatchJob& job = options.job;
    const Stopwatch stopwatch;
    BatchResult result;
    run_with_threads(job.threads,
                     [&] { result = run_batch(plan, job, renderer, console.listener()); });
    const double seconds = stopwatch.seconds();

    const bool dry_run = job.mode == BatchMode::dry_run;
    const Tally tally(plan, result, dry_run);
    Report report{{"rendered", tally.rendered},
                  {"skipped", tally.skipped},
                  {"failed", tally.failed},
                  {"turntables", plan.items.size()},
                  {"failures", tally.failures},
                  {"set_aside", tally.set_aside},
                  {"ignored", Words(plan.ignored.begin(), plan.ignored.end())},
                  {"warnings", console.warnings()},
                  {"seconds", seconds}};
    std::string summary =
        fmt::format("rendered {} in {}", counted(tally.rendered, "frame"), as_clock(seconds));
    if (dry_run) {
        report.update({{"to_render", tally.to_render},
                       {"work", tally.work},
                       {"estimated_seconds", result.estimated_seconds}});
        for (const Report& item : options.common.json ? Report::array() : tally.work) {
            print_line(fmt::format("{}: {} ({})", item["name"].get<std::string>(),
                                   counted(item["frames"].get<int>(), "frame"),
                                   item["reason"].get<std::string>()));
        }
        std::fflush(stdout);
        summary =
            fmt::format("would render {} in about {} on {}", counted(tally.to_render, "frame"),
                        as_clock(result.estimated_seconds), counted(job.threads, "thread"));
    }
    for (const Report& item : tally.set_aside)
        console.conclude("set aside " + item["reason"].get<std::string>());
    if (!tally.failed_items.empty())
        console.fail(describe_failures(plan, result.outcomes, tally.failed_items));
    console.conclude(
        fmt::format("{}; {} up to date, {} failed", summary, tally.skipped, tally.failed));
    if (result.has_gallery) {
        const std::string page = job.outputs.folder / "index.html";
        report["gallery"] = page;
        console.conclude(fmt::format("gallery: {}", page));
    }
    if (options.common.json) print_report(report);
    return tally.failed > 0 ? ExitStatus::some_failed : ExitStatus::success;
}

ExitStatus run(BatchOptions& options) {
    if (options.shards > 0 && !options.slurm && !options.print_commands)
        throw Error(
            "--shards goes with --slurm or --print-commands\n  to render one share, use --shard "
            "3/50");
    if (!options.sbatch_options.empty() && !options.slurm)
        throw Error("--sbatch goes with --slurm");
    if (!options.directory.empty()) {
        std::error_code reason;
        fs::current_path(options.directory, reason);
        if (reason)
            throw Error(
                fmt::format("--directory {}: {}", options.directory.string(), reason.message()));
    }
    options.inputs.stage = options.scene.stage;
    options.inputs.overrides = options.scene.overrides;
    options.job.threads = options.common.threads;
    // Only an EXR can hold layers.
    if (std::ranges::count(options.scene.overrides, "render.layers", &Override::path) > 0)
        options.job.outputs.exr = true;

    Console console(options.common.quiet);
    const Renderer renderer(options.common.isa, options.cache_bytes);
    const Plan plan = find_inputs(options.inputs, renderer.models());
    for (Text warning : plan.warnings) console.warn(warning);
    if (!plan.ignored.empty()) {
        console.conclude(fmt::format("passing over {} with no material or scene, such as {}",
                                     counted(std::ssize(plan.ignored), "file"),
                                     plan.ignored.front().string()));
    }
    if (!options.slurm && !options.print_commands)
        return run_here(options, plan, renderer, console);
    hand_out(options, plan, renderer, console);
    return ExitStatus::success;
}

void add_animation(Words& formats, Text typed_format) {
    const std::string format =
        lowercase(typed_format.substr(typed_format.starts_with('.') ? 1 : 0));
    constexpr std::array<std::string_view, 3> known{"gif", "webp", "mp4"};
    to_choice(typed("--animation", format), known);
    // In order, so that the order of the options does not count as a change.
    const auto place = std::ranges::lower_bound(formats, format);
    if (place == formats.end() || *place != format) formats.insert(place, format);
}

void add_farm_options(Command& command, BatchOptions& options) {
    BatchJob& job = options.job;
    const Option dry_run = command.flag("--dry-run", "List the work and estimate its time",
                                        [&] { job.mode = BatchMode::dry_run; });
    const Option shard = command.handled("--shard", "I/N", "Render only the Ith of N even shares",
                                         [&](Text share) { job.shard = parse_shard(share); });
    const Option gallery =
        command.flag("--gallery-only", "Build the gallery from the frames that are there",
                     [&] { job.mode = BatchMode::gallery_only; });
    const Option slurm =
        command.flag("--slurm", options.slurm, "Submit the shards as a Slurm job array");
    const Option print = command.flag("--print-commands", options.print_commands,
                                      "Print one shell command for each shard");
    gallery.excludes(dry_run).excludes(shard);
    slurm.excludes(dry_run).excludes(shard).excludes(gallery);
    print.excludes(dry_run).excludes(shard).excludes(gallery).excludes(slurm);
    command.handled("--shards", "N", "How many shards those two make (default: 32)",
                    [&](Text count) {
                        options.shards = int(to_integer(typed("--shards", count), {1, max_shards}));
                    });
    command.repeated("--sbatch", "OPTION",
                     "For sbatch, as in --sbatch=--time=2:00:00; may be repeated",
                     [&](Text option) { options.sbatch_options.push_back(option); });
    command.path("--directory", "DIR", options.directory, "Work as if started in this folder");
}

}  // namespace

void add_batch_command(Commands& commands) {
    Command command = commands.add("batch", "Render the turntables of a library, and a gallery",
                                   "materials -o gallery --frames 36 --animation gif");
    auto& options = command.make<BatchOptions>();
    BatchJob& job = options.job;
    command
        .texts("inputs", "PATH", options.inputs.paths,
               "Folders, materials, models, scenes or manifests")
        .required();
    command.path("-o,--output", "DIR", job.outputs.folder, "Gets NAME/####.png and index.html")
        .required();
    add_turn_options(command, options.scene, "Frames in each turn (default: 36)");
    command.repeated("--sweep", "PATH=VALUES",
                     "A wedge: gloss=8:256:9, gloss=8:256:6:log or gloss=8,40; may be given twice",
                     [&](Text sweep) { options.inputs.sweeps.push_back(parse_sweep(sweep)); });
    command.repeated("--animation", "gif|webp|mp4",
                     "Also write each turn as a loop; may be repeated",
                     [&](Text format) { add_animation(job.outputs.animations, format); });
    command.flag("--exr", job.outputs.exr, "Also write each frame as an EXR");
    command.handled(
        "--memory", "MB", "Meshes and textures kept for later materials (default: 2048)",
        [&](Text megabytes) {
            options.cache_bytes = size_t(to_integer(typed("--memory", megabytes), {0, 1e7})) << 20;
        });
    add_farm_options(command, options);
    add_scene_options(command, options.scene);
    add_picture_options(command, options.scene);
    add_processor_options(command, options.common);
    command.runs([&] { return run(options); });
}

}  // namespace matprev
