#include "import/hlsl/terms.h"

namespace matprev {
namespace {

constexpr size_t max_parts = 48;
constexpr int max_depth = 64;

/// Weights by the id of their shape.
using Sum = std::map<uint32_t, Value>;

void add(Sum& sum, Value shape, Value weight) {
    const auto [entry, added] = sum.try_emplace(shape.id, weight);
    if (!added) entry->second = entry->second + weight;
}

class Splitter {
public:
    explicit Splitter(Graph& graph) : graph_(graph), one_(graph.constant(1)) {}

    Sum split(Value value, int depth = 0) {
        if (!value.uses(Uses::light)) return {{one_.id, value}};
        if (const auto found = known_.find(value.id); found != known_.end()) return found->second;
        // A dot product stays whole: its parts would depend on how the surface is turned.
        Sum sum = depth < max_depth && !graph_.is_dot(value) ? expand(value, depth + 1) : Sum();
        if (sum.empty() || sum.size() > max_parts) sum = {{value.id, one_}};
        return known_[value.id] = sum;
    }

private:
    Sum expand(Value value, int depth) {
        const Op op = graph_.nodes()[value.id].op;
        const Value a = graph_.operand(value, 0), b = graph_.operand(value, 1);
        Sum sum;
        const auto add_scaled = [&](Value part, Value scale, Value factor) {
            for (const auto& [shape, weight] : split(part, depth))
                add(sum, Value{&graph_, shape} * factor, weight * scale);
        };
        if (op == Op::add || op == Op::subtract) {
            add_scaled(a, one_, one_);
            add_scaled(b, op == Op::add ? one_ : -one_, one_);
        } else if (op == Op::multiply) {
            for (const auto& [shape, weight] : split(a, depth))
                add_scaled(b, weight, {&graph_, shape});
        } else if (op == Op::divide && !b.uses(Uses::light)) {
            add_scaled(a, one_ / b, one_);
        } else if (op == Op::choose && !a.uses(Uses::light)) {
            add_scaled(b, a, one_);
            add_scaled(graph_.operand(value, 2), 1 - a, one_);
        }
        return sum;
    }

    Graph& graph_;
    Value one_;
    std::map<uint32_t, Sum> known_;
};

}  // namespace

std::vector<Term> split_into_terms(const Values& response) {
    Graph& graph = *response[0].graph;
    Splitter splitter(graph);
    std::map<uint32_t, Values> colors;
    for (size_t channel = 0; channel < 3; ++channel) {
        for (const auto& [shape, weight] : splitter.split(response[channel])) {
            if (!weight.is(0))
                colors.try_emplace(shape, 3, graph.constant(0)).first->second[channel] = weight;
        }
    }
    std::vector<Term> terms;
    terms.reserve(colors.size());
    for (const auto& [shape, color] : colors) terms.push_back({{&graph, shape}, color});
    return terms;
}

}  // namespace matprev
