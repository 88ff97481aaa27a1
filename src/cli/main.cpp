// Parses the command line, and is the one place that turns errors into an exit status.

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/report.h"

namespace matprev {
namespace {

constexpr int bad_input = 2;

/// An option that stands for `--set path=VALUE`, and is validated with the scene.
void add_shorthand(CLI::App& command, RenderOptions& options, const std::string& name,
                   const std::string& path, const std::string& type, const std::string& help) {
    const auto set = [&options, name, path](const std::string& value) {
        options.overrides.push_back({name, path, value});
    };
    command.add_option_function<std::string>(name, set, help)->type_name(type);
}

void add_size(RenderOptions& options, const std::string& size) {
    const size_t cross = size.find_first_of("xX");
    const std::string option = "--size " + excerpt(size);
    options.overrides.push_back({option, "render.width", size.substr(0, cross)});
    options.overrides.push_back({option, "render.height", size.substr(cross + 1)});
}

void add_assignment(RenderOptions& options, const std::string& assignment) {
    const size_t equals = assignment.find('=');
    const std::string option = "--set " + excerpt(assignment);
    if (equals == std::string::npos || equals == 0)
        throw Error(option + ": expected path=value, as in gloss=40");
    options.overrides.push_back(
        {option, assignment.substr(0, equals), assignment.substr(equals + 1)});
}

void add_render_options(CLI::App& command, RenderOptions& options, const std::string& output_help) {
    command.add_option("input", options.input, "A scene, a material or an OBJ mesh")
        ->required()
        ->type_name("FILE");
    command.add_option("-o,--output", options.outputs, output_help)
        ->required()
        ->allow_extra_args(false)
        ->type_name("FILE");
    auto* shape = command.add_option("--shape", options.stage.shape,
                                     "Show a material on this shape (default: ball)");
    shape->type_name("sphere|ball");
    command.add_option("--mesh", options.stage.mesh, "Show a material on this OBJ mesh")
        ->excludes(shape)
        ->type_name("FILE");
    command.add_flag_callback(
        "--smooth",
        [&options] { options.overrides.push_back({"--smooth", "objects.0.smooth", "true"}); },
        "Smooth a mesh that has no normals or smoothing groups");
    command
        .add_option("--env", options.stage.environment,
                    fmt::format("Light it with a latitude-longitude image, or one of: {}",
                                fmt::join(preset_names(), ", ")))
        ->type_name("NAME|FILE");
    const auto set_all = [&options](const std::vector<std::string>& assignments) {
        for (const std::string& assignment : assignments) add_assignment(options, assignment);
    };
    command
        .add_option_function<std::vector<std::string>>(
            "--set", set_all, "Change a value of the input; may be repeated")
        ->allow_extra_args(false)
        ->type_name("PATH=VALUE");
    command
        .add_option_function<std::string>(
            "--size", [&options](const std::string& size) { add_size(options, size); },
            "Image size in pixels (default: 512x512)")
        ->type_name("WxH");
    add_shorthand(
        command, options, "--samples", "render.samples", "N",
        fmt::format(
            "Samples per pixel (default: {}, or {} for a material in a built-in environment)",
            RenderSettings().samples, studio_samples));
    add_shorthand(command, options, "--seed", "render.seed", "N",
                  "Picks another pattern of noise (default: 0)");
    command.add_option("--threads", options.threads, "Worker threads (default: every core)")
        ->check(CLI::Range(1, 1024).description(""))
        ->type_name("N");
    command
        .add_option("--isa", options.isa, "Force a kernel (default: the best for this processor)")
        ->type_name("baseline|avx2|avx512");
    command.add_flag("--quiet", options.quiet, "Print only warnings and errors");
    command.add_flag("--json", options.json, "Print a JSON summary on stdout");
}

struct CommandLine {
    CLI::App app{"Path-traced previews and turntables of materials.", "matprev"};
    RenderOptions render;
    CheckOptions check;
    ModelsOptions models;
    int status = 0;

    CommandLine() {
        app.set_version_flag("--version", "matprev " MATPREV_VERSION);
        app.require_subcommand(0, 1);

        CLI::App& still = add_command("render", "Render one image",
                                      "render jade.json -o jade.png -o jade.exr --set gloss=80");
        add_render_options(still, render, "A .png or .exr file; may be repeated");
        still.callback([this] { run_render(render); });

        CLI::App& turntable =
            add_command("turntable", "Render the frames of one full turn",
                        "turntable jade.json -o frames/jade_####.png --spin lights");
        add_render_options(turntable, render,
                           "A .png or .exr name with #### for the frame; may be repeated");
        add_shorthand(turntable, render, "--frames", "turntable.frames", "N",
                      "Frames in the turn (default: 36)");
        add_shorthand(turntable, render, "--spin", "turntable.spin", "object|camera|lights",
                      "What turns (default: object)");
        turntable.add_option("--range", render.range, "Render only these frames, counted from 1")
            ->type_name("1-12");
        turntable.callback([this] { run_turntable(render); });

        CLI::App& validate = add_command("check", "Validate files without rendering",
                                         "check materials/*.json teapot.obj");
        validate.add_option("files", check.files, "Scenes, materials or OBJ meshes")
            ->required()
            ->type_name("FILE");
        validate.add_flag("--quiet", check.quiet, "Print only warnings and errors");
        validate.add_flag("--json", check.json, "Print a JSON summary on stdout");
        validate.callback([this] { status = run_check(check) ? 0 : bad_input; });

        CLI::App& list = add_command("models", "Show the lighting models' formulas and parameters",
                                     "models blinn_phong");
        list.add_option("name", models.name, "Show only this model")->type_name("NAME");
        auto* schema =
            list.add_flag("--schema", models.schema, "Print the JSON Schema of a material");
        list.add_flag("--markdown", models.markdown, "Print the reference page")->excludes(schema);
        list.callback([this] { run_models(models); });
    }

    CLI::App& add_command(const std::string& name, const std::string& summary,
                          const std::string& example) {
        return *app.add_subcommand(name, summary)->footer("Example: matprev " + example);
    }

    /// Names the likeliest spelling of the first word that nothing took.
    std::string advice() const {
        const std::vector<CLI::App*> chosen = app.get_subcommands();
        const CLI::App& command = chosen.empty() ? app : *chosen.front();
        std::vector<std::string> known;
        for (const CLI::App* child : command.get_subcommands({}))
            known.push_back(child->get_name());
        for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
        const std::vector<std::string> extra = app.remaining(/*recurse=*/true);
        if (!extra.empty() && !closest(extra.front(), known).empty())
            return suggest(extra.front(), known);
        return fmt::format("see: matprev {}--help", chosen.empty() ? "" : command.get_name() + " ");
    }

    int fail(const std::string& message) const {
        fmt::print(stderr, "{}\n", message);
        if (render.json || check.json) print_report({{"error", message}});
        return bad_input;
    }

    int run(int argc, char** argv) {
        try {
            app.parse(argc, argv);
            if (app.get_subcommands().empty()) return fail(app.help());
            if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
            return status;
        } catch (const CLI::Success& request) {
            return app.exit(request);
        } catch (const CLI::ParseError& error) {
            return fail(fmt::format("{}\n  {}", error.what(), advice()));
        } catch (const std::bad_alloc&) {
            return fail("out of memory\n  try a smaller image, mesh or textures");
        } catch (const std::exception& error) {
            return fail(error.what());
        }
    }
};

}  // namespace
}  // namespace matprev

int main(int argc, char** argv) {
    try {
        return matprev::CommandLine().run(argc, argv);
    } catch (...) {
        return matprev::bad_input;  // Even the message could not be printed.
    }
}
