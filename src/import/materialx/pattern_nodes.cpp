// Noises, ramps and shapes.

#include <fmt/format.h>

#include <numbers>

#include "import/materialx/formulas.h"

namespace matprev::materialx {
namespace {

using Function = NodeTable::mapped_type;
/// Texture coordinates for a node of two dimensions, and the position for one of three.
using Domain = Values (Call::*)();

constexpr int max_octaves = 16;

/// One channel or three, at a point of two dimensions or three.
Values noise(Op op, const Values& p, bool three_channels) {
    const uint32_t variant =
        (p.size() == 3 ? Noise::solid : 0) | (three_channels ? Noise::three_channels : 0);
    return first(p[0].graph->fetch(op, p[0], p[1], component(p, 2), variant),
                 three_channels ? 3 : 1);
}

Values shifted(const Values& p, const Rgb& by) {
    return p + first({p[0].like(by.x), p[0].like(by.y), p[0].like(by.z)}, p.size());
}

Function perlin(Domain domain) {
    return [=](Call& call) {
        const Values p = (call.*domain)();
        Values result = noise(Op::perlin, p, call.size > 1);
        if (call.size == 4) result.push_back(noise(Op::perlin, shifted(p, {19, 73, 29}), false)[0]);
        return result * call.get("amplitude", 1) + call.get("pivot");
    };
}

Values octaves_of(Call& call, Values p, bool three_channels) {
    const int octaves = call.integer("octaves", 3);
    if (octaves > max_octaves)
        call.warn(fmt::format("{} gets only {} octaves", describe(call.node.element), max_octaves));
    const Value lacunarity = call.number("lacunarity", 2), diminish = call.number("diminish", 0.5f);
    Values sum = call.graph.constant({0});
    Value weight = diminish.like(1);
    for (int octave = 0; octave < min(octaves, max_octaves); ++octave) {
        sum = sum + noise(Op::perlin, p, three_channels) * weight;
        weight = weight * diminish;
        p = p * lacunarity;
    }
    return first(sum, three_channels ? 3 : 1);
}

Function fractal(Domain domain) {
    return [=](Call& call) {
        const Values p = (call.*domain)();
        Values result = octaves_of(call, p, call.size > 2);
        if (call.size % 2 == 0)
            result.push_back(octaves_of(call, shifted(p, {19, 193, 17}), false)[0]);
        return result * call.get("amplitude", 1);
    };
}

/// Worley 1996: the distances to the `count` nearest of one random point in each cell, or for style
/// 1 a random value for the nearest.
Values worley(Call& call, const Values& p, size_t count) {
    const Value jitter = call.number("jitter", 1);
    const Values cell = each(Op::floor, p), within = p - cell;
    Values nearest(count, jitter.like(1e6f)), toward_nearest = within;
    for (int i = 0; i < (p.size() == 3 ? 27 : 9); ++i) {
        const Rgb step = Rgb(Vector3<int>(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1));
        const Values random = first(noise(Op::cell_noise, shifted(cell, step), true), p.size());
        const Values toward =
            random * jitter + shifted(0.5f - Values{jitter * 0.5f} - within, step);
        Value distance = dot(toward, toward);
        toward_nearest = choose(less(distance, nearest[0]), toward, toward_nearest);
        for (Value& kept : nearest) {
            const Value closer = minimum(kept, distance);
            distance = maximum(kept, distance);
            kept = closer;
        }
    }
    return call.integer("style") == 1 ? noise(Op::cell_noise, p + toward_nearest, count > 1)
                                      : each(Op::sqrt, nearest);
}

Function unified_noise(Domain domain) {
    return [=](Call& call) {
        const Values given = (call.*domain)();
        const Values p = first(given * call.get("freq", 1) + call.get("offset"), given.size());
        // For the noises that have no jitter, it turns the pattern.
        const Value degrees = (call.number("jitter", 1) - 1) * 90000;
        const Values turned = p.size() == 2 ? rotated(p, in_radians(degrees))
                                            : rotated(p, in_radians(degrees),
                                                      normalize(call.graph.constant({0.1f, 1, 0})));
        const Values kinds{
            noise(Op::perlin, turned, false)[0] * 0.5f + 0.5f,
            noise(Op::cell_noise, turned, false)[0], worley(call, p, 1)[0],
            octaves_of(call, p.size() == 2 ? Values{p[0], p[1], degrees} : turned, false)[0]};
        const Value low = call.number("outmin"), high = call.number("outmax", 1);
        const Value result = mix(low, high, component(kinds, size_t(max(call.integer("type"), 0))));
        return Values{choose(call.number("clampoutput", 1), clamped(result, low, high), result)};
    };
}

Value random_number(Value key, Value seed, Value low, Value high) {
    return mix(low, high, noise(Op::cell_noise, {key, seed}, false)[0]);
}

Values random_float(Call& call) {
    const std::optional<Origin> in = call.input("in");
    const bool is_whole = in && text_of(in->port.element, "type") == "integer";
    return {random_number(call.number("in") * (is_whole ? 1.0f : 4096.0f), call.number("seed"),
                          call.number("min"), call.number("max", 1))};
}

Values random_color(Call& call) {
    const auto part = [&](std::string_view name, float stream, float low) {
        return random_number(call.number("in") * 4096, call.number("seed") + stream,
                             call.number(fmt::format("{}low", name), low),
                             call.number(fmt::format("{}high", name), 1));
    };
    return hsv_to_rgb(
        {part("hue", 414, 0), part("saturation", 1523, 0.825f), part("brightness", 1814, 1)});
}

/// From `low` to `high` along one axis of the texture coordinates, gradually or in a step.
Function two_sided(const char* low, const char* high, size_t axis, bool is_split) {
    return [=](Call& call) {
        const Value x = call.texcoord()[axis];
        return mix(call.get(low), call.get(high),
                   is_split ? less(call.number("center", 0.5f), x) : saturate(x));
    };
}

Values ramp_of_corners(Call& call) {
    const Values at = saturate(call.texcoord());
    return mix(mix(call.get("valuebl"), call.get("valuebr"), at[0]),
               mix(call.get("valuetl"), call.get("valuetr"), at[0]), at[1]);
}

Values ramp(Call& call) {
    const Values uv = call.texcoord(), centred = uv - 0.5f;
    const Values shapes{uv[0], apply(Op::atan2, centred[0], centred[1]) / (2 * pi) + 0.5f,
                        length(centred) * std::numbers::sqrt2_v<float>,
                        maximum(absolute(centred[0]), absolute(centred[1])) * 2};
    const Value x = component(shapes, size_t(max(call.integer("type"), 0)));
    const int interpolation = call.integer("interpolation", 1),
              count = call.integer("num_intervals", 2);
    Value start = call.number("interval1");
    Values from = call.vector("color1", {0, 0, 0, 1}), result = from;
    for (int stop = 2; stop <= 10; ++stop) {
        const Value end = call.number(fmt::format("interval{}", stop), 1);
        const Values to = call.get(fmt::format("color{}", stop), 1);
        const Values shares{saturate((x - start) / (end - start)), smooth_step(x, start, end),
                            negation(less(x, end))};
        if (stop <= count)
            result = choose(less(start, x),
                            mix(from, to, shares[size_t(std::clamp(interpolation, 0, 2))]), result);
        start = end;
        from = to;
    }
    return result;
}

// Shapes are 1 where `p` is inside them, and lie around the origin.
using Shape = Value (*)(const Values& p, Value radius);

Value circle(const Values& p, Value radius) {
    return apply(Op::less_equal, dot(p, p), radius * radius);
}

Value cloverleaf(const Values& p, Value radius) {
    const Values folded = each(Op::absolute, p) * 2;
    return circle({maximum(folded[0], folded[1]) - radius, minimum(folded[0], folded[1])}, radius);
}

/// `radius` reaches the upright sides.
Value hexagon(const Values& p, Value radius) {
    const Value x = absolute(p[0]), y = absolute(p[1]);
    return apply(Op::less_equal, maximum(x, x * 0.5f + y * 0.866025f), radius);
}

Value segment(const Values& p, const Values& from, const Values& to, Value radius) {
    const Values along = to - from, offset = p - from;
    return circle(offset - along * saturate(dot(offset, along) / dot(along, along)), radius);
}

Function single(Shape shape) {
    return [=](Call& call) {
        return Values{shape(call.texcoord() - call.get("center"), call.number("radius", 0.5f))};
    };
}

Values tile_coordinates(Call& call, float tiling = 1) {
    return call.texcoord() * call.get("uvtiling", tiling) - call.get("uvoffset");
}

/// Where every other row of this height moves by half a tile.
Value staggered(const Values& p, float row_height) {
    return p[0] + less(p[1].like(row_height), modulo(p[1], 2 * row_height)) * 0.5f;
}

/// From -1 to 1 across a tile.
Values within_tile(const Values& p) { return componentwise(fraction_of, p) * 2 - 1; }

Function tiled(Shape shape, float row_height) {
    return [=](Call& call) {
        const Values p = tile_coordinates(call);
        const Value size = call.number("size", 0.5f), x = fraction_of(staggered(p, row_height)),
                    y = modulo(p[1], row_height);
        const Value packed = maximum(shape({minimum(x, 1 - x), y}, size / 2),
                                     shape({x - 0.5f, row_height - y}, size / 2));
        return Values{choose(call.number("staggered"), packed, shape(within_tile(p), size))};
    };
}

Values within_brick(Call& call) {
    const Values p = tile_coordinates(call);
    return each(Op::absolute,
                within_tile({choose(call.number("staggered"), staggered(p, 1), p[0]), p[1]}));
}

}  // namespace

NodeTable pattern_nodes() {
    constexpr Domain flat = &Call::texcoord, solid = &Call::position;
    return {
        {"noise2d", perlin(flat)},
        {"noise3d", perlin(solid)},
        {"fractal2d", fractal(flat)},
        {"fractal3d", fractal(solid)},
        {"cellnoise2d", [](Call& call) { return noise(Op::cell_noise, call.texcoord(), false); }},
        {"cellnoise3d", [](Call& call) { return noise(Op::cell_noise, call.position(), false); }},
        {"worleynoise2d", [](Call& call) { return worley(call, call.texcoord(), call.size); }},
        {"worleynoise3d", [](Call& call) { return worley(call, call.position(), call.size); }},
        {"unifiednoise2d", unified_noise(flat)},
        {"unifiednoise3d", unified_noise(solid)},
        {"randomfloat", random_float},
        {"randomcolor", random_color},

        {"ramplr", two_sided("valuel", "valuer", 0, false)},
        {"ramptb", two_sided("valueb", "valuet", 1, false)},
        {"splitlr", two_sided("valuel", "valuer", 0, true)},
        {"splittb", two_sided("valueb", "valuet", 1, true)},
        {"ramp4", ramp_of_corners},
        {"ramp", ramp},

        {"circle", single(circle)},
        {"cloverleaf", single(cloverleaf)},
        {"hexagon", single(hexagon)},
        {"line",
         [](Call& call) {
             return Values{segment(
                 call.texcoord() - call.get("center"), call.vector("point1", {0.25f, 0.25f}),
                 call.vector("point2", {0.75f, 0.75f}), call.number("radius", 0.1f))};
         }},
        {"tiledcircles", tiled(circle, 0.866025f)},
        {"tiledcloverleafs", tiled(cloverleaf, 0.5f)},
        {"tiledhexagons", tiled(hexagon, 0.866025f)},
        {"checkerboard",
         [](Call& call) {
             const Values cell = each(Op::floor, tile_coordinates(call, 8));
             return mix(call.get("color2"), call.get("color1", 1), modulo(cell[0] + cell[1], 2));
         }},
        {"grid",
         [](Call& call) {
             const Values p = within_brick(call);
             return Values{less(1 - call.number("thickness", 0.05f), maximum(p[0], p[1]))};
         }},
        {"crosshatch", [](Call& call) {
             return Values{segment(within_brick(call), call.graph.constant({0, 0}),
                                   call.graph.constant({1, 1}), call.number("thickness", 0.05f))};
         }}};
}

}  // namespace matprev::materialx
