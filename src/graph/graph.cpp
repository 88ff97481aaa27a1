#include "graph/graph.h"

#include <fmt/format.h>

#include <bit>

#include "base/diagnostics.h"

namespace matprev {
namespace {

constexpr size_t max_nodes = 1 << 20;

uint32_t uses_of_input(Register input) {
    if (input < InputRegister::eye) return Uses::object;
    if (input >= InputRegister::light) return Uses::light;
    if (input < InputRegister::facing) return Uses::eye;
    if (input == InputRegister::facing) return Uses::facing;
    if (input == InputRegister::footprint) return Uses::uv;
    if (input < InputRegister::point) return Uses::geometry;

    const auto member = Register((input - InputRegister::point) % InputRegister::Vertex::size);
    const uint32_t owner = input >= InputRegister::corners ? Uses::corners : Uses::neighbours;
    const uint32_t bits = input >= InputRegister::neighbours ? owner : 0;
    if (member < InputRegister::Vertex::tangent) return bits | Uses::geometry;
    if (member < InputRegister::Vertex::uv) return bits | Uses::geometry | Uses::tangent;
    if (member < InputRegister::Vertex::weights) return bits | Uses::uv;
    if (member < InputRegister::Vertex::second_uv) return bits | Uses::corners;
    return bits | (member < InputRegister::Vertex::color ? Uses::second_uv : Uses::color);
}

bool is_commutative(Op op) {
    return op == Op::add || op == Op::multiply || op == Op::minimum || op == Op::maximum ||
           op == Op::equal;
}

/// `x`, if `value` is `x == 0`.
std::optional<Value> negated(Value value) {
    Graph& graph = *value.graph;
    if (graph.nodes()[value.id].op != Op::equal || !graph.operand(value, 1).is(0)) return {};
    return graph.operand(value, 0);
}

bool are_opposite(Value a, Value b) { return negated(a) == b || negated(b) == a; }

/// Small whole powers become products, as in Direct3D's compiler, so they work on negative bases.
std::optional<Value> whole_power(Value base, Value exponent) {
    for (int power = 0; power <= 5; ++power) {
        if (!exponent.is(float(power))) continue;
        Value product = base.like(1);
        for (int i = 0; i < power; ++i) product = product * base;
        return product;
    }
    return {};
}

}  // namespace

Value Value::like(float number) const { return graph->constant(number); }

std::optional<float> Value::constant() const {
    const Graph::Node& node = graph->nodes()[id];
    if (node.op != Op::constant) return {};
    return std::bit_cast<float>(node.immediate);
}

bool Value::uses(uint32_t bits) const { return (graph->nodes()[id].uses & bits) != 0; }

Value either(Value a, Value b) {
    if (a.is(0) || b.is(1)) return b;
    if (b.is(0) || a.is(1)) return a;
    if (are_opposite(a, b)) return a.like(1);
    // Where the two sides of a branch meet again, the condition drops out.
    Graph& graph = *a.graph;
    if (graph.nodes()[a.id].op == Op::multiply && graph.nodes()[b.id].op == Op::multiply) {
        for (size_t i = 0; i < 4; ++i) {
            if (graph.operand(a, i / 2) == graph.operand(b, i % 2) &&
                are_opposite(graph.operand(a, 1 - i / 2), graph.operand(b, 1 - i % 2))) {
                return graph.operand(a, i / 2);
            }
        }
    }
    return maximum(a, b);
}

size_t Graph::KeyHash::operator()(const Key& key) const {
    size_t hash = 0;
    for (const uint32_t word : key) hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash;
}

Graph::Graph() { constant(0); }

Value Graph::append(const Node& node) {
    if (nodes_.size() == max_nodes)
        throw Error(fmt::format("the material is past the limit of {} operations", max_nodes));
    Node& added = nodes_.emplace_back(node);
    for (const uint32_t operand : node.operands) added.uses |= nodes_[operand].uses;
    return {this, uint32_t(nodes_.size() - 1)};
}

Value Graph::intern(const Node& node) {
    const auto& [a, b, c] = node.operands;
    const auto [entry, added] =
        known_.try_emplace({uint32_t(node.op), a, b, c, node.immediate}, uint32_t(nodes_.size()));
    return added ? append(node) : Value{this, entry->second};
}

Value Graph::constant(float number) {
    return intern({Op::constant, {}, number == 0 ? 0 : std::bit_cast<uint32_t>(number)});
}

Values Graph::inputs(Register first, size_t count) {
    Values values;
    for (Register input = first; values.size() < count; ++input)
        values.push_back(intern({Op::input, {}, input, uses_of_input(input)}));
    return values;
}

Value Graph::make(Op op, Value a, Value b, Value c, uint32_t immediate) {
    b.graph = c.graph = this;
    // A constant comes second, so that minimum and maximum choose it over NaN, as GPUs do.
    if (is_commutative(op) &&
        std::pair(a.constant().has_value(), a.id) > std::pair(b.constant().has_value(), b.id)) {
        std::swap(a, b);
    }
    if (const auto simpler = simplify(op, a, b, c)) return *simpler;
    return intern({op, {a.id, b.id, c.id}, immediate});
}

std::optional<Value> Graph::simplify(Op op, Value a, Value b, Value c) {
    const auto x = a.constant(), y = b.constant(), z = c.constant();
    const auto when = [](bool condition, Value value) {
        return condition ? std::optional(value) : std::nullopt;
    };
    if (op == Op::pow) {
        if (const auto product = whole_power(a, b)) return product;
    }
    if (x && y && z && is_arithmetic(op)) {
        if (op == Op::minimum) return constant(std::fmin(*x, *y));
        if (op == Op::maximum) return constant(std::fmax(*x, *y));
        return constant(compute(op, *x, *y, *z));
    }
    switch (op) {
        case Op::add: return when(b.is(0), a);
        case Op::subtract: return a == b ? constant(0) : when(b.is(0), a);
        case Op::multiply: return b.is(0) ? b : when(b.is(1), a);
        case Op::divide: return when(a.is(0) || b.is(1), a);
        case Op::minimum:
        case Op::maximum: return when(a == b, a);
        case Op::pow: return when(a.is(0) || a.is(1), a);
        case Op::sqrt:
        case Op::inverse_sqrt: return when(ones_.contains(a.id), constant(1));
        case Op::choose: return simplify_choice(a, b, c);
        default: return {};
    }
}

std::optional<Value> Graph::simplify_choice(Value condition, Value a, Value b) {
    if (a == b) return a;
    if (const auto known = condition.constant()) return *known > 0 ? a : b;
    if (a.is(1) && b.is(0)) return condition;
    return {};
}

Values Graph::fetch(Op op, Value a, Value b, Value c, uint32_t immediate) {
    const Value lookup = intern({op, {a.id, b.id, c.id}, immediate});
    Values channels;
    for (uint32_t channel = 0; channel < 4; ++channel)
        channels.push_back(intern({Op::channel, {lookup.id}, channel}));
    return channels;
}

Value Graph::variable(Value initial) { return append({Op::variable, {initial.id}}); }

Values Graph::close_loop(const Values& variables, const Values& next) {
    const Value repeat = append({Op::repeat, {variables.back().id}, variables.front().id});
    for (size_t i = 0; i < variables.size(); ++i) {
        nodes_[variables[i].id].operands[1] = next[i].id;
        nodes_[variables[i].id].operands[2] = repeat.id;
    }
    // A loop runs as a whole, so each variable depends on all that any of them does.
    for (bool changed = true; changed;) {
        changed = false;
        const auto include = [&](Node& node, uint32_t uses) {
            changed = changed || (uses & ~node.uses) != 0;
            node.uses |= uses;
        };
        for (Node& node : std::span(nodes_).subspan(variables.front().id)) {
            for (const uint32_t operand : node.operands) include(node, nodes_[operand].uses);
            if (node.op == Op::variable && node.operands[2] != 0)
                include(nodes_[node.operands[2]], node.uses);
        }
    }
    Values results;
    for (const Value& variable : variables) results.push_back(append({Op::result, {variable.id}}));
    return results;
}

Value Graph::dot(const Values& a, const Values& b) {
    Value sum = constant(0);
    for (size_t i = 0; i < a.size(); ++i) sum = sum + a[i] * b[i];
    const auto varies = [](const Values& vector) {
        return std::ranges::any_of(vector, [](Value value) { return !value.constant(); });
    };
    if (varies(a) && varies(b)) dots_.insert(sum.id);
    return sum;
}

Values Graph::normalize(const Values& vector) {
    const Value scale = make(Op::inverse_sqrt, dot(vector, vector));
    Values unit;
    for (const Value& component : vector) unit.push_back(component * scale);
    assume_unit(unit);
    return unit;
}

void Graph::assume_unit(const Values& vector) { ones_.insert(dot(vector, vector).id); }

Values Graph::include(const Graph& other, uint32_t first_texture) {
    Values copies{constant(0)};
    for (Node node : std::span(other.nodes_).subspan(1)) {
        if (node.op == Op::variable) {
            copies.push_back(append({node.op, {copies[node.operands[0]].id}, 0, node.uses}));
            continue;
        }
        for (uint32_t& operand : node.operands) operand = copies[operand].id;
        if (node.op == Op::texture || node.op == Op::texel_size) node.immediate += first_texture;
        if (node.op == Op::repeat) node.immediate = copies[node.immediate].id;
        copies.push_back(intern(node));
    }
    // Only a loop's variables name nodes that follow them.
    for (size_t id = 0; id < copies.size(); ++id) {
        if (other.nodes_[id].op != Op::variable) continue;
        for (const size_t i : {1, 2})
            nodes_[copies[id].id].operands[i] = copies[other.nodes_[id].operands[i]].id;
    }
    return copies;
}

Value Graph::substitute(Value value, std::map<uint32_t, Value>& replaced) {
    const auto is_leaf = [&](uint32_t id) {
        const Op op = nodes_[id].op;
        return op == Op::constant || op == Op::input || op == Op::variable || op == Op::result;
    };
    // Depth first, on a stack of its own because unrolled loops make very long chains.
    for (std::vector<uint32_t> pending{value.id}; !pending.empty();) {
        const uint32_t id = pending.back();
        if (is_leaf(id)) replaced.try_emplace(id, Value{this, id});
        if (replaced.contains(id)) {
            pending.pop_back();
            continue;
        }
        const Node node = nodes_[id];
        const Node source = node.op == Op::channel ? nodes_[node.operands[0]] : node;
        const size_t waiting = pending.size();
        for (const uint32_t operand : source.operands) {
            if (!replaced.contains(operand)) pending.push_back(operand);
        }
        if (pending.size() > waiting) continue;
        const auto [a, b, c] = source.operands;
        replaced[id] =
            node.op == Op::channel
                ? fetch(source.op, replaced[a], replaced[b], replaced[c], source.immediate)
                      .at(node.immediate)
                : make(node.op, replaced[a], replaced[b], replaced[c], node.immediate);
    }
    return replaced[value.id];
}

}  // namespace matprev
