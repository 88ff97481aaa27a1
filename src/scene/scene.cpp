#include "scene/scene.h"

#include <fmt/format.h>

#include <utility>

#include "import/hlsl/shader_material.h"
#include "mesh/ball.h"
#include "mesh/shapes.h"
#include "scene/studio.h"

namespace matprev {
namespace {

/// Smooth at full frame, unless the model is there to show its vertices.
int default_segments(Shape shape, const MaterialSpec& material) {
    const bool per_vertex = material.model->per_vertex;
    if (is_displaced(material) && !per_vertex) return 128;
    if (shape != Shape::sphere && shape != Shape::plane) return per_vertex ? 32 : 96;
    return per_vertex ? 24 : 0;
}

Mesh make_shape(Shape shape, int segments) {
    switch (shape) {
        case Shape::plane: return make_plane();
        case Shape::ball: return make_ball(segments);
        case Shape::cube: return make_cube();
        case Shape::cloth: return make_cloth(segments);
        default: return make_sphere(segments);
    }
}

/// The largest world coordinates that go into a point of the object.
Float3 magnitude_of(const Transform& to_world, const Double3& half_size) {
    const Transform sizes{abs_each(to_world.x), abs_each(to_world.y), abs_each(to_world.z),
                          abs_each(to_world.origin)};
    return Float3(sizes.point(half_size));
}

}  // namespace

Scene::Scene(const SceneSpec& spec, const Assets& assets, const KernelApi& kernel, Cache& cache)
    : kernel_(kernel),
      cache_(cache),
      fov_degrees_(spec.camera.zoomed_fov_degrees()),
      spin_(spec.turntable.spin),
      materials_({}, spec.render.color_space),
      lighting_(spec, assets, cache) {
    set_materials(spec, assets);
}

void Scene::set_materials(const SceneSpec& spec, const Assets& assets) {
    const bool laid_out = !placed_.empty() && !framed_moved_;
    settings_ = spec.render;
    materials_ = Materials(assets.textures, spec.render.color_space);
    meshes_.clear();
    placed_.clear();
    objects_.clear();
    surfaces_.clear();
    moving_.clear();
    const Displacement displacement(assets, settings_, kernel_, cache_);
    for (size_t i = 0; i < spec.objects.size(); ++i)
        add_object(spec.objects[i], assets.objects[i], displacement);

    // A material can ask for another mesh, as a per-vertex model does.
    if (!laid_out || meshes_ != framed_) layout_ = lay_out(spec, placed_);
    framed_ = meshes_;
    framed_moved_ = !moving_.empty();
    if (framed_moved_) layout_ = lay_out_moved(spec);
    for (const Overlay& overlay : std::exchange(overlays_, {})) {
        ObjectView& view = place(overlay.placed, overlay.mesh, std::array{overlay.pass});
        view.cutout = view.camera_only = true;
        view.subject = !overlay.placed.backdrop;
    }
    material_units_ = spec.sized_like_ball ? ball_size / layout_.size : spec.material_units;
    if (layout_.pedestal && spec.shadow_catcher) {
        add_shadow_catcher(*layout_.pedestal);
    } else if (layout_.pedestal) {
        add_pedestal(*layout_.pedestal);
    }
    if (spec.reference_balls) add_reference_balls();
}

Scene::Slot Scene::add_material(const MaterialSpec& material) {
    Slot slot{materials_.add(material), material.traits()};
    slot.needs.cutout = slot.material.cutout = slot.material.cutout || slot.needs.cutout;
    slot.needs.oriented = slot.material.oriented = slot.material.oriented || slot.needs.oriented;
    if (!material.shader) return slot;
    slot.vertex_shift = materials_.add_vertex_shift(material);
    if (slot.vertex_shift != nullptr && (slot.vertex_shift->parameters.uses & Uses::tangent) != 0)
        slot.needs.oriented = true;
    slot.depth_pre_pass = material.shader->shader.lab.depth_pre_pass;
    for (const MaterialSpec& pass : material.shader->further_passes)
        slot.further_passes.push_back(add_material(pass));
    return slot;
}

void Scene::add_object(const ObjectSpec& spec, const ObjectAssets& assets,
                       const Displacement& displacement) {
    std::vector<Slot> slots;
    slots.reserve(assets.materials.size());
    for (const MaterialSpec& material : assets.materials) slots.push_back(add_material(material));

    if (!assets.model) {
        const MaterialSpec& material = assets.materials.front();
        const int segments =
            spec.segments > 0 ? spec.segments : default_segments(spec.shape, material);
        const auto mesh = segments == 0 ? nullptr
                                        : displacement.apply(built_in_mesh(spec.shape, segments),
                                                             std::array{&material});
        const Geometry geometry = spec.shape == Shape::plane ? Geometry::plane : Geometry::sphere;
        place({geometry, nullptr, spec.transform, spec.backdrop}, mesh, slots).subject =
            !spec.backdrop;
        if (spec.shape == Shape::ball) add_core(spec);
        return;
    }
    for (const auto& [index, transform] : assets.model->instances) {
        std::vector<Slot> own;
        std::vector<const MaterialSpec*> materials;
        for (const size_t slot : assets.materials_of(index)) {
            own.push_back(slots[slot]);
            materials.push_back(&assets.materials[slot]);
        }
        place({Geometry::mesh, nullptr, spec.transform * transform, spec.backdrop},
              displacement.apply(assets.model->meshes[index], materials), own)
            .subject = !spec.backdrop;
    }
}

void Scene::add_core(const ObjectSpec& ball) {
    MaterialSpec grey(kernel_.models, "lambert");
    grey["color"].constant = core_color;
    ObjectView& core =
        place({Geometry::sphere, nullptr, ball.transform * ball_core(), ball.backdrop}, nullptr,
              std::array{add_material(grey)});
    core.subject = !ball.backdrop;
    core.is_core = true;
}

void Scene::add_pedestal(const Transform& placement) {
    MaterialSpec rim(kernel_.models, "lambert");
    rim["color"].constant = rim_color;
    const PlacedObject placed{Geometry::disc, nullptr, placement};
    const bool gamma = settings_.color_space == ColorSpace::gamma;
    const auto dial = cache_.get(fmt::format("dial {} {}", gamma, settings_.exact), [&] {
        Image image = paint_dial();
        if (gamma) {
            for (Rgba& texel : image.pixels) texel.rgb = encode_srgb(texel.rgb);
        }
        return Texture(std::move(image), mips_for(settings_));
    });
    place(placed, nullptr, std::array{Slot{materials_.add_painted(dial, kernel_.models)}});
    place(placed, cache_.get("pedestal", [] { return TracedMesh(make_pedestal_rim()); }),
          std::array{add_material(rim)});
}

/// To all but the camera it is a grey floor, so the subject is lit as if it stood.
void Scene::add_shadow_catcher(const Transform& pedestal) {
    MaterialSpec floor(kernel_.models, "lambert");
    floor["color"].constant = Rgb(0.16f);
    place({Geometry::disc, nullptr, pedestal * scaling(Double3(20)), true}, nullptr,
          std::array{add_material(floor)})
        .catches_shadows = true;
}

/// They hang in the top left corner, so close to the camera that they shade nothing.
void Scene::add_reference_balls() {
    MaterialSpec grey(kernel_.models, "lambert"), chrome(kernel_.models, "openpbr");
    grey["color"].constant = Rgb(0.18f);
    chrome["base_color"].constant = chrome["base_metalness"].constant = Rgb(1);
    chrome["specular_roughness"].constant = Rgb(0);

    const double distance = 0.05 * layout_.unit;
    const double top = distance * std::tan(radians(fov_degrees_ / 2));
    const double left = -top * settings_.width / settings_.height;
    const double radius = 0.09 * min(top, -left);
    Double3 center(left + 1.4 * radius, top - 1.4 * radius, -distance);
    for (const MaterialSpec& material : {grey, chrome}) {
        PlacedObject ball{Geometry::sphere, nullptr,
                          layout_.camera * translation(center) * scaling(Double3(radius))};
        ball.follows_camera = true;
        place(ball, nullptr, std::array{add_material(material)});
        center.x += 2.4 * radius;
    }
}

std::shared_ptr<const TracedMesh> Scene::built_in_mesh(Shape shape, int segments) {
    return cache_.get(fmt::format("shape {} {}", int(shape), segments),
                      [&] { return TracedMesh(make_shape(shape, segments)); });
}

/// `mesh`, if there is one, takes the place of the analytic shape.
ObjectView& Scene::place(PlacedObject placed, std::shared_ptr<const TracedMesh> mesh,
                         std::span<const Slot> slots) {
    mesh = prepare_passes(placed, mesh, slots);
    std::vector<MaterialTraits> needs(slots.size());
    std::ranges::transform(slots, needs.begin(), &Slot::needs);
    ObjectView view;
    view.cutout = std::ranges::any_of(needs, &MaterialTraits::cutout);
    view.nearest_only = std::ranges::all_of(slots, &Slot::depth_pre_pass);
    if (mesh) {
        view.mesh = mesh->view(needs, settings_);
        view.to_original = mesh->mesh.to_original.rounded();
        placed = {Geometry::mesh, &mesh->mesh, placed.transform * mesh->mesh.to_original,
                  placed.backdrop};
        meshes_.push_back(mesh);
    }
    view.geometry = placed.geometry;
    view.first_surface = uint32_t(surfaces_.size());
    for (const Slot& slot : slots) surfaces_.push_back({uint32_t(objects_.size()), slot.material});
    placed_.push_back(placed);
    return objects_.emplace_back(view);
}

Frame Scene::frame(double degrees) const {
    const Transform turn =
        translation(layout_.pivot) * rotation_y(degrees) * translation(-layout_.pivot);
    const auto turn_if = [&](Spin spin) { return spin == spin_ ? turn : Transform(); };
    const Transform camera = turn_if(Spin::camera) * layout_.camera;
    const Transform to_kernel = scaling(Double3(1 / layout_.unit)) * translation(-camera.origin);

    std::vector<ObjectView> objects = objects_;
    for (size_t i = 0; i < objects.size(); ++i) {
        const PlacedObject& placed = placed_[i];
        const Transform moved = placed.backdrop
                                    ? Transform()
                                    : turn_if(placed.follows_camera ? Spin::camera : Spin::object);
        const Transform to_world = to_kernel * (moved * placed.transform);
        const Double3 shape_size(1, placed.geometry == Geometry::sphere ? 1 : 0, 1);
        objects[i].to_world = to_world.rounded();
        objects[i].to_object = to_world.inverse().rounded();

        objects[i].magnitude = magnitude_of(
            to_world, placed.mesh != nullptr ? Double3(placed.mesh->half_size) : shape_size);
    }

    const double pixel = 2 * std::tan(radians(fov_degrees_ / 2)) / settings_.height;
    const Transform lights = to_kernel * turn_if(Spin::lights);
    FrameView view;
    view.settings = settings_;
    // The cache is finest over what fills the picture at the pivot's distance.
    const double depth = max(dot(camera.origin - layout_.pivot, camera.z) / layout_.unit, 0.05);
    view.bounce_cache.focus = Float3(camera.z * -depth);
    view.bounce_cache.radius =
        float(0.5 * depth * pixel * sqrt(double(settings_.width) * settings_.height));
    view.origin = Float3(camera.origin);
    view.material_unit = float(layout_.unit * material_units_);
    view.unit = float(layout_.unit);
    view.camera = Transform{camera.x * pixel, camera.y * pixel, camera.z, {}}.rounded();
    // Samples cover the pixel between them, so each needs only its share.
    view.sample_solid_angle = float(square(pixel) / min(settings_.samples, 16));
    view.surfaces = surfaces_;
    view.environment = lighting_.environment(lights);
    view.turn = float(degrees / 360);

    std::vector<std::shared_ptr<const MovedMesh>> moved;
    for (const auto& [index, programs] : moving_) {
        ObjectView& object = objects[index];
        moved
            .emplace_back(
                std::make_shared<MovedMesh>(*placed_[index].mesh, programs, view, object, kernel_))
            ->replace(object.mesh);
        object.magnitude = object.magnitude * max(max_component(object.mesh.half_size), 1.0f);
    }
    return {view, std::move(objects), lighting_.lights(lights), std::move(moved)};
}

}  // namespace matprev
