#include "import/unity/shader_graph.h"

#include <fmt/format.h>
#include <graph_functions.h>

#include <algorithm>

#include "import/unity/graph_code.h"
#include "import/unity/stock.h"

namespace matprev {
namespace {

/// Turns the blocks of the master stack, or the slots of a master node, into a pass.
class MasterWriter {
public:
    MasterWriter(const GraphFile& graph, ShaderLab& lab, const LoadContext& context)
        : graph_(graph), lab_(lab), code_(graph, lab, context) {
        for (const auto& [id, node] : graph.nodes) {
            if (node.type != "BlockNode" && !node.type.ends_with("MasterNode")) continue;
            for (const GraphObject& slot : node.slots)
                outputs_[slot.text("ShaderOutputName")] = {&node, &slot};
        }
    }

    Pass write() {
        if (has_target("Fullscreen"))
            throw NotForObjects(lab_.file, "this graph", "post-processing");
        if (has_target("Canvas")) throw NotForObjects(lab_.file, "this graph", "the interface");
        if (outputs_.empty())
            throw Error(fmt::format("{}: the graph has no outputs", lab_.file.string()));
        const std::string vertex = vertex_stage();
        std::string body = surface() + coverage();
        if (has_target("Unlit")) {
            body +=
                "matprev_shown = float4((o.Albedo + o.Emission) * o.Alpha, additive ? 0 : "
                "o.Alpha);";
        } else if (setting("AlphaMode") == 1 ||
                   setting("BlendModePreserveSpecular") + setting("BlendPreserveSpecular") > 0) {
            body +=
                "matprev_keep_reflections(o, mul(matprev_surface_axes, graph_viewdirection(2)));";
        }
        Pass pass;
        pass.file = lab_.file;
        pass.light_mode = "universalforward";
        pass.cull =
            setting("RenderFace", 2) == 0 || setting("TwoSided") + setting("DoubleSidedMode") > 0
                ? "off"
                : "back";
        if (setting("RenderFace") == 1) pass.cull = "front";
        if (has_target("Unlit")) pass.target_factor = "oneminussrcalpha";
        pass.code = {
            {fmt::format(R"({}
{}{}
static float4 matprev_shown;
struct Input {{ float unused; }};
void surf(Input IN, inout SurfaceOutputStandardLit o) {{
{}{}
}}
void graph_move(inout appdata_full v) {{
    matprev_point = graph_in_world(v);
    {}
}}
float4 graph_vertex(appdata_full v) : SV_Position {{ graph_move(v); return UnityObjectToClipPos(v.vertex); }}
float4 graph_fragment() : SV_Target {{ SurfaceOutputStandardLit o; surf((Input)0, o); return matprev_shown; }}
)",
                         has_target("Unlit")
                             ? "#pragma vertex graph_vertex\n#pragma fragment graph_fragment"
                             : fmt::format("#pragma surface surf StandardLit alpha:fade{}",
                                           vertex.empty() ? "" : " vertex:graph_move"),
                         graph_functions, code_.declarations, code_.take_statements(), body,
                         vertex),
             1}};
        return pass;
    }

private:
    bool has_target(std::string_view kind) const {
        return std::ranges::any_of(graph_.settings, [&](const GraphObject& part) {
            return part.type.find(kind) != std::string::npos;
        });
    }

    double setting(const std::string& name, double fallback = 0) const {
        for (const GraphObject& part : graph_.settings) fallback = part.number(name, fallback);
        return fallback;
    }

    bool is_connected(const std::string& name) const {
        const auto found = outputs_.find(name);
        return found != outputs_.end() &&
               found->second.first->links.contains(found->second.second->text("Id"));
    }

    /// `form` with the output `name` in place of its braces, or nothing if there is no such output.
    std::string with(const std::string& name, const std::string& type, std::string_view form) {
        const auto found = outputs_.find(name);
        if (found == outputs_.end()) return {};
        return fmt::format(fmt::runtime(form),
                           code_.input(*found->second.first, *found->second.second, type)) +
               "\n";
    }

    /// Statements that change the vertex `v`.
    std::string vertex_stage() {
        std::string text;
        for (const char* name : {"Position", "Vertex Position"}) {
            if (is_connected(name)) text += with(name, "float3", "v.vertex.xyz = {};");
        }
        // A master node's "Normal" is the surface's.
        const char* normal = has_target("MasterNode") ? "Vertex Normal" : "Normal";
        if (is_connected(normal)) text += with(normal, "float3", "v.normal = {};");
        return code_.take_statements() + text;
    }

    std::string surface() {
        std::string text =
            has_target("Unlit") ? "o.Alpha = 1;\n" : "o.Alpha = 1; o.Normal = float3(0, 0, 1);\n";
        for (const char* name : {"BaseColor", "Albedo", "Color"})
            text += with(name, "float3", "o.Albedo = {};");
        if (!has_target("Unlit") || has_target("HD"))
            text += with("Emission", "float3", "o.Emission = {};");
        if (has_target("Unlit")) return text;
        for (const std::string name : {"Metallic", "Smoothness", "Occlusion", "CoatSmoothness"})
            text += with(name, "float", "o." + name + " = {};");
        if (setting("ClearCoat", 1) != 0) text += with("CoatMask", "float", "o.Coat = {};");
        constexpr double hdrp_specular_color = 4;
        if (setting("WorkflowMode", 1) == 0 || setting("Model", 1) == 0 ||
            setting("MaterialType") == hdrp_specular_color)
            text += with("Specular", "float3", "o.Specular = {}; o.SpecularSetup = true;");
        if (is_connected("NormalTS")) text += with("NormalTS", "float3", "o.Normal = {};");
        if (is_connected("NormalOS"))
            text += with("NormalOS", "float3", "o.Normal = graph_direction({}, 0, 3);");
        if (is_connected("NormalWS"))
            text += with("NormalWS", "float3", "o.Normal = graph_direction({}, 2, 3);");
        if (is_connected("Normal") && has_target("MasterNode"))
            text += with("Normal", "float3", "o.Normal = {};");
        return text;
    }

    std::string coverage() {
        // A master node clips whenever its threshold is above 0.
        const bool clips =
            setting("AlphaClip") + setting("AlphaTest", has_target("MasterNode") ? 1 : 0) > 0;
        const bool blends =
            setting("SurfaceType") == 1 || has_target("Sprite") || has_target("Decal");
        std::string text =
            fmt::format("bool additive = {};\n",
                        blends && (setting("AlphaMode") == 2 || setting("BlendMode") == 1));
        if (clips || blends) text += with("Alpha", "float", "o.Alpha = saturate({});");
        if (clips) text += with("AlphaClipThreshold", "float", "if ({0} > 0) clip(o.Alpha - {0});");
        return blends ? text : text + "o.Alpha = 1;\n";
    }

    const GraphFile& graph_;
    ShaderLab& lab_;
    GraphCode code_;
    std::map<std::string, std::pair<const GraphNode*, const GraphObject*>> outputs_;
};

}  // namespace

ShaderLab read_shader_graph(const fs::path& file, const LoadContext& context) {
    ShaderLab lab;
    lab.file = file;
    lab.generated = true;
    const GraphFile graph = read_graph_file(file, context.disk);
    const Pass pass = MasterWriter(graph, lab, context).write();
    lab.passes = {pass};
    return lab;
}

}  // namespace matprev
