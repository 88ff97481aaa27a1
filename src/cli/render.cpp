// `render` and `turntable`, which differ only in the shots that they ask for.

#include <fmt/ranges.h>

#include "base/frame_names.h"
#include "cli/console.h"
#include "cli/interrupts.h"
#include "cli/options.h"
#include "cli/report.h"
#include "image/animation.h"
#include "render/shots.h"
#include "render/threads.h"
#include "render/watch.h"

namespace matprev {
namespace {

struct RenderOptions : SceneOptions {
    std::string input;
    std::vector<std::string> outputs;
    bool watch = false;  ///< Only for one image.
    std::string range;   ///< Only for a turntable, as is the next.
    double frames_per_second = 0;
};

using PlanJob = std::function<RenderJob(const SceneSpec&, Warnings&)>;

void run(const CommonOptions& common, const RenderOptions& options, const PlanJob& plan_job) {
    Console console(common.quiet);
    const Listener listener = console.listener();
    Renderer renderer(common.isa);
    const int threads = common.threads;
    RenderJob job;
    RenderSummary summary;
    run_with_threads(threads, [&] {
        renderer.load({options.input, options.stage, options.overrides});
        Warnings warnings = renderer.warnings();
        job = plan_job(renderer.spec(), warnings);
        std::ranges::for_each(warnings, listener.on_warning);
        summary = render_shots(renderer, job, listener);
    });

    const size_t frames = job.shots.size();
    const std::string& isa = renderer.kernel().isa;
    const RenderSettings& settings = renderer.spec().render;
    const std::string what =
        frames > 1 ? fmt::format("{} frames to {}", frames, fmt::join(options.outputs, ", "))
                   : fmt::format("{}", fmt::join(summary.files, ", "));
    console.conclude(fmt::format("rendered {} in {:.2f} s ({}x{}, {}, threads: {}, {})", what,
                                 summary.seconds, settings.width, settings.height,
                                 describe_effort(summary), threads, isa));
    if (!common.json) return;
    Report report{{"render_seconds", summary.seconds},
                  {"frames", frames},
                  {"files", summary.files},
                  {"width", settings.width},
                  {"height", settings.height},
                  {"samples", summary.samples},
                  {"seed", settings.seed},
                  {"threads", threads},
                  {"isa", isa},
                  {"version", MATPREV_VERSION},
                  {"warnings", console.warnings()}};
    if (summary.noise_levels) report["noise"] = *summary.noise_levels;
    if (summary.error_levels) report["error_levels"] = *summary.error_levels;
    print_report(report);
}

void run_watch(const CommonOptions& common, const RenderOptions& options) {
    if (common.json)
        throw Error("--watch has no end for --json to report\n  leave one of them out");
    catch_interrupts();
    Console console(common.quiet);
    Listener listener = console.listener();
    listener.on_step = [&](const std::string& message) { console.conclude(message); };
    listener.on_fault = [&](const std::string& message) {
        console.fail(message + "\nwaiting for a change");
    };
    Renderer renderer(common.isa);
    const WatchJob job{{options.input, options.stage, options.overrides},
                       {options.outputs.begin(), options.outputs.end()},
                       [] { return interrupted.load(); }};
    run_with_threads(common.threads, [&] { watch(renderer, job, listener); });
}

void run_render(const CommonOptions& common, const RenderOptions& options) {
    run(common, options, [&](const SceneSpec& /*scene*/, Warnings& /*warnings*/) {
        return RenderJob{{{1, {options.outputs.begin(), options.outputs.end()}}}};
    });
}

void run_turntable(const CommonOptions& common, const RenderOptions& options) {
    run(common, options, [&](const SceneSpec& scene, Warnings& warnings) {
        RenderJob job{{}, {}, options.frames_per_second};
        for (const int frame : select_frames(options.range, scene.turntable.frames, warnings))
            job.shots.push_back({frame, {}});
        for (const std::string& pattern : options.outputs) {
            if (is_animation_name(pattern)) {
                job.animations.emplace_back(pattern);
                continue;
            }
            if (job.shots.size() > 1 && !has_frame_number(pattern)) {
                throw Error(fmt::format(
                    "{}: every frame would get this name\n  put #### in it for the "
                    "frame number, as in frames/####.png, or end it in .gif, .webp or .mp4",
                    pattern));
            }
            for (Shot& shot : job.shots) shot.files.push_back(frame_path(pattern, shot.frame));
        }
        return job;
    });
}

void add_input_and_outputs(Command& command, RenderOptions& options, Command::Text output_help) {
    command.text("input", "FILE", options.input, "A scene, a material, a model or a folder of maps")
        .required();
    command
        .repeated("-o,--output", "FILE", output_help,
                  [&](Command::Text file) { options.outputs.push_back(file); })
        .required();
}

void add_render(Command command) {
    auto& common = command.make<CommonOptions>();
    auto& options = command.make<RenderOptions>();
    add_input_and_outputs(command, options, "A .png or .exr file; may be repeated");
    command.flag("--watch", options.watch, "Render again whenever an input is saved");
    add_scene_options(command, options);
    add_picture_options(command, options);
    add_processor_options(command, common);
    command.runs([&] {
        (options.watch ? run_watch : run_render)(common, options);
        return ExitStatus::success;
    });
}

void add_turntable(Command command) {
    auto& common = command.make<CommonOptions>();
    auto& options = command.make<RenderOptions>();
    add_input_and_outputs(
        command, options,
        "A .png or .exr name with #### for the frame, or a .gif, .webp or .mp4; may be repeated");
    add_turn_options(command, options, "Frames in the turn (default: 36)");
    command.text("--range", "1-12", options.range, "Render only these frames, counted from 1");
    add_fps_option(command, options.frames_per_second);
    add_scene_options(command, options);
    add_picture_options(command, options);
    add_processor_options(command, common);
    command.runs([&] {
        run_turntable(common, options);
        return ExitStatus::success;
    });
}

}  // namespace

void add_render_commands(Commands& commands) {
    add_render(commands.add("render", "Render one image",
                            "jade.json -o jade.png -o jade.exr --set gloss=80"));
    add_turntable(commands.add("turntable", "Render the frames of one full turn",
                               "jade.json -o frames/jade_####.png --spin lights"));
}

}  // namespace matprev
