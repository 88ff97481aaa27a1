#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostics.h"
#include "import/hlsl/stages.h"

namespace matprev {
namespace {

/// Sets one of a fragment function's parameters from the outputs of `vertex`.
std::string feed_fragment(const TranslationUnit& unit, const Variable& parameter,
                          const StageCall& vertex, Harness& harness) {
    const auto whole = std::ranges::find_if(vertex.locals, [&](const Variable& local) {
        return local.output && local.type == parameter.type && !unit.members(local.type).empty();
    });
    const bool copied = whole != vertex.locals.end();
    std::string text =
        copied ? fmt::format("{} = varyings.{};\n", parameter.name, whole->name) : "";
    const std::vector<Variable> outputs = vertex.parts(unit, &Variable::output);
    for (const Variable& input : leaves(unit, parameter)) {
        const std::string rasterized = feed_rasterized(input, harness);
        const auto output = std::ranges::find(outputs, input.semantic, &Variable::semantic);
        text += rasterized;
        if (!copied && rasterized.empty() && output != outputs.end())
            text += assign(input, "varyings." + output->name, output->type);
    }
    return text;
}

}  // namespace

Harness fragment_harness(const TranslationUnit& unit, const std::string& vertex,
                         const std::string& fragment) {
    const StageCall first(require_function(unit, vertex), "v"),
        second(require_function(unit, fragment), "f");
    std::string members, body = first.declarations() + feed_vertex(unit, first) + first.statement;
    for (const Variable& local : first.locals) {
        if (!local.output) continue;
        members += fmt::format("{} {}; ", local.type, local.name);
        body += fmt::format("varyings.{0} = {0};\n", local.name);
    }
    for (const Variable& output : first.parts(unit, &Variable::output)) {
        if (output.semantic == "position" && output.type.ends_with('4'))
            body += fmt::format("matprev_measure_shift({}, at.position);\n", output.name);
    }

    Harness harness;
    std::string inputs;
    for (const Variable& local : second.locals) {
        if (local.input) inputs += feed_fragment(unit, local, first, harness);
    }
    const std::vector<Variable> outputs = second.parts(unit, &Variable::output);
    const auto color = std::ranges::find_if(outputs, [](const Variable& output) {
        return output.semantic == "target" || output.semantic == "color";
    });
    if (color == outputs.end())
        throw Error(fmt::format("{} outputs no colour\n  write : SV_Target after its parameters",
                                fragment));

    harness.has_vertex_stage = true;
    harness.text =
        fmt::format(R"({}
void matprev_main() {{
    matprev_begin();
    matprev_Varyings varyings = matprev_vertices();
    {}{}{}{}
    matprev_normal = matprev_point.normal{};
}}
)",
                    vertex_stage(members, body), second.declarations(), inputs, second.statement,
                    assign({"float4", "matprev_output", {}}, color->name, color->type),
                    harness.reads_facing ? " * matprev_facing" : "");
    return harness;
}

}  // namespace matprev
