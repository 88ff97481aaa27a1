#pragma once

#include "scene/assets.h"
#include "scene/clusters.h"
#include "scene/displacement.h"
#include "scene/layout.h"
#include "scene/lighting.h"
#include "scene/materials.h"
#include "scene/moving_mesh.h"

namespace matprev {

/// A scene at one angle of the turntable. It points into its Scene.
class Frame {
public:
    Frame(const FrameView& view, std::vector<ObjectView> objects, std::vector<LightView> lights,
          std::vector<std::shared_ptr<const MovedMesh>> moved)
        : view_(view),
          objects_(std::move(objects)),
          clusters_(cluster_objects(objects_)),
          lights_(std::move(lights)),
          moved_(std::move(moved)) {}

    FrameView view() const {
        FrameView view = view_;
        view.objects = objects_;
        view.clusters = clusters_;
        view.lights = lights_;
        return view;
    }

    std::span<const std::shared_ptr<const MovedMesh>> moved_meshes() const { return moved_; }

private:
    FrameView view_;
    std::vector<ObjectView> objects_;
    std::vector<Cluster> clusters_;
    std::vector<LightView> lights_;
    std::vector<std::shared_ptr<const MovedMesh>> moved_;
};

/// Everything that the kernel reads, built once however many frames are rendered.
class Scene {
public:
    Scene(const SceneSpec& spec, const Assets& assets, const KernelApi& kernel, Cache& cache);
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    /// For a `spec` that differs only in its materials.
    void set_materials(const SceneSpec& spec, const Assets& assets);

    /// Turned anticlockwise about +Y, seen from above.
    Frame frame(double degrees) const;

    const Layout& layout() const { return layout_; }

private:
    /// A material on one slot of a mesh, and what it asks of the mesh.
    struct Slot {
        MaterialView material;
        MaterialTraits needs{};
        // What a user's shader adds.
        const GraphView* vertex_shift = nullptr;
        bool depth_pre_pass = false;
        std::vector<Slot> further_passes{};
    };

    /// An object whose vertices a shader moves, with the program of each slot.
    struct Moving {
        size_t object;
        std::vector<const GraphView*> programs;
    };

    /// A further pass of a shader, over the faces of one slot or of all.
    struct Overlay {
        PlacedObject placed;
        std::shared_ptr<const TracedMesh> mesh;
        Slot pass;
    };

    Slot add_material(const MaterialSpec& material);
    void add_object(const ObjectSpec& spec, const ObjectAssets& assets,
                    const Displacement& displacement);
    void add_core(const ObjectSpec& ball);
    void add_pedestal(const Transform& placement);
    void add_shadow_catcher(const Transform& pedestal);
    void add_reference_balls();
    ObjectView& place(PlacedObject placed, std::shared_ptr<const TracedMesh> mesh,
                      std::span<const Slot> slots);
    std::shared_ptr<const TracedMesh> prepare_passes(const PlacedObject& placed,
                                                     std::shared_ptr<const TracedMesh> mesh,
                                                     std::span<const Slot> slots);
    Layout lay_out_moved(const SceneSpec& spec) const;
    std::shared_ptr<const TracedMesh> built_in_mesh(Shape shape, int segments);

    KernelApi kernel_;
    Cache& cache_;
    RenderSettings settings_;
    double fov_degrees_, material_units_ = 1;
    Spin spin_;
    Materials materials_;
    Lighting lighting_;
    Layout layout_;
    std::vector<std::shared_ptr<const TracedMesh>> framed_;  ///< The meshes that the layout is for.
    std::vector<std::shared_ptr<const TracedMesh>> meshes_;
    std::vector<PlacedObject> placed_;
    std::vector<ObjectView> objects_;  ///< Each frame fills in their transforms.
    std::vector<SurfaceView> surfaces_;
    std::vector<Moving> moving_;
    bool framed_moved_ = false;      ///< The layout is for moved vertices.
    std::vector<Overlay> overlays_;  ///< They wait until the layout is done.
};

}  // namespace matprev
