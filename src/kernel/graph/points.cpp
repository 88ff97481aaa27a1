#include "kernel/graph/points.h"

#include "kernel/geometry/facet.h"
#include "kernel/graph/noise.h"
#include "kernel/lights/environment.h"

namespace matprev {
namespace {

using Member = InputRegister::Vertex;

/// `rows` has one for each vertex.
Row interpolate(const void* rows, const MeshView& mesh, const Hit& hit) {
    const Vec3 indices = gather_rows(mesh.triangles, hit.triangle).xyz;
    const auto at = [&](Float index) { return gather_rows(rows, as_bits(index)); };
    const Row base = at(indices.x);
    return base + (at(indices.y) - base) * hit.barycentric.x +
           (at(indices.z) - base) * hit.barycentric.y;
}

Float handedness(const SurfaceInteraction& point) {
    return copysign(1, dot(cross(point.smooth_normal, point.tangent), point.bitangent)) *
           point.side;
}

}  // namespace

GraphPoints::GraphPoints(Interpreter& machine, const ShaderProgram& program,
                         const ProgramData& data, const FrameView& frame, const ObjectView& object,
                         size_t vectors)
    : interpreter(machine), program_(program), data_(data), frame_(frame), object_(object) {
    interpreter.load(
        program, data.faults, data.table,
        [this](const Instruction& step, const Vec3& operands) { return fetch(step, operands); },
        vectors);
    if (uses(Uses::object)) set_object(vectors);
    interpreter.run(Section::object, vectors);
}

void GraphPoints::set_object(size_t vectors) {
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
    const Affine<float> to_world =
        Affine<float>{{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}, frame_.origin} * object_.to_world *
        object_.to_original.inverse();
    set_matrix(InputRegister::object_to_world, to_world);
    set_matrix(InputRegister::world_to_object, to_world.inverse());
    const Affine<float>& camera = frame_.camera;
    set_matrix(
        InputRegister::world_to_view,
        Affine<float>{normalize(camera.x), normalize(camera.y), camera.z, frame_.origin}.inverse());
    const float pixel = length(camera.x);
    set_row(InputRegister::screen,
            {float(frame_.settings.width), float(frame_.settings.height), 1 / pixel});
    set_row(InputRegister::sample_share, {frame_.sample_solid_angle / square(pixel)});
    set_row(InputRegister::turn, {frame_.turn});
}

void GraphPoints::set_vertex(Register first, size_t vector, const SurfaceInteraction& point,
                             const Hit& hit) {
    interpreter.set(first + Member::position, vector, to_scene(point.position));
    interpreter.set(first + Member::normal, vector, point.smooth_normal);
    interpreter.set(first + Member::weights, vector, hit.barycentric);
    set_attributes(first, vector, point.footprint.uv, hit);
    if (uses(Uses::tangent))
        interpreter.set(first + Member::tangent, vector, Row{point.tangent, handedness(point)});
}

void GraphPoints::set_attributes(Register first, size_t vector, Vec2 uv, const Hit& hit) {
    const MeshView& mesh = object_.mesh;
    interpreter.set(first + Member::uv, vector, uv);
    if (uses(Uses::second_uv)) {
        if (mesh.second_uvs != nullptr) {
            const Vec3 second = interpolate(mesh.second_uvs, mesh, hit).xyz;
            uv = {second.x, second.y};
        }
        interpreter.set(first + Member::second_uv, vector, uv);
    }
    if (uses(Uses::color)) {
        interpreter.set(
            first + Member::color, vector,
            mesh.colors != nullptr ? interpolate(mesh.colors, mesh, hit) : Row{Color(1), 1});
    }
}

/// An analytic shape has no triangles, and gives the point itself for each corner.
void GraphPoints::set_corners(size_t vector, const SurfaceInteraction& point, const Hit& hit) {
    const auto set = [&](uint32_t corner, const Vec3& position, const Vec3& normal, Vec2 uv,
                         const Row& tangent) {
        const auto first = Register(InputRegister::corners + corner * Member::size);
        interpreter.set(first + Member::position, vector, object_.to_original.point(position));
        interpreter.set(first + Member::normal, vector, normal);
        interpreter.set(first + Member::tangent, vector, tangent);
        Hit there = hit;
        there.barycentric = {corner == 1 ? 1.0f : 0.0f, corner == 2 ? 1.0f : 0.0f};
        set_attributes(first, vector, uv, there);
    };
    if (object_.geometry != Geometry::mesh) {
        for (uint32_t corner = 0; corner < 3; ++corner) {
            set(corner, object_.to_object.point(point.position),
                normalize(object_.to_world.transposed(point.smooth_normal)), point.footprint.uv,
                {normalize(object_.to_object.vector(point.tangent)), handedness(point)});
        }
        return;
    }
    MeshView given = object_.mesh;
    if (given.unmoved != nullptr) given.vertices = given.unmoved;
    const Facet facet(given, hit);
    for (uint32_t corner = 0; corner < 3; ++corner) {
        const Row tangent = uses(Uses::tangent)
                                ? gather_rows(object_.mesh.tangents, hit.triangle * 3 + corner)
                                : Row();
        set(corner, facet.positions[corner], facet.normals[corner] * point.side, facet.uvs[corner],
            {tangent.xyz * point.side, tangent.w});
    }
}

/// Where the rays of the next pixels would meet the surface's plane.
void GraphPoints::set_neighbours(size_t vector, const SurfaceInteraction& point, const Path& path,
                                 const Hit& hit) {
    const Vec3& direction = path.ray.direction;
    const Float slant = min(dot(point.face_normal, direction), -1e-3f);
    SurfaceView surface{uint32_t(&object_ - frame_.objects.data()), {}};
    surface.material.textured = uses(Uses::uv | Uses::second_uv);
    surface.material.oriented = uses(Uses::tangent);
    // A ray that has bounced may run along one of the camera's axes.
    const Basis around = Basis::around(direction);
    for (size_t axis = 0; axis < 2; ++axis) {
        const Float3& pixel = axis == 0 ? frame_.camera.x : frame_.camera.y;
        const Vec3 aside = select(path.travelled > 0,
                                  (axis == 0 ? around.y : around.x) * length(pixel), Vec3(pixel)) *
                           (path.travelled + hit.distance);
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

[[gnu::flatten]] void GraphPoints::set_point(size_t vector, const SurfaceInteraction& point,
                                             const Path& path, const Hit& hit) {
    set_vertex(InputRegister::point, vector, point, hit);
    // After a bounce, the eye is where the path would have started had it come straight.
    interpreter.set(InputRegister::eye, vector,
                    to_scene(path.ray.origin - path.ray.direction * path.travelled));
    interpreter.set(InputRegister::facing, vector, point.side);
    interpreter.set(InputRegister::footprint, vector, point.footprint.area);
    interpreter.set(InputRegister::mapped_normal, vector, point.normal);
    if (uses(Uses::corners)) set_corners(vector, point, hit);
    if (uses(Uses::neighbours)) set_neighbours(vector, point, path, hit);
}

SurfaceInteraction probed_point(Vec2 uv) {
    SurfaceInteraction point;
    point.position = {2 * uv.x - 1, 2 * uv.y - 1, 0};
    point.normal = point.smooth_normal = {0, 0, 1};
    point.tangent = {1, 0, 0};
    point.bitangent = {0, 1, 0};
    point.side = 1;
    point.footprint.uv = uv;
    return point;
}

void GraphPoints::set_probe(size_t vector, Vec2 uv, const Vec3& v) {
    constexpr float pixel = 1.0f / 512, distance = 5;
    const SurfaceInteraction point = probed_point(uv);
    set_vertex(InputRegister::point, vector, point, {});
    set_vertex(InputRegister::neighbours, vector, probed_point(uv + Vec2{pixel, 0}), {});
    set_vertex(InputRegister::neighbours + Member::size, vector, probed_point(uv + Vec2{0, pixel}),
               {});
    if (uses(Uses::corners)) set_corners(vector, point, {});
    interpreter.set(InputRegister::eye, vector, point.position + v * distance);
    interpreter.set(InputRegister::facing, vector, 1);
    interpreter.set(InputRegister::footprint, vector, 0);
    interpreter.set(InputRegister::mapped_normal, vector, point.normal);
}

void GraphPoints::set_triangles(size_t vector, UInt triangles) {
    Hit hit;
    hit.triangle = triangles;
    set_probe(vector, {}, {});
    set_corners(vector, probed_point({}), hit);
    interpreter.set(InputRegister::eye, vector, Vec3(frame_.origin));
}

Row GraphPoints::fetch(const Instruction& step, const Vec3& operands) const {
    switch (step.op) {
        case Op::texture:
            return lookup_rgba(data_.textures[step.immediate],
                               {{operands.x, operands.y}, operands.z});
        case Op::texel_size: {
            const ParamValue& map = data_.textures[step.immediate];
            const MipLevel& finest = map.texture.levels.front();
            return {{1 / abs(finest.width * map.tiling.x), 1 / abs(finest.height * map.tiling.y),
                     finest.width},
                    finest.height};
        }
        case Op::perlin: return {perlin_noise(operands, step.immediate), 0};
        case Op::cell_noise: return {cell_noise(operands, step.immediate), 0};
        default: break;
    }
    const EnvironmentView& environment = frame_.environment;
    Color light = lookup_direction(
        environment, step.op == Op::ambient ? environment.irradiance : environment.image,
        normalize(operands));
    if (frame_.settings.color_space == ColorSpace::gamma) light = encode_srgb(light);
    return {light + Color(environment.ambient), 1};
}

}  // namespace matprev
