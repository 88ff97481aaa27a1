#include "scene/layout.h"

namespace matprev {
namespace {

/// The share of the frame, across its tighter side, that the subject fills.
constexpr double fill = 0.92;

/// Instances multiply vertices at no other cost. Where they are many, their boxes fit nearly as
/// well.
bool has_too_many_vertices(std::span<const PlacedObject> objects) {
    size_t count = 0;
    for (const PlacedObject& object : objects)
        count += object.mesh != nullptr ? object.mesh->vertices.size() : 0;
    return objects.size() > 16 && count > 4'000'000;
}

/// Visits unit vectors that lie at most `highest` degrees from the horizon.
template <class Visit>
void for_each_direction(int highest, Visit visit) {
    for (int elevation = -highest; elevation <= highest; elevation += 10) {
        for (int azimuth = 0; azimuth < 360; azimuth += 10) visit(direction_at(azimuth, elevation));
    }
}

/// Visits points whose convex hull is that of the objects, or for round shapes very nearly.
template <class Visit>
void for_each_point(std::span<const PlacedObject> objects, Visit visit) {
    const bool by_boxes = has_too_many_vertices(objects);
    for (const PlacedObject& object : objects) {
        const auto emit = [&](const Double3& local) { visit(object.transform.point(local)); };
        if (object.geometry == Geometry::mesh && by_boxes) {
            const auto side = [](int bit) { return bit != 0 ? 1.0 : -1.0; };
            for (int i = 0; i < 8; ++i)
                emit(Double3(object.mesh->half_size) *
                     Double3(side(i & 1), side(i & 2), side(i & 4)));
        } else if (object.geometry == Geometry::mesh) {
            for (const Vertex& vertex : object.mesh->vertices) emit(Double3(vertex.position));
        } else if (object.geometry == Geometry::plane) {
            for (const Double3& corner : {Double3(1, 0, 1), {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}})
                emit(corner);
        } else {
            for_each_direction(object.geometry == Geometry::sphere ? 90 : 0, emit);
        }
    }
}

Bounds bounds_of(std::span<const PlacedObject> objects) {
    Bounds bounds;
    for_each_point(objects, [&](const Double3& p) { bounds.include(p); });
    return objects.empty() ? Bounds{Double3(-1), Double3(1)} : bounds;
}

/// How far the objects reach from `pivot` along `direction`, at any angle of the turntable.
double reach(std::span<const PlacedObject> objects, const Double3& pivot,
             const Double3& direction) {
    const auto across = [](const Double3& v) { return sqrt(square(v.x) + square(v.z)); };
    double farthest = objects.empty() ? length(direction) : -double(infinity);
    for_each_point(objects, [&](const Double3& p) {
        farthest =
            max(farthest, across(p - pivot) * across(direction) + (p.y - pivot.y) * direction.y);
    });
    return farthest;
}

Transform pedestal_under(std::span<const PlacedObject> objects, const Bounds& bounds,
                         const Double3& pivot) {
    const double radius = max(1.3 * reach(objects, pivot, {1, 0, 0}), 0.9 * bounds.half_size().y);
    // The gap keeps a flat underside from flickering through the top.
    return translation({pivot.x, bounds.lower.y - 2e-4 * radius, pivot.z}) *
           scaling(Double3(radius));
}

/// How far the camera must move along its own Y to have equal margins above and below the objects.
/// Their outline is that of a whole turn, in which each point is nearest and furthest once.
double off_center(std::span<const PlacedObject> objects, const Double3& pivot,
                  const Transform& camera) {
    const Double3 forward = normalize(Double3(camera.z.x, 0, camera.z.z));
    Double2 highest{-1e30, 1}, lowest{1e30, 1};  // Height and depth.
    for_each_point(objects, [&](const Double3& p) {
        const double radius = sqrt(square(p.x - pivot.x) + square(p.z - pivot.z));
        for (const double side : {-radius, radius}) {
            const Double3 offset = Double3(pivot.x, p.y, pivot.z) + forward * side - camera.origin;
            const Double2 seen{dot(offset, camera.y), -dot(offset, camera.z)};
            if (cross(seen, highest) > 0) highest = seen;
            if (cross(seen, lowest) < 0) lowest = seen;
        }
    });
    return (highest.x * lowest.y + lowest.x * highest.y) / (highest.y + lowest.y);
}

/// A point p is within the top of the frame when the camera's distance from its target is at least
/// dot(p - target, up / tan(fov / 2) + back), and likewise for the other edges.
Transform frame_camera(const SceneSpec& scene, std::span<const PlacedObject> objects,
                       const Double3& pivot) {
    const Transform axes =
        look_at(direction_at(scene.camera.azimuth_degrees, scene.camera.elevation_degrees), {});
    const double half_height = fill * std::tan(radians(scene.camera.fov_degrees / 2));
    const double half_width = half_height * scene.render.width / scene.render.height;
    const Double3 top = axes.z + axes.y / half_height, bottom = axes.z - axes.y / half_height;
    const Double3 side = axes.z + axes.x / half_width;
    const double to_top = reach(objects, pivot, top), to_bottom = reach(objects, pivot, bottom);

    // The target rises until the margins above and below are equal.
    const double limit =
        length(bounds_of(objects).half_size()) + abs(reach(objects, pivot, {0, 1, 0}));
    const double rise = std::clamp((to_top - to_bottom) / (top.y - bottom.y), -limit, limit);
    const double for_height = max(to_top - rise * top.y, to_bottom - rise * bottom.y);
    const double for_width = reach(objects, pivot, side) - rise * side.y;
    Transform camera = axes;
    camera.origin = pivot + Double3(0, rise, 0) + axes.z * max(for_height, for_width);
    // From further back, perspective enlarges the pedestal's near side less, so it would sit high.
    if (scene.pedestal && for_width > for_height)
        camera.origin += axes.y * off_center(objects, pivot, camera);
    return camera;
}

}  // namespace

Layout lay_out(const SceneSpec& scene, std::vector<PlacedObject> objects) {
    const auto is_backdrop = [](const PlacedObject& object) { return object.backdrop; };
    if (!std::ranges::all_of(objects, is_backdrop)) std::erase_if(objects, is_backdrop);
    const Bounds bounds = bounds_of(objects);
    const Double3 target = scene.camera.target.value_or(bounds.center());

    Layout layout;
    layout.pivot = scene.turntable.pivot.value_or(target);
    layout.size = max(2 * max_component(bounds.half_size()), 1e-30);
    if (scene.pedestal || scene.shadow_catcher) {
        layout.pedestal = pedestal_under(objects, bounds, layout.pivot);
        objects.push_back({Geometry::disc, nullptr,
                           *layout.pedestal * translation({0, -0.07, 0}) * scaling(Double3(1.02))});
        objects.push_back({Geometry::disc, nullptr, *layout.pedestal});
    }
    if (const auto& position = scene.camera.position) {
        layout.camera =
            look_at(*position, *position == target ? target - Double3(0, 0, 1) : target);
    } else {
        layout.camera = frame_camera(scene, objects, layout.pivot);
    }
    layout.unit = length(layout.camera.origin - bounds.center()) + length(bounds.half_size());
    return layout;
}

}  // namespace matprev
