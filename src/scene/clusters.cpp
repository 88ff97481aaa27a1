#include "scene/clusters.h"

#include <algorithm>
#include <numeric>

namespace matprev {
namespace {

/// Halves `members` along the axis on which their centres spread most. Returns the cluster's index.
uint32_t add_cluster(std::span<const ObjectView> objects, std::span<uint32_t> members,
                     std::vector<Cluster>& clusters) {
    Bounds box, centers;
    for (const uint32_t index : members) {
        const ObjectView& object = objects[index];
        const Double3 center(object.to_world.origin);
        // The margin is for rounding, and gives flat objects some depth.
        const Double3 reach = Double3(object.magnitude) * 1.0001 - abs_each(center) + Double3(1e-6);
        box.include(center - reach);
        box.include(center + reach);
        centers.include(center);
    }
    const auto own = uint32_t(clusters.size());
    clusters.push_back({Float3(box.center()), Float3(box.half_size())});
    if (members.size() <= Cluster::max_objects) {
        clusters[own].object_count = uint32_t(members.size());
        std::ranges::copy(members, clusters[own].objects.begin());
        return own;
    }
    const Double3 spread = centers.half_size();
    float Float3::* axis = spread.x > spread.y ? &Float3::x : &Float3::y;
    if (spread.z > max(spread.x, spread.y)) axis = &Float3::z;
    std::ranges::stable_sort(members, {},
                             [&](uint32_t index) { return objects[index].to_world.origin.*axis; });
    add_cluster(objects, members.first(members.size() / 2), clusters);
    const uint32_t second = add_cluster(objects, members.subspan(members.size() / 2), clusters);
    clusters[own].second_half = second;
    return own;
}

}  // namespace

std::vector<Cluster> cluster_objects(std::span<const ObjectView> objects) {
    std::vector<uint32_t> members(objects.size());
    std::iota(members.begin(), members.end(), 0);
    std::vector<Cluster> clusters;
    add_cluster(objects, members, clusters);
    return clusters;
}

}  // namespace matprev
