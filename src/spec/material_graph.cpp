#include "spec/material_graph.h"

#include <fmt/format.h>

namespace matprev {
namespace {

using Member = InputRegister::Vertex;

constexpr size_t max_textures = 256;

Values matrix_to(Space target, Graph& graph) {
    return graph.inputs(
        target == Space::world ? InputRegister::object_to_world : InputRegister::world_to_object,
        12);
}

Value area_between(const Values& a, const Values& b) {
    return apply(Op::absolute, a[0] * b[1] - a[1] * b[0]);
}

std::array<uint32_t, 3> ids_of(const Values& vector) {
    return {vector[0].id, vector[1].id, vector[2].id};
}

}  // namespace

Values MaterialGraph::constant(std::initializer_list<float> numbers) {
    Values values;
    for (const float number : numbers) values.push_back(graph.constant(number));
    return values;
}

Values MaterialGraph::uv(size_t set) {
    return member(set == 0 ? Member::uv : Member::second_uv, 2);
}

Values MaterialGraph::vertex_color() { return member(Member::color, 4); }

Values MaterialGraph::position(Space space) {
    const Values world = member(Member::position, 3);
    return space == Space::world ? world : point_to(space, world);
}

Values MaterialGraph::direction(const Values& world, Space space, const Rgb& local) {
    graph.assume_unit(world);
    tangent_space_[ids_of(world)] = constant(local);
    if (space == Space::world) return world;
    return normalize(local.z != 0 ? normal_to(space, world) : vector_to(space, world));
}

Values MaterialGraph::normal(Space space) {
    return direction(member(Member::normal, 3) * facing(), space, {0, 0, 1});
}

Values MaterialGraph::tangent(Space space) {
    return direction(member(Member::tangent, 3) * facing(), space, {1, 0, 0});
}

Values MaterialGraph::bitangent(Space space) {
    const Values tangent = member(Member::tangent, 4);
    return direction(cross(member(Member::normal, 3), tangent) * tangent[3], space, {0, 1, 0});
}

Values MaterialGraph::point_to(Space target, const Values& point) {
    const Values m = matrix_to(target, graph);
    return vector_to(target, point) + Values{m[3], m[7], m[11]};
}

Values MaterialGraph::vector_to(Space target, const Values& vector) {
    const Values m = matrix_to(target, graph);
    return {dot({m[0], m[1], m[2]}, vector), dot({m[4], m[5], m[6]}, vector),
            dot({m[8], m[9], m[10]}, vector)};
}

Values MaterialGraph::normal_to(Space target, const Values& normal) {
    const Values m = matrix_to(target == Space::world ? Space::object : Space::world, graph);
    return {dot({m[0], m[4], m[8]}, normal), dot({m[1], m[5], m[9]}, normal),
            dot({m[2], m[6], m[10]}, normal)};
}

uint32_t MaterialGraph::add_texture(const TextureSpec& spec, ParamKind kind) {
    const auto index =
        size_t(std::ranges::find_if(textures,
                                    [&](const GraphTexture& known) {
                                        return known.kind == kind && known.spec == spec;
                                    }) -
               textures.begin());
    if (index == max_textures)
        throw Error(fmt::format("{}: the material has more than {} textures", spec.place, index));
    if (index == textures.size()) textures.push_back({spec, kind});
    return uint32_t(index);
}

Values MaterialGraph::texture(TextureSpec spec, ParamKind kind, Values at) {
    at = first(at, 2);
    // The texture itself can scale and shift, and may then need no graph at all.
    const Linear u = as_linear(at[0]), v = as_linear(at[1]);
    if (u.scale != 0 && v.scale != 0 && Values{u.variable, v.variable} == uv() &&
        max(abs(u.scale) + abs(u.bias), abs(v.scale) + abs(v.bias)) <= uv_range.high) {
        spec.offset =
            spec.offset + Float2{spec.tiling.x * float(u.bias), spec.tiling.y * float(v.bias)};
        spec.tiling = {spec.tiling.x * float(u.scale), spec.tiling.y * float(v.scale)};
        at = uv();
    }
    return graph.fetch(Op::texture, at[0], at[1], footprint_of(at), add_texture(spec, kind));
}

/// The Jacobian of `at` carries the sample's area into the image.
Value MaterialGraph::footprint_of(const Values& at) {
    constexpr auto flat = Derivative::Fetches::flat;
    if ((at[0] + at[1]).uses(~Uses::uv)) {
        return area_between(per_pixel(at, 0, flat), per_pixel(at, 1, flat)) *
               graph.inputs(InputRegister::sample_share, 1)[0];
    }
    if (along_uv_.empty()) {
        along_uv_.emplace_back(uv(), constant({1, 0}), flat);
        along_uv_.emplace_back(uv(), constant({0, 1}), flat);
    }
    return area_between(along_uv_[0].of(at), along_uv_[1].of(at)) *
           graph.inputs(InputRegister::footprint, 1)[0];
}

Values MaterialGraph::normal_map(const Values& vector) {
    const Values local = first(vector, 3);
    const Values world =
        normalize(tangent() * local[0] + bitangent() * local[1] + normal() * local[2]);
    tangent_space_[ids_of(world)] = local;
    // Z is rebuilt for an image that has only two channels.
    if (const Linear z = as_linear(local[2]); z.scale != 0) {
        const Graph::Node& channel = graph.nodes()[z.variable.id];
        const Graph::Node& fetch = graph.nodes()[channel.operands[0]];
        if (channel.op == Op::channel && fetch.op == Op::texture)
            textures[fetch.immediate].spec.normal_map = true;
    }
    return world;
}

const Values* MaterialGraph::in_tangent_space(const Values& direction) const {
    const auto found = tangent_space_.find(ids_of(direction));
    return found != tangent_space_.end() ? &found->second : nullptr;
}

Values MaterialGraph::per_pixel(const Values& values, size_t axis, Derivative::Fetches fetches) {
    const Values here = member(0, Member::size);
    const auto beside = Register(InputRegister::neighbours + axis * Member::size);
    const Values change = graph.inputs(beside, Member::size) - here;
    return per_pixel_.try_emplace({axis, fetches}, here, change, fetches).first->second.of(values);
}

Values MaterialGraph::surface_gradient(Value height) {
    const Values n = normal(), right = per_pixel(position(), 0), up = per_pixel(position(), 1);
    const Values across_up = cross(up, n), across_right = cross(n, right);
    const Value area = dot(right, across_up);
    return (across_up * per_pixel({height}, 0) + across_right * per_pixel({height}, 1)) *
           choose(equal(area, area.like(0)), area, area.like(1) / area);
}

Value MaterialGraph::uv_length() {
    const Value in_world = length(cross(per_pixel(position(), 0), per_pixel(position(), 1)));
    const Value in_uv = area_between(per_pixel(uv(), 0), per_pixel(uv(), 1));
    return apply(Op::sqrt, in_world / maximum(in_uv, in_uv.like(1e-20f)));
}

}  // namespace matprev
