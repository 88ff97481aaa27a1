#include "import/materialx/evaluator.h"

#include <fmt/format.h>

#include <ranges>
#include <sstream>

#include "base/lists.h"
#include "import/materialx/formulas.h"

namespace matprev::materialx {
namespace {

constexpr size_t max_depth = 256, max_nodes = 1 << 15;
constexpr int max_links = 256;

const NodeTable& standard_nodes() {
    static const NodeTable table = [] {
        NodeTable all = math_nodes();
        for (const auto group : {color_nodes, geometry_nodes, pattern_nodes, texture_nodes})
            all.merge(group());
        return all;
    }();
    return table;
}

/// Where the names that a port gives are looked up.
Element surroundings(Element port) {
    return is_a(port, "output") ? port.parent() : port.parent().parent();
}

bool has(Element element, const char* attribute) { return !text_of(element, attribute).empty(); }

bool is_set(Element port) {
    return std::ranges::any_of(
        std::array{"value", "nodename", "nodegraph", "interfacename", "output", "defaultgeomprop"},
        [&](const char* attribute) { return has(port, attribute); });
}

std::vector<uint32_t> ids_of(const Values& color) {
    return {color[0].id, color[1].id, color[2].id};
}

/// Lengths become metres, and angles degrees.
std::optional<double> unit_size(std::string_view name) {
    static const std::map<std::string_view, double> sizes{{"", 1},
                                                          {"nanometer", 1e-9},
                                                          {"micron", 1e-6},
                                                          {"millimeter", 1e-3},
                                                          {"centimeter", 0.01},
                                                          {"inch", 0.0254},
                                                          {"foot", 0.3048},
                                                          {"yard", 0.9144},
                                                          {"meter", 1},
                                                          {"kilometer", 1e3},
                                                          {"mile", 1609.344},
                                                          {"degree", 1},
                                                          {"radian", 1 / radians(1)}};
    const auto found = sizes.find(name);
    return found != sizes.end() ? std::optional(found->second) : std::nullopt;
}

/// What a definition's input reads if it is not connected.
Values geometric_property(MaterialGraph& graph, std::string_view name) {
    if (name == "UV0") return graph.uv();
    if (name == "Vworld") return view_direction(graph);
    const Space space = name.ends_with("object") ? Space::object : Space::world;
    if (name.substr(1) == "object" || name.substr(1) == "world") {
        if (name[0] == 'P') return graph.position(space);
        if (name[0] == 'N') return graph.normal(space);
        if (name[0] == 'T') return graph.tangent(space);
        if (name[0] == 'B') return graph.bitangent(space);
    }
    throw NotUnderstood(fmt::format("reads \"{}\" from the mesh", excerpt(name)));
}

}  // namespace

Values swizzled(const Values& values, std::string_view letters) {
    if (letters.empty() || letters.size() > 4)
        throw NotUnderstood("names no channels, or too many");
    Values result;
    for (const char letter : letters) {
        const size_t index = std::string_view("rgbaxyzw01").find(letter);
        if (index == std::string_view::npos) throw NotUnderstood("names an unknown channel");
        result.push_back(index < 8 ? component(values, index % 4)
                                   : values[0].like(float(index - 8)));
    }
    return result;
}

Evaluator::Evaluator(Document& source, Disk& files) : document(source), disk(files) {
    graph->place = document.place_of(document.root()).source->name;
    if (const auto space = NamedColorSpace::find(text_of(document.root(), "colorspace")))
        working_ = space->primaries;
}

Element Evaluator::named(Element parent, Element port, const char* attribute) const {
    const std::string_view name = text_of(port, attribute);
    const Element child = document.child(parent, name);
    if (!child)
        document.fail(port, fmt::format("{} has no \"{}\"", describe(parent), excerpt(name)));
    return child;
}

/// The port that an `interfacename` stands for.
Port Evaluator::interface_of(Port port) const {
    const std::string_view name = text_of(port.element, "interfacename");
    const Element nodegraph = surroundings(port.element);
    const Scope& scope = *port.scope;
    if (nodegraph == scope.graph) {
        const Element given = document.member(scope.instance, name);
        if (is_set(given)) return {given, scope.outer};
    }
    const Element definition = nodegraph == scope.graph
                                   ? scope.definition
                                   : document.child(document.root(), text_of(nodegraph, "nodedef"));
    const Element declared = document.member(definition, name);
    return {declared.empty() ? named(nodegraph, port.element, "interfacename") : declared,
            port.scope};
}

Port Evaluator::graph_output(Element nodegraph, Element port, Scope* scope) const {
    if (has(port, "output")) return {named(nodegraph, port, "output"), scope};
    if (!nodegraph.child("output"))
        document.fail(port, fmt::format("{} has no output", describe(nodegraph)));
    return {nodegraph.child("output"), scope};
}

/// The output that `port` takes from the graph that defines `node`; empty if there is none.
Port Evaluator::inside(Port node, Element port) {
    if (standard_nodes().contains(node.element.name()) || is_shading_model(node.element.name()))
        return {};
    Scope*& scope = instances_[node];
    if (scope == nullptr) {
        const Element definition = document.definition_of(node.element);
        if (scopes_.size() > max_nodes)
            document.fail(node.element,
                          fmt::format("the material has more than {} nodes", max_nodes));
        scope = &scopes_.emplace_back(
            Scope{node.element, document.implementation_of(definition), definition, node.scope});
    }
    return scope->graph.empty() ? Port() : graph_output(scope->graph, port, scope);
}

std::optional<Origin> Evaluator::origin_of(Port port) {
    std::vector<std::string_view> swizzles;
    for (int link = 0; link < max_links; ++link) {
        const Element element = port.element, around = surroundings(element);
        if (!is_set(element)) return {};
        // Before version 1.39, a port could pick channels.
        if (has(element, "channels")) swizzles.push_back(text_of(element, "channels"));
        if (has(element, "interfacename")) {
            port = interface_of(port);
        } else if (has(element, "nodegraph")) {
            const bool is_near = !document.child(around, text_of(element, "nodegraph")).empty();
            port = graph_output(named(is_near ? around : document.root(), element, "nodegraph"),
                                element, port.scope);
        } else if (has(element, "nodename")) {
            const Port node{named(around, element, "nodename"), port.scope};
            const Port inner = inside(node, element);
            if (!inner) return Origin{port, node, swizzles};
            port = inner;
        } else if (has(element, "output")) {
            port.element = named(around, element, "output");
        } else {
            values_read.insert(element);
            return Origin{port, {}, swizzles};
        }
    }
    document.fail(port.element, "the connections form a loop");
}

std::optional<Origin> Evaluator::origin_of_node(Port node) {
    const Port inner = inside(node, node.element);
    return inner ? origin_of(inner) : Origin{node, node};
}

Values Evaluator::evaluate(const Origin& origin) {
    const Element port = origin.port.element;
    Values values = origin.node ? output_of(origin.node, text_of(port, "output")) : literal(port);
    for (const std::string_view letters : std::views::reverse(origin.swizzles))
        values = swizzled(values, letters);
    return values;
}

Values Evaluator::literal(Element port) {
    if (!has(port, "value")) return geometric_property(*graph, text_of(port, "defaultgeomprop"));
    const std::string_view type = text_of(port, "type");
    std::string text(text_of(port, "value"));
    if (type == "boolean" && (text == "true" || text == "false"))
        return graph->constant({text == "true" ? 1.0f : 0.0f});

    const std::optional<double> unit = unit_size(text_of(port, "unit"));
    if (!unit)
        document.warn(port,
                      fmt::format("the unit \"{}\" is ignored", excerpt(text_of(port, "unit"))));
    std::ranges::replace(text, ',', ' ');
    std::istringstream words(text);
    Values values;
    for (double number = 0; values.size() < channels_of(port) && words >> number;)
        values.push_back(
            graph->graph.constant(float(std::clamp(number * unit.value_or(1), -3e38, 3e38))));
    if (std::string rest; values.size() < channels_of(port) || words >> rest) {
        document.fail(port, fmt::format("found \"{}\"", excerpt(text_of(port, "value"))),
                      fmt::format("expected a value of type \"{}\"", excerpt(type)));
    }
    if ((type != "color3" && type != "color4") || text_of(port, "name") == "lumacoeffs")
        return values;
    const auto space = color_space(port, inherited(port, "colorspace"));
    return space ? to_working_space(space->to_linear(values), space->primaries) : values;
}

std::optional<NamedColorSpace> Evaluator::color_space(Element port, const std::string& name) {
    if (is_data_space(name)) return {};
    const auto space = NamedColorSpace::find(name);
    if (!space && !name.empty()) {
        document.warn(port, fmt::format("the colour space \"{}\" is unknown; reading 8-bit and "
                                        "16-bit images as sRGB, and all else as linear",
                                        excerpt(name)));
    }
    return space;
}

Values Evaluator::to_working_space(const Values& color, Primaries from) {
    if (from == working_) return color;
    const Values plain = to_rec709(color, from), working = from_rec709(plain, working_);
    in_rec709_[ids_of(working)] = first(plain, 3);
    return working;
}

Values Evaluator::to_rendering_space(const Values& color) const {
    Values rgb = first(color, 3);
    if (rgb[0] == rgb[1] && rgb[1] == rgb[2]) return rgb;
    const auto found = in_rec709_.find(ids_of(rgb));
    return found != in_rec709_.end() ? found->second : to_rec709(rgb, working_);
}

Values Evaluator::output_of(Port node, std::string_view output) {
    if (failures_.contains(node)) throw NotUnderstood(failures_[node]);
    const auto [entry, is_new] = outputs_.try_emplace({node, output});
    Values& values = entry->second;
    if (!values.empty()) return values;
    if (!is_new) document.fail(node.element, "the connections form a loop");
    if (outputs_.size() > max_nodes)
        document.fail(node.element, fmt::format("the material has more than {} nodes", max_nodes));
    if (depth_ == max_depth)
        document.fail(node.element,
                      fmt::format("more than {} nodes follow one another", max_depth));
    const size_t depth = depth_++;
    try {
        const auto found = standard_nodes().find(node.element.name());
        if (found == standard_nodes().end())
            throw NotUnderstood("is not a node that matprev knows");
        Call call(*this, node, output);
        const Values result = found->second(call);
        call.warn_of_other_inputs();
        values = text_of(node.element, "type") == "multioutput" ? result : first(result, call.size);
    } catch (const NotUnderstood& reason) {
        document.warn(node.element,
                      fmt::format("{} is left out: it {}", describe(node.element), reason.what()));
        depth_ = depth + 1;
        values = pass_through(node);
    }
    depth_ = depth;
    if (values.empty())
        throw NotUnderstood(failures_[node] = fmt::format("depends on {}", describe(node.element)));
    return values;
}

/// The main input, as MaterialX passes it on for a node that is switched off; or else nothing.
Values Evaluator::pass_through(Port node) {
    for (const char* name : {"in", "in1", "bg", "texcoord"}) {
        const Element main = document.child(node.element, name);
        if (text_of(main, "type") != text_of(node.element, "type")) continue;
        try {
            if (const auto origin = origin_of({main, node.scope})) return evaluate(*origin);
        } catch (const NotUnderstood&) {
            break;
        }
    }
    return {};
}

Call::Call(Evaluator& owner, Port of_node, std::string_view wanted)
    : evaluator(owner),
      graph(*owner.graph),
      node(of_node),
      output(wanted),
      size(channels_of(of_node.element)) {}

std::optional<Origin> Call::input(std::string_view name) {
    asked_.emplace_back(name);
    return evaluator.origin_of({evaluator.document.member(node.element, name), node.scope});
}

Values Call::get(std::string_view name, const Values& fallback) {
    const std::optional<Origin> origin = input(name);
    try {
        return origin ? evaluator.evaluate(*origin) : fallback;
    } catch (const NotUnderstood& reason) {
        if (!is_forgiving) throw;
        evaluator.document.warn(evaluator.document.member(node.element, name),
                                fmt::format("{} keeps its default: it {}", name, reason.what()));
        return fallback;
    }
}

int Call::integer(std::string_view name, int fallback) {
    const std::optional<float> value = number(name, float(fallback)).constant();
    if (!value || !(abs(*value) < 1e9f))
        throw NotUnderstood(fmt::format("needs a constant {}", name));
    return int(*value);
}

Port Call::text_port(std::string_view name) {
    std::optional<Origin> origin = input(name);
    for (int link = 0; origin && origin->node; ++link) {
        static const std::map<std::string_view, const char*> holders{
            {"constant", "value"},
            {"dot", "in"},
            {"geompropvalueuniform", "default"},
            {"UsdPrimvarReader", "fallback"}};
        const auto holder = holders.find(origin->node.element.name());
        if (holder == holders.end() || link == max_links)
            throw NotUnderstood(fmt::format("needs a constant {}", name));
        origin = Call(evaluator, origin->node).input(holder->second);
    }
    return origin ? origin->port : Port();
}

void Call::warn_of_other_inputs() {
    // Exporters write these defaults out.
    static const std::map<std::string_view, std::string_view> harmless{
        {"frameoffset", "0"}, {"frameendaction", "constant"}, {"index", "0"}, {"space", "tangent"}};
    for (const Element port : node.element.children()) {
        const std::string name(text_of(port, "name"));
        if (is_a(port, "output") || is_a(port, "token") || contains(asked_, name)) continue;
        const std::optional<Origin> origin = evaluator.origin_of({port, node.scope});
        if (!origin) continue;
        const std::string_view value = text_of(origin->port.element, "value");
        const auto usual = harmless.find(name);
        if (usual != harmless.end() && usual->second == value) continue;
        std::string meant = closest(name, asked_);
        if (!evaluator.document.child(node.element, meant).empty()) meant.clear();
        evaluator.document.warn(
            port,
            fmt::format("an input of {} is ignored: \"{}\"{}{}", describe(node.element),
                        excerpt(name), value.empty() ? "" : fmt::format(" = {}", excerpt(value)),
                        meant.empty() ? "" : fmt::format("; did you mean \"{}\"?", meant)));
    }
}

}  // namespace matprev::materialx
