#pragma once

#include <map>
#include <pugixml.hpp>
#include <set>

#include "import/materialx/signal.h"

namespace matprev::materialx {

using Element = pugi::xml_node;

/// A MaterialX document, and the values that its connections carry.
class Graph {
public:
    Graph(const fs::path& file, const LoadContext& context);

    Element root() const { return xml_.document_element(); }
    Place place_of(Element element) const;
    /// Says `message` about an element, once.
    void warn(Element element, std::string_view message);
    [[noreturn]] void fail(Element element, std::string_view problem,
                           std::string_view advice = {}) const;

    /// Where a port gets its value: a port that holds one or names a node, past any interfaces and
    /// graph outputs.
    Element origin_of(Element port) const;
    /// The node that feeds the port, if any.
    Element node_behind(Element port) const;
    bool is_set(Element port) const;

    /// Throws NotUnderstood.
    Signal evaluate(Element port);

    /// The node's input of that name, if it is set. It counts as understood from here on.
    Element input(Element node, const char* name);
    /// Names each input of the node that nothing has asked for, unless it changes nothing.
    void warn_of_other_inputs(Element node);

private:
    Element child_named(Element scope, Element port, const char* attribute) const;
    Signal literal(Element port);
    const Signal& output_of(Element node);

    std::shared_ptr<const Source> source_;
    std::string text_;
    pugi::xml_document xml_;
    Warnings& warnings_;
    std::map<Element, std::optional<Signal>>
        outputs_;  ///< Empty while the node is being evaluated.
    std::map<Element, std::string> failures_;
    std::set<Element> understood_;
};

inline std::string_view text_of(Element element, const char* attribute) {
    return element.attribute(attribute).value();
}

/// The attribute of the element, or of the nearest one around it that has it.
std::string inherited(Element element, const char* attribute);

/// `<multiply> "name"`, for messages.
std::string describe(Element element);

/// The channels that a type such as `color3` has.
size_t channels_of(Element element);

/// Throws NotUnderstood for a kind of node that it does not know.
Signal evaluate_node(Graph& graph, Element node);

}  // namespace matprev::materialx
