#pragma once

#include <functional>

#include "import/materialx/color.h"
#include "import/materialx/document.h"

// Lowers the connections of a MaterialX document to a MaterialGraph.
namespace matprev::materialx {

/// A node does something that matprev cannot. The message continues the node's name.
class NotUnderstood : public Error {
public:
    using Error::Error;
};

/// One use of a node that the document defines by a graph. The outermost has no `instance`.
struct Scope {
    Element instance, graph, definition;
    Scope* outer = nullptr;
};

/// An element as one Scope sees it.
struct Port {
    Element element;
    Scope* scope = nullptr;

    explicit operator bool() const { return !element.empty(); }
    auto operator<=>(const Port& other) const {
        return std::pair(element.internal_object(), scope) <=>
               std::pair(other.element.internal_object(), other.scope);
    }
    bool operator==(const Port&) const = default;
};

/// Where a port's value comes from, past interfaces, graph outputs and the document's own nodes.
struct Origin {
    Port port;                                 ///< It holds the value, or names `node`.
    Port node{};                               ///< A node that is built in, or unknown.
    std::vector<std::string_view> swizzles{};  ///< Those on the way, outermost first.
};

class Evaluator {
public:
    Evaluator(Document& source, Disk& files);

    /// Of an element that is not within a definition.
    Port outermost(Element element) { return {element, &scopes_.front()}; }
    /// Empty if the port has neither a value nor a connection.
    std::optional<Origin> origin_of(Port port);
    /// The same for a node itself, which may be one that the document defines.
    std::optional<Origin> origin_of_node(Port node);
    /// Throws NotUnderstood.
    Values evaluate(const Origin& origin);

    /// Arithmetic happens in the document's primaries. These two remember what they have done, so
    /// that a colour which nothing changes comes back as it was.
    Values to_working_space(const Values& color, Primaries from);
    Values to_rendering_space(const Values& color) const;
    /// Empty for data, and with a warning for a name that is unknown.
    std::optional<NamedColorSpace> color_space(Element port, const std::string& name);

    Document& document;
    Disk& disk;
    const std::shared_ptr<MaterialGraph> graph = std::make_shared<MaterialGraph>();
    /// How JSON would name each image.
    std::map<fs::path, Node> image_names;
    std::set<Element> values_read;

private:
    Element named(Element parent, Element port, const char* attribute) const;
    Port interface_of(Port port) const;
    Port graph_output(Element nodegraph, Element port, Scope* scope) const;
    Port inside(Port node, Element port);
    Values literal(Element port);
    Values output_of(Port node, std::string_view output);
    Values pass_through(Port node);

    Primaries working_ = Primaries::rec709;
    std::deque<Scope> scopes_{1};
    std::map<Port, Scope*> instances_;
    /// Empty while the node is being evaluated.
    std::map<std::pair<Port, std::string_view>, Values> outputs_;
    std::map<Port, std::string> failures_;
    std::map<std::vector<uint32_t>, Values> in_rec709_;
    size_t depth_ = 0;
};

/// One evaluation of a node. An input that is not set takes `fallback`.
class Call {
public:
    Call(Evaluator& owner, Port of_node, std::string_view wanted = {});

    /// From here on, the input counts as understood.
    std::optional<Origin> input(std::string_view name);
    Values get(std::string_view name, const Values& fallback);
    Values get(std::string_view name, float fallback = 0) {
        return get(name, graph.constant({fallback}));
    }
    Values vector(std::string_view name, std::initializer_list<float> fallback) {
        return first(get(name, graph.constant(fallback)), fallback.size());
    }
    Value number(std::string_view name, float fallback = 0) { return get(name, fallback)[0]; }
    /// For what decides the shape of the graph, and so must be a constant.
    int integer(std::string_view name, int fallback = 0);
    /// The port that holds a string or a file's name; it may be empty.
    Port text_port(std::string_view name);
    std::string_view text(std::string_view name) {
        return text_of(text_port(name).element, "value");
    }

    Values texcoord() { return first(get("texcoord", graph.uv()), 2); }
    Values position() { return first(get("position", graph.position(Space::object)), 3); }
    Values normal() { return first(get("normal", graph.normal()), 3); }

    void warn(std::string_view message) const { evaluator.document.warn(node.element, message); }
    /// Names each input that nothing has asked for, unless it changes nothing.
    void warn_of_other_inputs();

    Evaluator& evaluator;
    MaterialGraph& graph;
    Port node;
    std::string_view output;  ///< Which of several is wanted.
    size_t size;              ///< The channels of the node's type.

    /// Whether an input that is not understood takes its fallback, with a warning.
    bool is_forgiving = false;

private:
    Words asked_;
};

using NodeTable = std::map<std::string_view, std::function<Values(Call&)>>;

/// The standard library, by its groups.
NodeTable math_nodes();
NodeTable color_nodes();
NodeTable geometry_nodes();
NodeTable pattern_nodes();
NodeTable texture_nodes();

/// Whether a shading model of this name is built in.
bool is_shading_model(std::string_view kind);

}  // namespace matprev::materialx
