#include "kernel/geometry/surface.h"

#include "kernel/geometry/facet.h"
#include "kernel/geometry/shapes.h"

namespace matprev {
namespace {

/// A hit in the object's own space, before normals are turned toward the ray.
struct LocalPoint {
    Vec3 position, face_normal, smooth_normal;
    Vec3 bulge;
    UInt shell;
    // The rest is filled in only for textured materials.
    Vec2 uv;
    Float area_per_uv;
    Vec3 tangent;
    Vec3 raw_frame{1, 1, 0};
    Float handedness = 1;
};

LocalPoint on_mesh(const MeshView& mesh, const MaterialView& material, const Ray& ray,
                   const Hit& hit) {
    const Facet facet(mesh, hit);
    const auto& p = facet.positions;
    const Vec3 area_vector = cross(p[1] - p[0], p[2] - p[0]);
    LocalPoint local;
    local.position = facet.blend(p);
    local.smooth_normal = facet.blend(facet.normals);
    // The file's normals say which side is out, whichever way its faces wind.
    local.face_normal = normalize(area_vector) * copysign(1, dot(area_vector, local.smooth_normal));

    const Float side = copysign(1, -dot(local.face_normal, ray.direction));
    const auto up_to_tangent_plane = [&](size_t corner) {
        const Vec3 n = facet.normals[corner] * side;
        return n * (max(dot(p[corner] - local.position, n), 0) * facet.weights[corner]);
    };
    local.bulge = up_to_tangent_plane(0) + up_to_tangent_plane(1) + up_to_tangent_plane(2);

    if (mesh.shells != nullptr) local.shell = gather(mesh.shells, hit.triangle);

    if (material.textured) {
        const auto& uv = facet.uvs;
        local.uv = facet.blend(uv);
        local.area_per_uv =
            length(area_vector) / max(abs(cross(uv[1] - uv[0], uv[2] - uv[0])), 1e-20f);
    }
    if (material.oriented) {
        const auto tangent = [&](uint32_t corner) {
            return gather_rows(mesh.tangents, hit.triangle * 3 + corner);
        };
        const Row blended = facet.blend(std::array{tangent(0), tangent(1), tangent(2)});
        local.tangent = blended.xyz;
        const Vec3& n = local.smooth_normal;
        const Float scale = 1 / max(length(n), 1e-6f);
        const Float across = length(cross(n, local.tangent)) * scale;
        local.raw_frame = {across * scale, across, dot(n, local.tangent) * square(scale)};
        local.handedness = blended.w;
    }
    return local;
}

/// u runs anticlockwise from the seam at -Z, and v from the south pole to the north.
LocalPoint on_sphere(const Vec3& near, bool textured) {
    const Vec3 p = normalize(near);
    LocalPoint local;
    local.position = local.face_normal = local.smooth_normal = p;
    if (textured) {
        local.uv = {0.5f + atan2(p.x, p.z) * (0.5f / pi), 1 - acos(p.y) * (1 / pi)};
        local.tangent = {p.z, 0, -p.x};
        local.area_per_uv = 2 * pi * pi * length(local.tangent);
    }
    return local;
}

/// Seen from above with -Z up, u runs right and v runs up.
LocalPoint on_flat(const Vec3& near) {
    LocalPoint local;
    local.position = {near.x, 0, near.z};
    local.face_normal = local.smooth_normal = {0, 1, 0};
    local.uv = {0.5f + 0.5f * near.x, 0.5f - 0.5f * near.z};
    local.tangent = {1, 0, 0};
    local.area_per_uv = 4;
    local.shell = ShellBits::open;
    return local;
}

}  // namespace

[[gnu::flatten]] SurfaceInteraction locate(const FrameView& frame, const SurfaceView& surface,
                                           const Path& path, const Hit& hit) {
    const ObjectView& object = frame.objects[surface.object];
    const MaterialView& material = surface.material;
    const Ray ray = to_local(object.to_object, path.ray);
    const Vec3 near = ray.origin + ray.direction * hit.distance;
    const LocalPoint local = [&] {
        if (object.geometry == Geometry::mesh) return on_mesh(object.mesh, material, ray, hit);
        return object.geometry == Geometry::sphere
                   ? on_sphere(near, material.textured || material.oriented)
                   : on_flat(near);
    }();

    const Vec3 face = object.to_object.transposed(local.face_normal);
    const Float side = copysign(1, -dot(local.face_normal, ray.direction));
    const Vec3 outward = normalize(object.geometry == Geometry::mesh
                                       ? object.to_object.transposed(local.smooth_normal)
                                       : face);
    SurfaceInteraction point;
    point.position = object.to_world.point(local.position);
    point.face_normal = normalize(face) * side;
    point.normal = point.smooth_normal = outward * side;
    point.shell = local.shell;
    point.behind = select((local.shell & ShellBits::inward) != 0, -side, side) < 0;
    point.side = side;
    point.bulge = object.to_world.vector(local.bulge);
    point.clearance = 0x1p-19f * dot(abs_each(point.face_normal), Vec3(object.magnitude)) +
                      0x1p-21f * max_component(abs_each(point.position));

    if (material.textured) {
        const Float slant = max(abs(dot(point.face_normal, path.ray.direction)), 0.01f);
        const Float area = square(path.travelled + hit.distance) * frame.sample_solid_angle / slant;
        const Float stretch = length(face) * abs(object.to_world.determinant());
        point.footprint = {local.uv, area / max(local.area_per_uv * stretch, 1e-30f)};
    }
    if (material.oriented) {
        const Vec3 along_u = object.to_world.vector(local.tangent);
        point.tangent = normalize(along_u - outward * dot(outward, along_u)) * side;
        point.raw_frame = local.raw_frame;
        point.bitangent = cross(outward, point.tangent) *
                          copysign(1, local.handedness * object.to_world.determinant());
    }
    if (material.normal_map.textured())
        point.normal = point.baked_normal(lookup_vector(material.normal_map, point.footprint));
    return point;
}

std::array<Corner, 3> corners_around(const SurfaceInteraction& point, const ObjectView& object,
                                     const Hit& hit) {
    std::array<Corner, 3> corners;
    if (object.geometry != Geometry::mesh) {
        corners.fill({point.position, point.normal, 1.0f / 3});
        return corners;
    }
    const Facet facet(object.mesh, hit);
    const Vec3 outward = object.to_object.transposed(facet.blend(facet.normals));
    const Float side = copysign(1, dot(outward, point.smooth_normal));
    for (size_t i = 0; i < 3; ++i) {
        const Vec3 normal = normalize(object.to_object.transposed(facet.normals[i])) * side;
        // A normal map bends the corners as it bends the point between them.
        corners[i] = {object.to_world.point(facet.positions[i]),
                      normalize(normal + point.normal - point.smooth_normal), facet.weights[i]};
    }
    return corners;
}

}  // namespace matprev
