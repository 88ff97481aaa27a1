// From a MaterialX document's `open_pbr_surface` to the material that says the same.

#include <fmt/format.h>

#include "import/importers.h"
#include "import/materialx/graph.h"

namespace matprev {
namespace materialx {
namespace {

using Kind = Node::Kind;

bool is_a(Element element, std::string_view kind) { return element.name() == kind; }

/// The elements that pass `test`, at the top of the document or in a node graph.
template <class Test>
std::vector<Element> find_all(Element root, Test test) {
    std::vector<Element> found;
    for (const Element top : root.children()) {
        if (test(top)) found.push_back(top);
        if (is_a(top, "nodegraph") && !top.attribute("nodedef"))
            std::ranges::copy_if(top.children(), std::back_inserter(found), test);
    }
    return found;
}

struct Choice {
    Element surface;
    std::string name;
};

/// The first material with an OpenPBR surface, or such a surface without a material.
Choice choose_surface(Graph& graph) {
    std::vector<Element> candidates =
        find_all(graph.root(), [](Element one) { return is_a(one, "surfacematerial"); });
    if (candidates.empty()) {
        candidates = find_all(graph.root(), [](Element one) {
            return text_of(one, "type") == "surfaceshader" && !is_a(one, "output") &&
                   !is_a(one, "input");
        });
    }
    const auto surface_of = [&](Element one) {
        return is_a(one, "surfacematerial") ? graph.node_behind(graph.input(one, "surfaceshader"))
                                            : one;
    };
    const auto chosen = std::ranges::find_if(
        candidates, [&](Element one) { return is_a(surface_of(one), "open_pbr_surface"); });
    if (chosen == candidates.end()) {
        const Element other = candidates.empty() ? Element() : surface_of(candidates.front());
        if (!other) graph.fail(graph.root(), "the document has no surface");
        graph.fail(other, fmt::format("found {}", describe(other)),
                   "matprev reads <open_pbr_surface>; export the material as OpenPBR");
    }
    for (const Element other : candidates) {
        if (other != *chosen)
            graph.warn(other, fmt::format("{} is ignored; showing {}", describe(other),
                                          describe(*chosen)));
    }
    if (is_a(*chosen, "surfacematerial")) graph.warn_of_other_inputs(*chosen);
    return {surface_of(*chosen), chosen->attribute("name").value()};
}

/// Writes one input of the surface as JSON would give it.
class ParameterWriter {
public:
    ParameterWriter(Graph& graph, Element port)
        : graph_(graph), port_(port), place_(graph.place_of(port)) {
        place_.pointer = fmt::format("/{}", excerpt(text_of(port, "name")));
    }

    /// Nothing where the default says the same.
    std::optional<Node> write(const Signal& signal) {
        if (text_of(port_, "type") == "vector3") return direction(signal);
        std::vector<Term> terms;
        for (size_t channel = 0; channel < min(channels_of(port_), size_t{3}); ++channel)
            terms.push_back(signal[channel]);
        if (!std::ranges::all_of(terms, &Term::is_constant)) return texture(terms);
        Node constant = values(terms, 0);
        if (text_of(port_, "type") == "boolean") constant.kind = Kind::flag;
        return constant;
    }

private:
    Node text(std::string_view value) const {
        return Node::make(Kind::text, place_, std::string(value));
    }

    /// Six digits, since the rest are the rounding of floats.
    Node number(double value) const {
        if (!(abs(value) <= any_number.high)) throw NotUnderstood("is not a finite number");
        Node node = Node::make(Kind::number, place_);
        node.number = abs(value) < 1e-30 ? 0 : std::stod(fmt::format("{:.6g}", value));
        return node;
    }

    Node list(std::initializer_list<double> numbers) const {
        Node node = Node::make(Kind::array, place_);
        for (const double value : numbers) node.children.push_back(number(value));
        return node;
    }

    /// The number or colour where the image, if there is one, has the value `texel`.
    Node values(const std::vector<Term>& terms, double texel) {
        const auto at = [&](size_t channel) {
            return terms[channel].bias + terms[channel].scale * texel;
        };
        if (terms.size() < 3) return number(at(0));
        const Double3 color{at(0), at(1), at(2)};
        if (min_component(color) < -1e-5) {
            graph_.warn(
                port_,
                fmt::format(
                    "{} is [{:.3g}, {:.3g}, {:.3g}], outside Rec. 709; negative values become 0",
                    excerpt(text_of(port_, "name")), color.x, color.y, color.z));
        }
        return list({max(color.x, 0.0), max(color.y, 0.0), max(color.z, 0.0)});
    }

    /// The keys that every kind of texture has.
    Node lookup(const TextureSpec& image) const {
        Node node = Node::make(Kind::object, place_);
        node.set("texture", text(image.file.string()));
        if (image.tiling != Float2{1, 1})
            node.set("tiling", list({image.tiling.x, image.tiling.y}));
        if (image.offset != Float2()) node.set("offset", list({image.offset.x, image.offset.y}));
        return node;
    }

    Node texture(const std::vector<Term>& terms) {
        const Term& first = *std::ranges::find_if_not(terms, &Term::is_constant);
        const bool is_color = terms.size() == 3;
        bool in_order = is_color, one_channel = true;
        for (size_t channel = 0; channel < terms.size(); ++channel) {
            const Term& term = terms[channel];
            if (term.is_constant()) continue;
            if (term.follows != Term::Follows::image)
                throw NotUnderstood("depends on the geometry");
            if (!is_same_lookup(term.image, first.image))
                throw NotUnderstood("is made of several images");
            in_order = in_order && term.channel == channel;
            one_channel = one_channel && term.channel == first.channel;
        }
        if (!in_order && !one_channel) throw NotUnderstood("reorders the channels of an image");

        Node node = lookup(first.image);
        if (!in_order) node.set("channel", text(channel_names.at(first.channel)));
        const Encoding encoding =
            first.channel == size_t(Channel::alpha) ? Encoding::linear : first.image.encoding;
        if (encoding != Encoding::automatic && (is_color || encoding != Encoding::linear))
            node.set("color_space", text(encoding_names[size_t(encoding)]));
        if (std::ranges::any_of(terms,
                                [](const Term& term) { return term.bias + term.scale != 1; }))
            node.set("tint", values(terms, 1));
        if (std::ranges::any_of(terms, [](const Term& term) { return term.bias != 0; }))
            node.set("low", values(terms, 0));
        return node;
    }

    std::optional<Node> direction(const Signal& signal) const {
        if (!signal.normal_strength) {
            const bool is_own = signal[0].follows == Term::Follows::geometry && signal[0].scale > 0;
            if (!is_own) throw NotUnderstood("does not come from a <normalmap>");
            return {};
        }
        const std::vector<Term>& xyz = signal.terms;
        // MaterialX takes black, which an image without a file gives, for flat too.
        const bool is_centred = xyz[0].bias == 0.5 && xyz[1].bias == 0.5;
        const bool is_black = xyz[0].bias == 0 && xyz[1].bias == 0 && xyz[2].bias == 0;
        if (std::ranges::all_of(xyz, &Term::is_constant) && (is_centred || is_black)) return {};
        const bool flips_green = xyz[1].scale < 0;
        for (size_t channel = 0; channel < 3; ++channel) {
            const Term term = channel == 1 && flips_green ? Term{1} - xyz[1] : xyz[channel];
            if (term.follows != Term::Follows::image || term.channel != channel || term.bias != 0 ||
                term.scale != 1 || !is_same_lookup(term.image, xyz[0].image))
                throw NotUnderstood("alters its normal map by more than flipping green");
        }
        Node node = lookup(xyz[0].image);
        if (xyz[0].image.encoding == Encoding::srgb) node.set("color_space", text("srgb"));
        if (flips_green) node.set("convention", text("directx"));
        if (signal.normal_strength != 1) node.set("strength", number(*signal.normal_strength));
        return node;
    }

    Graph& graph_;
    Element port_;
    Place place_;
};

}  // namespace
}  // namespace materialx

Node import_materialx(const fs::path& file, const LoadContext& context) {
    using namespace materialx;  // NOLINT(google-build-using-namespace)
    constexpr ptrdiff_t max_inputs = 256;
    materialx::Graph graph(file, context);
    for (const Element include : graph.root().children("xi:include"))
        graph.warn(include, fmt::format("the included file \"{}\" is not read",
                                        excerpt(text_of(include, "href"))));
    const auto [surface, name] = choose_surface(graph);
    if (!text_of(surface, "inherit").empty())
        graph.warn(surface, "what the surface inherits is ignored");
    if (std::ranges::distance(surface.children()) > max_inputs)
        graph.fail(surface, fmt::format("the surface has more than {} inputs", max_inputs));

    const Place place = graph.place_of(surface);
    Node material = Node::make(Node::Kind::object, place);
    material.set("description", Node::make(Node::Kind::text, place, name));
    material.set("model", Node::make(Node::Kind::text, place, "openpbr"));
    for (const Element child : surface.children("input")) {
        const std::string_view key = text_of(child, "name");
        const Element port = graph.input(surface, child.attribute("name").value());
        if (!port) continue;
        if (port != child) graph.fail(child, fmt::format("\"{}\" is given twice", excerpt(key)));
        try {
            if (const std::optional<Node> value =
                    ParameterWriter(graph, port).write(graph.evaluate(port)))
                material.set(key == "geometry_normal" ? "normal" : key, *value);
        } catch (const NotUnderstood& reason) {
            graph.warn(port,
                       fmt::format("{} keeps its default: it {}", excerpt(key), reason.what()));
        }
    }
    graph.warn_of_other_inputs(surface);
    return material;
}

}  // namespace matprev
