#include "spec/material_fold.h"

namespace matprev {
namespace {

using Terms = std::array<Linear, 3>;

Terms terms_of(const Values& values) {
    return {as_linear(values[0]), as_linear(values[1]), as_linear(values[2])};
}

bool is_constant(const Linear& term) { return term.scale == 0; }

/// The terms' values where their variables are `x`.
Rgb evaluate(const Terms& terms, double x) {
    const auto at = [&](size_t i) { return float(terms[i].bias + terms[i].scale * x); };
    return {at(0), at(1), at(2)};
}

/// The one texture at the mesh's own UVs that the terms follow, either channel by channel or all in
/// the same channel.
std::optional<GraphTexture> plain_texture(const MaterialGraph& owner, const Terms& terms) {
    const std::vector<Graph::Node>& nodes = owner.graph.nodes();
    const Graph::Node& lead = nodes[std::ranges::find_if_not(terms, is_constant)->variable.id];
    const Graph::Node& fetch = nodes[lead.operands[0]];
    if (lead.op != Op::channel || fetch.op != Op::texture) return {};
    for (uint32_t axis = 0; axis < 2; ++axis) {
        const Graph::Node& at = nodes[fetch.operands[axis]];
        if (at.op != Op::input ||
            at.immediate != InputRegister::point + InputRegister::Vertex::uv + axis)
            return {};
    }
    bool in_order = true, one_channel = true;
    for (size_t i = 0; i < terms.size(); ++i) {
        if (is_constant(terms[i])) continue;
        const Graph::Node& node = nodes[terms[i].variable.id];
        if (node.op != Op::channel || node.operands[0] != lead.operands[0]) return {};
        in_order = in_order && node.immediate == i;
        one_channel = one_channel && node.immediate == lead.immediate;
    }
    if (!in_order && !one_channel) return {};
    GraphTexture texture = owner.textures[fetch.immediate];
    if (Channel(lead.immediate) == Channel::alpha) {
        texture.spec.channel = Channel::alpha;
        texture.spec.encoding = Encoding::linear;
    } else if (!in_order && texture.spec.channel == Channel::all) {
        texture.spec.channel = Channel(lead.immediate);
    }
    return texture;
}

std::optional<ParamSpec> fold_value(const MaterialGraph& owner, const Values& values,
                                    const ParamInfo& info) {
    const Terms terms = terms_of(values);
    const Rgb low = evaluate(terms, 0), high = evaluate(terms, 1);
    // The kernel deals with what is not finite, and says so.
    if (!(dot(abs_each(low) + abs_each(high), Rgb(1)) <= any_number.high)) return {};
    const bool is_color = info.kind == ParamKind::color;
    if (is_color && owner.in_shading_space) return {};
    if (std::ranges::all_of(terms, is_constant)) {
        const Range range = info.range;
        return ParamSpec{min_each(max_each(low, Rgb(float(range.low))), Rgb(float(range.high))),
                         {}};
    }
    std::optional<GraphTexture> texture = plain_texture(owner, terms);
    if (!texture) return {};
    // What `automatic` means depends on the slot.
    if (texture->spec.encoding == Encoding::automatic &&
        is_color != (texture->kind == ParamKind::color)) {
        if (!is_color) return {};
        texture->spec.encoding = Encoding::linear;
    }
    return ParamSpec{high, texture->spec, low};
}

std::optional<ParamSpec> fold_direction(const MaterialGraph& owner, const Values& direction,
                                        const ParamInfo& info) {
    const Values* local = owner.in_tangent_space(direction);
    if (local == nullptr) return {};
    const Terms terms = terms_of(*local);
    const Rgb high = evaluate(terms, 1);
    if (std::ranges::all_of(terms, is_constant)) {
        if (normalize(high) != info.fallback) return {};
        return ParamSpec{info.fallback, {}};
    }
    const std::optional<GraphTexture> texture = plain_texture(owner, terms);
    if (!texture || texture->kind == ParamKind::color || texture->spec.channel != Channel::all ||
        !(length(evaluate(terms, 0.5)) < 1e-6f))
        return {};
    // A plain map's slopes are mirrored with its tiling, and a graph's are not.
    return ParamSpec{high * slope_signs(texture->spec), texture->spec};
}

}  // namespace

ParamSpec fold(const Expression& expression, const ParamInfo& info) {
    const auto& [owner, given] = expression;
    if (info.kind == ParamKind::flag || info.kind == ParamKind::choice)
        return {Rgb(given[0].constant().value_or(info.fallback.x)), {}};
    const Values values = first(info.kind == ParamKind::number ? first(given, 1) : given, 3);
    const std::optional<ParamSpec> plain = info.kind == ParamKind::direction
                                               ? fold_direction(*owner, values, info)
                                               : fold_value(*owner, values, info);
    return plain.value_or(ParamSpec{Rgb(1), {}, {}, {owner, values}});
}

}  // namespace matprev
