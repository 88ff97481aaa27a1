#include "mesh/primitive.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "mesh/weld.h"

namespace matprev {
namespace {

/// By the cofactor matrix, which unlike the inverse exists for a map that flattens.
Float3 transform_normal(const Transform& map, const Float3& normal) {
    const Transform cofactors{cross(map.y, map.z), cross(map.z, map.x), cross(map.x, map.y), {}};
    return Float3(normalize(cofactors.vector(Double3(normal))) * (map.determinant() < 0 ? -1 : 1));
}

Tangent transform_tangent(const Transform& map, const Tangent& tangent) {
    return {Float3(normalize(map.vector(Double3(tangent.direction)))),
            map.determinant() < 0 ? -tangent.sign : tangent.sign};
}

/// Where an instance's items start in the merged lists.
struct Offsets {
    size_t vertex = 0, corner = 0, face = 0;
};

void copy_vertices(const Primitive& from, const Transform& transform, size_t first, Polygons& to) {
    tbb::parallel_for(size_t{0}, from.positions.size(), [&](size_t i) {
        to.positions[first + i] = transform.point(Double3(from.positions[i]));
        if (!from.normals.empty())
            to.normals[first + i] = transform_normal(transform, from.normals[i]);
        if (!from.extras.tangents.empty())
            to.extras.tangents[first + i] = transform_tangent(transform, from.extras.tangents[i]);
    });
    const auto copy = [&](const auto& list, auto& merged) {
        if (!list.empty()) std::ranges::copy(list, &merged[first]);
    };
    copy(from.uvs, to.uvs);
    copy(from.extras.colors, to.extras.colors);
    copy(from.extras.second_uvs, to.extras.second_uvs);
}

/// Faces are smoothed where they share positions, and some formats give each face its own.
std::vector<uint32_t> shared_positions(const Primitive& primitive) {
    const VertexExtras& extras = primitive.extras;
    if (!primitive.normals.empty() || !extras.colors.empty() || !extras.second_uvs.empty())
        return {};
    return weld(primitive.positions.size(),
                [&](size_t i) { return weld_key(primitive.positions[i]); });
}

struct FaceStyle {
    uint32_t slot;
    bool mirrored, smooth;
};

void copy_faces(const Primitive& from, const FaceStyle& style, const Offsets& at, Polygons& to) {
    const auto shared = style.smooth ? shared_positions(from) : std::vector<uint32_t>();
    Polygons::Corner* corner = &to.corners[at.corner];
    for (const uint32_t index : from.indices) {
        const auto own = int(at.vertex + index);
        *corner++ = {shared.empty() ? own : int(at.vertex + shared[index]),
                     from.uvs.empty() ? -1 : own, from.normals.empty() ? -1 : own};
    }
    corner = &to.corners[at.corner];
    for (size_t face = 0; face < from.face_count(); ++face) {
        const uint32_t count = from.corner_counts.empty() ? 3 : from.corner_counts[face];
        to.faces[at.face + face] = {count, style.slot};
        // A mirror image keeps its front side by winding the other way.
        if (style.mirrored) std::reverse(corner + 1, corner + count);
        corner += count;
    }
}

}  // namespace

void transform_vertex(const Transform& transform, Primitive& primitive, size_t vertex) {
    primitive.positions[vertex] = Float3(transform.point(Double3(primitive.positions[vertex])));
    if (auto& normals = primitive.normals; !normals.empty())
        normals[vertex] = transform_normal(transform, normals[vertex]);
    if (auto& tangents = primitive.extras.tangents; !tangents.empty())
        tangents[vertex] = transform_tangent(transform, tangents[vertex]);
}

Mesh merge(std::span<const Primitive> primitives, std::span<const Instance> instances,
           bool smooth) {
    Polygons all;
    all.slot_names.clear();
    std::map<std::string, uint32_t> slots;
    std::vector<Offsets> offsets;
    Offsets end;
    for (const Instance& instance : instances) {
        const Primitive& primitive = primitives[instance.index];
        if (slots.try_emplace(primitive.slot_name, uint32_t(slots.size())).second)
            all.slot_names.push_back(primitive.slot_name);
        offsets.push_back(end);
        end = {end.vertex + primitive.positions.size(), end.corner + primitive.indices.size(),
               end.face + primitive.face_count()};
    }
    all.positions.resize(end.vertex);
    all.corners.resize(end.corner);
    all.faces.resize(end.face);
    for (const Instance& instance : instances) {
        const Primitive& primitive = primitives[instance.index];
        const VertexExtras& extras = primitive.extras;
        if (!primitive.normals.empty()) all.normals.resize(end.vertex);
        if (!primitive.uvs.empty()) all.uvs.resize(end.vertex);
        if (!extras.colors.empty()) all.extras.colors.resize(end.vertex, {Rgb(1), 1});
        if (!extras.second_uvs.empty()) all.extras.second_uvs.resize(end.vertex);
        if (!extras.tangents.empty()) all.extras.tangents.resize(end.vertex);
    }
    tbb::parallel_for(size_t{0}, instances.size(), [&](size_t i) {
        const auto& [index, transform] = instances[i];
        const Primitive& primitive = primitives[index];
        copy_vertices(primitive, transform, offsets[i].vertex, all);
        copy_faces(primitive, {slots.at(primitive.slot_name), transform.determinant() < 0, smooth},
                   offsets[i], all);
    });
    return build_mesh(all, smooth);
}

}  // namespace matprev
