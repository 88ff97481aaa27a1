#pragma once

#include "graph/graph.h"

namespace matprev {

/// `bias + scale * variable`. A constant has the scale 0.
struct Linear {
    double bias = 0, scale = 0;
    Value variable{};
};

/// `value` as a linear function of one node, which is `value` itself if it is no simpler.
Linear as_linear(Value value);

/// Forward-mode differentiation. Steps, and the results of loops, have no slope.
class Derivative {
public:
    /// Whether textures and noises have a slope, which takes further look-ups to measure.
    enum class Fetches : uint8_t { flat, sloped };

    /// Along the direction in which each of `inputs` changes by the same item of `rates`.
    Derivative(const Values& inputs, const Values& rates, Fetches fetches);

    Value of(Value value);
    Values of(const Values& values);

private:
    Value by_chain_rule(Value value);
    Value of_channel(Value value);

    Graph& graph_;
    Fetches fetches_;
    std::unordered_map<uint32_t, Value> known_;
};

}  // namespace matprev
