#include "graph/calculus.h"

namespace matprev {
namespace {

/// `budget` bounds the work on graphs that share nodes many times over.
Linear linear_within(Value value, int& budget) {
    if (const auto constant = value.constant()) return {*constant};
    const Linear itself{0, 1, value};
    const Op op = value.graph->nodes()[value.id].op;
    const bool is_sum = op == Op::add || op == Op::subtract;
    const bool may_be_linear = is_sum || op == Op::multiply || op == Op::divide;
    if (--budget < 0 || !may_be_linear) return itself;

    const Linear a = linear_within(value.graph->operand(value, 0), budget);
    const Linear b = linear_within(value.graph->operand(value, 1), budget);
    const Value variable = a.scale != 0 ? a.variable : b.variable;
    if (is_sum) {
        if (b.scale != 0 && b.variable != variable) return itself;
        const double sign = op == Op::add ? 1 : -1;
        return {a.bias + sign * b.bias, a.scale + sign * b.scale, variable};
    }
    if (op == Op::divide)
        return b.scale == 0 && b.bias != 0 ? Linear{a.bias / b.bias, a.scale / b.bias, variable}
                                           : itself;
    if (a.scale != 0 && b.scale != 0) return itself;
    return {a.bias * b.bias, a.scale * b.bias + b.scale * a.bias, variable};
}

}  // namespace

Linear as_linear(Value value) {
    int budget = 64;
    return linear_within(value, budget);
}

Derivative::Derivative(const Values& inputs, const Values& rates, Fetches fetches)
    : graph_(*inputs[0].graph), fetches_(fetches) {
    for (size_t i = 0; i < inputs.size(); ++i) known_[inputs[i].id] = rates[i];
}

Values Derivative::of(const Values& values) {
    Values slopes;
    for (const Value& value : values) slopes.push_back(of(value));
    return slopes;
}

Value Derivative::of(Value value) {
    // Depth first, on a stack of its own because chains of nodes can be very long.
    for (std::vector<uint32_t> pending{value.id}; !pending.empty();) {
        const uint32_t id = pending.back();
        const Graph::Node node = graph_.nodes()[id];
        const bool is_sloped =
            is_arithmetic(node.op) || (node.op == Op::channel && fetches_ == Fetches::sloped);
        if (!is_sloped) known_.try_emplace(id, graph_.constant(0));
        if (known_.contains(id)) {
            pending.pop_back();
            continue;
        }
        const size_t waiting = pending.size();
        const uint32_t source = node.op == Op::channel ? node.operands[0] : id;
        for (const uint32_t operand : graph_.nodes()[source].operands) {
            if (!known_.contains(operand)) pending.push_back(operand);
        }
        if (pending.size() > waiting) continue;
        known_[id] =
            node.op == Op::channel ? of_channel({&graph_, id}) : by_chain_rule({&graph_, id});
    }
    return known_[value.id];
}

Value Derivative::by_chain_rule(Value value) {
    const Value a = graph_.operand(value, 0), b = graph_.operand(value, 1),
                c = graph_.operand(value, 2);
    const Value da = known_[a.id], db = known_[b.id], dc = known_[c.id], zero = value.like(0);
    const auto positive = [](Value x) { return maximum(x, x.like(1e-20f)); };
    switch (graph_.nodes()[value.id].op) {
        case Op::add: return da + db;
        case Op::subtract: return da - db;
        case Op::multiply: return da * b + a * db;
        case Op::multiply_add: return da * b + a * db + dc;
        case Op::divide: return (da - value * db) / b;
        case Op::minimum:
        case Op::maximum:
        case Op::saturate: return choose(equal(value, a), da, db);
        case Op::choose: return choose(a, db, dc);
        case Op::absolute: return choose(less(a, zero), -da, da);
        case Op::sqrt: return da / positive(value * 2);
        case Op::inverse_sqrt: return da * value / positive(a) * -0.5f;
        case Op::exp: return da * value;
        case Op::log: return da / positive(a);
        case Op::pow: return value * (db * apply(Op::log, a) + b * da / positive(a));
        case Op::sin: return da * apply(Op::cos, a);
        case Op::cos: return -(da * apply(Op::sin, a));
        case Op::atan2: return (b * da - a * db) / positive(a * a + b * b);
        default: return zero;
    }
}

/// By central differences. For a texture they span a texel at least, so that the slope is smooth
/// where it is magnified.
Value Derivative::of_channel(Value value) {
    const Value lookup = graph_.operand(value, 0);
    const Graph::Node fetch = graph_.nodes()[lookup.id];
    const Values at{graph_.operand(lookup, 0), graph_.operand(lookup, 1),
                    graph_.operand(lookup, 2)};
    Values steps;
    if (fetch.op == Op::perlin) steps.assign(3, value.like(1.0f / 64));
    if (fetch.op == Op::texture) {
        const Values texel = graph_.fetch(Op::texel_size, {}, {}, {}, fetch.immediate);
        const Value width = apply(Op::sqrt, at[2]);
        steps = {maximum(width, texel[0]), maximum(width, texel[1])};
    }
    Value slope = value.like(0);
    for (size_t axis = 0; axis < steps.size(); ++axis) {
        const auto moved = [&](float share) {
            Values there = at;
            there[axis] = at[axis] + steps[axis] * share;
            const uint32_t channel = graph_.nodes()[value.id].immediate;
            return graph_.fetch(fetch.op, there[0], there[1], there[2], fetch.immediate)[channel];
        };
        const Value ahead = moved(0.5f), behind = moved(-0.5f);
        slope = slope + (ahead - behind) / steps[axis] * known_[at[axis].id];
    }
    return slope;
}

}  // namespace matprev
