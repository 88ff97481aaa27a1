#include "integrator/user_shader_points.h"

#include "integrator/facet.h"

namespace matprev {
namespace {

using Member = Input::Vertex;

/// Shading can send off shadow rays, which ask for opacity, so each Purpose has its own.
Machine& machine_for(Purpose purpose) {
    thread_local std::array<Machine, size_t(Purpose::count)> machines;
    return machines[size_t(purpose)];
}

/// The corners know nothing of the material's own normal map.
const ShaderProgram& program_for(const ObjectView& object, const MaterialView& material,
                                 Purpose purpose) {
    const bool faceted = object.geometry == Geometry::mesh && !material.normal_map.textured();
    return (faceted ? material.shader->faceted : material.shader->smooth)[size_t(purpose)];
}

}  // namespace

ShaderPoints::ShaderPoints(const FrameView& frame, const ObjectView& object,
                           const MaterialView& material, Purpose purpose, size_t vectors)
    : machine(machine_for(purpose)),
      frame_(frame),
      object_(object),
      material_(material),
      shader_(*material.shader),
      program_(program_for(object, material, purpose)) {
    machine.load(
        program_, *shader_.state,
        [this](const Instruction& step, const Vec3& operands) { return fetch(step, operands); },
        vectors);
    if ((program_.uses & Uses::object) != 0) set_object(vectors);
    machine.run(Section::object, vectors);
}

void ShaderPoints::set_object(size_t vectors) {
    const auto set_row = [&](Register first, std::initializer_list<float> numbers) {
        for (const float number : numbers) {
            for (size_t vector = 0; vector < vectors; ++vector) machine.set(first, vector, number);
            ++first;
        }
    };
    const auto set_matrix = [&](Register first, const Affine<float>& m) {
        set_row(first, {m.x.x, m.y.x, m.z.x, m.origin.x, m.x.y, m.y.y, m.z.y, m.origin.y, m.x.z,
                        m.y.z, m.z.z, m.origin.z});
    };
    const float unit = frame_.unit;
    const Affine<float> flip{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {}};
    const Affine<float> to_unity =
        flip * Affine<float>{{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}, frame_.origin};
    const Affine<float> to_world =
        to_unity * object_.to_world * object_.to_original.inverse() * flip;
    set_matrix(Input::object_to_world, to_world);
    set_matrix(Input::world_to_object, to_world.inverse());
    // View space is right-handed in Unity too.
    const Affine<float>& camera = frame_.camera;
    set_matrix(Input::world_to_view, (flip * Affine<float>{normalize(camera.x), normalize(camera.y),
                                                           camera.z, frame_.origin})
                                         .inverse());
    set_row(Input::screen,
            {float(frame_.settings.width), float(frame_.settings.height), 1 / length(camera.x)});
}

void ShaderPoints::set_vertex(Register first, size_t vector, const SurfacePoint& point,
                              const Hit& hit) {
    machine.set(first + Member::position, vector,
                mirror(point.position * frame_.unit + Vec3(frame_.origin)));
    machine.set(first + Member::normal, vector, mirror(point.normal));
    machine.set(first + Member::uv, vector, point.footprint.uv.x);
    machine.set(first + Member::uv + 1, vector, point.footprint.uv.y);
    machine.set(first + Member::weights, vector, hit.barycentric.x);
    machine.set(first + Member::weights + 1, vector, hit.barycentric.y);
    if ((program_.uses & Uses::tangent) == 0) return;
    // A mirror reverses cross products.
    machine.set(first + Member::tangent, vector, mirror(point.tangent));
    machine.set(first + Member::tangent + 3, vector,
                copysign(1, dot(cross(point.tangent, point.smooth_normal), point.bitangent)));
}

void ShaderPoints::set_corners(size_t vector, Float side, const Hit& hit) {
    const Facet facet(object_.mesh, hit);
    for (uint32_t corner = 0; corner < 3; ++corner) {
        const auto first = Register(Input::corners + corner * Member::size);
        machine.set(first + Member::position, vector,
                    mirror(object_.to_original.point(facet.positions[corner])));
        machine.set(first + Member::normal, vector, mirror(facet.normals[corner] * side));
        machine.set(first + Member::uv, vector, facet.uvs[corner].x);
        machine.set(first + Member::uv + 1, vector, facet.uvs[corner].y);
        if ((program_.uses & Uses::tangent) == 0) continue;
        const Row tangent = gather_rows(object_.mesh.tangents, hit.triangle * 3 + corner);
        machine.set(first + Member::tangent, vector, mirror(tangent.xyz * side));
        machine.set(first + Member::tangent + 3, vector, -tangent.w * side);
    }
}

/// Where the rays of the next pixels would meet the surface's plane.
void ShaderPoints::set_neighbours(size_t vector, const SurfacePoint& point, const Path& path,
                                  const Hit& hit) {
    const Vec3& direction = path.ray.direction;
    const Float slant = min(dot(point.face_normal, direction), -1e-3f);
    const SurfaceView surface{uint32_t(&object_ - frame_.objects.data()), material_};
    for (size_t axis = 0; axis < 2; ++axis) {
        const Vec3 aside =
            Vec3(axis == 0 ? frame_.camera.x : frame_.camera.y) * (path.travelled + hit.distance);
        const Vec3 step = aside - direction * (dot(point.face_normal, aside) / slant);
        Path beside = path;
        beside.ray.origin += step;
        Hit there = hit;
        if (object_.geometry == Geometry::mesh) {
            const auto p = Facet(object_.mesh, hit).positions;
            const Vec3 a = p[1] - p[0], b = p[2] - p[0], n = cross(a, b);
            const Vec3 local = object_.to_object.vector(step) / max(dot(n, n), 1e-30f);
            there.barycentric =
                hit.barycentric + Vec2{dot(cross(local, b), n), dot(cross(a, local), n)};
        }
        SurfacePoint next = locate(frame_, surface, beside, there);
        if (object_.geometry == Geometry::sphere)  // Across the seam.
            next.footprint.uv.x =
                next.footprint.uv.x - floor(next.footprint.uv.x - point.footprint.uv.x + 0.5f);
        set_vertex(Register(Input::neighbours + axis * Member::size), vector, next, there);
    }
}

[[gnu::flatten]] void ShaderPoints::set_point(size_t vector, const SurfacePoint& point,
                                              const Path& path, const Hit& hit) {
    set_vertex(Input::point, vector, point, hit);
    // After a bounce, the eye is where the path would have started had it come straight.
    const Vec3 eye = path.ray.origin - path.ray.direction * path.travelled;
    machine.set(Input::eye, vector, mirror(eye * frame_.unit + Vec3(frame_.origin)));
    machine.set(Input::facing, vector, point.side);
    machine.set(Input::footprint, vector, point.footprint.area);
    if ((program_.uses & Uses::corners) != 0) set_corners(vector, point.side, hit);
    if ((program_.uses & Uses::neighbours) != 0) set_neighbours(vector, point, path, hit);
}

void ShaderPoints::set_probe(size_t vector, Vec2 uv, const Vec3& v) {
    const auto point_at = [](Vec2 at) {
        SurfacePoint point;
        point.position = {2 * at.x - 1, 2 * at.y - 1, 0};
        point.normal = point.smooth_normal = {0, 0, 1};
        point.tangent = {1, 0, 0};
        point.bitangent = {0, 1, 0};
        point.footprint.uv = at;
        return point;
    };
    constexpr float pixel = 1.0f / 512, distance = 5;
    const SurfacePoint point = point_at(uv);
    set_vertex(Input::point, vector, point, {});
    set_vertex(Input::neighbours, vector, point_at(uv + Vec2{pixel, 0}), {});
    set_vertex(Input::neighbours + Member::size, vector, point_at(uv + Vec2{0, pixel}), {});
    machine.set(Input::eye, vector, mirror(point.position + v * distance));
    machine.set(Input::facing, vector, 1);
    machine.set(Input::footprint, vector, 0);
}

Row ShaderPoints::fetch(const Instruction& step, const Vec3& operands) const {
    if (step.op == Op::texture)
        return lookup_rgba(material_.parameters[step.immediate],
                           {{operands.x, operands.y}, operands.z});
    const EnvironmentView& environment = frame_.environment;
    const bool ambient = step.op == Op::ambient;
    Color light =
        lookup_direction(environment, ambient ? environment.irradiance : environment.image,
                         normalize(mirror(operands)));
    if (frame_.settings.color_space == ColorSpace::gamma) light = encode_srgb(light);
    return {light + Color(environment.ambient), 1};
}

}  // namespace matprev
