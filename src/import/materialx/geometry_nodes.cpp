// What the mesh provides, vectors, and normals.

#include <fmt/format.h>

#include "base/lists.h"
#include "import/materialx/formulas.h"

namespace matprev::materialx {
namespace {

using Function = NodeTable::mapped_type;

Space space_of(Call& call, std::string_view name = "space") {
    return call.text(name) == "world" ? Space::world : Space::object;
}

Function own(Values (MaterialGraph::*property)(Space)) {
    return [=](Call& call) { return (call.graph.*property)(space_of(call)); };
}

Function transform(Values (MaterialGraph::*carry)(Space, const Values&), const Rgb& fallback) {
    return [=](Call& call) {
        const Values given = first(call.get("in", call.graph.constant(fallback)), 3);
        const Space from = space_of(call, "fromspace"), to = space_of(call, "tospace");
        const bool is_named = !call.text("fromspace").empty() && !call.text("tospace").empty();
        const Values result = is_named && from != to ? (call.graph.*carry)(to, given) : given;
        return fallback.z != 0 ? normalize(result) : result;
    };
}

Values texture_coordinates(Call& call) {
    const int set = call.integer("index");
    if (set > 1)
        call.warn(fmt::format("meshes have two UV sets; {} reads the second",
                              describe(call.node.element)));
    return call.graph.uv(size_t(set > 0));
}

Values vertex_color(Call& call) {
    return call.evaluator.to_working_space(call.graph.vertex_color(), Primaries::rec709);
}

/// Meshes here have UV sets and colours without names, so these go by the usual ones.
Function primvar(const char* name_input, const char* default_input) {
    return [=](Call& call) {
        const std::string name = lowercase(call.text(name_input));
        Values fallback = call.get(default_input);
        if (call.size == 2)
            return call.graph.uv(size_t(
                contains(Words{"st1", "st_1", "uv1", "uv_1", "uv2", "texcoord_1", "map2"}, name)));
        if (contains(Words{"displaycolor", "color", "color_0", "cd", "col"}, name))
            return vertex_color(call);
        call.warn(fmt::format("meshes have no \"{}\"; {} gives its default",
                              excerpt(call.text(name_input)), describe(call.node.element)));
        return fallback;
    };
}

Values place_2d(Call& call) {
    return placed(call.number("operationorder"), call.vector("texcoord", {0, 0}), call.get("pivot"),
                  call.get("scale", 1), call.number("rotate"), call.get("offset"));
}

Values usd_transform_2d(Call& call) {
    return rotated(call.vector("in", {0, 0}) * call.get("scale", 1),
                   -in_radians(call.number("rotation"))) +
           call.get("translation");
}

Values refracted(Call& call) {
    const Values in = call.vector("in", {1, 0, 0}), n = call.normal();
    const Value eta = call.number("ior", 1), cosine = dot(in, n);
    const Value k = 1 - eta * eta * (1 - cosine * cosine);
    return choose(is_positive(-k), call.graph.constant({0}),
                  in * eta - n * (eta * cosine + root_of(k)));
}

Values facing_ratio(Call& call) {
    const Value cosine = dot(call.normal(), call.get("viewdirection", view_direction(call.graph)));
    const Value ratio = choose(call.number("faceforward", 1), absolute(cosine), -cosine);
    return {choose(call.number("invert"), 1 - ratio, ratio)};
}

Values scaled_normal(Call& call, const Values& vector) {
    const Values scale = call.vector("scale", {1, 1});
    return from_tangent_space(call, vector * Values{scale[0], scale[1], scale[0].like(1)});
}

Values normal_map(Call& call) {
    const Values map = call.vector("in", {0.5f, 0.5f, 1});
    // Black, which an image without a file gives, counts as flat.
    const bool is_black = std::ranges::all_of(map, [](Value x) { return x.is(0); });
    const Values vector = is_black ? call.graph.constant({0, 0, 1}) : map * 2 - 1;
    if (call.text("space") == "object")
        return normalize(call.graph.normal_to(Space::world, vector));
    return scaled_normal(call, vector);
}

/// The normal of a height field over the plane of `uv`. MaterialX divides its slopes by 16.
Values height_normal(MaterialGraph& graph, Value height, Value scale, const Values& uv) {
    const auto along = [&](size_t axis) {
        const Values change = graph.per_pixel({uv[0], uv[1], height}, axis);
        return Values{change[0], change[1], change[2] * scale / 16};
    };
    const Values n = cross(along(0), along(1));
    const Value divisor = choose(negation(n[2]), height.like(1), n[2]);
    return normalize({n[0] / divisor, n[1] / divisor, height.like(1)});
}

}  // namespace

Values placed(Value shifts_first, const Values& uv, const Values& pivot, const Values& scale,
              Value degrees, const Values& offset) {
    const Value angle = in_radians(degrees);
    return choose(is_positive(shifts_first), rotated(uv - pivot - offset, angle) / scale,
                  rotated((uv - pivot) / scale, angle) - offset) +
           pivot;
}

Values from_tangent_space(Call& call, const Values& vector) {
    MaterialGraph& graph = call.graph;
    const Values n = call.normal(), t = first(call.get("tangent", graph.tangent()), 3),
                 b = first(call.get("bitangent", graph.bitangent()), 3);
    if (n == graph.normal() && t == graph.tangent() && b == graph.bitangent())
        return graph.normal_map(vector);
    return normalize(t * vector[0] + b * vector[1] + n * vector[2]);
}

NodeTable geometry_nodes() {
    const auto zero = [](Call& call) {
        call.input("fps");
        return call.graph.constant({0});
    };
    return {
        {"position", own(&MaterialGraph::position)},
        {"normal", own(&MaterialGraph::normal)},
        {"tangent", own(&MaterialGraph::tangent)},
        {"bitangent", own(&MaterialGraph::bitangent)},
        {"texcoord", texture_coordinates},
        {"geomcolor", vertex_color},
        {"geompropvalue", primvar("geomprop", "default")},
        {"UsdPrimvarReader", primvar("varname", "fallback")},
        {"viewdirection",
         [](Call& call) {
             const Values world = view_direction(call.graph);
             const bool is_world = call.text("space").empty() || space_of(call) == Space::world;
             return is_world ? world : normalize(call.graph.vector_to(Space::object, world));
         }},
        {"facingratio", facing_ratio},
        {"time", zero},
        {"frame", zero},

        {"transformpoint", transform(&MaterialGraph::point_to, {})},
        {"transformvector", transform(&MaterialGraph::vector_to, {})},
        {"transformnormal", transform(&MaterialGraph::normal_to, {0, 0, 1})},
        {"normalize", [](Call& call) { return normalize(first(call.get("in"), call.size)); }},
        {"magnitude", [](Call& call) { return Values{length(call.get("in"))}; }},
        {"distance", [](Call& call) { return Values{length(call.get("in1") - call.get("in2"))}; }},
        {"dotproduct", [](Call& call) { return Values{dot(call.get("in1"), call.get("in2"))}; }},
        {"crossproduct", [](Call& call) { return cross(call.get("in1"), call.get("in2")); }},
        {"rotate2d",
         [](Call& call) {
             return rotated(call.vector("in", {0, 0}), in_radians(call.number("amount")));
         }},
        {"rotate3d",
         [](Call& call) {
             return rotated(call.vector("in", {0, 0, 0}), in_radians(call.number("amount")),
                            normalize(call.vector("axis", {0, 1, 0})));
         }},
        {"place2d", place_2d},
        {"UsdTransform2d", usd_transform_2d},
        {"reflect",
         [](Call& call) {
             const Values in = call.vector("in", {1, 0, 0}), n = call.normal();
             return in - n * (dot(in, n) * 2);
         }},
        {"refract", refracted},

        {"normalmap", normal_map},
        {"heighttonormal",
         [](Call& call) {
             return height_normal(call.graph, call.number("in"), call.number("scale", 1),
                                  call.texcoord()) *
                        0.5f +
                    0.5f;
         }},
        {"bump", [](Call& call) {
             const Value height = call.number("height");
             return scaled_normal(
                 call, height_normal(call.graph, height, height.like(1), call.graph.uv()));
         }}};
}

}  // namespace matprev::materialx
