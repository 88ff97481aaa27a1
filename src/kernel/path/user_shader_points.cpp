#include "kernel/path/user_shader_points.h"

#include "kernel/geometry/facet.h"

namespace matprev {
namespace {

using Member = InputRegister::Vertex;

/// Shading can send off shadow rays, which ask for opacity, so each Purpose has its own.
Interpreter& machine_for(Purpose purpose) {
    thread_local std::array<Interpreter, size_t(Purpose::count)> machines;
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
    : interpreter(machine_for(purpose)),
      frame_(frame),
      object_(object),
      material_(material),
      shader_(*material.shader),
      program_(program_for(object, material, purpose)) {
    interpreter.load(
        program_, *shader_.state,
        [this](const Instruction& step, const Vec3& operands) { return fetch(step, operands); },
        vectors);
    if ((program_.uses & Uses::object) != 0) set_object(vectors);
    interpreter.run(Section::object, vectors);
}

void ShaderPoints::set_object(size_t vectors) {
    const auto set_row = [&](Register first, std::initializer_list<float> numbers) {
        for (const float number : numbers) {
            for (size_t vector = 0; vector < vectors; ++vector)
                interpreter.set(first, vector, number);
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
    set_matrix(InputRegister::object_to_world, to_world);
    set_matrix(InputRegister::world_to_object, to_world.inverse());
    // View space is right-handed in Unity too.
    const Affine<float>& camera = frame_.camera;
    set_matrix(
        InputRegister::world_to_view,
        (flip * Affine<float>{normalize(camera.x), normalize(camera.y), camera.z, frame_.origin})
            .inverse());
    set_row(InputRegister::screen,
            {float(frame_.settings.width), float(frame_.settings.height), 1 / length(camera.x)});
}

void ShaderPoints::set_vertex(Register first, size_t vector, const SurfaceInteraction& point,
                              const Hit& hit) {
    interpreter.set(first + Member::position, vector,
                    mirror(point.position * frame_.unit + Vec3(frame_.origin)));
    interpreter.set(first + Member::normal, vector, mirror(point.normal));
    interpreter.set(first + Member::uv, vector, point.footprint.uv.x);
    interpreter.set(first + Member::uv + 1, vector, point.footprint.uv.y);
    interpreter.set(first + Member::weights, vector, hit.barycentric.x);
    interpreter.set(first + Member::weights + 1, vector, hit.barycentric.y);
    if ((program_.uses & Uses::tangent) == 0) return;
    // A mirror reverses cross products.
    interpreter.set(first + Member::tangent, vector, mirror(point.tangent));
    interpreter.set(first + Member::tangent + 3, vector,
                    copysign(1, dot(cross(point.tangent, point.smooth_normal), point.bitangent)));
}

void ShaderPoints::set_corners(size_t vector, Float side, const Hit& hit) {
    const Facet facet(object_.mesh, hit);
    for (uint32_t corner = 0; corner < 3; ++corner) {
        const auto first = Register(InputRegister::corners + corner * Member::size);
        interpreter.set(first + Member::position, vector,
                        mirror(object_.to_original.point(facet.positions[corner])));
        interpreter.set(first + Member::normal, vector, mirror(facet.normals[corner] * side));
        interpreter.set(first + Member::uv, vector, facet.uvs[corner].x);
        interpreter.set(first + Member::uv + 1, vector, facet.uvs[corner].y);
        if ((program_.uses & Uses::tangent) == 0) continue;
        const Row tangent = gather_rows(object_.mesh.tangents, hit.triangle * 3 + corner);
        interpreter.set(first + Member::tangent, vector, mirror(tangent.xyz * side));
        interpreter.set(first + Member::tangent + 3, vector, -tangent.w * side);
    }
}

/// Where the rays of the next pixels would meet the surface's plane.
void ShaderPoints::set_neighbours(size_t vector, const SurfaceInteraction& point, const Path& path,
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
        SurfaceInteraction next = locate(frame_, surface, beside, there);
        if (object_.geometry == Geometry::sphere)  // Across the seam.
            next.footprint.uv.x =
                next.footprint.uv.x - floor(next.footprint.uv.x - point.footprint.uv.x + 0.5f);
        set_vertex(Register(InputRegister::neighbours + axis * Member::size), vector, next, there);
    }
}

[[gnu::flatten]] void ShaderPoints::set_point(size_t vector, const SurfaceInteraction& point,
                                              const Path& path, const Hit& hit) {
    set_vertex(InputRegister::point, vector, point, hit);
    // After a bounce, the eye is where the path would have started had it come straight.
    const Vec3 eye = path.ray.origin - path.ray.direction * path.travelled;
    interpreter.set(InputRegister::eye, vector, mirror(eye * frame_.unit + Vec3(frame_.origin)));
    interpreter.set(InputRegister::facing, vector, point.side);
    interpreter.set(InputRegister::footprint, vector, point.footprint.area);
    if ((program_.uses & Uses::corners) != 0) set_corners(vector, point.side, hit);
    if ((program_.uses & Uses::neighbours) != 0) set_neighbours(vector, point, path, hit);
}

void ShaderPoints::set_probe(size_t vector, Vec2 uv, const Vec3& v) {
    const auto point_at = [](Vec2 at) {
        SurfaceInteraction point;
        point.position = {2 * at.x - 1, 2 * at.y - 1, 0};
        point.normal = point.smooth_normal = {0, 0, 1};
        point.tangent = {1, 0, 0};
        point.bitangent = {0, 1, 0};
        point.footprint.uv = at;
        return point;
    };
    constexpr float pixel = 1.0f / 512, distance = 5;
    const SurfaceInteraction point = point_at(uv);
    set_vertex(InputRegister::point, vector, point, {});
    set_vertex(InputRegister::neighbours, vector, point_at(uv + Vec2{pixel, 0}), {});
    set_vertex(InputRegister::neighbours + Member::size, vector, point_at(uv + Vec2{0, pixel}), {});
    interpreter.set(InputRegister::eye, vector, mirror(point.position + v * distance));
    interpreter.set(InputRegister::facing, vector, 1);
    interpreter.set(InputRegister::footprint, vector, 0);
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
