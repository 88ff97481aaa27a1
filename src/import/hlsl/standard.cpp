#include "import/hlsl/standard.h"

#include "base/color.h"
#include "import/hlsl/coverage.h"

namespace matprev {
namespace {

/// The stand-ins leave a parameter's value in the global of this prefix and its name.
constexpr std::string_view parameter_prefix = "matprev_openpbr_";

}  // namespace

MaterialSpec standard_material(const UserShader& shader, const CompiledShader& compiled,
                               Models models) {
    const auto graph = std::make_shared<MaterialGraph>();
    graph->place = compiled.place;
    graph->in_shading_space = true;
    Runner runner(shader, *graph);
    const bool faceted = compiled.base.harness.has_vertex_stage;
    MaterialSpec material(models, "openpbr");
    const Globals run = runner.run(compiled.base, {.faceted = faceted});
    const Coverage coverage(compiled, runner, run, faceted);

    const auto linear = [&](const Values& color) {
        return shader.decoded ? componentwise(from_srgb, color) : color;
    };

    for (const auto& [name, values] : run) {
        if (name.starts_with(parameter_prefix))
            material.set(name.substr(parameter_prefix.size()), graph,
                         name.ends_with("color") ? linear(values) : values);
    }
    material.set(opacity_name, graph, {coverage.culled});
    if (const Values emission = coverage.shown(run); emission != graph->constant({0, 0, 0})) {
        material.set("emission_color", graph, linear(emission));
        material.set("emission_luminance", graph, graph->constant({nits_at_white}));
    }
    if (const Values normal = normalize(run.at("matprev_normal")); normal != runner.normal()) {
        const Value facing = graph->graph.inputs(InputRegister::facing, 1)[0];
        const Value turned = less(dot(normal, runner.normal()), facing.like(0));
        material.set("normal", graph, mirrored(normal) * choose(turned, -facing, facing));
    }
    return material;
}

}  // namespace matprev
