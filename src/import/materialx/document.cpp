#include "import/materialx/document.h"

#include <fmt/format.h>

#include <algorithm>

namespace matprev::materialx {
namespace {

constexpr size_t max_megabytes = 4, max_files = 64, max_warnings = 512;
constexpr int max_inheritance = 16, max_nesting = 32;

/// Names count without their namespace.
std::string_view unqualified(std::string_view name) { return name.substr(name.rfind(':') + 1); }

/// Older files include the standard library, which is built in here.
bool is_standard_library(const fs::path& file) {
    const std::string name = file.stem().string();
    return name.starts_with("stdlib_") || name.starts_with("pbrlib_") ||
           name.starts_with("mx_stdlib") || file.parent_path().filename() == "bxdf";
}

}  // namespace

std::string inherited(Element element, const char* attribute) {
    while (!element.empty() && text_of(element, attribute).empty()) element = element.parent();
    return element.attribute(attribute).value();
}

std::string describe(Element element) {
    const std::string_view name = text_of(element, "name");
    return name.empty() ? fmt::format("<{}>", excerpt(element.name()))
                        : fmt::format("<{}> \"{}\"", excerpt(element.name()), excerpt(name));
}

size_t channels_of(Element element) {
    const std::string_view type = text_of(element, "type");
    if (type.empty() || type.back() < '2' || type.back() > '4') return 1;
    const auto count = size_t(type.back() - '0');
    return type.starts_with("matrix") ? count * count : count;
}

Place Document::File::place_at(ptrdiff_t offset) const {
    return {source,
            1 + int(std::ranges::lower_bound(line_ends, size_t(offset)) - line_ends.begin()),
            {}};
}

Document::Document(const fs::path& file, Disk& disk, Warnings& warnings) : warnings_(warnings) {
    read(file, disk);
    for (const Element element : top_level_) {
        const std::string_view definition = unqualified(text_of(element, "nodedef"));
        if (is_a(element, "nodedef")) {
            definitions_.emplace(unqualified(text_of(element, "node")), element);
        } else if (is_a(element, "nodegraph") && !definition.empty()) {
            implementations_.emplace(definition, element);
        } else if (is_a(element, "implementation") && !text_of(element, "nodegraph").empty()) {
            implementations_.emplace(definition, child(root(), text_of(element, "nodegraph")));
        }
    }
    for (const auto& [definition, nodegraph] : implementations_) implementing_.insert(nodegraph);
}

void Document::read(const fs::path& path, Disk& disk) {
    const std::string text = disk.read_text(path, max_megabytes);
    paths_.insert(fs::weakly_canonical(path));
    File& file = files_.emplace_back();
    file.source = std::make_shared<const Source>(Source{path.string(), path.parent_path()});
    for (size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n', end + 1))
        file.line_ends.push_back(end);
    const pugi::xml_parse_result parsed =
        file.xml.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
        throw Error(fmt::format("{}: this is not well-formed XML: {}",
                                file.place_at(parsed.offset).describe(), parsed.description()));
    }
    const Element top = file.xml.document_element();
    if (!is_a(top, "materialx"))
        fail(top, fmt::format("found {}", describe(top)), "expected <materialx>");
    for (const Element element : top.children()) {
        top_level_.push_back(element);
        children_.try_emplace({root(), unqualified(text_of(element, "name"))}, element);
        index(element, 0);
    }
    for (const Element element : top.children("xi:include")) include(element, disk);
}

void Document::index(Element element, int depth) {
    if (depth > max_nesting)
        fail(element, fmt::format("elements are nested more than {} deep", max_nesting));
    for (const Element inner : element.children()) {
        index(inner, depth + 1);
        const std::string_view name = text_of(inner, "name");
        const bool is_new = children_.try_emplace({element, name}, inner).second;
        if (!is_new && is_a(inner, "input"))
            fail(inner, fmt::format("\"{}\" is given twice", excerpt(name)));
    }
}

void Document::include(Element element, Disk& disk) {
    const std::string name(text_of(element, "href"));
    if (is_standard_library(name)) return;
    if (files_.size() == max_files)
        fail(element, fmt::format("more than {} files include one another", max_files));
    const fs::path file = disk.resolve_exported(place_of(element).source->folder, name);
    if (!disk.has_file(file)) {
        warn(element, fmt::format("the included file \"{}\" is missing", excerpt(name)));
    } else if (!paths_.contains(fs::weakly_canonical(file))) {
        read(file, disk);
    }
}

Element Document::child(Element parent, std::string_view name) const {
    if (name.empty()) return {};
    const bool is_root = parent.parent().type() == pugi::node_document;
    const auto found =
        is_root ? children_.find({root(), unqualified(name)}) : children_.find({parent, name});
    return found != children_.end() ? found->second : Element();
}

Element Document::member(Element parent, std::string_view name) const {
    for (int step = 0; step < max_inheritance && !parent.empty(); ++step) {
        if (const Element found = child(parent, name); !found.empty()) return found;
        parent = child(parent.parent(), text_of(parent, "inherit"));
    }
    return {};
}

Element Document::definition_of(Element node) const {
    if (const Element named = child(root(), text_of(node, "nodedef")); !named.empty()) return named;
    const auto has_same_type = [](Element a, Element b) {
        return text_of(a, "type") == text_of(b, "type");
    };
    const auto fit = [&](Element definition) {
        const std::string_view version = text_of(node, "version");
        const bool is_version = version.empty() ? text_of(definition, "isdefaultversion") == "true"
                                                : text_of(definition, "version") == version;
        const bool takes_inputs = std::ranges::all_of(node.children("input"), [&](Element input) {
            return has_same_type(input, member(definition, text_of(input, "name")));
        });
        return std::tuple(has_same_type(node, definition.child("output")), takes_inputs,
                          is_version);
    };
    Element best;
    const auto [first, last] = definitions_.equal_range(unqualified(node.name()));
    for (auto entry = first; entry != last; ++entry) {
        if (best.empty() || fit(entry->second) > fit(best)) best = entry->second;
    }
    return best;
}

Element Document::implementation_of(Element definition) const {
    const auto found = implementations_.find(unqualified(text_of(definition, "name")));
    return found != implementations_.end() ? found->second : Element();
}

bool Document::is_implementation(Element nodegraph) const {
    return implementing_.contains(nodegraph);
}

Place Document::place_of(Element element) const {
    const auto file = std::ranges::find_if(
        files_, [&](const File& one) { return one.xml.root() == element.root(); });
    return file != files_.end() ? file->place_at(element.offset_debug())
                                : files_.front().place_at(0);
}

void Document::warn(Element element, std::string_view message) {
    const std::string warning = fmt::format("{}: {}", place_of(element).describe(), message);
    if (said_.insert(warning).second && std::ranges::find(warnings_, warning) == warnings_.end())
        warnings_.push_back(warning);
    if (said_.size() > max_warnings)
        fail(element, fmt::format("more than {} things are not understood", max_warnings));
}

void Document::fail(Element element, std::string_view problem, std::string_view advice) const {
    Node::make(Node::Kind::null, place_of(element)).fail(problem, advice);
}

}  // namespace matprev::materialx
