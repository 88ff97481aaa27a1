#include "cli/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "render/threads.h"

namespace matprev {
namespace {

using Text = Command::Text;

/// Options that stand for `--set key=VALUE`, and are validated with the scene.
struct Shorthands {
    Command& command;
    std::vector<Override>& overrides;

    void value(Text name, Text type, Text key, Text help) const {
        command.handled(name, type, help, [name, key, &all = overrides](Text value) {
            all.push_back({name, key, value});
        });
    }

    void flag(Text name, Text key, Text help) const {
        command.flag(name, help,
                     [name, key, &all = overrides] { all.push_back({name, key, "true"}); });
    }
};

Override to_override(Text assignment) {
    const size_t equals = assignment.find('=');
    const std::string source = fmt::format("--set {}", excerpt(assignment));
    if (equals == std::string::npos || equals == 0)
        throw Error(source + ": expected path=value, as in gloss=40");
    return {source, assignment.substr(0, equals), assignment.substr(equals + 1)};
}

void add_stage_options(Command& command, SceneOptions& scene) {
    const Shorthands shorthands{command, scene.overrides};
    const Option shape =
        command.text("--shape", fmt::format("{}", fmt::join(shape_names, "|")), scene.stage.shape,
                     "Show a material on this shape (default: ball)");
    command.text("--mesh", "FILE", scene.stage.mesh, "Show a material on this model")
        .excludes(shape);
    shorthands.value("--env-rotation", "DEGREES", "light_rotation",
                     "Turn the environment and all other lights");
    shorthands.flag("--smooth", "objects.0.smooth",
                    "Smooth a mesh that has no normals or smoothing groups");
    shorthands.value("--up", "y|z", "objects.0.up",
                     "The mesh's upward axis (default: y, or z for STL)");
    command.text("--env", "NAME|FILE", scene.stage.environment,
                 fmt::format("Light it with a latitude-longitude image, or one of: {}",
                             fmt::join(preset_names(), ", ")));
    shorthands.flag("--reference-balls", "reference_balls", "Add a grey and a chrome ball");
    shorthands.flag("--shadow-catcher", "shadow_catcher",
                    "Make the background transparent, and keep the shadow on the ground");
}

}  // namespace

void add_output_options(Command& command, CommonOptions& common) {
    command.flag("--quiet", common.quiet, "Print only warnings and failures");
    command.flag("--json", common.json, "Print a JSON summary on stdout");
}

void add_processor_options(Command& command, CommonOptions& common) {
    common.threads = default_thread_count();
    command.handled("--threads", "N", "Worker threads (default: every core)", [&](Text count) {
        common.threads = int(to_integer(typed("--threads", count), {1, 1024}));
    });
    command.text("--isa", "baseline|avx2|avx512", common.isa,
                 "Force a kernel (default: the best for this processor)");
    add_output_options(command, common);
}

void add_turn_options(Command& command, SceneOptions& scene, Text frames_help) {
    const Shorthands shorthands{command, scene.overrides};
    shorthands.value("--frames", "N", "turntable.frames", frames_help);
    shorthands.value("--spin", "object|camera|lights", "turntable.spin",
                     "What turns (default: object)");
}

void add_fps_option(Command& command, double& frames_per_second) {
    command.handled(
        "--fps", "N", "An animation's frames a second (default: a turn in 3 s)",
        [&](Text rate) { frames_per_second = to_number(typed("--fps", rate), {0.1, 120}); });
}

void add_set_option(Command& command, std::vector<Override>& overrides) {
    command.repeated("--set", "PATH=VALUE", "Change a value of the input; may be repeated",
                     [&](Text assignment) { overrides.push_back(to_override(assignment)); });
}

void add_scene_options(Command& command, SceneOptions& scene) {
    add_stage_options(command, scene);
    add_set_option(command, scene.overrides);
    command.handled("--size", "WxH", "Image size in pixels (default: 512x512)", [&](Text size) {
        const size_t cross = size.find_first_of("xX");
        const std::string source = fmt::format("--size {}", excerpt(size));
        scene.overrides.push_back({source, "render.width", size.substr(0, cross)});
        scene.overrides.push_back({source, "render.height", size.substr(cross + 1)});
    });
    const Shorthands shorthands{command, scene.overrides};
    shorthands.value("--samples", "N", "render.samples",
                     "Samples for every pixel, with no denoising (default: as many as each needs)");
    shorthands.value("--seed", "N", "render.seed", "Picks another pattern of noise (default: 0)");
}

void add_view_options(Command& command, SceneOptions& scene) {
    const Shorthands shorthands{command, scene.overrides};
    shorthands.value("--view", "standard|neutral|filmic|ocio", "render.view",
                     "How a PNG shows light (default: standard)");
    shorthands.value("--exposure", "STOPS", "render.exposure", "Brighten or darken a PNG");
    const auto add_ocio = [&](Text key, Text type, Text help) {
        const std::string name = fmt::format("--ocio-{}", key);
        command.handled(name, type, help, [name, key, &all = scene.overrides](Text value) {
            all.push_back({name, "render.view", "ocio"});
            all.push_back({name, fmt::format("render.ocio.{}", key), value});
        });
    };
    add_ocio("config", "FILE", "An OpenColorIO config (default: $OCIO, or the built-in one)");
    add_ocio("display", "NAME", "A display of that config");
    add_ocio("view", "NAME", "A view of that display");
}

void add_picture_options(Command& command, SceneOptions& scene) {
    const Shorthands shorthands{command, scene.overrides};
    shorthands.value("--quality", "draft|preview|final", "render.quality",
                     "4 samples, a clean picture, or until the noise is 0.5 (default: preview)");
    shorthands.value("--error", "LEVELS", "render.error",
                     fmt::format("Sample and denoise until this close to the truth (default: {})",
                                 default_error_levels));
    shorthands.value("--noise", "LEVELS", "render.noise",
                     "Stop when the noise falls to this many levels of 255");
    shorthands.value("--time-limit", "SECONDS", "render.time_limit",
                     "Stop sampling each frame after this long");
    shorthands.flag("--denoise", "render.denoise", "Remove noise with Open Image Denoise");
    add_view_options(command, scene);
    shorthands.flag("--caption", "caption", "Write the input's name on a PNG or an animation");
    shorthands.value("--bits", "8|16", "render.bits", "Bits per channel of a PNG (default: 8)");
    shorthands.value("--layers", "all|NAMES", "render.layers",
                     "Add to an EXR any of albedo,normal,depth,mask");
}

}  // namespace matprev
