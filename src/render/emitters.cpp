#include "render/emitters.h"

namespace matprev {
namespace {

double area_of(const Emitter& shape) {
    if (shape.radius > 0) return 4 * pi * square(double(shape.radius));
    return length(cross(Double3(shape.first_edge), Double3(shape.second_edge))) / 2;
}

/// A stretched sphere is left for bounced rays to find.
void add_analytic(const ObjectView& object, uint32_t surface, std::vector<Emitter>& shapes) {
    const auto& [x, y, z, origin] = object.to_world;
    const Float3 radii(length(x), length(y), length(z));
    if (object.geometry == Geometry::plane) {
        shapes.push_back({origin - x - z, surface, x * 2, 0, z * 2});
        shapes.push_back({origin + x + z, surface, x * -2, 0, z * -2});
    } else if (object.geometry == Geometry::sphere &&
               max_component(radii) < 1.001f * min_component(radii)) {
        shapes.push_back({origin, surface, {}, radii.x, {}});
    }
}

}  // namespace

EmitterTable list_emitters(const FrameView& frame, std::span<SurfaceOptics> optics) {
    EmitterTable table;
    const auto glows = [&](uint32_t surface) { return optics[surface].emission > 0; };
    for (const ObjectView& object : frame.objects) {
        if (glows(object.first_surface)) add_analytic(object, object.first_surface, table.shapes);
    }
    for_each_triangle(frame, glows, [&](uint32_t index, uint32_t surface, const auto& corners) {
        table.shapes.push_back(
            {corners[0], surface, corners[1] - corners[0], 0, corners[2] - corners[0], index});
    });
    std::erase_if(table.shapes, [](const Emitter& shape) { return area_of(shape) < 1e-24; });
    if (table.shapes.empty()) return table;

    // A surface is picked by the root of its power, so that a backdrop does not starve a bulb.
    std::vector<double> areas(optics.size());
    for (const Emitter& shape : table.shapes) areas[shape.surface] += area_of(shape);
    double total = 0;
    for (size_t i = 0; i < optics.size(); ++i) total += sqrt(areas[i] * optics[i].emission);
    for (size_t i = 0; i < optics.size(); ++i) {
        if (areas[i] > 0)
            optics[i].emitter_density = float(sqrt(optics[i].emission / areas[i]) / total);
    }
    double before = 0;
    for (const Emitter& shape : table.shapes) {
        table.chance_before.push_back(float(before));
        before += area_of(shape) * optics[shape.surface].emitter_density;
    }
    return table;
}

}  // namespace matprev
