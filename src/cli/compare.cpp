#include "regression/compare.h"

#include <fmt/ranges.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/report.h"
#include "render/threads.h"

namespace matprev {
namespace {

void run_compare(const CommonOptions& common, const CompareJob& job) {
    Console console(common.quiet);
    CompareSummary summary;
    run_with_threads(common.threads,
                     [&] { summary = compare(Renderer(common.isa), job, console.listener()); });
    console.conclude(fmt::format("compared {} inputs in {}", summary.labels.size(),
                                 fmt::join(summary.files, ", ")));
    if (!common.json) return;
    print_report({{"inputs", summary.labels},
                  {"frames", summary.frames},
                  {"files", summary.files},
                  {"warnings", console.warnings()}});
}

}  // namespace

void add_compare_command(Commands& commands) {
    Command command = commands.add("compare", "Show inputs side by side, under one exposure",
                                   "example:lambert example:half_lambert -o sheet.png");
    auto& common = command.make<CommonOptions>();
    auto& scene = command.make<SceneOptions>();
    auto& job = command.make<CompareJob>();
    command.texts("inputs", "PATH", job.inputs, "Materials, models, scenes, or folders of them")
        .required();
    command
        .repeated("-o,--output", "PATH",
                  "A .png sheet, a .gif, .webp or .mp4 turntable, or a folder for a page with a "
                  "wipe; may be repeated",
                  [&](Command::Text path) { job.outputs.emplace_back(path); })
        .required();
    command.handled("--columns", "N", "Pictures in a row of a sheet or turntable",
                    [&](Command::Text count) {
                        job.columns = int(to_integer(typed("--columns", count), {1, 64}));
                    });
    add_turn_options(command, scene,
                     "Frames in the turn (default: 36, or one still for a page alone)");
    add_fps_option(command, job.frames_per_second);
    add_scene_options(command, scene);
    add_picture_options(command, scene);
    add_processor_options(command, common);
    command.runs([&] {
        job.stage = scene.stage;
        job.overrides = scene.overrides;
        run_compare(common, job);
        return ExitStatus::success;
    });
}

}  // namespace matprev
