// The part of Scene that serves users' shaders: moved vertices and further passes.
#include <fmt/format.h>

#include "scene/scene.h"

namespace matprev {
namespace {

constexpr int sphere_segments = 96;
/// In sizes of the mesh at rest. Framing a few vertices that fly farther would show nothing.
constexpr float max_framed_reach = 5;

struct SeparateMesh : TracedMesh {
    std::shared_ptr<const TracedMesh> source;  ///< Kept, since its address is in the cache's key.
};

std::shared_ptr<const TracedMesh> separated(const std::shared_ptr<const TracedMesh>& mesh,
                                            std::optional<uint32_t> slot, Cache& cache) {
    return cache.get(fmt::format("separate {} {}", fmt::ptr(mesh.get()), slot.value_or(-1)), [&] {
        return SeparateMesh{TracedMesh(separate_triangles(mesh->mesh, slot)), mesh};
    });
}

}  // namespace

/// Notes what the shaders of the next object ask for, and returns the mesh that it needs.
std::shared_ptr<const TracedMesh> Scene::prepare_passes(const PlacedObject& placed,
                                                        std::shared_ptr<const TracedMesh> mesh,
                                                        std::span<const Slot> slots) {
    Moving moving{objects_.size(), {}};
    for (uint32_t i = 0; i < slots.size(); ++i) {
        moving.programs.push_back(slots[i].vertex_shift);
        for (const Slot& pass : slots[i].further_passes) {
            const auto faces = slots.size() > 1 ? separated(mesh, i, cache_) : mesh;
            if (!faces || !faces->mesh.triangles.empty())
                overlays_.push_back({placed, faces, pass});
        }
    }
    if (std::ranges::none_of(slots, &Slot::vertex_shift)) return mesh;
    moving_.push_back(moving);
    if (!mesh) {
        mesh = placed.geometry == Geometry::sphere
                   ? built_in_mesh(Shape::sphere, sphere_segments)
                   : cache_.get("grid", [] { return TracedMesh(make_grid()); });
    }
    return separated(mesh, {}, cache_);
}

/// Frames the shapes that the meshes take in the course of a turn. The camera that their shaders
/// see meanwhile is that of the layout for the meshes at rest.
Layout Scene::lay_out_moved(const SceneSpec& spec) const {
    std::vector<PlacedObject> shapes = placed_;
    std::vector<Frame> frames;
    for (const double degrees : {0, 70, 150, 220, 290}) {
        const auto moved = frames.emplace_back(frame(degrees)).moved_meshes();
        for (size_t i = 0; i < moving_.size(); ++i) {
            if (max_component(moved[i]->mesh.half_size) > max_framed_reach) continue;
            const size_t object = moving_[i].object;
            (degrees == 0 ? shapes[object] : shapes.emplace_back(placed_[object])).mesh =
                &moved[i]->mesh;
        }
    }
    return lay_out(spec, shapes);
}

}  // namespace matprev
