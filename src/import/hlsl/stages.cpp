#include "import/hlsl/stages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/diagnostics.h"

namespace matprev {

constexpr int max_struct_depth = 4;

const Function& require_function(const TranslationUnit& unit, const std::string& name,
                                 std::string_view prefix) {
    if (const Function* function = unit.function(std::string(prefix) + name)) return *function;
    std::vector<std::string> names;
    for (const Function& function : unit.functions) {
        const std::string& other = function.result.name;
        if (other.starts_with(prefix) && !other.ends_with("_GI") &&
            (!function.stock || !prefix.empty()))
            names.push_back(other.substr(prefix.size()));
    }
    throw Error(fmt::format("there is no function {}{}\n  {}", prefix, excerpt(name),
                            names.empty() ? "define it in the program" : suggest(name, names)));
}

std::vector<Variable> leaves(const TranslationUnit& unit, const Variable& variable, int depth) {
    const auto members = unit.members(variable.type);
    if (members.empty() || variable.array || depth == max_struct_depth) return {variable};
    std::vector<Variable> all;
    for (Variable member : members) {
        member.name = fmt::format("{}.{}", variable.name, member.name);
        for (const Variable& leaf : leaves(unit, member, depth + 1)) all.push_back(leaf);
    }
    return all;
}

StageCall::StageCall(const Function& function, std::string_view prefix) {
    std::vector<std::string> names;
    for (Variable parameter : function.parameters) {
        parameter.name = names.emplace_back(fmt::format("{}{}", prefix, names.size()));
        locals.push_back(parameter);
    }
    statement = fmt::format("{}({});\n", function.result.name, fmt::join(names, ", "));
    if (function.result.type == "void") return;
    Variable& result = locals.emplace_back(function.result);
    result.name = fmt::format("{}result", prefix);
    result.input = false;
    result.output = true;
    statement = fmt::format("{} = {}", result.name, statement);
}

std::string StageCall::declarations() const {
    std::string text;
    for (const Variable& local : locals) text += fmt::format("{} {};\n", local.type, local.name);
    return text;
}

std::vector<Variable> StageCall::parts(const TranslationUnit& unit,
                                       bool Variable::* direction) const {
    std::vector<Variable> all;
    for (const Variable& local : locals) {
        if (!(local.*direction)) continue;
        for (const Variable& leaf : leaves(unit, local)) all.push_back(leaf);
    }
    return all;
}

std::string cast(std::string_view source, const std::string& source_type, const std::string& type) {
    const auto width = [](const std::string& name) {
        return name.back() >= '2' && name.back() <= '4' ? name.back() - '0' : 1;
    };
    const int from = width(source_type);
    if (type == source_type || from >= width(type) || from == 1)
        return fmt::format("({})({})", type, source);
    return fmt::format("({})float4({}, {})", type, source, from == 2 ? "0, 1" : "1");
}

std::string assign(const Variable& target, std::string_view source,
                   const std::string& source_type) {
    return fmt::format("{} = {};\n", target.name, cast(source, source_type, target.type));
}

std::string feed_vertex(const TranslationUnit& unit, const StageCall& call) {
    std::string text;
    for (const Variable& input : call.parts(unit, &Variable::input)) {
        if (input.array) continue;
        if (input.semantic == "position") text += assign(input, "at.position", "float3");
        if (input.semantic == "normal") text += assign(input, "at.normal", "float3");
        if (input.semantic == "tangent") text += assign(input, "at.tangent");
        if (input.semantic == "color") text += assign(input, "at.color");
        if (input.semantic.starts_with("texcoord"))
            text += assign(input, input.semantic == "texcoord" ? "at.uv" : "at.uv2", "float2");
    }
    return text;
}

std::string vertex_stage(std::string_view members, std::string_view body) {
    return fmt::format(R"(
struct matprev_Varyings {{ float unused; {} }};
matprev_Varyings matprev_host_interpolate(matprev_Varyings a, matprev_Varyings b, matprev_Varyings c) {{ return a; }}
matprev_Varyings matprev_vertex(matprev_Vertex at, float matprev_lit_corner) {{
    matprev_Varyings varyings;
    _LightColor0 *= matprev_lit_corner;
    {}
    matprev_begin();  // What it wrote to uniforms stays in this stage.
    return varyings;
}}
matprev_Varyings matprev_vertices() {{
    if (!matprev_faceted) return matprev_vertex(matprev_point_in_object(), 1);
    matprev_Varyings a = matprev_vertex(matprev_corners[0], matprev_corner_lit.x);
    matprev_shifts[0] = matprev_shift;
    matprev_Varyings b = matprev_vertex(matprev_corners[1], matprev_corner_lit.y);
    matprev_shifts[1] = matprev_shift;
    matprev_Varyings c = matprev_vertex(matprev_corners[2], matprev_corner_lit.z);
    matprev_shifts[2] = matprev_shift;
    return matprev_host_interpolate(a, b, c);
}}
)",
                       members, body);
}

std::string feed_rasterized(const Variable& input, Harness& harness) {
    if (input.semantic == "position" || input.semantic == "vpos" || input.semantic == "wpos")
        return assign(input, "matprev_pixel_position()");
    if (input.semantic != "vface" && input.semantic != "isfrontface") return {};
    harness.reads_facing = true;
    return assign(input, input.semantic == "vface" && input.type != "bool" ? "matprev_facing"
                                                                           : "matprev_facing > 0");
}

}  // namespace matprev
