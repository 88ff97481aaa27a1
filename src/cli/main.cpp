// Parses the command line, and is the one place that turns errors into an exit status.

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/report.h"
#include "render/threads.h"

namespace matprev {
namespace {

constexpr int images_differ = 1, bad_input = 2;

class CommandLine {
public:
    CommandLine() {
        common_.threads = default_thread_count();
        app_.set_version_flag("--version", "matprev " MATPREV_VERSION);
        app_.require_subcommand(0, 1);
        add_render();
        add_turntable();
        add_diff();
        add_test();
        add_approve();
        add_check();
        add_models();
    }

    int run(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
            if (app_.get_subcommands().empty()) return fail(app_.help());
            if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
            return status_;
        } catch (const CLI::Success& request) {
            return app_.exit(request);
        } catch (const CLI::ParseError& error) {
            return fail(fmt::format("{}\n  {}", error.what(), advice()));
        } catch (const std::bad_alloc&) {
            return fail("out of memory\n  try a smaller image, mesh or textures");
        } catch (const std::exception& error) {
            return fail(error.what());
        }
    }

private:
    void add_render() {
        begin("render", "Render one image", "jade.json -o jade.png -o jade.exr --set gloss=80",
              [this] { run_render(common_, render_); });
        add_input_and_outputs("A .png or .exr file; may be repeated");
        add_scene_options();
    }

    void add_turntable() {
        begin("turntable", "Render the frames of one full turn",
              "jade.json -o frames/jade_####.png --spin lights",
              [this] { run_turntable(common_, render_); });
        add_input_and_outputs("A .png or .exr name with #### for the frame; may be repeated");
        add_turn_options("Frames in the turn (default: 36)");
        option("--range", "1-12", render_.range, "Render only these frames, counted from 1");
        add_scene_options();
    }

    void add_diff() {
        begin("diff", "Compare two images, folders or #### sequences",
              "before.png after.exr -o heat.png",
              [this] { status_ = run_diff(common_, diff_, junit_) ? 0 : images_differ; });
        path("reference", "PATH", diff_.reference, "The images as they should be")->required();
        path("test", "PATH", diff_.test, "The images to judge")->required();
        handled("--metric", "flip|rmse|max", "What to measure (default: flip)",
                [this](const std::string& name) {
                    diff_.criteria.metric =
                        Metric(to_choice(typed("--metric", name), metric_names));
                });
        add_threshold(diff_.criteria.threshold,
                      "The highest value that passes (default: 0.03 for flip, otherwise 0.004)");
        handled("--allow", "PERCENT",
                "With max: the share of pixels that may be above the threshold",
                [this](const std::string& percent) {
                    diff_.criteria.allowed_percent =
                        to_number(typed("--allow", percent.substr(0, percent.find('%'))), {0, 100});
                });
        path("--mask", "FILE", diff_.mask, "Compare only where this image is white, or opaque");
        path("-o,--output", "FILE", diff_.heat_map, "Write a heat map");
        add_report_options(diff_.report);
        add_processor_options();
    }

    void add_test() {
        begin("test", "Render scenes or materials and compare them with their references",
              "materials --references references --report report --size 128x128", [this] {
                  test_.inputs.assign(files_.begin(), files_.end());
                  test_.stage = render_.stage;
                  test_.overrides = render_.overrides;
                  status_ = run_test(common_, test_, junit_) ? 0 : images_differ;
              });
        option("inputs", "PATH", files_, "Scenes, materials, or folders of them")->required();
        path("--references", "FOLDER", test_.references, "Where the references are")->required();
        add_threshold(test_.threshold,
                      "The highest FLIP that passes against a plain image (default: 0.03)");
        add_report_options(test_.report);
        add_turn_options("Test this many frames of a turn (default: one still)");
        add_scene_options();
    }

    void add_approve() {
        begin("approve", "Make a report's new and changed renders the references",
              "report --only 'metals/*'", [this] { run_approve(common_, approve_); });
        path("report", "FOLDER", approve_.report, "The --report folder of matprev test")
            ->required();
        option("--only", "GLOB", approve_.only, "Approve only the cases with such a name");
        path("--references", "FOLDER", approve_.references,
             "Where the references are, if the report was moved");
        add_output_options();
    }

    void add_check() {
        begin("check", "Validate files without rendering", "materials/*.json teapot.obj",
              [this] { status_ = run_check(common_, files_) ? 0 : bad_input; });
        option("files", "FILE", files_, "Scenes, materials or OBJ meshes")->required();
        add_output_options();
    }

    void add_models() {
        begin("models", "Show the lighting models' formulas and parameters", "blinn_phong",
              [this] { run_models(models_); });
        option("name", "NAME", models_.name, "Show only this model");
        auto* schema =
            command_->add_flag("--schema", models_.schema, "Print the JSON Schema of a material");
        command_->add_flag("--markdown", models_.markdown, "Print the reference page")
            ->excludes(schema);
    }

    void add_input_and_outputs(const std::string& output_help) {
        option("input", "FILE", render_.input, "A scene, a material or an OBJ mesh")->required();
        option("-o,--output", "FILE", render_.outputs, output_help)
            ->required()
            ->allow_extra_args(false);
    }

    void add_turn_options(const std::string& frames_help) {
        shorthand("--frames", "N", "turntable.frames", frames_help);
        shorthand("--spin", "object|camera|lights", "turntable.spin",
                  "What turns (default: object)");
    }

    void add_scene_options() {
        Stage& stage = render_.stage;
        auto* shape = option("--shape", "sphere|ball", stage.shape,
                             "Show a material on this shape (default: ball)");
        option("--mesh", "FILE", stage.mesh, "Show a material on this OBJ mesh")->excludes(shape);
        command_->add_flag_callback(
            "--smooth",
            [this] { render_.overrides.push_back({"--smooth", "objects.0.smooth", "true"}); },
            "Smooth a mesh that has no normals or smoothing groups");
        option("--env", "NAME|FILE", stage.environment,
               fmt::format("Light it with a latitude-longitude image, or one of: {}",
                           fmt::join(preset_names(), ", ")));
        const auto set_all = [this](const std::vector<std::string>& assignments) {
            for (const std::string& assignment : assignments) assign(assignment);
        };
        command_
            ->add_option_function<std::vector<std::string>>(
                "--set", set_all, "Change a value of the input; may be repeated")
            ->allow_extra_args(false)
            ->type_name("PATH=VALUE");
        handled("--size", "WxH", "Image size in pixels (default: 512x512)",
                [this](const std::string& size) {
                    const size_t cross = size.find_first_of("xX");
                    render_.overrides.push_back(
                        {"--size " + excerpt(size), "render.width", size.substr(0, cross)});
                    render_.overrides.push_back(
                        {"--size " + excerpt(size), "render.height", size.substr(cross + 1)});
                });
        shorthand(
            "--samples", "N", "render.samples",
            fmt::format(
                "Samples per pixel (default: {}, or {} for a material in a built-in environment)",
                RenderSettings().samples, studio_samples));
        shorthand("--seed", "N", "render.seed", "Picks another pattern of noise (default: 0)");
        add_processor_options();
    }

    void add_threshold(std::optional<double>& threshold, const std::string& help) {
        handled("--threshold", "X", help, [&threshold](const std::string& value) {
            threshold =
                to_number(typed("--threshold", value.starts_with('.') ? "0" + value : value),
                          {0, any_number.high});
        });
    }

    void add_report_options(fs::path& report) {
        path("--report", "FOLDER", report, "Write an HTML and a JSON report here");
        path("--junit", "FILE", junit_, "Write JUnit XML");
    }

    void add_processor_options() {
        handled("--threads", "N", "Worker threads (default: every core)",
                [this](const std::string& count) {
                    common_.threads = int(to_integer(typed("--threads", count), {1, 1024}));
                });
        option("--isa", "baseline|avx2|avx512", common_.isa,
               "Force a kernel (default: the best for this processor)");
        add_output_options();
    }

    void add_output_options() {
        command_->add_flag("--quiet", common_.quiet, "Print only warnings and failures");
        command_->add_flag("--json", common_.json, "Print a JSON summary on stdout");
    }

    /// Starts the command that the following options belong to.
    void begin(const std::string& name, const std::string& summary, const std::string& example,
               const std::function<void()>& action) {
        command_ = app_.add_subcommand(name, summary)
                       ->footer(fmt::format("Example: matprev {} {}", name, example))
                       ->callback(action);
    }

    template <class Value>
    CLI::Option* option(const std::string& name, const std::string& type, Value& target,
                        const std::string& help) {
        return command_->add_option(name, target, help)->type_name(type);
    }

    CLI::Option* handled(const std::string& name, const std::string& type, const std::string& help,
                         const std::function<void(const std::string&)>& handle) {
        return command_->add_option_function<std::string>(name, handle, help)->type_name(type);
    }

    CLI::Option* path(const std::string& name, const std::string& type, fs::path& target,
                      const std::string& help) {
        return handled(name, type, help, [name, &target](const std::string& text) {
            // An unset shell variable must not come to mean the working folder, or no file at all.
            if (text.empty()) throw Error(name + ": the path is empty");
            target = text;
        });
    }

    /// An option that stands for `--set key=VALUE`, and is validated with the scene.
    void shorthand(const std::string& name, const std::string& type, const std::string& key,
                   const std::string& help) {
        handled(name, type, help, [this, name, key](const std::string& value) {
            render_.overrides.push_back({name, key, value});
        });
    }

    void assign(const std::string& assignment) {
        const size_t equals = assignment.find('=');
        const std::string source = "--set " + excerpt(assignment);
        if (equals == std::string::npos || equals == 0)
            throw Error(source + ": expected path=value, as in gloss=40");
        render_.overrides.push_back(
            {source, assignment.substr(0, equals), assignment.substr(equals + 1)});
    }

    static Node typed(const std::string& name, const std::string& value) {
        return parse_option_value(value, Place::named(name));
    }

    /// Names the likeliest spelling of the first word that nothing took.
    std::string advice() const {
        const std::vector<CLI::App*> chosen = app_.get_subcommands();
        const CLI::App& command = chosen.empty() ? app_ : *chosen.front();
        std::vector<std::string> known;
        for (const CLI::App* child : command.get_subcommands({}))
            known.push_back(child->get_name());
        for (const CLI::Option* one : command.get_options()) known.push_back(one->get_name());
        const std::vector<std::string> extra = app_.remaining(/*recurse=*/true);
        if (!extra.empty() && !closest(extra.front(), known).empty())
            return suggest(extra.front(), known);
        return fmt::format("see: matprev {}--help", chosen.empty() ? "" : command.get_name() + " ");
    }

    int fail(const std::string& message) const {
        fmt::print(stderr, "{}\n", message);
        const auto asks_for_json = [](const CLI::App* command) {
            const CLI::Option* json = command->get_option_no_throw("--json");
            return json != nullptr && json->count() > 0;
        };
        if (std::ranges::any_of(app_.get_subcommands(), asks_for_json))
            print_report({{"error", message}});
        return bad_input;
    }

    CLI::App app_{"Path-traced previews and turntables of materials.", "matprev"};
    CLI::App* command_ = nullptr;
    CommonOptions common_;
    RenderOptions render_;
    ModelsOptions models_;
    DiffJob diff_;
    TestJob test_;
    ApproveJob approve_;
    std::vector<std::string> files_;
    fs::path junit_;
    int status_ = 0;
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
