#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "cli/console.h"
#include "cli/interrupts.h"
#include "cli/options.h"
#include "viewer/viewer.h"

namespace matprev {
namespace {

struct ViewOptions : CommonOptions {
    SceneOptions scene;
    std::string input;
    int port = 0;
    bool no_open = false;
};

bool is_set(const char* variable) { return !Disk().variable(variable).empty(); }

/// xdg-open may run for as long as the browser does, and Ctrl-C here must not end that.
bool open_in_browser(std::string url) {
    std::string program = "xdg-open";
    const std::array<char*, 3> words{program.data(), url.data(), nullptr};
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
    posix_spawnattr_t session;
    posix_spawnattr_init(&session);
    posix_spawnattr_setflags(&session, POSIX_SPAWN_SETSID);
    const int failure = posix_spawnp(nullptr, words[0], &streams, &session, words.data(), environ);
    posix_spawnattr_destroy(&session);
    posix_spawn_file_actions_destroy(&streams);
    return failure == 0;
}

void run_view(const ViewOptions& options) {
    catch_interrupts();
    const Viewer viewer({options.input, options.scene.stage, options.scene.overrides},
                        Renderer(options.isa), options.port, options.threads);
    fmt::print("{}\n",
               options.json ? fmt::format(R"({{"url": "{}"}})", viewer.url()) : viewer.url());
    std::fflush(stdout);

    Console console(options.quiet);
    if (is_set("SSH_CONNECTION") || is_set("SSH_TTY")) {
        console.conclude(
            fmt::format("to reach it from your own machine, connect with: ssh -L {0}:127.0.0.1:{0}",
                        viewer.port()));
    } else if (options.no_open || !(is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")) ||
               !open_in_browser(viewer.url())) {
        console.conclude("open this address in a browser");
    }
    console.conclude("Ctrl-C stops");
    while (!interrupted) std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

}  // namespace

void add_view_command(Commands& commands) {
    Command command = commands.add("view", "Tune a material live in the browser", "car_paint.json");
    auto& options = command.make<ViewOptions>();
    command.text("input", "INPUT", options.input, "A material, a scene, a model or a folder")
        .required();
    command.handled("--port", "N", "The port on 127.0.0.1 (default: 0, a free one)",
                    [&](Command::Text port) {
                        options.port = int(to_integer(typed("--port", port), {0, 65535}));
                    });
    command.flag("--no-open", options.no_open, "Only print the address");
    add_scene_options(command, options.scene);
    add_picture_options(command, options.scene);
    add_processor_options(command, options);
    command.runs([&] {
        run_view(options);
        return ExitStatus::success;
    });
}

}  // namespace matprev
