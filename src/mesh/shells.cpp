#include "mesh/shells.h"

#include <algorithm>
#include <unordered_map>

#include "mesh/disjoint_sets.h"
#include "mesh/weld.h"

namespace matprev {
namespace {

/// Hollows are looked for in this many of the largest shells.
constexpr size_t max_containers = 256;
/// After this many triangles have been tested, boxes alone say what lies in what.
constexpr size_t max_tested_triangles = 4'000'000;

struct Shell {
    std::vector<uint32_t> triangles;
    Bounds bounds;
    double volume = 0;  ///< Negative if its normals point inward.
    bool is_open = false;
    uint32_t code = 0;
    bool is_hollow = false;
};

/// The corners about `origin`, anticlockwise seen from the side that the normals point to.
std::array<Double3, 3> corners_about(const Mesh& mesh, uint32_t index, const Double3& origin) {
    const Triangle& triangle = mesh.triangles[index];
    const auto [a, b, c] = mesh.corners_of(triangle);
    Float3 normal;
    for (const uint32_t vertex : triangle.vertices) normal += mesh.vertices[vertex].normal;
    const bool reversed = dot(cross(b - a, c - a), normal) < 0;
    return {Double3(a) - origin, Double3(reversed ? c : b) - origin,
            Double3(reversed ? b : c) - origin};
}

std::vector<Shell> connected_shells(const Mesh& mesh, const std::vector<bool>& solid_slots) {
    const std::vector<uint32_t> welded =
        weld(mesh.vertices.size(), [&](size_t i) { return weld_key(mesh.vertices[i].position); });
    DisjointSets sets;
    sets.reset(welded.size());
    for (const auto& [vertices, slot] : mesh.triangles) {
        if (!solid_slots[slot]) continue;
        sets.join(welded[vertices[0]], welded[vertices[1]]);
        sets.join(welded[vertices[0]], welded[vertices[2]]);
    }
    std::vector<Shell> shells;
    std::unordered_map<uint32_t, size_t> shell_of;
    for (uint32_t i = 0; i < mesh.triangles.size(); ++i) {
        const Triangle& triangle = mesh.triangles[i];
        if (!solid_slots[triangle.slot]) continue;
        const auto [entry, is_new] =
            shell_of.try_emplace(sets.find(welded[triangle.vertices[0]]), shells.size());
        if (is_new) shells.emplace_back();
        const size_t shell = entry->second;
        shells[shell].triangles.push_back(i);
        for (const Float3& corner : mesh.corners_of(triangle))
            shells[shell].bounds.include(Double3(corner));
    }
    return shells;
}

/// The volume is taken about the shell's own centre, so that a hole counts for little. The faces'
/// areas, as vectors, add up to those of the holes; only cracks leave a shell closed, as a path
/// that left through a hole would stay in its medium.
void measure(const Mesh& mesh, Shell& shell) {
    constexpr double largest_hole = 0.002;
    double volume = 0, area = 0;
    Double3 holes;
    for (const uint32_t triangle : shell.triangles) {
        const auto [a, b, c] = corners_about(mesh, triangle, shell.bounds.center());
        const Double3 face = cross(b - a, c - a) / 2;
        volume += dot(a, face) / 3;
        area += length(face);
        holes += face;
    }
    // A flat sheet has only its rounding errors.
    shell.volume = abs(volume) > 1e-7 * area ? volume : 0;
    shell.is_open = length(holes) > largest_hole * area;
}

/// By the solid angle that the shell fills (Van Oosterom and Strackee 1983): all, or nothing.
bool surrounds(const Mesh& mesh, const Shell& shell, const Double3& point) {
    double angle = 0;
    for (const uint32_t triangle : shell.triangles) {
        const auto corners = corners_about(mesh, triangle, point);
        const Double3 a = normalize(corners[0]), b = normalize(corners[1]),
                      c = normalize(corners[2]);
        angle += 2 * std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return abs(angle) > 2 * pi;
}

/// Whether `inner` is a hollow in `outer`. `tested` counts the work.
bool is_hollow_in(const Mesh& mesh, const Shell& inner, const Shell& outer, size_t& tested) {
    const Triangle& first = mesh.triangles[inner.triangles.front()];
    if (outer.is_hollow || outer.is_open || inner.volume * outer.volume >= 0 ||
        first.slot != mesh.triangles[outer.triangles.front()].slot ||
        min_component(inner.bounds.lower - outer.bounds.lower) < 0 ||
        min_component(outer.bounds.upper - inner.bounds.upper) < 0)
        return false;
    tested += outer.triangles.size();
    return tested > max_tested_triangles ||
           surrounds(mesh, outer, Double3(mesh.corners_of(first)[0]));
}

}  // namespace

std::vector<uint32_t> find_shells(const Mesh& mesh, const std::vector<bool>& solid_slots) {
    std::vector<Shell> shells = connected_shells(mesh, solid_slots);
    for (Shell& shell : shells) measure(mesh, shell);
    std::ranges::stable_sort(shells, std::greater(),
                             [](const Shell& one) { return abs(one.volume); });

    std::vector<uint32_t> codes(mesh.triangles.size());
    size_t tested = 0;
    for (size_t i = 0; i < shells.size(); ++i) {
        Shell& shell = shells[i];
        shell.code = uint32_t(i) << ShellBits::number_shift |
                     (shell.volume < 0 ? ShellBits::inward : 0) |
                     (shell.is_open ? ShellBits::open : 0);
        for (size_t outer = min(i, max_containers); outer-- > 0 && !shell.is_hollow;) {
            shell.is_hollow = is_hollow_in(mesh, shell, shells[outer], tested);
            if (shell.is_hollow) shell.code = shells[outer].code;
        }
        for (const uint32_t triangle : shell.triangles) codes[triangle] = shell.code;
    }
    return codes;
}

}  // namespace matprev
