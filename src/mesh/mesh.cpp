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
    return std::atan2(float(length(cross(a, b))), float(dot(a, b)));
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

/// The sum of the face normals around each position, in each smoothing group that meets there.
class GroupNormals {
public:
    explicit GroupNormals(size_t positions) : first_(positions) {}

    Float3& at(int position, uint32_t group) {
        Sum& first = first_[position];
        if (first.group == unused) first.group = group;
        return first.group == group ? first.normal
                                    : others_[uint64_t{group} << 32 | uint32_t(position)];
    }

private:
    static constexpr uint32_t unused = UINT32_MAX;

    struct Sum {
        Float3 normal;
        uint32_t group = unused;
    };

    std::vector<Sum> first_;  ///< Nearly every position lies in one group, and so needs no hashing.
    std::unordered_map<uint64_t, Float3> others_;
};

class MeshBuilder {
public:
    MeshBuilder(const Polygons& polygons, bool smooth)
        : polygons_(polygons), smooth_(smooth), latest_(polygons.positions.size(), none) {
        Bounds bounds;
        for (const Corner& corner : polygons.corners)
            bounds.include(polygons.positions[corner.position]);
        const double unit = max(max_component(bounds.half_size()), 1e-30);
        mesh_.to_original = translation(bounds.center()) * scaling(Double3(unit));
        mesh_.half_size = Float3(bounds.half_size() / unit);
        mesh_.slot_names = polygons.slot_names;
        mesh_.triangles.reserve(polygons.triangle_count());
        // Seams add a few vertices, and room that is never used costs nothing.
        mesh_.vertices.reserve(min(polygons.corners.size(), 2 * polygons.positions.size()));
    }

    Mesh build() {
        if (lacks_smooth_normals()) {
            group_normals_ = GroupNormals(polygons_.positions.size());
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
        const Double3 center = mesh_.to_original.origin;
        const double scale = 1 / mesh_.to_original.x.x;
        std::span<const Corner> remaining = polygons_.corners;
        for (const Face& face : polygons_.faces) {
            const auto corners = remaining.first(face.corner_count);
            points_.resize(corners.size());
            for (size_t i = 0; i < corners.size(); ++i)
                points_[i] = (polygons_.positions[corners[i].position] - center) * scale;
            visit(face, corners);
            remaining = remaining.subspan(face.corner_count);
        }
    }

    bool has_normal(const Corner& corner) const {
        return corner.normal >= 0 && polygons_.normals[corner.normal] != Float3();
    }

    bool is_smooth(const Face& face) const { return smooth_ || face.smoothing_group != 0; }

    bool lacks_smooth_normals() const {
        return std::ranges::any_of(polygons_.faces, [&](const Face& f) { return is_smooth(f); }) &&
               !std::ranges::all_of(polygons_.corners,
                                    [&](const Corner& corner) { return has_normal(corner); });
    }

    void add_to_group_normals(const Face& face, std::span<const Corner> corners) {
        if (!is_smooth(face)) return;
        const Double3 normal = polygon_normal(points_);
        for (size_t i = 0, previous = corners.size() - 1; i < corners.size(); previous = i++) {
            const size_t next = i + 1 < corners.size() ? i + 1 : 0;
            group_normals_.at(corners[i].position, face.smoothing_group) +=
                Float3(normal * angle_at(points_[i], points_[previous], points_[next]));
        }
    }

    Float3 normal_of(const Face& face, const Corner& corner, const Double3& face_normal) {
        if (has_normal(corner)) return polygons_.normals[corner.normal];
        const Float3 sum =
            is_smooth(face) ? group_normals_.at(corner.position, face.smoothing_group) : Float3();
        // The two sides of a thin sheet cancel out.
        return length(sum) > 1e-5f ? normalize(sum) : Float3(face_normal);
    }

    void add_triangles(const Face& face, std::span<const Corner> corners) {
        const auto given = [&](const Corner& corner) { return has_normal(corner); };
        const auto complete = [&](const Corner& corner) { return corner.uv >= 0 && given(corner); };
        const bool is_triangle = corners.size() == 3;
        const bool flat = is_triangle && !is_smooth(face) && std::ranges::none_of(corners, given);
        const Double3 face_normal = is_triangle && std::ranges::all_of(corners, complete)
                                        ? Double3()
                                        : polygon_normal(points_);
        indices_.resize(corners.size());
        for (size_t i = 0; i < corners.size(); ++i) {
            const Corner& corner = corners[i];
            const Float3 position(points_[i]);
            const Float2 uv =
                corner.uv >= 0 ? polygons_.uvs[corner.uv] : project_uv(position, face_normal);
            const Float3 normal = flat ? Float3() : normal_of(face, corner, face_normal);
            indices_[i] = share({position, uv.x, normal, uv.y}, corner.position);
        }
        const auto emit = [&](size_t a, size_t b, size_t c) {
            mesh_.triangles.push_back({{indices_[a], indices_[b], indices_[c]}, face.slot});
        };
        if (is_triangle) {
            emit(0, 1, 2);
        } else {
            triangulate(points_, face_normal, emit);
        }
    }

    /// The index of an equal vertex among the last few at this position, or of a new one.
    uint32_t share(const Vertex& vertex, int position) {
        uint32_t index = latest_[position];
        for (int tried = 0; index != none && tried < 16; ++tried, index = earlier_[index]) {
            if (mesh_.vertices[index] == vertex) return index;
        }
        earlier_.push_back(latest_[position]);
        mesh_.vertices.push_back(vertex);
        const auto copy = [&](auto list) {
            if (const auto& given = polygons_.extras.*list; !given.empty())
                (mesh_.extras.*list).push_back(given[position]);
        };
        copy(&VertexExtras::colors);
        copy(&VertexExtras::second_uvs);
        copy(&VertexExtras::tangents);
        return latest_[position] = uint32_t(mesh_.vertices.size() - 1);
    }

    const Polygons& polygons_;
    bool smooth_;
    Mesh mesh_;
    GroupNormals group_normals_{0};
    std::vector<uint32_t> latest_, earlier_;  ///< For each position, a chain of its vertices.
    std::vector<Double3> points_;
    std::vector<uint32_t> indices_;
};

std::array<Double3, 3> points_of(const Mesh& mesh, const Triangle& triangle) {
    const auto [a, b, c] = mesh.corners_of(triangle);
    return {Double3(a), Double3(b), Double3(c)};
}

}  // namespace

Mesh build_mesh(const Polygons& polygons, bool smooth) {
    return MeshBuilder(polygons, smooth).build();
}

double Mesh::area(const Transform& placement) const {
    double sum = 0;
    for (const Triangle& triangle : triangles) {
        const auto p = points_of(*this, triangle);
        sum += length(cross(placement.vector(p[1] - p[0]), placement.vector(p[2] - p[0]))) / 2;
    }
    return sum * square(to_original.x.x);
}

}  // namespace matprev
