#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/disk.h"

namespace matprev {

/// A node, slot, property or target of a Shader Graph.
struct GraphObject {
    std::string type;  ///< Without its namespace.
    /// By path and without "m_", as in "Value.x" or "Entries.0.ReferenceName". Flags are 0 or 1.
    std::map<std::string, std::string> members;

    /// Empty if there is no such member.
    std::string text(const std::string& path) const;
    double number(const std::string& path, double fallback = 0) const;
};

struct GraphNode : GraphObject {
    struct Link {
        std::string node, slot;
    };

    std::vector<GraphObject> slots;
    std::map<std::string, Link> links;  ///< What feeds each input slot, by its "Id".
};

/// A .shadergraph or .shadersubgraph file, in one form for both of its layouts.
struct GraphFile {
    fs::path file;
    std::map<std::string, GraphNode> nodes;
    /// With the keywords. Nodes name one by its "ObjectId" or its "Guid.GuidSerialized".
    std::vector<GraphObject> properties;
    std::vector<GraphObject> settings;  ///< Targets and their data, or the master node.
};

GraphFile read_graph_file(const fs::path& file, Disk& disk);

}  // namespace matprev
