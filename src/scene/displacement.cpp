#include "scene/displacement.h"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/displace.h"

namespace matprev {
namespace {

constexpr size_t triangles_per_pixel = 2, least_budget = 50'000, most_budget = 4'000'000;

size_t count_displaced_meshes(const Assets& assets) {
    size_t count = 0;
    for (const ObjectAssets& object : assets.objects) {
        const auto displaced = [&](size_t slot) { return is_displaced(object.materials[slot]); };
        for (size_t i = 0; i < (object.model ? object.model->meshes.size() : 1); ++i)
            count += std::ranges::any_of(object.materials_of(i), displaced) ? 1 : 0;
    }
    return count;
}

HeightField field_of(const HeightSpec& height, const TextureView& texture,
                     const KernelApi& kernel) {
    return [&height, &kernel, texture](std::span<const Float3> points, std::span<float> heights) {
        const Float2 tiling = height.texture.tiling, offset = height.texture.offset;
        const float tiles = max(abs(tiling.x * tiling.y), 1e-20f);
        std::vector<Float3> tiled(points.begin(), points.end());
        for (Float3& point : tiled)
            point = point * Float3(tiling.x, tiling.y, tiles) + Float3(offset.x, offset.y, 0);
        kernel.sample_texture(texture, tiled, heights);
        // A texel of floats can hold anything.
        for (float& level : heights)
            level = (min(level, 1e4f) - height.midlevel) * height.scale / sqrt(tiles);
    };
}

struct DisplacedMesh : TracedMesh {
    std::shared_ptr<const TracedMesh> source;  ///< Kept, since its address is in the cache's key.
};

}  // namespace

Displacement::Displacement(const Assets& assets, const RenderSettings& settings,
                           const KernelApi& kernel, Cache& cache)
    : textures_(assets.textures),
      kernel_(kernel),
      cache_(cache),
      budget_(std::clamp(triangles_per_pixel * settings.width * settings.height, least_budget,
                         most_budget) /
              max(count_displaced_meshes(assets), size_t{1})) {}

std::shared_ptr<const TracedMesh> Displacement::apply(
    std::shared_ptr<const TracedMesh> mesh, std::span<const MaterialSpec* const> materials) const {
    std::vector<HeightField> fields(materials.size());
    std::string maps;
    for (size_t slot = 0; slot < materials.size(); ++slot) {
        const std::optional<HeightSpec>& height = materials[slot]->height;
        if (!height || !height->displace) continue;
        const TextureSpec& map = height->texture;
        fields[slot] = field_of(*height, textures_.view(map, TextureUse::data), kernel_);
        maps +=
            fmt::format("\n{} {} {} {} {} {} {} {} {} {} {} {}", slot, height->scale,
                        height->midlevel, map.tiling.x, map.tiling.y, map.offset.x, map.offset.y,
                        int(map.channel), int(map.sampler.wrap_u), int(map.sampler.wrap_v),
                        map.sampler.nearest, textures_.cache_key(map, TextureUse::data));
    }
    if (maps.empty()) return mesh;
    const std::string key =
        fmt::format("displaced {} {} {}{}", fmt::ptr(mesh.get()), budget_, materials.size(), maps);
    fields.resize(mesh->mesh.slot_names.size(), HeightField(fields.front()));
    return cache_.get(key, [&] {
        return DisplacedMesh{TracedMesh(displace(mesh->mesh, fields, budget_)), mesh};
    });
}

}  // namespace matprev
