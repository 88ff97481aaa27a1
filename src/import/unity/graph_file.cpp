#include "import/unity/graph_file.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/diagnostics.h"

namespace matprev {
namespace {

using Json = nlohmann::json;

constexpr size_t max_megabytes = 32;
constexpr int max_member_depth = 4;

std::string without_namespace(const Json& name) {
    const auto& text = name.get_ref<const std::string&>();
    return text.substr(text.rfind('.') + 1);
}

void add_text(const std::string& text, const std::string& path, GraphObject& object) {
    // References to assets are JSON within a string. Of those, only the GUID matters.
    if (path.ends_with("SerializedTexture") || path.ends_with("SerializedCubemap") ||
        path.ends_with("SerializedSubGraph")) {
        const Json inner = Json::parse(text, nullptr, false);
        if (inner.is_object() && !inner.empty() && inner.front().contains("guid"))
            object.members["Asset"] = inner.front().at("guid").get<std::string>();
    } else {
        object.members[path] = text;
    }
}

void add_members(const Json& json, const std::string& path, int depth, GraphObject& object) {
    if (json.is_structured() && depth < max_member_depth) {
        for (const auto& [key, value] : json.items()) {
            const std::string name = key.starts_with("m_") ? key.substr(2) : key;
            if (name != "DrawState" && name != "SerializableSlots")
                add_members(value, path.empty() ? name : fmt::format("{}.{}", path, name),
                            depth + 1, object);
        }
    } else if (json.is_string()) {
        add_text(json.get_ref<const std::string&>(), path, object);
    } else if (json.is_boolean()) {
        object.members[path] = std::to_string(int(json.get<bool>()));
    } else if (json.is_number()) {
        object.members[path] = json.dump();
    }
}

GraphObject to_object(const Json& type, const Json& json) {
    GraphObject object{without_namespace(type), {}};
    add_members(json, "", 0, object);
    return object;
}

/// Up to Shader Graph 9: one object, whose items hold their JSON as text.
void read_nested(const Json& root, GraphFile& graph) {
    const auto data_of = [](const Json& item) {
        return Json::parse(item.at("JSONnodeData").get_ref<const std::string&>());
    };
    const auto object_of = [&](const Json& item) {
        return to_object(item.at("typeInfo").at("fullName"), data_of(item));
    };
    for (const char* list : {"m_SerializedProperties", "m_SerializedKeywords"}) {
        if (!root.contains(list)) continue;
        for (const Json& item : root.at(list)) graph.properties.push_back(object_of(item));
    }
    for (const Json& item : root.at("m_SerializableNodes")) {
        GraphNode node{object_of(item), {}, {}};
        const Json data = data_of(item);
        for (const Json& slot : data.at("m_SerializableSlots"))
            node.slots.push_back(object_of(slot));
        const std::string id = node.text("GuidSerialized");
        if (node.type.ends_with("MasterNode")) {
            const std::string active = root.value("m_ActiveOutputNodeGuidSerialized", "");
            if (!graph.settings.empty() && id != active) continue;
            graph.settings.assign(1, node);
            std::erase_if(graph.nodes, [](const auto& other) {
                return other.second.type.ends_with("MasterNode");
            });
        }
        graph.nodes[id] = std::move(node);
    }
    for (const Json& item : root.at("m_SerializableEdges")) {
        const GraphObject edge = object_of(item);
        const auto target = graph.nodes.find(edge.text("InputSlot.NodeGUIDSerialized"));
        if (target == graph.nodes.end()) continue;
        target->second.links[edge.text("InputSlot.SlotId")] = {
            edge.text("OutputSlot.NodeGUIDSerialized"), edge.text("OutputSlot.SlotId")};
    }
}

/// Since then: a series of objects that name one another by ID.
void read_series(const std::vector<Json>& series, GraphFile& graph) {
    std::map<std::string, const Json*> by_id;
    for (const Json& json : series) by_id[json.at("m_ObjectId").get<std::string>()] = &json;
    const auto json_of = [&](const Json& reference) -> const Json& {
        const auto found = by_id.find(reference.at("m_Id").get<std::string>());
        if (found == by_id.end())
            throw Error(
                fmt::format("{}: the graph names a part that it lacks", graph.file.string()));
        return *found->second;
    };
    const auto object_of = [](const Json& json) { return to_object(json.at("m_Type"), json); };
    const Json& root = series.front();
    for (const char* list : {"m_Properties", "m_Keywords"}) {
        for (const Json& item : root.at(list)) graph.properties.push_back(object_of(json_of(item)));
    }
    for (const Json& item : root.at("m_Nodes")) {
        GraphNode node{object_of(json_of(item)), {}, {}};
        for (const Json& slot : json_of(item).at("m_Slots"))
            node.slots.push_back(object_of(json_of(slot)));
        graph.nodes[item.at("m_Id").get<std::string>()] = std::move(node);
    }
    for (const Json& item : root.at("m_Edges")) {
        const GraphObject edge = to_object("Edge", item);
        graph.nodes[edge.text("InputSlot.Node.Id")].links[edge.text("InputSlot.SlotId")] = {
            edge.text("OutputSlot.Node.Id"), edge.text("OutputSlot.SlotId")};
    }
    if (!root.contains("m_ActiveTargets") || root.at("m_ActiveTargets").empty()) return;
    const Json& target = json_of(root.at("m_ActiveTargets").front());
    graph.settings.push_back(object_of(target));
    if (target.contains("m_ActiveSubTarget"))
        graph.settings.push_back(object_of(json_of(target.at("m_ActiveSubTarget"))));
    if (!target.contains("m_Datas")) return;
    for (const Json& item : target.at("m_Datas"))
        graph.settings.push_back(object_of(json_of(item)));
}

}  // namespace

std::string GraphObject::text(const std::string& path) const {
    const auto found = members.find(path);
    return found != members.end() ? found->second : "";
}

double GraphObject::number(const std::string& path, double fallback) const {
    const std::string written = text(path);
    double value = fallback;
    std::from_chars(written.data(), written.data() + written.size(), value);
    return std::abs(value) < 1e30 ? value : fallback;
}

GraphFile read_graph_file(const fs::path& file, Disk& disk) {
    GraphFile graph{file, {}, {}, {}};
    std::istringstream text(disk.read_text(file, max_megabytes));
    try {
        std::vector<Json> series(1);
        text >> series[0];
        while (!(text >> std::ws).eof()) text >> series.emplace_back();
        if (series[0].contains("m_SerializableNodes")) {
            read_nested(series[0], graph);
        } else {
            read_series(series, graph);
        }
    } catch (const Json::exception& error) {
        const std::string_view reason = error.what();
        throw Error(fmt::format("{}: this is not a whole Shader Graph\n  {}", file.string(),
                                printable(std::string(reason.substr(reason.find(' ') + 1, 160)))));
    }
    return graph;
}

}  // namespace matprev
