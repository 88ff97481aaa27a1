#include "kernel/graph/vertices.h"

#include <algorithm>

#include "kernel/graph/points.h"

namespace matprev {

void shift_vertices(const FrameView& frame, const ObjectView& object, uint32_t slot,
                    const GraphView& program, Float3* shifts) noexcept {
    Interpreter interpreter;
    GraphPoints points(interpreter, program.parameters, {program.textures, *program.faults}, frame,
                       object, 1);
    const std::span all(object.mesh.triangles, object.mesh.triangle_count);
    const auto is_wanted = [&](const Triangle& triangle) {
        return object.mesh.single_slot || triangle.slot == slot;
    };
    for (size_t first = 0; first < all.size(); first += lanes) {
        const auto triangles = all.subspan(first, min(all.size() - first, lanes));
        if (std::ranges::none_of(triangles, is_wanted)) continue;
        points.set_triangles(0, min(UInt::counting_from(first), uint32_t(all.size() - 1)));
        interpreter.run(Section::point, 1);
        for (size_t corner = 0; corner < 3; ++corner) {
            const Vec3 shift = points.finite(Section::point, 3 * corner, 0);
            std::array<float, lanes> x, y, z;
            shift.x.store(x.data());
            shift.y.store(y.data());
            shift.z.store(z.data());
            for (size_t i = 0; i < triangles.size(); ++i) {
                if (is_wanted(triangles[i]))
                    shifts[triangles[i].vertices[corner]] = {x[i], y[i], z[i]};
            }
        }
    }
}

}  // namespace matprev
