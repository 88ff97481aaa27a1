#include "mesh/mesh.h"

#include <unordered_map>

#include "mesh/triangulate.h"

namespace matprev {
namespace {

using Corner = Polygons::Corner;
using Face = Polygons::Face;

/// The angle at `corner`. Weighting by it makes averages independent of how faces are split.
double angle_at(const Double3& corner, const Double3& previous, const Double3& next) {
    const Double3 a = previous - corner, b = next - corner;
    return std::atan2(length(cross(a, b)), dot(a, b));
}

Float2 project_uv(const Float3& position, const Double3& normal) {
    const Double3 size = abs_each(normal);
    const auto toward = [](double axis, float coordinate) {
        return axis < 0 ? -coordinate : coordinate;
    };
    Float2 flat{toward(normal.z, position.x), position.y};
    if (size.x > max(size.y, size.z)) flat = {toward(-normal.x, position.z), position.y};
    if (size.y > max(size.x, size.z)) flat = {position.x, toward(-normal.y, position.z)};
    return flat * 0.5f + Float2{0.5f, 0.5f};
}

class MeshBuilder {
public:
    MeshBuilder(const Polygons& polygons, bool smooth)
        : polygons_(polygons), smooth_(smooth), latest_(polygons.positions.size(), none) {
        Bounds bounds;
        for (const Corner& corner : polygons.corners)
            bounds.include(Double3(polygons.positions[corner.position]));
        const double unit = max(max_component(bounds.half_size()), 1e-30);
        mesh_.to_original = translation(bounds.center()) * scaling(Double3(unit));
        mesh_.half_size = Float3(bounds.half_size() / unit);
        mesh_.slot_names = polygons.slot_names;
    }

    Mesh build() {
        if (!std::ranges::all_of(polygons_.corners,
                                 [&](const Corner& corner) { return has_normal(corner); })) {
            for_each_face(
                [&](const Face& face, auto corners) { add_to_group_normals(face, corners); });
        }
        for_each_face([&](const Face& face, auto corners) { add_triangles(face, corners); });
        return std::move(mesh_);
    }

private:
    static constexpr uint32_t none = UINT32_MAX;

    /// Sets `points_` to each face's corners in turn.
    template <class Visit>
    void for_each_face(Visit visit) {
        std::span<const Corner> remaining = polygons_.corners;
        for (const Face& face : polygons_.faces) {
            const auto corners = remaining.first(face.corner_count);
            points_.clear();
            for (const Corner& corner : corners) {
                const Double3 original(polygons_.positions[corner.position]);
                points_.push_back((original - mesh_.to_original.origin) / mesh_.to_original.x.x);
            }
            visit(face, corners);
            remaining = remaining.subspan(face.corner_count);
        }
    }

    bool has_normal(const Corner& corner) const {
        return corner.normal >= 0 && polygons_.normals[corner.normal] != Float3();
    }

    bool is_smooth(const Face& face) const { return smooth_ || face.smoothing_group != 0; }

    Double3& group_normal(const Face& face, const Corner& corner) {
        return group_normals_[uint64_t{face.smoothing_group} << 32 | uint32_t(corner.position)];
    }

    void add_to_group_normals(const Face& face, std::span<const Corner> corners) {
        if (!is_smooth(face)) return;
        const Double3 normal = polygon_normal(points_);
        const size_t size = corners.size();
        for (size_t i = 0; i < size; ++i) {
            group_normal(face, corners[i]) +=
                normal *
                angle_at(points_[i], points_[(i + size - 1) % size], points_[(i + 1) % size]);
        }
    }

    Double3 normal_of(const Face& face, const Corner& corner, const Double3& face_normal) {
        if (has_normal(corner)) return normalize(Double3(polygons_.normals[corner.normal]));
        const Double3 sum = is_smooth(face) ? group_normal(face, corner) : Double3();
        // The two sides of a thin sheet cancel out.
        return length(sum) > 1e-6 ? normalize(sum) : face_normal;
    }

    void add_triangles(const Face& face, std::span<const Corner> corners) {
        const Double3 face_normal = polygon_normal(points_);
        indices_.clear();
        for (size_t i = 0; i < corners.size(); ++i) {
            const Corner& corner = corners[i];
            const Float3 position(points_[i]);
            const Float2 uv =
                corner.uv >= 0 ? polygons_.uvs[corner.uv] : project_uv(position, face_normal);
            indices_.push_back(
                share({position, uv.x, Float3(normal_of(face, corner, face_normal)), uv.y},
                      corner.position));
        }
        triangulate(points_, face_normal, [&](size_t a, size_t b, size_t c) {
            mesh_.triangles.push_back({{indices_[a], indices_[b], indices_[c]}, face.slot});
        });
    }

    /// The index of an equal vertex among the last few at this position, or of a new one.
    uint32_t share(const Vertex& vertex, int position) {
        uint32_t index = latest_[position];
        for (int tried = 0; index != none && tried < 16; ++tried, index = earlier_[index]) {
            if (mesh_.vertices[index] == vertex) return index;
        }
        earlier_.push_back(latest_[position]);
        mesh_.vertices.push_back(vertex);
        return latest_[position] = uint32_t(mesh_.vertices.size() - 1);
    }

    const Polygons& polygons_;
    bool smooth_;
    Mesh mesh_;
    std::unordered_map<uint64_t, Double3> group_normals_;
    std::vector<uint32_t> latest_, earlier_;  ///< For each position, a chain of its vertices.
    std::vector<Double3> points_;
    std::vector<uint32_t> indices_;
};

std::array<Double3, 3> points_of(const Mesh& mesh, const Triangle& triangle) {
    const auto point = [&](size_t i) {
        return Double3(mesh.vertices[triangle.vertices[i]].position);
    };
    return {point(0), point(1), point(2)};
}

}  // namespace

Mesh build_mesh(const Polygons& polygons, bool smooth) {
    return MeshBuilder(polygons, smooth).build();
}

double Mesh::area() const {
    double sum = 0;
    for (const Triangle& triangle : triangles) {
        const auto p = points_of(*this, triangle);
        sum += length(cross(p[1] - p[0], p[2] - p[0])) / 2;
    }
    return sum * square(to_original.x.x);
}

std::vector<Tangent> compute_tangents(const Mesh& mesh) {
    std::vector<Float3> sums(2 * mesh.vertices.size());
    std::vector<size_t> sum_of_corner;
    for (const Triangle& triangle : mesh.triangles) {
        const auto p = points_of(mesh, triangle);
        const auto vertex = [&](size_t i) -> const Vertex& {
            return mesh.vertices[triangle.vertices[i]];
        };
        const Double2 uv1{vertex(1).u - vertex(0).u, vertex(1).v - vertex(0).v};
        const Double2 uv2{vertex(2).u - vertex(0).u, vertex(2).v - vertex(0).v};
        const double winding = std::copysign(1, cross(uv1, uv2));
        const Double3 along_u = normalize((p[1] - p[0]) * uv2.y - (p[2] - p[0]) * uv1.y) * winding;
        const Double3 along_v = ((p[2] - p[0]) * uv1.x - (p[1] - p[0]) * uv2.x) * winding;
        for (size_t i = 0; i < 3; ++i) {
            const bool mirrored = dot(cross(Double3(vertex(i).normal), along_u), along_v) < 0;
            sum_of_corner.push_back(size_t{2} * triangle.vertices[i] + (mirrored ? 1 : 0));
            sums[sum_of_corner.back()] +=
                Float3(along_u * angle_at(p[i], p[(i + 2) % 3], p[(i + 1) % 3]));
        }
    }
    std::vector<Tangent> tangents;
    tangents.reserve(sum_of_corner.size());
    for (const size_t sum : sum_of_corner)
        tangents.push_back({normalize(sums[sum]), sum % 2 == 0 ? 1.0f : -1.0f});
    return tangents;
}

}  // namespace matprev
