#include "import/unity/graph_code.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <graph_nodes.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "import/hlsl/source.h"
#include "import/hlsl/stages.h"
#include "import/unity/project.h"

namespace matprev {
namespace {

constexpr size_t max_nodes = 10'000, max_depth = 200, max_gradient_keys = 8;

bool is_output(const GraphObject& slot) { return slot.number("SlotType") == 1; }
bool is_matrix(std::string_view type) { return type.size() == 8 && type.starts_with("float"); }
bool is_vector(std::string_view type) { return type.starts_with("float") && !is_matrix(type); }

/// A name as Shader Graph spells it in code.
std::string identifier(std::string name) {
    std::erase_if(name, [](char c) { return c != '_' && std::isalnum(uint8_t(c)) == 0; });
    return name.empty() || std::isdigit(uint8_t(name[0])) != 0 ? "_" + name : name;
}

std::string name_of(const GraphObject& slot) { return identifier(slot.text("ShaderOutputName")); }

std::string reference_name(const GraphObject& property) {
    for (const char* key : {"OverrideReferenceName", "DefaultReferenceName"}) {
        if (!property.text(key).empty()) return identifier(property.text(key));
    }
    return identifier(property.text("Guid.GuidSerialized"));
}

/// The HLSL type of a slot or a property. Empty if it depends on what is connected.
std::string type_of(const GraphObject& object) {
    static const std::vector<std::pair<std::string_view, std::string>> by_prefix{
        {"Dynamic", ""},
        {"Vector1", "float"},
        {"Boolean", "float"},
        {"DiffusionProfile", "float"},
        {"Vector2", "float2"},
        {"UV", "float2"},
        {"Vector4", "float4"},
        {"ColorRGBMaterial", "float3"},
        {"Color", "float4"},
        {"ScreenPosition", "float4"},
        {"VertexColor", "float4"},
        {"Matrix2", "float2x2"},
        {"Matrix3", "float3x3"},
        {"Matrix4", "float4x4"},
        {"Gradient", "GraphGradient"},
        {"SamplerState", "UnitySamplerState"},
        {"Texture", "UnityTexture2D"},
        {"Cubemap", "UnityTextureCube"}};
    for (const auto& [prefix, type] : by_prefix) {
        if (object.type.starts_with(prefix)) return type;
    }
    return "float3";
}

/// Four numbers, from however `object` writes its value.
std::vector<float> value_of(const GraphObject& object) {
    std::vector<float> value;
    for (const char* name : {"xr0", "yg1", "zb2", "wa3"}) {
        double number = object.number("Value");
        for (const std::string& member :
             {std::string{name[0]}, std::string{name[1]}, std::string{'e', '0', name[2]}})
            number = object.number("Value." + member, number);
        value.push_back(float(number));
    }
    return value;
}

std::string gradient_of(const GraphNode& node) {
    std::vector<std::string> colors, alphas;
    for (size_t i = 0; i < max_gradient_keys; ++i) {
        const auto key = [&](std::string_view list, std::vector<std::string>& keys) {
            const auto part = [&](char name) {
                return fmt::format("Serializable{}Keys.{}.{}", list, i, name);
            };
            if (i > 0 && !node.members.contains(part('x'))) {
                keys.push_back(keys.back());
                return;
            }
            keys.push_back(fmt::format("float4({}, {}, {}, {})", node.number(part('x')),
                                       node.number(part('y')), node.number(part('z')),
                                       node.number(part('w'))));
        };
        key("Color", colors);
        key("Alpha", alphas);
    }
    return fmt::format("GraphGradient keys = {{{}, {{{}}}, {{{}}}}}; Out = keys;",
                       node.number("SerializableMode"), fmt::join(colors, ", "),
                       fmt::join(alphas, ", "));
}

/// The statements for a node from graph_nodes.txt, with `$Name` replaced by that member's number.
std::optional<std::string> statements_for(const GraphNode& node) {
    const std::string_view all = graph_nodes;
    const size_t head = all.find(fmt::format("\n{}:", node.type));
    if (head == std::string::npos) return {};
    const size_t start = head + node.type.size() + 2;
    size_t end = all.find('\n', start);
    while (all.substr(end).starts_with("\n ")) end = all.find('\n', end + 1);
    std::string text(all.substr(start, end - start));
    for (size_t at = 0; (at = text.find('$', at)) != std::string::npos;) {
        const size_t length = text.find_first_of(" ,;)]", at) - at;
        text.replace(at, length, fmt::format("({})", node.number(text.substr(at + 1, length - 1))));
    }
    return text;
}

/// The property or keyword that a node stands for.
const GraphObject& named_by(const GraphFile& graph, const GraphNode& node, std::string_view kind) {
    const auto found = std::ranges::find_if(graph.properties, [&](const GraphObject& property) {
        return property.members.contains("ObjectId")
                   ? property.text("ObjectId") == node.text(fmt::format("{}.Id", kind))
                   : property.text("Guid.GuidSerialized") ==
                         node.text(fmt::format("{}GuidSerialized", kind));
    });
    if (found == graph.properties.end())
        throw Error(fmt::format("{}: a {} node names nothing on the blackboard",
                                graph.file.string(), kind));
    return *found;
}

/// The keyword for each value of a blackboard's keyword.
Words macros_of(const GraphObject& keyword) {
    const std::string name = reference_name(keyword);
    if (keyword.number("KeywordType") == 0) return {"_", name};
    Words macros;
    for (std::string entry;
         !(entry = keyword.text(fmt::format("Entries.{}.referenceName", macros.size()))).empty();)
        macros.push_back(identifier(fmt::format("{}_{}", name, entry)));
    return macros;
}

}  // namespace

GraphCode::GraphCode(const GraphFile& graph, ShaderLab& lab, const LoadContext& context)
    : lab_(lab), context_(context), top_{graph, {}, {}, {}} {
    for (const GraphObject& property : graph.properties) {
        if (property.type == "ShaderKeyword") {
            declare_keyword(property);
        } else {
            top_.properties[reference_name(property)] = declare(property);
        }
    }
}

std::string GraphCode::input(const GraphNode& node, const GraphObject& slot,
                             const std::string& type) {
    return convert(receive(top_, node, slot), type);
}

std::string GraphCode::take_statements() {
    top_.outputs.clear();
    top_.started.clear();
    return std::exchange(statements_, {});
}

std::string GraphCode::convert(const Operand& operand, const std::string& type) {
    if (operand.type == type) return operand.code;
    return is_vector(operand.type) && is_vector(type) ? cast(operand.code, operand.type, type)
                                                      : fmt::format("({})({})", type, operand.code);
}

fs::path GraphCode::find(const std::string& guid, std::string_view what) const {
    if (const auto file = find_asset(guid, lab_.file, context_)) return *file;
    throw Error(fmt::format(
        "{}: cannot find the {} with the GUID {}\n  keep the graph in its Unity project",
        lab_.file.string(), what, excerpt(guid)));
}

GraphCode::Operand GraphCode::texture(const GraphObject& holder, Property property, bool cube) {
    constexpr std::array<std::string_view, 6> defaults{"white", "black",      "gray",
                                                       "bump",  "lineargray", "red"};
    const std::string_view fallback =
        defaults[size_t(std::clamp(holder.number("DefaultType"), 0.0, 5.0))];
    property.kind = cube ? Property::Kind::cube : Property::Kind::texture;
    property.value = default_texel(fallback);
    property.data = fallback == "bump" || fallback == "lineargray";
    property.default_image = holder.text("Asset");
    const std::string name = lab_.properties.emplace_back(std::move(property)).name;
    if (cube) {
        declarations += fmt::format("TextureCube {};\n", name);
        return {"UnityTextureCube", fmt::format("UnityBuildTextureCubeStruct({})", name)};
    }
    declarations += fmt::format("Texture2D {0}; float4 {0}_ST; float4 {0}_TexelSize;\n", name);
    return {"UnityTexture2D",
            fmt::format("UnityBuildTexture2DStruct{}({})",
                        holder.number("useTilingAndOffset") != 0 ? "" : "NoScale", name)};
}

GraphCode::Operand GraphCode::declare(const GraphObject& property) {
    const std::string type = type_of(property);
    Property declared;
    declared.name = reference_name(property);
    declared.label = property.text("Name");
    if (type.starts_with("UnityTexture"))
        return texture(property, declared, type.ends_with("Cube"));
    if (type == "UnitySamplerState") return {type, "(UnitySamplerState)0"};
    if (type == "GraphGradient") return {};
    const bool is_color = property.type.starts_with("Color");
    declared.kind = is_color ? Property::Kind::color : Property::Kind::vector;
    declared.hdr = property.number("ColorMode") == 1;
    declared.value = value_of(property);
    if (type == "float") {
        declared.kind = Property::Kind::number;
        declared.value.resize(1);
        declared.toggle = property.type.starts_with("Boolean");
    }
    declarations += fmt::format("{} {};\n", type, declared.name);
    return {type, is_matrix(type) ? declared.name : lab_.properties.emplace_back(declared).name};
}

void GraphCode::declare_keyword(const GraphObject& keyword) {
    Property property;
    property.name = reference_name(keyword);
    if (!declared_.insert(property.name).second) return;
    property.value = {float(keyword.number("Value"))};
    property.keywords = macros_of(keyword);
    declarations += fmt::format("#pragma shader_feature {}\n", fmt::join(property.keywords, " "));
    lab_.properties.push_back(property);
}

GraphCode::Operand GraphCode::unconnected(const GraphObject& slot) {
    const std::string type = type_of(slot),
                      kind = slot.type.substr(0, slot.type.find("MaterialSlot"));
    if (type.starts_with("UnityTexture")) {
        Property property;
        property.name = fmt::format("graph_texture_{}", lab_.properties.size());
        return texture(slot, property, type.ends_with("Cube"));
    }
    if (kind == "UV") return {"float4", fmt::format("graph_uv({})", slot.number("Channel"))};
    if (kind == "VertexColor") return {type, "matprev_point.color"};
    if (kind == "ScreenPosition")
        return {type, fmt::format("graph_screen_position({})", slot.number("ScreenSpaceType"))};
    if (slot.members.contains("Space"))
        return {type,
                fmt::format("graph_{}({})", identifier(lowercase(kind)), slot.number("Space"))};
    if (type == "GraphGradient") return {};
    if (!type.empty() && !is_vector(type)) return {type, fmt::format("({})0", type)};
    const std::string numbers = fmt::format("float4({})", fmt::join(value_of(slot), ", "));
    if (kind != "ColorRGB" || slot.number("ColorMode") == 1) return {"float4", numbers};
    return {"float4", fmt::format("graph_color({})", numbers)};
}

GraphCode::Operand GraphCode::receive(Scope& scope, const GraphNode& node,
                                      const GraphObject& slot) {
    const auto link = node.links.find(slot.text("Id"));
    Operand operand;
    if (link == node.links.end()) {
        operand = unconnected(slot);
    } else if (const Operands& outputs = outputs_of(scope, link->second.node);
               outputs.contains(link->second.slot)) {
        operand = outputs.at(link->second.slot);
    }
    if (operand.code.empty()) {
        throw Error(fmt::format("{}: what feeds {} of a {} is missing or not supported",
                                scope.graph.file.string(), excerpt(name_of(slot)),
                                excerpt(node.type)));
    }
    return operand;
}

const GraphCode::Operands& GraphCode::outputs_of(Scope& scope, const std::string& id) {
    if (const auto known = scope.outputs.find(id); known != scope.outputs.end())
        return known->second;
    const std::string file = scope.graph.file.string();
    const auto found = scope.graph.nodes.find(id);
    if (found == scope.graph.nodes.end())
        throw Error(fmt::format("{}: an edge comes from no node", file));
    const GraphNode& node = found->second;
    if (!scope.started.insert(id).second)
        throw Error(fmt::format("{}: a {} feeds itself\n  remove an edge of the cycle", file,
                                excerpt(node.type)));
    if (++count_ > max_nodes || ++depth_ > max_depth) {
        throw Error(
            fmt::format("{}: the graph has over {} nodes, or over {} in a row\n  look for a "
                        "sub-graph that uses itself",
                        file, max_nodes, max_depth));
    }
    Operands outputs;
    if (node.type == "SubGraphNode") {
        outputs = sub_graph(scope, node);
    } else if (node.type == "RedirectNodeData" && node.slots.size() == 2) {
        outputs[node.slots[1].text("Id")] = receive(scope, node, node.slots[0]);
    } else {
        outputs = run(scope, node);
    }
    --depth_;
    return scope.outputs[id] = std::move(outputs);
}

GraphCode::Operands GraphCode::sub_graph(Scope& scope, const GraphNode& node) {
    const std::string guid = node.text("Asset");
    if (!sub_graphs_.contains(guid))
        sub_graphs_[guid] = read_graph_file(find(guid, "sub-graph"), context_.disk);
    Scope inner{sub_graphs_[guid], {}, {}, {}};
    std::map<std::string, std::string> slot_ids;
    for (size_t i = 0; node.members.contains(fmt::format("PropertyIds.{}", i)); ++i)
        slot_ids[node.text(fmt::format("PropertyGuids.{}", i))] =
            node.text(fmt::format("PropertyIds.{}", i));
    for (const GraphObject& property : inner.graph.properties) {
        if (property.type == "ShaderKeyword") continue;
        const std::string name = reference_name(property), type = type_of(property);
        const auto slot = std::ranges::find_if(node.slots, [&](const GraphObject& other) {
            return !is_output(other) &&
                   (other.text("Id") == slot_ids[property.text("Guid.GuidSerialized")] ||
                    name_of(other) == name);
        });
        inner.properties[name] = {
            type,
            convert(slot != node.slots.end() ? receive(scope, node, *slot) : unconnected(property),
                    type)};
    }
    Operands outputs;
    for (const auto& [id, last] : inner.graph.nodes) {
        if (last.type != "SubGraphOutputNode") continue;
        for (const GraphObject& slot : last.slots) {
            const Operand value = receive(inner, last, slot);
            const std::string type = type_of(slot).empty() ? value.type : type_of(slot);
            outputs[slot.text("Id")] = {type, convert(value, type)};
        }
    }
    return outputs;
}

/// Writes a block in which each slot is a local variable, and copies the outputs out of it.
GraphCode::Operands GraphCode::run(Scope& scope, const GraphNode& node) {
    Operands locals;
    // Dynamic slots take the narrowest vector that is connected; single numbers fit any width.
    std::string dynamic = "float";
    for (const GraphObject& slot : node.slots) {
        if (is_output(slot)) continue;
        const Operand given = receive(scope, node, slot);
        locals[slot.text("Id")] = given;
        const std::string& type = given.type;
        if (!type_of(slot).empty() || !node.links.contains(slot.text("Id")) || type == "float")
            continue;
        if (dynamic == "float" ||
            std::pair(is_matrix(type), type) < std::pair(is_matrix(dynamic), dynamic))
            dynamic = type;
    }
    if (node.type == "MatrixSplitNode") dynamic.resize(std::min<size_t>(dynamic.size(), 6));
    Operands outputs;
    std::string block, results;
    for (const GraphObject& slot : node.slots) {
        Operand& local = locals[slot.text("Id")];
        std::string type = type_of(slot);
        if (type.empty()) type = is_matrix(local.type) ? local.type : dynamic;
        const std::string name = name_of(slot);
        block += fmt::format("{} {}{}; ", type, name,
                             is_output(slot) ? "" : " = " + convert(local, type));
        local = {type, name};
        if (!is_output(slot)) continue;
        const std::string result = fmt::format("node{}_{}", count_, statements_.size());
        outputs[slot.text("Id")] = {type, result};
        statements_ += fmt::format("{} {}; ", type, result);
        results += fmt::format("{} = {}; ", result, name);
    }
    const std::string body = body_of(scope, node, locals);
    statements_ += fmt::format("{{ {}\n{}\n{}}}\n", block, body, results);
    return outputs;
}

std::string GraphCode::body_of(Scope& scope, const GraphNode& node, const Operands& locals) {
    if (node.type == "CustomFunctionNode") return custom_function(node, locals);
    if (node.type == "KeywordNode") return keyword_choice(scope, node);
    if (node.type == "GradientNode") return gradient_of(node);
    if (node.type == "MultiplyNode" &&
        std::ranges::any_of(locals, [](const auto& local) { return is_matrix(local.second.type); }))
        return "Out = mul(A, B);";
    if (node.type == "SwizzleNode" && node.members.contains("convertedMask"))
        return fmt::format("Out = graph_pad(In).{};", identifier(node.text("convertedMask")));
    if (node.slots.size() == 1 &&
        (node.type == "PropertyNode" || node.type.ends_with("AssetNode"))) {
        const Operand& out = locals.begin()->second;
        const Operand value =
            node.type == "PropertyNode"
                ? scope.properties[reference_name(named_by(scope.graph, node, "Property"))]
                : unconnected({node.slots[0].type, node.members});
        if (!value.code.empty()) return fmt::format("{} = {};", out.code, convert(value, out.type));
    }
    if (const auto text = statements_for(node)) return *text;
    throw Error(fmt::format(
        "{}: the node {} is not supported\n  a Custom Function node can stand in for it",
        scope.graph.file.string(), excerpt(node.type)));
}

std::string GraphCode::custom_function(const GraphNode& node, const Operands& locals) {
    Words parameters, arguments;
    for (const bool outputs : {false, true}) {
        for (const GraphObject& slot : node.slots) {
            if (is_output(slot) != outputs) continue;
            const auto& [type, name] = locals.at(slot.text("Id"));
            const bool bare = slot.number("BareResource") != 0,
                       is_sampler = type == "UnitySamplerState";
            const std::string bare_type = is_sampler ? "SamplerState" : type.substr(5);
            parameters.push_back(
                fmt::format("{}{} {}", outputs ? "out " : "", bare ? bare_type : type, name));
            arguments.push_back(bare && !is_sampler ? name + ".tex" : name);
        }
    }
    std::string function = identifier(node.text("FunctionName")) + "_float", text;
    if (node.number("SourceType") == 0) {
        const fs::path file = fs::absolute(find(node.text("FunctionSource"), "HLSL file"));
        // A file need only have the precision that its graph uses, and both are the same here.
        if (read_shader_source(file, context_.disk).find(function) == std::string::npos)
            function = identifier(node.text("FunctionName")) + "_half";
        text = fmt::format("#include \"{}\"\n", file.string());
    } else {
        text = fmt::format("void {}({}) {{\n{}\n}}\n", function, fmt::join(parameters, ", "),
                           clean_shader_source(node.text("FunctionBody")));
    }
    if (declared_.insert(text).second) declarations += text;
    return fmt::format("{}({});", function, fmt::join(arguments, ", "));
}

std::string GraphCode::keyword_choice(const Scope& scope, const GraphNode& node) {
    const GraphObject& keyword = named_by(scope.graph, node, "Keyword");
    declare_keyword(keyword);
    if (keyword.number("KeywordType") == 0)
        return fmt::format("Out = Off;\n#ifdef {}\nOut = On;\n#endif", reference_name(keyword));
    const Words macros = macros_of(keyword);
    std::string text;
    size_t index = 0;
    for (const GraphObject& slot : node.slots) {
        if (!is_output(slot) && index < macros.size())
            text += fmt::format("#ifdef {}\nOut = {};\n#endif\n", macros[index++], name_of(slot));
    }
    return text;
}

}  // namespace matprev
