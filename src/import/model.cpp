#include "import/model.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace matprev {
namespace {

constexpr size_t max_instances = 4096;
constexpr size_t max_copied_triangles = 20'000'000;
/// Copies cost little while they add no more triangles than this.
constexpr size_t cheap_triangles = 250'000;

/// An instance's rays are carried into its space, which needs an inverse.
bool is_invertible(const Transform& map) {
    return abs(map.determinant()) > 1e-6 * length(map.x) * length(map.y) * length(map.z);
}

/// Which primitives keep their instances: those whose copies would add the most triangles.
std::vector<bool> choose_instanced(const fs::path& file, std::span<const Primitive> primitives,
                                   std::span<const Instance> instances) {
    std::vector<size_t> copies(primitives.size()), order(primitives.size());
    std::vector<bool> can(primitives.size(), true), chosen(primitives.size());
    for (const auto& [index, transform] : instances) {
        ++copies[index];
        if (!is_invertible(transform)) can[index] = false;
    }
    const auto added_by = [&](size_t i) {
        return (max(copies[i], size_t{1}) - 1) * primitives[i].triangle_count();
    };
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), added_by);
    size_t added = 0, kept = 0;
    for (const size_t i : order) added += added_by(i);
    for (const size_t i : order) {
        if (added <= cheap_triangles) break;
        if (!can[i] || copies[i] < 2 || kept + copies[i] > max_instances) continue;
        chosen[i] = true;
        kept += copies[i];
        added -= added_by(i);
    }
    if (added > max_copied_triangles) {
        throw Error(fmt::format(
            "{}: there are more than {} instances, and the rest add more than {} triangles",
            file.string(), max_instances, max_copied_triangles));
    }
    return chosen;
}

void check_sizes(const fs::path& file, std::span<const Primitive> primitives,
                 std::span<const Instance> instances) {
    size_t triangles = 0;
    for (const Primitive& primitive : primitives) triangles += primitive.triangle_count();
    if (triangles > max_triangles)
        throw Error(
            fmt::format("{}: there are more than {} triangles", file.string(), max_triangles));
    for (const auto& [index, map] : instances) {
        if (!(length(map.x) + length(map.y) + length(map.z) + length(map.origin) < 1e30))
            throw Error(fmt::format("{}: a node's transform is not finite", file.string()));
    }
}

}  // namespace

std::string read_model_bytes(const fs::path& file, Disk& disk) {
    constexpr size_t max_megabytes = 4096;
    if (const size_t size = fs::file_size(disk.open(file)); size > max_megabytes << 20) {
        throw Error(fmt::format("{}: {} MB is past the limit of {} MB for this kind of file",
                                file.string(), size >> 20, max_megabytes));
    }
    return disk.read_bytes(file);
}

ImportedModel assemble(const ModelRequest& request, std::span<const Primitive> primitives,
                       std::span<const Instance> instances) {
    check_sizes(request.file, primitives, instances);
    const std::vector<bool> instanced = choose_instanced(request.file, primitives, instances);

    ImportedModel model;
    std::vector<std::vector<Instance>> contents;  // Of each mesh.
    std::map<size_t, size_t> mesh_of;             // By primitive; the merged ones count as one.
    for (const Instance& instance : instances) {
        const auto& [index, map] = instance;
        // Files hide a node by scaling it to nothing.
        const bool hidden = length(map.x) + length(map.y) + length(map.z) == 0;
        if (hidden || primitives[index].indices.empty()) continue;
        const auto [entry, is_new] =
            mesh_of.try_emplace(instanced[index] ? index : SIZE_MAX, contents.size());
        const size_t mesh = entry->second;
        if (is_new) contents.emplace_back();
        if (instanced[index]) {
            contents[mesh] = {{index, {}}};
            model.instances.push_back({mesh, map});
        } else {
            contents[mesh].push_back(instance);
            if (is_new) model.instances.push_back({mesh, {}});
        }
    }
    model.meshes.resize(contents.size());
    tbb::parallel_for(size_t{0}, contents.size(), [&](size_t i) {
        model.meshes[i] = merge(primitives, contents[i], request.smooth);
    });
    return model;
}

void decode_colors(std::vector<Rgba>& colors) {
    tbb::parallel_for(size_t{0}, colors.size(), [&](size_t i) {
        colors[i].rgb = decode_srgb(min_each(max_each(colors[i].rgb, Rgb()), Rgb(1)));
    });
}

void drop_if_white(std::vector<Rgba>& colors) {
    const auto is_white = [](const Rgba& color) {
        return min(min_component(color.rgb), color.alpha) > 0.999f;
    };
    if (std::ranges::all_of(colors, is_white)) colors = {};
}

std::vector<std::string> distinct_names(std::vector<std::string> names) {
    std::set<std::string> taken{""};
    for (size_t i = 0; i < names.size(); ++i) {
        std::string& name = names[i];
        while (!taken.insert(name).second)
            name = fmt::format("{} {}", name.empty() ? "material" : name, i);
    }
    return names;
}

}  // namespace matprev
