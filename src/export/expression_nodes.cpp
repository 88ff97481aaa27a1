#include "export/expression_nodes.h"

#include <fmt/format.h>

#include <bit>

namespace matprev::mtlx {
namespace {

using Member = InputRegister::Vertex;

constexpr int max_depth = 100;

/// The area that a texture is filtered over is the reader's to choose.
std::span<const uint32_t> operands_of(const Graph::Node& node) {
    return std::span(node.operands).first(node.op == Op::texture ? 2 : 3);
}

bool has_node_for(const Graph::Node& node) {
    if (node.op != Op::input) {
        return is_arithmetic(node.op) || node.op == Op::constant || node.op == Op::channel ||
               node.op == Op::texture || node.op == Op::perlin || node.op == Op::cell_noise;
    }
    const uint32_t input = node.immediate;
    const bool is_of_point = input >= InputRegister::point && input < InputRegister::neighbours &&
                             (node.uses & Uses::corners) == 0;
    return is_of_point || input < InputRegister::world_to_view ||
           (input >= InputRegister::eye && input <= InputRegister::facing);
}

class Translator {
public:
    Translator(NodeGraph& nodes, const MaterialGraph& owner) : nodes_(nodes), owner_(owner) {}

    bool can_translate(uint32_t id, int depth = 0) {
        const Graph::Node& node = owner_.graph.nodes()[id];
        const auto [deepest, is_new] = depths_.try_emplace(id, depth);
        if (!is_new && depth <= deepest->second) return true;
        deepest->second = depth;
        return depth < max_depth && has_node_for(node) &&
               std::ranges::all_of(
                   operands_of(node),
                   [&](uint32_t operand) {
                       return operand == 0 || can_translate(operand, depth + 1);
                   });
    }

    Port port(uint32_t id) {
        if (const auto known = ports_.find(id); known != ports_.end()) return known->second;
        const Graph::Node& node = owner_.graph.nodes()[id];
        if (node.op == Op::constant) return number(std::bit_cast<float>(node.immediate));
        std::array<Port, 3> in;
        std::ranges::transform(operands_of(node), in.begin(), [&](uint32_t x) { return port(x); });
        return ports_[id] = is_arithmetic(node.op) ? arithmetic(node.op, in) : look_up(node, in);
    }

private:
    Port unary(const char* category, const Port& a) {
        return nodes_.add(category, "float", {{"in", a}});
    }

    Port binary(const char* category, const Port& a, const Port& b) {
        return nodes_.add(category, a.type, {{"in1", a}, {"in2", b}});
    }

    Port conditional(const char* category, const Port& left, const Port& right,
                     const Port& yes = number(1), const Port& no = number(0)) {
        return nodes_.add(category, "float",
                          {{"value1", left}, {"value2", right}, {"in1", yes}, {"in2", no}});
    }

    Port arithmetic(Op op, const std::array<Port, 3>& in) {
        const auto& [a, b, c] = in;
        switch (op) {
            case Op::add: return binary("add", a, b);
            case Op::subtract: return binary("subtract", a, b);
            case Op::multiply: return binary("multiply", a, b);
            case Op::multiply_add: return binary("add", binary("multiply", a, b), c);
            case Op::divide: return binary("divide", a, b);
            case Op::minimum: return binary("min", a, b);
            case Op::maximum: return binary("max", a, b);
            case Op::saturate: return unary("clamp", a);
            case Op::less: return conditional("ifgreater", b, a);
            case Op::less_equal: return conditional("ifgreatereq", b, a);
            case Op::equal: return conditional("ifequal", a, b);
            case Op::choose: return conditional("ifgreater", a, number(0), b, c);
            case Op::absolute: return unary("absval", a);
            case Op::floor: return unary("floor", a);
            case Op::sqrt: return unary("sqrt", a);
            case Op::inverse_sqrt:
                return binary("divide", number(1), unary("sqrt", binary("max", a, number(1e-20f))));
            case Op::exp: return unary("exp", a);
            case Op::log: return unary("ln", a);
            case Op::pow: return binary("power", binary("max", a, number(0)), b);
            case Op::sin: return unary("sin", a);
            case Op::cos: return unary("cos", a);
            case Op::atan2: return nodes_.add("atan2", "float", {{"iny", a}, {"inx", b}});
            default: return a;
        }
    }

    Port look_up(const Graph::Node& node, const std::array<Port, 3>& in) {
        if (node.op == Op::input) return input(node.immediate);
        if (node.op == Op::channel)
            return in[0].type == "float" ? in[0] : nodes_.extract(in[0], node.immediate);
        const bool is_solid = node.op != Op::texture && (node.immediate & Noise::solid) != 0;
        const Port at = is_solid
                            ? nodes_.add("combine3", "vector3",
                                         {{"in1", in[0]}, {"in2", in[1]}, {"in3", in[2]}})
                            : nodes_.add("combine2", "vector2", {{"in1", in[0]}, {"in2", in[1]}});
        if (node.op == Op::texture) {
            const auto& [texture, kind] = owner_.textures[node.immediate];
            const Port texel = nodes_.image(texture, kind == ParamKind::color, true, at);
            return texture.channel == Channel::all ? texel
                                                   : nodes_.extract(texel, size_t(texture.channel));
        }
        const bool has_three = (node.immediate & Noise::three_channels) != 0;
        NodeGraph::Inputs inputs{{is_solid ? "position" : "texcoord", at}};
        const char* category = node.op == Op::perlin ? "noise" : "cellnoise";
        if (node.op == Op::cell_noise && has_three) {
            // Only this node shows three numbers of a cell, and only away from its edges.
            category = "worleynoise";
            inputs[0].second =
                binary("add", nodes_.add("floor", at.type, {{"in", at}}), number(0.5f));
            inputs.insert(inputs.end(), {{"jitter", number(0)}, {"style", {"integer", "1"}}});
        }
        return nodes_.add(fmt::format("{}{}d", category, is_solid ? 3 : 2),
                          has_three ? "vector3" : "float", inputs);
    }

    Port in_world(const char* category) {
        return nodes_.add(category, "vector3", {{"space", {"string", "world"}}});
    }

    /// A matrix's columns are what it makes of the axes and the origin.
    Port matrix_entry(uint32_t input) {
        const bool to_world = input < InputRegister::world_to_object;
        const uint32_t row = input % 12 / 4, column = input % 4;
        const Rgb axis(float(column == 0), float(column == 1), float(column == 2));
        return nodes_.extract(
            nodes_.add(column < 3 ? "transformvector" : "transformpoint", "vector3",
                       {{"in", triple("vector3", axis)},
                        {"fromspace", {"string", to_world ? "object" : "world"}},
                        {"tospace", {"string", to_world ? "world" : "object"}}}),
            row);
    }

    Port input(uint32_t index) {
        if (index < InputRegister::eye) return matrix_entry(index);
        if (index == InputRegister::facing) return number(1);
        if (index < InputRegister::facing) {
            return nodes_.extract(
                binary("subtract", in_world("position"), in_world("viewdirection")),
                index - InputRegister::eye);
        }
        const uint32_t member = index - InputRegister::point;
        if (member >= Member::color)
            return nodes_.extract(nodes_.add("geomcolor", "color4"), member - Member::color);
        if (member >= Member::second_uv) {
            return nodes_.extract(nodes_.add("texcoord", "vector2", {{"index", {"integer", "1"}}}),
                                  member - Member::second_uv);
        }
        if (member >= Member::uv)
            return nodes_.extract(nodes_.add("texcoord", "vector2"), member - Member::uv);
        if (member == Member::tangent + 3) {
            const Port across = binary("crossproduct", in_world("normal"), in_world("tangent"));
            return nodes_.add("dotproduct", "float",
                              {{"in1", across}, {"in2", in_world("bitangent")}});
        }
        return nodes_.extract(in_world(std::array{"position", "normal", "tangent"}.at(member / 3)),
                              member % 3);
    }

    NodeGraph& nodes_;
    const MaterialGraph& owner_;
    std::map<uint32_t, int> depths_;
    std::map<uint32_t, Port> ports_;
};

}  // namespace

std::optional<Port> add_expression(NodeGraph& nodes, const Expression& expression, ParamKind kind) {
    const Values* local = kind == ParamKind::direction
                              ? expression.owner->in_tangent_space(expression.values)
                              : nullptr;
    const Values& values = local != nullptr ? *local : expression.values;
    Translator translator(nodes, *expression.owner);
    if (!std::ranges::all_of(values, [&](Value x) { return translator.can_translate(x.id); }))
        return {};
    if (kind == ParamKind::number) return translator.port(values[0].id);
    Port vector = nodes.add("combine3", kind == ParamKind::color ? "color3" : "vector3",
                            {{"in1", translator.port(values[0].id)},
                             {"in2", translator.port(values[1].id)},
                             {"in3", translator.port(values[2].id)}});
    if (local == nullptr) return vector;
    for (const char* category : {"multiply", "add"})
        vector = nodes.add(category, "vector3", {{"in1", vector}, {"in2", number(0.5f)}});
    return nodes.add("normalmap", "vector3", {{"in", vector}});
}

}  // namespace matprev::mtlx
