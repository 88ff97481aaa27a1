#include "shader/harness.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/diagnostics.h"

namespace matprev {
namespace {

constexpr int max_struct_depth = 4;

const Function& require_function(const Unit& unit, const std::string& name, std::string_view prefix = {}) {
    if (const Function* function = unit.function(std::string(prefix) + name)) return *function;
    std::vector<std::string> names;
    for (const Function& function : unit.functions) {
        const std::string& other = function.result.name;
        if (other.starts_with(prefix) && !other.ends_with("_GI") && (!function.stock || !prefix.empty()))
            names.push_back(other.substr(prefix.size()));
    }
    throw Error(fmt::format("there is no function {}{}\n  {}", prefix, excerpt(name),
                            names.empty() ? "define it in the program" : suggest(name, names)));
}

/// The parts of `variable` that are not structs, named by the expressions that reach them.
std::vector<Variable> leaves(const Unit& unit, const Variable& variable, int depth = 0) {
    const auto members = unit.members(variable.type);
    if (members.empty() || variable.array || depth == max_struct_depth) return {variable};
    std::vector<Variable> all;
    for (Variable member : members) {
        member.name = fmt::format("{}.{}", variable.name, member.name);
        for (const Variable& leaf : leaves(unit, member, depth + 1)) all.push_back(leaf);
    }
    return all;
}

/// A call of a user's function, with a local variable for each parameter and for the result.
struct Call {
    Call(const Function& function, std::string_view prefix) {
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

    std::string declarations() const {
        std::string text;
        for (const Variable& local : locals) text += fmt::format("{} {};\n", local.type, local.name);
        return text;
    }

    std::vector<Variable> parts(const Unit& unit, bool Variable::* direction) const {
        std::vector<Variable> all;
        for (const Variable& local : locals) {
            if (!(local.*direction)) continue;
            for (const Variable& leaf : leaves(unit, local)) all.push_back(leaf);
        }
        return all;
    }

    std::vector<Variable> locals;
    std::string statement;
};

/// Cuts or pads a vector or scalar to the type of `target`, as stages are joined.
std::string assign(const Variable& target, std::string_view source, const std::string& source_type = "float4") {
    const auto width = [](const std::string& type) { return type.back() >= '2' && type.back() <= '4' ? type.back() - '0' : 1; };
    const int from = width(source_type);
    if (target.type == source_type || from >= width(target.type) || from == 1)
        return fmt::format("{} = ({})({});\n", target.name, target.type, source);
    return fmt::format("{} = ({})float4({}, {});\n", target.name, target.type, source, from == 2 ? "0, 1" : "1");
}

/// Fills a vertex function's inputs from `at`. Every set of UVs is the mesh's one set.
std::string feed_vertex(const Unit& unit, const Call& call) {
    std::string text;
    for (const Variable& input : call.parts(unit, &Variable::input)) {
        if (input.array) continue;
        if (input.semantic == "position") text += assign(input, "at.position", "float3");
        if (input.semantic == "normal") text += assign(input, "at.normal", "float3");
        if (input.semantic == "tangent") text += assign(input, "at.tangent");
        if (input.semantic == "color") text += assign(input, "1");
        if (input.semantic.starts_with("texcoord")) text += assign(input, "at.uv", "float2");
    }
    return text;
}

/// `matprev_vertices()`: what `body` returns for `at`, interpolated between the corners.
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
    matprev_Varyings b = matprev_vertex(matprev_corners[1], matprev_corner_lit.y);
    matprev_Varyings c = matprev_vertex(matprev_corners[2], matprev_corner_lit.z);
    return matprev_host_interpolate(a, b, c);
}}
)", members, body);
}

/// Sets an input that the rasteriser makes. Empty for any other.
std::string feed_rasterized(const Variable& input, Harness& harness) {
    if (input.semantic == "position" || input.semantic == "vpos") return assign(input, "matprev_pixel_position()");
    if (input.semantic != "vface" && input.semantic != "isfrontface") return {};
    harness.reads_facing = true;
    return assign(input, input.semantic == "vface" && input.type != "bool" ? "matprev_facing" : "matprev_facing > 0");
}

class SurfaceWriter {
public:
    SurfaceWriter(const Unit& unit, const SurfacePragma& pragma)
        : unit_(unit), pragma_(pragma), lighting_(find_lighting()) {
        if (lighting_.parameters.empty() || unit.members(lighting_.parameters[0].type).empty())
            throw Error(fmt::format("{} must take a SurfaceOutput first", lighting_.result.name));
        output_type_ = lighting_.parameters[0].type;
        if (pragma.surface.empty()) return;
        const Function& surface = require_function(unit, pragma.surface);
        if (surface.parameters.size() != 2 || surface.parameters[1].type != output_type_) {
            throw Error(fmt::format("{} does not fit {}\n  declare it as: void {}(Input IN, inout {} o)",
                                    pragma.surface, lighting_.result.name, pragma.surface, output_type_));
        }
        input_type_ = surface.parameters[0].type;
        tangent_space_ = std::ranges::any_of(unit.functions, [](const Function& function) {
            return function.writes_normal && !function.result.name.starts_with("Lighting");
        });
    }

    Harness write() {
        harness_.standard = lighting_.stock && pragma_.lighting.starts_with("Standard") && pragma_.final_color.empty();
        const std::string vertices = pragma_.vertex.empty() ? "" : modified_vertex();
        const std::string surface = pragma_.surface.empty() ? given_surface() : run_surface();
        harness_.text += fmt::format(R"(
void matprev_main() {{
    matprev_begin();
    {0} o;
    matprev_Vertex at = matprev_point;
    float2 uv2 = at.uv;
    float4 color = 1;
    {1}
    float3 viewDir = normalize(_WorldSpaceCameraPos - at.position), lightDir = _WorldSpaceLightPos0.xyz;
    matprev_surface_axes = {2};
    {3}
    o.Normal = {4};
    {5}
    o.Normal = {6};
    matprev_normal = o.Normal;
    matprev_albedo = o.Albedo;
    if (!{7}) matprev_ambient = 0;
    float4 c = 0;
    {11}
    {8}
    if (matprev_base_pass) c.rgb += {9};
    {10}
    matprev_output = c;
}}
)", output_type_, vertices,
            tangent_space_ ? "float3x3(at.tangent.xyz, cross(at.normal, at.tangent.xyz) * at.tangent.w, at.normal)"
                           : "float3x3(1, 0, 0, 0, 1, 0, 0, 0, 1)",
            has("Occlusion") ? "o.Occlusion = 1;" : "", tangent_space_ ? "float3(0, 0, 1)" : "at.normal", surface,
            tangent_space_ ? "normalize(mul(o.Normal.xyz, matprev_surface_axes))" : "o.Normal", pragma_.ambient, light(),
            has("Emission") ? "o.Emission" : "0",
            pragma_.final_color.empty() ? "" : require_function(unit_, pragma_.final_color).result.name + "(IN, o, c);",
            pragma_.half_as_view ? "viewDir = normalize(viewDir + lightDir);" : "");
        return harness_;
    }

private:
    const Function& find_lighting() const {
        // The forward function is the one that forward rendering calls.
        const std::string name = fmt::format("Lighting{}", pragma_.lighting);
        const Function* prepass = unit_.function(name + "_PrePass");
        if (prepass != nullptr && unit_.function(name) == nullptr) return *prepass;
        return require_function(unit_, pragma_.lighting, "Lighting");
    }

    bool has(std::string_view member) const {
        return std::ranges::count(unit_.members(output_type_), member, &Variable::name) > 0;
    }

    void add_global(const std::string& type, const std::string& name) {
        const auto named = [&](const Uniform& uniform) { return uniform.variable.name == name; };
        if (std::ranges::any_of(unit_.uniforms, named) || std::ranges::any_of(harness_.uniforms, named)) return;
        harness_.text += fmt::format("static {} {};\n", type, name);
        harness_.uniforms.push_back({{type, name, {}}, {}});
    }

    /// Returns the statements that apply `vertex:function` to `at`.
    std::string modified_vertex() {
        const Call call(require_function(unit_, pragma_.vertex), "v");
        if (call.locals.empty()) throw Error(fmt::format("{} must take an inout appdata_full", pragma_.vertex));
        std::string body = call.declarations() + feed_vertex(unit_, call) + call.statement;
        body += "float3 before = at.position; varyings.uv2 = at.uv; varyings.color = 1;\n";
        for (const Variable& part : leaves(unit_, call.locals[0])) {
            static const std::map<std::string, Variable> targets{
                {"position", {"float3", "at.position", {}}}, {"normal", {"float3", "at.normal", {}}},
                {"tangent", {"float4", "at.tangent", {}}}, {"texcoord", {"float2", "at.uv", {}}},
                {"texcoord1", {"float2", "varyings.uv2", {}}}, {"color", {"float4", "varyings.color", {}}}};
            if (const auto found = targets.find(part.semantic); found != targets.end())
                body += assign(found->second, part.name, part.type);
        }
        custom_input_ = call.locals.size() > 1;
        body += fmt::format(R"(
            matprev_shift = distance(before, at.position);
            at.position = matprev_world_position(at.position);
            at.normal = UnityObjectToWorldNormal(at.normal);
            at.tangent = float4(UnityObjectToWorldDir(at.tangent.xyz), at.tangent.w * unity_WorldTransformParams.w);
            varyings.at = at; {})", custom_input_ ? "varyings.custom = v1;" : "");
        harness_.has_vertex_stage = true;
        harness_.text += vertex_stage(fmt::format("matprev_Vertex at; float2 uv2; float4 color; {} custom;", input_type_), body);
        return "matprev_Varyings varyings = matprev_vertices(); at = varyings.at; "
               "at.normal = normalize(at.normal); uv2 = varyings.uv2; color = varyings.color;";
    }

    std::string feed_input(Variable input) {
        static const std::map<std::string, std::string_view> directions{
            {"viewDir", "mul(matprev_surface_axes, viewDir)"}, {"worldPos", "at.position"}, {"worldNormal", "at.normal"}};
        const std::string member = input.name;
        input.name = fmt::format("IN.{}", member);
        if (const auto found = directions.find(member); found != directions.end())
            return assign(input, found->second, "float3");
        if (member == "worldRefl")
            return assign(input, tangent_space_ ? "-viewDir" : "reflect(-viewDir, at.normal)", "float3");
        if (member == "screenPos") return assign(input, "ComputeScreenPos(matprev_clip_position())");
        if (input.semantic == "color") return assign(input, "color");

        const bool numbered = member.size() > 3 && member[2] >= '2' && member[2] <= '4';
        if (!member.starts_with("uv") || member.size() == 2) return input.semantic == "position" ? "" : feed_rasterized(input, harness_);
        const std::string transform = member.substr(numbered ? 3 : 2) + "_ST";
        add_global("float4", transform);
        // `uv_Name` without a texture of that name is left to the vertex function, if there is one.
        return fmt::format("if (any({0})) {1}", transform,
                           assign(input, fmt::format("{1} * {0}.xy + {0}.zw", transform, numbered ? "uv2" : "at.uv"), "float2"));
    }

    std::string run_surface() {
        std::string text = fmt::format("{} IN{};\n", input_type_, custom_input_ ? " = varyings.custom" : "");
        for (const Variable& member : unit_.members(input_type_)) text += feed_input(member);
        return fmt::format("{}{}(IN, o);", text, pragma_.surface);
    }

    std::string given_surface() {
        std::string text;
        for (const Variable& member : unit_.members(output_type_)) {
            if (member.name == "Normal" || member.array) continue;
            add_global(member.type, fmt::format("{}{}", surface_prefix, member.name));
            text += fmt::format("o.{1} = {0}{1};\n", surface_prefix, member.name);
        }
        harness_.text += "static matprev_Texture matprev_map; static float4 matprev_map_ST;\n";
        return text + "o.Albedo *= matprev_tex2D(matprev_map, at.uv * matprev_map_ST.xy + matprev_map_ST.zw).rgb;";
    }

    std::string light() const {
        const std::string& name = lighting_.result.name;
        const size_t count = lighting_.parameters.size();
        if (harness_.standard) return "matprev_set_standard(o); c.a = o.Alpha;";
        
        if (name.ends_with("_PrePass")) return prepass();
        if (lighting_.parameters.back().type == "UnityGI") return global_illumination();
        if (count != 3 && count != 4) {
            throw Error(fmt::format("{} has {} parameters\n  it should take (s, lightDir, atten), "
                                    "(s, lightDir, viewDir, atten) or (s, viewDir, UnityGI gi)", name, count));
        }
        return fmt::format("c = {}(o, lightDir, {}matprev_atten); c.rgb += o.Albedo * matprev_irradiance(o.Normal);", name, count == 4 ? "viewDir, " : "");
    }

    std::string global_illumination() const {
        const std::string& name = lighting_.result.name;
        return fmt::format(R"(
            UnityGIInput data;
            data.light.color = _LightColor0.rgb;
            data.light.dir = lightDir;
            data.light.ndotl = max(0, dot(o.Normal, lightDir));
            data.worldPos = at.position;
            data.worldViewDir = viewDir;
            data.atten = matprev_atten;
            UnityGI gi;
            gi.light = data.light;
            {}
            c = {}(o, {}gi);)",
            unit_.function(name + "_GI") != nullptr ? name + "_GI(o, data, gi);" : "gi = UnityGI_Base(data, 1, o.Normal);",
            name, lighting_.parameters.size() > 2 ? "viewDir, " : "");
    }

    /// The function sees the sum of all lights, so each light adds the change that it makes.
    std::string prepass() const {
        return fmt::format(R"(
            float4 before = matprev_light_buffer;
            float peak = pow(max(0, dot(o.Normal, normalize(lightDir + viewDir))), 128 * {1});
            matprev_light_buffer += matprev_atten *
                float4(_LightColor0.rgb * max(0, dot(o.Normal, lightDir)), peak * Luminance(_LightColor0.rgb));
            matprev_light_buffer.rgb += matprev_irradiance(o.Normal);
            c = {0}(o, matprev_light_buffer);
            if (!matprev_base_pass) c.rgb -= {0}(o, before).rgb;)",
            lighting_.result.name, has("Specular") ? "o.Specular" : "0");
    }

    const Unit& unit_;
    const SurfacePragma& pragma_;
    const Function& lighting_;
    std::string input_type_, output_type_;
    bool tangent_space_ = false, custom_input_ = false;
    Harness harness_;
};

/// Sets one of a fragment function's parameters from the outputs of `vertex`.
std::string feed_fragment(const Unit& unit, const Variable& parameter, const Call& vertex, Harness& harness) {
    const auto whole = std::ranges::find_if(vertex.locals, [&](const Variable& local) {
        return local.output && local.type == parameter.type && !unit.members(local.type).empty();
    });
    const bool copied = whole != vertex.locals.end();
    std::string text = copied ? fmt::format("{} = varyings.{};\n", parameter.name, whole->name) : "";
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

Harness surface_harness(const Unit& unit, const SurfacePragma& pragma) {
    return SurfaceWriter(unit, pragma).write();
}

Harness fragment_harness(const Unit& unit, const std::string& vertex, const std::string& fragment) {
    const Call first(require_function(unit, vertex), "v"), second(require_function(unit, fragment), "f");
    std::string members, body = first.declarations() + feed_vertex(unit, first) + first.statement;
    for (const Variable& local : first.locals) {
        if (!local.output) continue;
        members += fmt::format("{} {}; ", local.type, local.name);
        body += fmt::format("varyings.{0} = {0};\n", local.name);
    }
    for (const Variable& output : first.parts(unit, &Variable::output)) {
        if (output.semantic == "position" && output.type.ends_with('4'))
            body += fmt::format("matprev_shift = distance({}, UnityWorldToClipPos(matprev_world_position(at.position)));\n", output.name);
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
        throw Error(fmt::format("{} outputs no colour\n  write : SV_Target after its parameters", fragment));

    harness.has_vertex_stage = true;
    harness.text = fmt::format(R"({}
void matprev_main() {{
    matprev_begin();
    matprev_Varyings varyings = matprev_vertices();
    {}{}{}{}
    matprev_normal = matprev_point.normal{};
}}
)", vertex_stage(members, body), second.declarations(), inputs, second.statement,
        assign({"float4", "matprev_output", {}}, color->name, color->type), harness.reads_facing ? " * matprev_facing" : "");
    return harness;
}

}  // namespace matprev
