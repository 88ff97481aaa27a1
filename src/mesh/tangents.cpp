// Mikkelsen 2008, "Simulation of Wrinkled Surfaces Revisited". Vertices that agree in position,
// normal and UV are one. The triangles around a vertex form groups, joined by shared edges and not
// across a mirroring of the UVs. A group's tangent is the mean of its triangles' directions of
// growing u, each laid into the plane of the vertex's normal and weighted by its angle there.

#include "mesh/tangents.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <span>

#include "mesh/disjoint_sets.h"
#include "mesh/weld.h"

namespace matprev {
namespace {

Float3 along_plane(const Float3& v, const Float3& normal) {
    return normalize(v - normal * dot(normal, v));
}

/// With a direction of zero if the triangle has no area in UV space.
Tangent tangent_of(const Mesh& mesh, const Triangle& triangle) {
    const Vertex &a = mesh.vertices[triangle.vertices[0]], &b = mesh.vertices[triangle.vertices[1]],
                 &c = mesh.vertices[triangle.vertices[2]];
    const Double3 ab(b.position - a.position), ac(c.position - a.position);
    const Double2 uv_ab{b.u - a.u, b.v - a.v}, uv_ac{c.u - a.u, c.v - a.v};
    const double area = cross(uv_ab, uv_ac), winding = std::copysign(1, area);
    if (area == 0 || !std::isfinite(area)) return {};
    // The file's normals say which side is out, whichever way its faces wind.
    const bool reversed = dot(Double3(a.normal + b.normal + c.normal), cross(ab, ac)) < 0;
    return {Float3(normalize(ab * uv_ac.y - ac * uv_ab.y) * winding),
            float(reversed ? -winding : winding)};
}

/// The corners at each welded vertex.
class Fans {
public:
    Fans(const Mesh& mesh, std::span<const uint32_t> welded)
        : starts_(welded.size() + 2), corners_(3 * mesh.triangles.size()) {
        const auto vertex_at = [&](size_t corner) {
            return welded[mesh.triangles[corner / 3].vertices[corner % 3]];
        };
        for (size_t corner = 0; corner < corners_.size(); ++corner)
            ++starts_[vertex_at(corner) + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (size_t corner = 0; corner < corners_.size(); ++corner)
            corners_[starts_[vertex_at(corner) + 1]++] = uint32_t(corner);
    }

    std::span<const uint32_t> at(size_t vertex) const {
        return std::span(corners_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
    }

private:
    std::vector<uint32_t> starts_, corners_;
};

/// Replaces the triangles' own tangents around one vertex after another by those of their groups.
class Averager {
public:
    Averager(const Mesh& mesh, std::span<const uint32_t> welded, std::span<Tangent> tangents)
        : mesh_(mesh), welded_(welded), tangents_(tangents) {}

    void average(const Vertex& vertex, std::span<const uint32_t> corners) {
        find_groups(corners);
        sums_.assign(corners.size(), {});
        Tangent any;
        for (uint32_t i = 0; i < corners.size(); ++i) {
            const auto edge = [&](uint32_t step) {
                return along_plane(
                    mesh_.vertices[neighbour(corners[i], step)].position - vertex.position,
                    vertex.normal);
            };
            const Tangent& own = tangents_[corners[i]];
            const Float3 a = edge(1), b = edge(2);
            sums_[groups_.find(i)] += along_plane(own.direction, vertex.normal) *
                                      std::atan2(length(cross(a, b)), dot(a, b));
            if (own.direction != Float3()) any = own;
        }
        for (uint32_t i = 0; i < corners.size(); ++i) {
            Tangent& tangent = tangents_[corners[i]];
            // A triangle without UVs of its own borrows from a neighbour.
            if (tangent.direction == Float3()) tangent = any;
            if (const Float3 sum = sums_[groups_.find(i)]; sum != Float3())
                tangent.direction = normalize(sum);
        }
    }

private:
    uint32_t neighbour(uint32_t corner, uint32_t step) const {
        return welded_[mesh_.triangles[corner / 3].vertices[(corner + step) % 3]];
    }

    void find_groups(std::span<const uint32_t> corners) {
        edges_.clear();
        for (uint32_t i = 0; i < corners.size(); ++i) {
            const uint32_t mirrored = tangents_[corners[i]].sign < 0 ? 1 : 0;
            for (const uint32_t step : {1, 2})
                edges_.emplace_back(2 * neighbour(corners[i], step) + mirrored, i);
        }
        std::ranges::sort(edges_);
        groups_.reset(corners.size());
        for (size_t i = 1; i < edges_.size(); ++i) {
            if (edges_[i].first == edges_[i - 1].first)
                groups_.join(edges_[i].second, edges_[i - 1].second);
        }
    }

    const Mesh& mesh_;
    std::span<const uint32_t> welded_;
    std::span<Tangent> tangents_;
    std::vector<std::pair<uint32_t, uint32_t>> edges_;  ///< The far end and mirroring; the corner.
    DisjointSets groups_;
    std::vector<Float3> sums_;
};

std::vector<Tangent> mikktspace(const Mesh& mesh) {
    std::vector<Tangent> tangents(3 * mesh.triangles.size());
    tbb::parallel_for(size_t{0}, mesh.triangles.size(), [&](size_t i) {
        std::fill_n(&tangents[3 * i], 3, tangent_of(mesh, mesh.triangles[i]));
    });
    const std::vector<uint32_t> welded = weld(mesh.vertices.size(), [&](size_t i) {
        return std::bit_cast<std::array<float, 8>>(mesh.vertices[i]);
    });
    const Fans fans(mesh, welded);
    tbb::parallel_for(tbb::blocked_range<size_t>(0, welded.size()), [&](const auto& range) {
        Averager averager(mesh, welded, tangents);
        for (size_t i = range.begin(); i < range.end(); ++i) {
            // Flat triangles share vertices across their creases, and must not share tangents.
            if (mesh.vertices[i].normal != Float3()) averager.average(mesh.vertices[i], fans.at(i));
        }
    });
    return tangents;
}

}  // namespace

std::vector<Tangent> compute_tangents(const Mesh& mesh) {
    const std::vector<Tangent>& given = mesh.extras.tangents;
    const auto is_given = [](const Tangent& tangent) { return tangent.direction != Float3(); };
    std::vector<Tangent> tangents = !given.empty() && std::ranges::all_of(given, is_given)
                                        ? std::vector<Tangent>(3 * mesh.triangles.size())
                                        : mikktspace(mesh);
    for (size_t corner = 0; !given.empty() && corner < tangents.size(); ++corner) {
        const Tangent& tangent = given[mesh.triangles[corner / 3].vertices[corner % 3]];
        if (is_given(tangent)) tangents[corner] = tangent;
    }
    return tangents;
}

}  // namespace matprev
