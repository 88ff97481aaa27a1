#include "import/materialx/graph.h"

#include <fmt/format.h>

#include <sstream>

#include "base/lists.h"
#include "import/materialx/color.h"

namespace matprev::materialx {
namespace {

constexpr size_t max_megabytes = 4;
/// Also bounds the depth of recursion.
constexpr size_t max_nodes = 512;
constexpr int max_links = 64;

/// Where the names that a port gives are looked up.
Element scope_of(Element port) {
    return std::string_view(port.name()) == "output" ? port.parent() : port.parent().parent();
}

int line_at(const std::string& text, ptrdiff_t offset) {
    return 1 + int(std::ranges::count(std::string_view(text).substr(0, size_t(offset)), '\n'));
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
    return !type.empty() && type.back() >= '2' && type.back() <= '4' ? size_t(type.back() - '0')
                                                                     : 1;
}

Graph::Graph(const fs::path& file, const LoadContext& context)
    : source_(std::make_shared<const Source>(Source{file.string(), file.parent_path()})),
      text_(context.disk.read_text(file, max_megabytes)),
      warnings_(context.warnings) {
    const pugi::xml_parse_result parsed =
        xml_.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
        throw Error(fmt::format("{}:{}: this is not well-formed XML: {}", file.string(),
                                line_at(text_, parsed.offset), parsed.description()));
    }
    if (std::string_view(root().name()) != "materialx")
        fail(root(), fmt::format("found {}", describe(root())), "expected <materialx>");
}

Place Graph::place_of(Element element) const {
    return {source_, line_at(text_, element.offset_debug()), {}};
}

void Graph::warn(Element element, std::string_view message) {
    std::string warning = fmt::format("{}: {}", place_of(element).describe(), message);
    if (!contains(warnings_, warning)) warnings_.push_back(std::move(warning));
    if (warnings_.size() > max_nodes)
        fail(element, fmt::format("more than {} things are not understood", max_nodes));
}

void Graph::fail(Element element, std::string_view problem, std::string_view advice) const {
    Node::make(Node::Kind::null, place_of(element)).fail(problem, advice);
}

Element Graph::child_named(Element scope, Element port, const char* attribute) const {
    const char* name = port.attribute(attribute).value();
    const Element child = scope.find_child_by_attribute("name", name);
    if (!child) fail(port, fmt::format("{} has no \"{}\"", describe(scope), excerpt(name)));
    return child;
}

Element Graph::origin_of(Element port) const {
    for (int link = 0; link < max_links; ++link) {
        const Element scope = scope_of(port);
        if (!text_of(port, "interfacename").empty()) {
            port = child_named(scope, port, "interfacename");
        } else if (!text_of(port, "nodegraph").empty()) {
            const bool is_near =
                !scope.find_child_by_attribute("name", port.attribute("nodegraph").value()).empty();
            const Element graph = child_named(is_near ? scope : root(), port, "nodegraph");
            if (!graph.child("output"))
                fail(port, fmt::format("{} has no output", describe(graph)));
            port = text_of(port, "output").empty() ? graph.child("output")
                                                   : child_named(graph, port, "output");
        } else if (text_of(port, "nodename").empty() && !text_of(port, "output").empty()) {
            port = child_named(scope, port, "output");
        } else {
            return port;
        }
    }
    fail(port, "the connections form a loop");
}

Element Graph::node_behind(Element port) const {
    port = origin_of(port);
    if (text_of(port, "nodename").empty()) return {};
    return child_named(scope_of(port), port, "nodename");
}

bool Graph::is_set(Element port) const {
    return !node_behind(port).empty() || !text_of(origin_of(port), "value").empty();
}

Element Graph::input(Element node, const char* name) {
    const Element port = node.find_child_by_attribute("name", name);
    understood_.insert(port);
    return is_set(port) ? port : Element();
}

void Graph::warn_of_other_inputs(Element node) {
    // Exporters write these defaults out.
    static const std::map<std::string_view, std::string_view> harmless{
        {"uaddressmode", "periodic"}, {"vaddressmode", "periodic"},   {"filtertype", "linear"},
        {"frameoffset", "0"},         {"frameendaction", "constant"}, {"index", "0"},
        {"space", "tangent"}};
    for (const Element port : node.children()) {
        if (std::string_view(port.name()) == "output" || understood_.contains(port) ||
            !is_set(port))
            continue;
        const std::string_view value = text_of(origin_of(port), "value");
        const auto usual = harmless.find(text_of(port, "name"));
        if (usual != harmless.end() && usual->second == value) continue;
        warn(port, fmt::format("an input of {} is ignored: \"{}\"{}", describe(node),
                               excerpt(text_of(port, "name")),
                               value.empty() ? "" : fmt::format(" = {}", excerpt(value))));
    }
}

Signal Graph::literal(Element port) {
    const std::string_view type = text_of(port, "type");
    std::string text(text_of(port, "value"));
    if (type == "boolean" && (text == "true" || text == "false"))
        return {{Term{text == "true" ? 1.0 : 0.0}}};

    std::ranges::replace(text, ',', ' ');
    std::istringstream words(text);
    std::vector<double> numbers(channels_of(port));
    for (double& number : numbers) words >> number;
    if (std::string rest; !words || words >> rest) {
        fail(port, fmt::format("found \"{}\"", excerpt(text_of(port, "value"))),
             fmt::format("expected a value of type \"{}\"", excerpt(type)));
    }
    if (!text_of(port, "unit").empty())
        warn(port, fmt::format("the unit \"{}\" is ignored", excerpt(text_of(port, "unit"))));

    const std::string space_name = inherited(port, "colorspace");
    if ((type == "color3" || type == "color4") && !space_name.empty()) {
        if (const auto space = NamedColorSpace::find(space_name)) {
            const Double3 color(
                space->to_linear_rec709(Rgb(Double3(numbers[0], numbers[1], numbers[2]))));
            std::ranges::copy(std::array{color.x, color.y, color.z}, numbers.begin());
        } else {
            warn(port,
                 fmt::format("the colour space \"{}\" is unknown; reading it as linear Rec. 709",
                             excerpt(space_name)));
        }
    }
    Signal signal;
    for (const double number : numbers) signal.terms.push_back({number});
    return signal;
}

const Signal& Graph::output_of(Element node) {
    if (failures_.contains(node)) throw NotUnderstood(failures_[node]);
    const auto [entry, is_new] = outputs_.try_emplace(node);
    std::optional<Signal>& output = entry->second;
    if (output) return *output;
    if (!is_new) fail(node, "the connections form a loop");
    if (outputs_.size() > max_nodes)
        fail(node, fmt::format("the material has more than {} nodes", max_nodes));
    try {
        output = evaluate_node(*this, node);
        warn_of_other_inputs(node);
        return *output;
    } catch (const NotUnderstood& reason) {
        warn(node, fmt::format("{} is left out: it {}", describe(node), reason.what()));
    }
    // As MaterialX does for a node that is switched off, the main input passes through.
    failures_[node] = fmt::format("depends on {}", describe(node));
    for (const char* name : {"in", "in1", "bg", "texcoord"}) {
        const Element main = input(node, name);
        if (!main || text_of(main, "type") != text_of(node, "type")) continue;
        output = evaluate(main);
        failures_.erase(node);
        return *output;
    }
    throw NotUnderstood(failures_[node]);
}

Signal Graph::evaluate(Element port) {
    const Element origin = origin_of(port), node = node_behind(port);
    if (!is_set(origin)) throw NotUnderstood("has no value");
    Signal signal = node.empty() ? literal(origin) : output_of(node);
    // The outputs of `separate3` and its kin are "outr", "outx" and so on.
    if (const std::string_view output = text_of(origin, "output");
        !node.empty() && output.size() == 4 && output.starts_with("out"))
        signal = swizzle(signal, output.substr(3));
    // Before version 1.39, a port could pick channels.
    if (origin != port && !text_of(origin, "channels").empty())
        signal = swizzle(signal, text_of(origin, "channels"));
    if (!text_of(port, "channels").empty()) signal = swizzle(signal, text_of(port, "channels"));
    return signal;
}

}  // namespace matprev::materialx
