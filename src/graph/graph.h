#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "contract/program.h"

namespace matprev {

class Graph;

/// One number that a material computes. Arithmetic on Values adds nodes to their Graph.
struct Value {
    Graph* graph = nullptr;
    uint32_t id = 0;

    bool operator==(const Value&) const = default;
    /// Another number of the same graph.
    Value like(float number) const;
    std::optional<float> constant() const;
    bool is(float number) const { return constant() == number; }
    /// Whether it depends on any of the given `Uses`.
    bool uses(uint32_t bits) const;
};

/// The scalars of a vector, matrix, array or struct, in order.
using Values = std::vector<Value>;

/// Scalar code in which each distinct value is computed once, and constants are already folded.
/// Nodes follow their operands, except where a loop's variable names its next value.
class Graph {
public:
    struct Node {
        Op op = Op::constant;
        std::array<uint32_t, 3> operands{};  ///< Unused ones name node 0, the constant 0.
        uint32_t immediate = 0;
        uint32_t uses = 0;
    };

    Graph();
    Graph(const Graph&) = delete;
    Graph& operator=(const Graph&) = delete;

    const std::vector<Node>& nodes() const { return nodes_; }
    Value operand(Value value, size_t index) { return {this, nodes_[value.id].operands[index]}; }

    Value constant(float number);
    Values inputs(Register first, size_t count);
    Value make(Op op, Value a, Value b = {}, Value c = {}, uint32_t immediate = 0);
    /// The four channels of an instruction that fetches.
    Values fetch(Op op, Value a, Value b, Value c, uint32_t immediate = 0);

    /// A value that a loop carries. The last one made says where the loop still runs.
    Value variable(Value initial);
    /// Ends a loop's body, and returns what its variables hold afterwards.
    Values close_loop(const Values& variables, const Values& next);

    Value dot(const Values& a, const Values& b);
    /// Whether `value` is a dot product of two vectors that both vary.
    bool is_dot(Value value) const { return dots_.contains(value.id); }
    Values normalize(const Values& vector);
    /// Makes normalising `vector` free.
    void assume_unit(const Values& vector);

    /// Copies another graph, whose textures are numbered from `first_texture` here. The result is
    /// indexed by the other's ids.
    Values include(const Graph& other, uint32_t first_texture);

    /// `value` with some nodes replaced; `replaced` also remembers what has been rebuilt.
    /// The results of loops stay as they are.
    Value substitute(Value value, std::map<uint32_t, Value>& replaced);

private:
    using Key = std::array<uint32_t, 5>;
    struct KeyHash {
        size_t operator()(const Key& key) const;
    };

    Value append(const Node& node);
    Value intern(const Node& node);
    std::optional<Value> simplify(Op op, Value a, Value b, Value c);
    static std::optional<Value> simplify_choice(Value condition, Value a, Value b);

    std::vector<Node> nodes_;
    std::unordered_map<Key, uint32_t, KeyHash> known_;
    std::set<uint32_t> dots_, ones_;
};

inline Value apply(Op op, Value a, Value b = {}, Value c = {}) {
    return a.graph->make(op, a, b, c);
}

inline Value operator+(Value a, Value b) { return apply(Op::add, a, b); }
inline Value operator-(Value a, Value b) { return apply(Op::subtract, a, b); }
inline Value operator*(Value a, Value b) { return apply(Op::multiply, a, b); }
inline Value operator/(Value a, Value b) { return apply(Op::divide, a, b); }
inline Value operator+(Value a, float b) { return a + a.like(b); }
inline Value operator*(Value a, float b) { return a * a.like(b); }
inline Value operator-(float a, Value b) { return b.like(a) - b; }
inline Value operator-(Value a, float b) { return a + -b; }
inline Value operator/(Value a, float b) { return a / a.like(b); }
inline Value operator-(Value a) { return 0 - a; }
inline Value less(Value a, Value b) { return apply(Op::less, a, b); }
inline Value equal(Value a, Value b) { return apply(Op::equal, a, b); }
inline Value minimum(Value a, Value b) { return apply(Op::minimum, a, b); }
inline Value maximum(Value a, Value b) { return apply(Op::maximum, a, b); }
inline Value choose(Value condition, Value a, Value b) {
    return apply(Op::choose, condition, a, b);
}

// Logic on values that are 0 or 1. A product is their conjunction.
inline Value negation(Value a) { return equal(a, a.like(0)); }
Value either(Value a, Value b);

}  // namespace matprev
