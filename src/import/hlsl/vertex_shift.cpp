#include "import/hlsl/vertex_shift.h"

#include <algorithm>
#include <cmath>

#include "import/hlsl/runner.h"

namespace matprev {
namespace {

/// Most vertex stages come to the usual position by a route of their own, so the shift is 0 only up
/// to rounding. This tries a first corner, which `seed` varies, of an object at the origin.
bool is_nonzero(Value distance, float seed) {
    Graph& graph = *distance.graph;
    std::map<uint32_t, Value> replaced;
    const auto set = [&](Register start, std::initializer_list<float> numbers) {
        for (const float number : numbers)
            replaced[graph.inputs(start++, 1)[0].id] = graph.constant(number);
    };
    set(InputRegister::object_to_world, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0});
    set(InputRegister::world_to_object, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0});
    set(InputRegister::world_to_view, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -5});
    set(InputRegister::screen, {100, 100, 100});
    set(InputRegister::turn, {std::fmod(seed, 1.0f)});
    set(InputRegister::eye, {0, 0, 5});
    set(InputRegister::facing, {1});
    const float x = sin(seed) * cos(3 * seed), y = cos(seed), z = sin(seed) * sin(3 * seed);
    const float u = std::fmod(7 * seed, 1.0f), v = std::fmod(11 * seed, 1.0f);
    set(InputRegister::corners, {x, y, z, x, y, z, z, 0, -x, 1, u, v, 0, 0, u, v, 1, 1, 1, 1});
    return !(graph.substitute(distance, replaced).constant().value_or(1) < 1e-5f);
}

}  // namespace

Expression vertex_shift(const UserShader& shader, const CompiledShader& compiled) {
    if (!compiled.base.harness.has_vertex_stage) return {};
    const auto graph = std::make_shared<MaterialGraph>();
    graph->place = compiled.place;
    graph->in_shading_space = true;
    Values shifts =
        Runner(shader, *graph).run(compiled.base, {.faceted = true}).at("matprev_shifts");
    const Value distance = length(first(shifts, 3));
    if (std::ranges::none_of(std::array{0.37f, 1.13f, 1.91f, 2.71f, 3.89f, 5.27f},
                             [&](float seed) { return is_nonzero(distance, seed); }))
        return {};
    for (const size_t x : {0, 3, 6}) shifts[x] = -shifts[x];
    return {graph, shifts};
}

}  // namespace matprev
