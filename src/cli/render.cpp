// `render` and `turntable`, which differ only in the shots that they ask for.

#include <fmt/ranges.h>

#include "cli/console.h"
#include "cli/options.h"
#include "cli/report.h"
#include "jobs/frames.h"
#include "jobs/render_job.h"
#include "render/threads.h"

namespace matprev {
namespace {

struct RenderOptions : SceneOptions {
    std::string input;
    std::vector<std::string> outputs;
    std::string range;  ///< Only for a turntable.
};

using PlanShots = std::function<std::vector<Shot>(const SceneSpec&, Warnings&)>;

void run(const CommonOptions& common, const RenderOptions& options, const PlanShots& plan_shots) {
    Console console(common.quiet);
    Warnings warnings;
    const auto warn = [&](const std::string& message) {
        console.warn(message);
        warnings.push_back(message);
    };

    const Kernel kernel = load_kernel(common.isa);
    Document document =
        load_document(options.input, options.stage, options.overrides, kernel.api->models);
    const std::vector<Shot> shots = plan_shots(document.scene, document.scene.warnings);
    const int threads = common.threads;

    std::vector<std::string> written;
    const auto on_written = [&](const Shot& shot) {
        for (const fs::path& file : shot.files) {
            written.push_back(file.string());
            if (shots.size() > 1) console.step(fmt::format("wrote {}", file.string()));
        }
    };
    double seconds = 0;
    run_with_threads(threads, [&] {
        seconds = render_shots(document, shots, kernel,
                               {warn, [&](double share) { console.progress(share); }, on_written});
    });

    const RenderSettings& settings = document.scene.render;
    const std::string what = shots.size() > 1 ? fmt::format("{} frames to {}", shots.size(),
                                                            fmt::join(options.outputs, ", "))
                                              : fmt::format("{}", fmt::join(written, ", "));
    console.conclude(fmt::format("rendered {} in {:.2f} s ({}x{}, samples: {}, threads: {}, {})",
                                 what, seconds, settings.width, settings.height, settings.samples,
                                 threads, kernel.isa));
    if (common.json) {
        print_report({{"render_seconds", seconds},
                      {"frames", shots.size()},
                      {"files", written},
                      {"width", settings.width},
                      {"height", settings.height},
                      {"samples", settings.samples},
                      {"seed", settings.seed},
                      {"threads", threads},
                      {"isa", kernel.isa},
                      {"version", MATPREV_VERSION},
                      {"warnings", warnings}});
    }
}

void run_render(const CommonOptions& common, const RenderOptions& options) {
    run(common, options, [&](const SceneSpec& /*scene*/, Warnings& /*warnings*/) {
        return std::vector<Shot>{{1, {options.outputs.begin(), options.outputs.end()}}};
    });
}

void run_turntable(const CommonOptions& common, const RenderOptions& options) {
    run(common, options, [&](const SceneSpec& scene, Warnings& warnings) {
        std::vector<Shot> shots;
        for (const int frame : select_frames(options.range, scene.turntable.frames, warnings))
            shots.push_back({frame, {}});
        for (const std::string& pattern : options.outputs) {
            if (shots.size() > 1 && !has_frame_number(pattern)) {
                throw Error(
                    fmt::format("{}: every frame would get this name\n  put #### in it for the "
                                "frame number, as in frames/####.png",
                                pattern));
            }
            for (Shot& shot : shots) shot.files.push_back(frame_path(pattern, shot.frame));
        }
        return shots;
    });
}

void add_input_and_outputs(Command& command, RenderOptions& options, Command::Text output_help) {
    command.text("input", "FILE", options.input, "A scene, a material or an OBJ mesh").required();
    command
        .repeated("-o,--output", "FILE", output_help,
                  [&](Command::Text file) { options.outputs.push_back(file); })
        .required();
}

void add_render(Command command) {
    auto& common = command.make<CommonOptions>();
    auto& options = command.make<RenderOptions>();
    add_input_and_outputs(command, options, "A .png or .exr file; may be repeated");
    add_scene_options(command, options);
    add_picture_options(command, options);
    add_processor_options(command, common);
    command.runs([&] {
        run_render(common, options);
        return ExitStatus::success;
    });
}

void add_turntable(Command command) {
    auto& common = command.make<CommonOptions>();
    auto& options = command.make<RenderOptions>();
    add_input_and_outputs(command, options,
                          "A .png or .exr name with #### for the frame; may be repeated");
    add_turn_options(command, options, "Frames in the turn (default: 36)");
    command.text("--range", "1-12", options.range, "Render only these frames, counted from 1");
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
