#include "mesh/displace.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <unordered_map>

#include "mesh/weld.h"

namespace matprev {
namespace {

using Corners = std::array<Float3, 3>;

/// The corner at which the longest edge starts, if its square is above `limit`, and otherwise 3.
/// Whether an edge is halved in the end depends on its length alone, so neighbours always agree.
size_t edge_to_split(const Corners& p, float limit) {
    const auto squared = [&](size_t a, size_t b) { return dot(p[a] - p[b], p[a] - p[b]); };
    const std::array lengths{squared(0, 1), squared(1, 2), squared(2, 0)};
    const auto* longest = std::ranges::max_element(lengths);
    return *longest > limit ? size_t(longest - lengths.begin()) : 3;
}

/// Adds the pieces of a triangle to `count`, until that is past `budget`.
void count_pieces(const Corners& p, float limit, size_t budget, size_t& count) {
    const size_t edge = edge_to_split(p, limit);
    if (edge == 3 || count > budget) {
        ++count;
        return;
    }
    for (const size_t end : {edge, (edge + 1) % 3}) {
        Corners half = p;
        half[end] = (p[edge] + p[(edge + 1) % 3]) * 0.5f;
        count_pieces(half, limit, budget, count);
    }
}

std::vector<uint32_t> weld_positions(const Mesh& mesh) {
    return weld(mesh.vertices.size(),
                [&](size_t i) { return weld_key(mesh.vertices[i].position); });
}

class Displacer {
public:
    Displacer(const Mesh& source, std::span<const HeightField> by_slot)
        : source_(source), by_slot_(by_slot), mesh_(source) {}

    Mesh run(size_t budget) {
        limit_ = finest_limit(budget);
        mesh_.triangles.clear();
        std::vector<Triangle> rising;
        for (const Triangle& triangle : source_.triangles)
            (rises(triangle) ? rising : mesh_.triangles).push_back(triangle);
        for (Triangle& triangle : rising) give_normals(triangle);
        measure_uv_lengths(rising);
        middles_.reserve(budget / 2);
        for (const Triangle& triangle : rising) split(triangle);
        move_vertices();
        fit_in_unit_box();
        return std::move(mesh_);
    }

private:
    bool rises(const Triangle& triangle) const { return bool(by_slot_[triangle.slot]); }

    /// The square of the longest edge that the budget leaves.
    float finest_limit(size_t budget) const {
        const auto fits = [&](float limit) {
            size_t count = 0;
            for (const Triangle& triangle : source_.triangles) {
                if (rises(triangle))
                    count_pieces(source_.corners_of(triangle), limit, budget, count);
            }
            return count <= budget;
        };
        float limit = 16;  // Past the diagonal of the mesh's box.
        while (limit > 1e-10f && fits(limit / 2)) limit /= 2;
        return limit;
    }

    /// Halfway between two vertices, or a copy of one.
    uint32_t add_vertex(uint32_t a, uint32_t b) {
        const auto add = [&](auto& list, auto middle) {
            if (!list.empty()) list.push_back(middle(list[a], list[b]));
        };
        add(mesh_.vertices, [](const Vertex& p, const Vertex& q) {
            return Vertex{(p.position + q.position) * 0.5f, (p.u + q.u) / 2,
                          normalize(p.normal + q.normal), (p.v + q.v) / 2};
        });
        add(mesh_.extras.colors, [](const Rgba& p, const Rgba& q) {
            return Rgba{(p.rgb + q.rgb) * 0.5f, (p.alpha + q.alpha) / 2};
        });
        add(mesh_.extras.second_uvs, [](const SecondUv& p, const SecondUv& q) {
            return SecondUv{(p.u + q.u) / 2, (p.v + q.v) / 2};
        });
        add(mesh_.extras.tangents, [](const Tangent& p, const Tangent& q) {
            return Tangent{normalize(p.direction + q.direction), p.sign};
        });
        add(uv_lengths_, [](float p, float q) { return (p + q) / 2; });
        return uint32_t(mesh_.vertices.size() - 1);
    }

    /// A flat triangle has none, and would take those of its displaced pieces.
    void give_normals(Triangle& triangle) {
        const auto [a, b, c] = mesh_.corners_of(triangle);
        for (uint32_t& index : triangle.vertices) {
            if (mesh_.vertices[index].normal != Float3()) continue;
            index = add_vertex(index, index);
            mesh_.vertices[index].normal = normalize(cross(b - a, c - a));
        }
    }

    /// sqrt(area / UV area) of the triangles around each position.
    void measure_uv_lengths(std::span<const Triangle> triangles) {
        const std::vector<uint32_t> welded = weld_positions(mesh_);
        std::vector<Double2> areas(welded.size());
        for (const Triangle& triangle : triangles) {
            const Vertex &a = mesh_.vertices[triangle.vertices[0]],
                         &b = mesh_.vertices[triangle.vertices[1]],
                         &c = mesh_.vertices[triangle.vertices[2]];
            const Double2 own{
                length(cross(b.position - a.position, c.position - a.position)),
                abs(cross(Double2{b.u - a.u, b.v - a.v}, Double2{c.u - a.u, c.v - a.v}))};
            for (const uint32_t vertex : triangle.vertices)
                areas[welded[vertex]] = areas[welded[vertex]] + own;
        }
        for (const uint32_t first : welded) {
            const auto [area, uv_area] = areas[first];
            uv_lengths_.push_back(uv_area > 1e-12 * area ? float(sqrt(area / uv_area)) : 0);
        }
    }

    void split(const Triangle& triangle) {
        const size_t edge = edge_to_split(mesh_.corners_of(triangle), limit_),
                     next = (edge + 1) % 3;
        if (edge == 3) {
            mesh_.triangles.push_back(triangle);
            return;
        }
        const auto [a, b] = std::minmax(triangle.vertices[edge], triangle.vertices[next]);
        const auto [entry, is_new] = middles_.try_emplace(uint64_t{a} << 32 | b);
        if (is_new) entry->second = add_vertex(a, b);
        const uint32_t middle = entry->second;
        for (const size_t end : {edge, next}) {
            Triangle half = triangle;
            half.vertices[end] = middle;
            split(half);
        }
    }

    void fit_in_unit_box() {
        Float3 reach;
        for (const Vertex& vertex : mesh_.vertices)
            reach = max_each(reach, abs_each(vertex.position));
        const float unit = max_component(reach);
        for (Vertex& vertex : mesh_.vertices) vertex.position = vertex.position / unit;
        mesh_.half_size = reach / unit;
        mesh_.to_original = mesh_.to_original * scaling(Double3(unit));
    }

    /// Sets the moves of some vertices of one slot.
    void find_moves(const HeightField& field, std::span<const uint32_t> vertices,
                    std::span<Float3> moves) const {
        std::vector<Float3> points;
        points.reserve(vertices.size());
        // Edges are about half as long as the limit.
        for (const uint32_t i : vertices)
            points.emplace_back(mesh_.vertices[i].u, mesh_.vertices[i].v,
                                limit_ / 4 / max(square(uv_lengths_[i]), 1e-20f));
        std::vector<float> heights(points.size());
        field(points, heights);
        for (size_t i = 0; i < vertices.size(); ++i)
            moves[vertices[i]] =
                mesh_.vertices[vertices[i]].normal * (heights[i] * uv_lengths_[vertices[i]]);
    }

    void move_vertices() {
        const std::vector<uint32_t> welded = weld_positions(mesh_);
        std::vector<std::vector<uint32_t>> rising(by_slot_.size());
        std::vector<bool> listed(welded.size());
        std::vector<float> counts(welded.size());
        for (const Triangle& triangle : mesh_.triangles) {
            for (const uint32_t vertex : triangle.vertices) {
                if (listed[vertex] || !rises(triangle)) continue;
                listed[vertex] = true;
                rising[triangle.slot].push_back(vertex);
                ++counts[welded[vertex]];
            }
        }
        std::vector<Float3> moves(welded.size()), sums(welded.size());
        for (size_t slot = 0; slot < rising.size(); ++slot) {
            tbb::parallel_for(
                tbb::blocked_range<size_t>(0, rising[slot].size(), 1024), [&](const auto& range) {
                    find_moves(by_slot_[slot],
                               std::span(rising[slot]).subspan(range.begin(), range.size()), moves);
                });
        }
        for (size_t i = 0; i < welded.size(); ++i) sums[welded[i]] += moves[i];
        for (size_t i = 0; i < welded.size(); ++i)
            mesh_.vertices[i].position += sums[welded[i]] / max(counts[welded[i]], 1.0f);
    }

    const Mesh& source_;
    std::span<const HeightField> by_slot_;
    Mesh mesh_;
    float limit_ = 0;
    std::vector<float> uv_lengths_;                   ///< By vertex.
    std::unordered_map<uint64_t, uint32_t> middles_;  ///< By the ends of their edges.
};

}  // namespace

Mesh displace(const Mesh& mesh, std::span<const HeightField> by_slot, size_t budget) {
    return Displacer(mesh, by_slot).run(budget);
}

}  // namespace matprev
