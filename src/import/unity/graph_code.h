#pragma once

#include <set>

#include "import/hlsl/shaderlab.h"
#include "import/unity/graph_file.h"

namespace matprev {

/// Writes the nodes of a Shader Graph as HLSL, each when it is first needed.
class GraphCode {
public:
    /// Adds the graph's properties to `lab`.
    GraphCode(const GraphFile& graph, ShaderLab& lab, const LoadContext& context);

    /// An expression of the HLSL type `type` for what an input slot of the graph receives.
    std::string input(const GraphNode& node, const GraphObject& slot, const std::string& type);

    /// What must run before the expressions that `input` has given. Later ones start afresh, as
    /// another stage must.
    std::string take_statements();

    std::string declarations;  ///< Uniforms, pragmas and functions.

private:
    struct Operand {
        std::string type, code;
    };
    /// By slot ID, or by a property's reference name.
    using Operands = std::map<std::string, Operand>;

    /// The graph itself, or one use of a sub-graph.
    struct Scope {
        const GraphFile& graph;
        Operands properties;
        std::map<std::string, Operands> outputs;
        std::set<std::string> started;
    };

    static std::string convert(const Operand& operand, const std::string& type);
    Operand receive(Scope& scope, const GraphNode& node, const GraphObject& slot);
    Operand unconnected(const GraphObject& slot);
    Operand declare(const GraphObject& property);
    void declare_keyword(const GraphObject& keyword);
    Operand texture(const GraphObject& holder, Property property, bool cube);

    const Operands& outputs_of(Scope& scope, const std::string& id);
    Operands sub_graph(Scope& scope, const GraphNode& node);
    Operands run(Scope& scope, const GraphNode& node);
    std::string body_of(Scope& scope, const GraphNode& node, const Operands& locals);
    std::string custom_function(const GraphNode& node, const Operands& locals);
    std::string keyword_choice(const Scope& scope, const GraphNode& node);
    fs::path find(const std::string& guid, std::string_view what) const;

    ShaderLab& lab_;
    const LoadContext& context_;
    Scope top_;
    std::string statements_;
    std::map<std::string, GraphFile> sub_graphs_;
    std::set<std::string> declared_;
    size_t count_ = 0, depth_ = 0;
};

}  // namespace matprev
