#pragma once

#include <deque>
#include <map>
#include <pugixml.hpp>
#include <set>

#include "json/node.h"
#include "spec/load_context.h"

namespace matprev::materialx {

using Element = pugi::xml_node;

inline bool is_a(Element element, std::string_view kind) { return element.name() == kind; }

inline std::string_view text_of(Element element, const char* attribute) {
    return element.attribute(attribute).value();
}

/// The attribute of the element, or of the nearest one around it that has it.
std::string inherited(Element element, const char* attribute);

/// `<multiply> "name"`, for messages.
std::string describe(Element element);

/// The numbers that make up a value of the element's type.
size_t channels_of(Element element);

/// A MaterialX file together with those that it includes.
class Document {
public:
    Document(const fs::path& file, Disk& disk, Warnings& warnings);

    Element root() const { return files_.front().xml.document_element(); }
    /// The children of all the files' roots.
    const std::vector<Element>& top_level() const { return top_level_; }
    /// May be empty. The roots of all files count as one `parent`.
    Element child(Element parent, std::string_view name) const;
    /// A member of an element, or of one that it inherits from.
    Element member(Element parent, std::string_view name) const;

    /// The <nodedef> that a node is an instance of, if the document has it.
    Element definition_of(Element node) const;
    /// The <nodegraph> that implements a <nodedef>, if any.
    Element implementation_of(Element definition) const;
    bool is_implementation(Element nodegraph) const;

    Place place_of(Element element) const;
    /// Says `message` about an element, once.
    void warn(Element element, std::string_view message);
    [[noreturn]] void fail(Element element, std::string_view problem,
                           std::string_view advice = {}) const;

private:
    struct File {
        std::shared_ptr<const Source> source;
        std::vector<size_t> line_ends;
        pugi::xml_document xml;

        Place place_at(ptrdiff_t offset) const;
    };

    void read(const fs::path& path, Disk& disk);
    void include(Element element, Disk& disk);
    void index(Element element, int depth);

    std::deque<File> files_;
    std::set<fs::path> paths_;
    std::vector<Element> top_level_;
    std::map<std::pair<Element, std::string_view>, Element> children_;
    std::multimap<std::string_view, Element> definitions_;  ///< By the kind of node.
    std::map<std::string_view, Element> implementations_;   ///< By the definition's name.
    std::set<Element> implementing_;
    Warnings& warnings_;
    std::set<std::string> said_;
};

}  // namespace matprev::materialx
