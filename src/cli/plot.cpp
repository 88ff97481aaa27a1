#include "analysis/plot.h"

#include "base/lists.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/report.h"
#include "render/renderer.h"

namespace matprev {
namespace {

struct PlotOptions : CommonOptions {
    std::vector<std::string> inputs;
    fs::path output;
    std::vector<Override> overrides;
    std::vector<double> eye_degrees{0, 45, 75};
    Float2 uv{0.5f, 0.5f};
};

/// "1,2" as a list, whether or not it has brackets.
Node typed_list(const std::string& option, const std::string& text) {
    return typed(option, text.starts_with('[') ? text : fmt::format("[{}]", text));
}

std::vector<double> to_angles(const Node& node) {
    if (!node.is(Node::Kind::array) || node.children.empty())
        node.fail("expected degrees, as in 0,45,75");
    std::vector<double> angles;
    for (const Node& item : to_list(node, 12)) angles.push_back(to_number(item, {0, 89}));
    return angles;
}

void run_plot(const PlotOptions& options) {
    if (extension_of(options.output) != ".svg")
        throw Error(
            fmt::format("{}: a plot is SVG\n  end the name in .svg", options.output.string()));
    if (options.inputs.size() > max_plotted_materials) {
        throw Error(fmt::format("found {} materials\n  a plot can tell at most {} apart",
                                options.inputs.size(), max_plotted_materials));
    }
    Renderer renderer;
    const KernelApi& kernel = *renderer.kernel().api;
    Console console(options.quiet);
    std::vector<Curves> materials;
    std::vector<fs::path> files;
    Report summaries = Report::array();
    for (const std::string& input : options.inputs) {
        renderer.load({input, {}, options.overrides});
        if (renderer.spec().render.color_space == ColorSpace::gamma)
            renderer.set({"plot", "render.color_space", "linear"});
        const Assets& assets = renderer.assets();
        for (const std::string& warning : renderer.warnings()) console.warn(warning);
        if (assets.objects.size() != 1 || assets.objects[0].materials.size() != 1)
            throw Error(fmt::format("{}: this is not one material\n  give each material's own file",
                                    input));
        append(files, renderer.dependencies().files());

        const MaterialSpec& material = assets.objects[0].materials[0];
        const std::string name = printable(excerpt(fs::path(input).filename().string()));
        const Curves& curves = materials.emplace_back(
            measure_curves(MaterialProbe(kernel, material, assets),
                           fmt::format("{} ({})", name, material.model->text.name), options.uv,
                           options.eye_degrees));
        summaries.push_back({{"file", input},
                             {"albedo", curves.rendered_albedo},
                             {"formula_albedo", curves.formula_albedo},
                             {"warnings", renderer.warnings()}});
    }
    prepare_output(options.output, files);
    write_atomically(options.output, plot_as_svg(materials, options.eye_degrees));
    console.conclude(fmt::format("wrote {}", options.output.string()));
    if (options.json)
        print_report({{"step_degrees", Curves::albedo_step_degrees}, {"materials", summaries}});
}

}  // namespace

void add_plot_command(Commands& commands) {
    Command command = commands.add("plot", "Draw materials' lobes and albedo",
                                   "phong.json plastic.json -o lobes.svg");
    auto& options = command.make<PlotOptions>();
    command.texts("materials", "FILE", options.inputs, "Materials to draw together").required();
    command.path("-o,--output", "FILE", options.output, "An .svg file").required();
    command.handled(
        "--angles", "A,B,...", "The eye's angles from the normal (default: 0,45,75)",
        [&](Command::Text text) { options.eye_degrees = to_angles(typed_list("--angles", text)); });
    command.handled(
        "--uv", "U,V", "Where textures are read (default: 0.5,0.5)",
        [&](Command::Text text) { options.uv = to_pair(typed_list("--uv", text), uv_range); });
    add_set_option(command, options.overrides);
    add_output_options(command, options);
    command.runs([&] {
        run_plot(options);
        return ExitStatus::success;
    });
}

}  // namespace matprev
