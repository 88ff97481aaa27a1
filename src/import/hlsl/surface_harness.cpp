#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostics.h"
#include "import/hlsl/stages.h"

namespace matprev {
namespace {

class SurfaceWriter {
public:
    SurfaceWriter(const TranslationUnit& unit, const SurfacePragma& pragma)
        : unit_(unit), pragma_(pragma), lighting_(find_lighting()) {
        if (lighting_.parameters.empty() || unit.members(lighting_.parameters[0].type).empty())
            throw Error(fmt::format("{} must take a SurfaceOutput first", lighting_.result.name));
        output_type_ = lighting_.parameters[0].type;
        if (pragma.surface.empty()) return;
        const Function& surface = require_function(unit, pragma.surface);
        if (surface.parameters.size() != 2 || surface.parameters[1].type != output_type_) {
            throw Error(
                fmt::format("{} does not fit {}\n  declare it as: void {}(Input IN, inout {} o)",
                            pragma.surface, lighting_.result.name, pragma.surface, output_type_));
        }
        input_type_ = surface.parameters[0].type;
        tangent_space_ = std::ranges::any_of(unit.functions, [](const Function& function) {
            return function.writes_normal && !function.stock &&
                   !function.result.name.starts_with("Lighting");
        });
    }

    Harness write() {
        harness_.standard = lighting_.stock && pragma_.lighting.starts_with("Standard") &&
                            pragma_.final_color.empty() &&
                            unit_.function("matprev_set_standard") != nullptr;
        const std::string vertices = pragma_.vertex.empty() ? "" : modified_vertex();
        const std::string surface = pragma_.surface.empty() ? given_surface() : run_surface();
        harness_.text += fmt::format(
            R"(
void matprev_main() {{
    matprev_begin();
    {output} o;
    matprev_Vertex at = matprev_point;
    {vertices}
    float3 viewDir = normalize(_WorldSpaceCameraPos - at.position), lightDir = _WorldSpaceLightPos0.xyz;
    matprev_surface_axes = {axes};
    {occlusion}
    o.Normal = {normal_before};
    {surface}
    o.Normal = {normal_after};
    matprev_normal = o.Normal;
    if (!{ambient}) matprev_ambient = 0;
    float4 c = 0;
    {view}
    {light}
    if (matprev_base_pass) c.rgb += {emission};
    {final_color}
    matprev_output = c;
}}
)",
            fmt::arg("output", output_type_), fmt::arg("vertices", vertices),
            fmt::arg("axes", tangent_space_ ? "float3x3(at.tangent.xyz, cross(at.normal, "
                                              "at.tangent.xyz) * at.tangent.w, at.normal)"
                                            : "float3x3(1, 0, 0, 0, 1, 0, 0, 0, 1)"),
            fmt::arg("occlusion", has("Occlusion") ? "o.Occlusion = 1;" : ""),
            fmt::arg("normal_before", tangent_space_ ? "float3(0, 0, 1)" : "at.normal"),
            fmt::arg("surface", surface),
            fmt::arg("normal_after", tangent_space_
                                         ? "normalize(mul(o.Normal.xyz, matprev_surface_axes))"
                                         : "o.Normal"),
            fmt::arg("ambient", pragma_.ambient),
            fmt::arg("view",
                     pragma_.half_as_view ? "viewDir = normalize(viewDir + lightDir);" : ""),
            fmt::arg("light", light()), fmt::arg("emission", has("Emission") ? "o.Emission" : "0"),
            fmt::arg("final_color", pragma_.final_color.empty()
                                        ? ""
                                        : require_function(unit_, pragma_.final_color).result.name +
                                              "(IN, o, c);"));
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
        if (std::ranges::any_of(unit_.uniforms, named) ||
            std::ranges::any_of(harness_.uniforms, named))
            return;
        harness_.text += fmt::format("static {} {};\n", type, name);
        harness_.uniforms.push_back({{type, name, {}}, {}});
    }

    /// Returns the statements that apply `vertex:function` to `at`.
    std::string modified_vertex() {
        const StageCall call(require_function(unit_, pragma_.vertex), "v");
        if (call.locals.empty())
            throw Error(fmt::format("{} must take an inout appdata_full", pragma_.vertex));
        std::string body = call.declarations() + feed_vertex(unit_, call) + call.statement;
        body += "float3 before = at.position;\n";
        for (const Variable& part : leaves(unit_, call.locals[0])) {
            static const std::map<std::string, Variable> targets{
                {"position", {"float3", "at.position", {}}},
                {"normal", {"float3", "at.normal", {}}},
                {"tangent", {"float4", "at.tangent", {}}},
                {"texcoord", {"float2", "at.uv", {}}},
                {"texcoord1", {"float2", "at.uv2", {}}},
                {"color", {"float4", "at.color", {}}}};
            if (const auto found = targets.find(part.semantic); found != targets.end())
                body += assign(found->second, part.name, part.type);
        }
        custom_input_ = call.locals.size() > 1;
        body += fmt::format(R"(
            matprev_shift = at.position - before;
            at.position = matprev_world_position(at.position);
            at.normal = UnityObjectToWorldNormal(at.normal);
            at.tangent = float4(UnityObjectToWorldDir(at.tangent.xyz), at.tangent.w * unity_WorldTransformParams.w);
            varyings.at = at; {})",
                            custom_input_ ? "varyings.custom = v1;" : "");
        harness_.has_vertex_stage = true;
        harness_.text +=
            vertex_stage(fmt::format("matprev_Vertex at; {} custom;", input_type_), body);
        return "matprev_Varyings varyings = matprev_vertices(); at = varyings.at; "
               "at.normal = normalize(at.normal);";
    }

    std::string feed_input(Variable input) {
        static const std::map<std::string, std::string_view> directions{
            {"viewDir", "mul(matprev_surface_axes, viewDir)"},
            {"worldPos", "at.position"},
            {"worldNormal", "at.normal"}};
        const std::string member = input.name;
        input.name = fmt::format("IN.{}", member);
        if (const auto found = directions.find(member); found != directions.end())
            return assign(input, found->second, "float3");
        if (member == "worldRefl")
            return assign(input, tangent_space_ ? "-viewDir" : "reflect(-viewDir, at.normal)",
                          "float3");
        if (member == "screenPos")
            return assign(input, "ComputeScreenPos(matprev_clip_position())");
        if (input.semantic == "color") return assign(input, "at.color");

        const bool numbered = member.size() > 3 && member[2] >= '2' && member[2] <= '4';
        if (!member.starts_with("uv") || member.size() == 2)
            return input.semantic == "position" ? "" : feed_rasterized(input, harness_);
        const std::string transform = member.substr(numbered ? 3 : 2) + "_ST";
        add_global("float4", transform);
        // `uv_Name` without a texture of that name is left to the vertex function, if there is one.
        return fmt::format(
            "if (any({0})) {1}", transform,
            assign(input,
                   fmt::format("{1} * {0}.xy + {0}.zw", transform, numbered ? "at.uv2" : "at.uv"),
                   "float2"));
    }

    std::string run_surface() {
        std::string text =
            fmt::format("{} IN{};\n", input_type_, custom_input_ ? " = varyings.custom" : "");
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
        return text +
               "o.Albedo *= matprev_tex2D(matprev_map, at.uv * matprev_map_ST.xy + "
               "matprev_map_ST.zw).rgb;";
    }

    std::string light() const {
        const std::string& name = lighting_.result.name;
        const size_t count = lighting_.parameters.size();
        if (harness_.standard)
            return "SurfaceOutputStandardLit whole = matprev_lit_surface(o); "
                   "matprev_set_standard(whole); o.Emission = whole.Emission; c.a = whole.Alpha;";

        if (name.ends_with("_PrePass")) return prepass();
        if (lighting_.parameters.back().type == "UnityGI") return global_illumination();
        if (count != 3 && count != 4) {
            throw Error(
                fmt::format("{} has {} parameters\n  it should take (s, lightDir, atten), "
                            "(s, lightDir, viewDir, atten) or (s, viewDir, UnityGI gi)",
                            name, count));
        }
        return fmt::format(
            "c = {}(o, lightDir, {}matprev_atten); c.rgb += o.Albedo * "
            "matprev_irradiance(o.Normal);",
            name, count == 4 ? "viewDir, " : "");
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
                           unit_.function(name + "_GI") != nullptr
                               ? name + "_GI(o, data, gi);"
                               : "gi = UnityGI_Base(data, 1, o.Normal);",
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

    const TranslationUnit& unit_;
    const SurfacePragma& pragma_;
    const Function& lighting_;
    std::string input_type_, output_type_;
    bool tangent_space_ = false, custom_input_ = false;
    Harness harness_;
};

}  // namespace

Harness surface_harness(const TranslationUnit& unit, const SurfacePragma& pragma) {
    return SurfaceWriter(unit, pragma).write();
}

}  // namespace matprev
