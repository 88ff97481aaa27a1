#pragma once

#include "cli/command.h"
#include "import/document.h"

// Options that several commands share.
namespace matprev {

struct CommonOptions {
    std::string isa;
    int threads = 0;
    bool quiet = false, json = false;
};

/// How the command line changes each input.
struct SceneOptions {
    Stage stage;
    std::vector<Override> overrides;
};

/// --quiet and --json.
void add_output_options(Command& command, CommonOptions& common);
/// --threads and --isa, and the output options.
void add_processor_options(Command& command, CommonOptions& common);
/// --frames and --spin.
void add_turn_options(Command& command, SceneOptions& scene, const std::string& frames_help);
void add_fps_option(Command& command, double& frames_per_second);
void add_set_option(Command& command, std::vector<Override>& overrides);
/// The stage, --set and its shorthands.
void add_scene_options(Command& command, SceneOptions& scene);
/// --view, --exposure and the OpenColorIO options.
void add_view_options(Command& command, SceneOptions& scene);
/// The view, layers, denoising and when to stop: for commands that use look/picture.h.
void add_picture_options(Command& command, SceneOptions& scene);

}  // namespace matprev
