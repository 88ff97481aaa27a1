#pragma once

#include <string>
#include <vector>

#include "contract/frame_view.h"

namespace matprev {

inline constexpr size_t max_triangles = 100'000'000;
inline constexpr size_t max_face_corners = 10000;

/// What only some meshes have. Each list is empty, or has an item for every position or vertex.
struct VertexExtras {
    std::vector<Rgba> colors;  ///< Linear.
    std::vector<SecondUv> second_uvs;
    std::vector<Tangent> tangents;  ///< As the file gives them; zero where it gives none.
};

/// Faces as a file or a generator gives them.
struct Polygons {
    /// Indices into the arrays below; -1 where the corner has none.
    struct Corner {
        int position = 0, uv = -1, normal = -1;
    };
    struct Face {
        uint32_t corner_count = 0;
        uint32_t slot = 0;
        uint32_t smoothing_group = 0;  ///< 0 is flat.
    };

    std::vector<Double3> positions;
    std::vector<Float3> normals;  ///< Of length 1, or 0 for none.
    std::vector<Float2> uvs;
    std::vector<Corner> corners;  ///< Face after face.
    std::vector<Face> faces;
    std::vector<std::string> slot_names{""};
    VertexExtras extras;  ///< By position.

    size_t triangle_count() const { return corners.size() - 2 * faces.size(); }
};

/// Triangles with a normal and a UV at every vertex. Vertices are centred and scaled to lie within
/// -1..1, so that precision does not depend on the units or the position in the file. A flat
/// triangle has normals of zero, which lets a scan's triangles share their vertices.
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<Triangle> triangles;
    std::vector<std::string> slot_names;
    Transform to_original;
    Float3 half_size;
    VertexExtras extras;  ///< By vertex.

    std::array<Float3, 3> corners_of(const Triangle& triangle) const {
        const auto [a, b, c] = triangle.vertices;
        return {vertices[a].position, vertices[b].position, vertices[c].position};
    }

    /// In the original units, after `placement`.
    double area(const Transform& placement = {}) const;
};

/// Triangulates, and fills in what is missing: normals from smoothing groups, and UVs by
/// projection along the axis that a face is turned to. `smooth` puts flat faces in a group too.
Mesh build_mesh(const Polygons& polygons, bool smooth = false);

}  // namespace matprev
