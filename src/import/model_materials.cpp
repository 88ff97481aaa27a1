#include "import/model_materials.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/color.h"
#include "graph/vectors.h"
#include "image/read.h"
#include "spec/material_graph.h"

namespace matprev {
namespace {

/// Whether most texels, apart from a black background, are unit vectors that face outward.
bool is_normal_map(const Image& image) {
    const size_t stride = image.pixels.size() / 4096 | 1;
    int votes = 0;
    for (size_t i = 0; i < image.pixels.size(); i += stride) {
        const Rgb texel = image.pixels[i].rgb, normal = texel * 2 - Rgb(1);
        if (texel == Rgb()) continue;
        votes +=
            abs(length(normal) - 1) < 0.2f && normal.z > max(normal.x, normal.y) + 0.1f ? 1 : -1;
    }
    return votes > 0;
}

struct ImageContent {
    bool holds_normals, uses_alpha;

    static size_t bytes() { return sizeof(ImageContent); }
};

/// Cached, since many materials may share a map.
ImageContent content_of(const TextureSpec& map, const LoadContext& context) {
    if (has_tiles(map.file)) return {};
    const std::string key =
        fmt::format("image content {}", map.embedded ? map.embedded->identity : map.file.string());
    return *context.cache.get(key, context.disk, [&](Disk& disk) {
        const Image image = read_image(map.embedded ? ImageSource{map.file, map.embedded->bytes}
                                                    : ImageSource{disk.open(map.file)})
                                .image;
        const auto is_clear = [](const Rgba& pixel) { return pixel.alpha < 1; };
        return ImageContent{is_normal_map(image), std::ranges::any_of(image.pixels, is_clear)};
    });
}

}  // namespace

void set_constant(MaterialSpec& material, std::string_view parameter, const Rgb& value) {
    const Range range =
        std::ranges::find(material.model->parameters, parameter, &ParamInfo::name)->range;
    material[parameter].constant =
        min_each(max_each(value, Rgb(float(range.low))), Rgb(float(range.high)));
}

/// Walter et al. 2007: the exponent n matches a microfacet width of sqrt(2 / (n + 2)).
float roughness_of_exponent(float exponent) { return pow(2 / (max(exponent, 0.0f) + 2), 0.25f); }

void set_emission(MaterialSpec& material, const Rgb& color, const std::optional<TextureSpec>& map) {
    const float strength = max_component(color);
    if (strength <= 0) return;
    material["emission_color"].texture = map;
    set_constant(material, "emission_color", color / Rgb(strength));
    set_constant(material, "emission_luminance", Rgb(strength * nits_at_white));
}

void set_opacity_map(MaterialSpec& material, TextureSpec map, const LoadContext& context) {
    if (map.channel == Channel::all)
        map.channel = content_of(map, context).uses_alpha ? Channel::alpha : Channel::red;
    ParamSpec& opacity = material["geometry_opacity"];
    if (!opacity.texture) opacity.constant = Rgb(1);
    opacity.texture = map;
    if (auto& color = material["base_color"].texture; color && opacity.low == Rgb())
        cut_out(*color, map);
}

void set_normal_map(MaterialSpec& material, TextureSpec map, float strength) {
    const auto limit = float(normal_strength_range.high);
    strength = std::clamp(strength, -limit, limit);
    map.channel = Channel::all;
    map.normal_map = true;
    material.normal_map = {{strength, strength, 1}, map};
}

void set_height_map(MaterialSpec& material, TextureSpec map, float strength) {
    if (map.channel == Channel::all) map.channel = Channel::red;
    HeightSpec height{map};
    height.scale = std::clamp(height.scale * strength, -1.0f, 1.0f);
    material.height = height;
}

void set_bump_map(MaterialSpec& material, const TextureSpec& map, float strength,
                  const LoadContext& context) {
    if (!content_of(map, context).holds_normals) {
        set_height_map(material, map, strength);
    } else if (!material.normal_map.varies()) {
        set_normal_map(material, map, strength);
    }
}

void show_vertex_colors(NamedMaterials& materials, const std::set<std::string>& colored,
                        Models models) {
    MaterialSpec white(models, "lambert");
    white["color"].constant = Rgb(1);
    for (const std::string& slot : colored) {
        MaterialSpec& material = materials.try_emplace(slot, white).first->second;
        const char* name = material.model->text.name == "openpbr" ? "base_color" : "color";
        if (material[name].varies()) continue;
        const Rgb color = material[name].constant;
        const auto graph = std::make_shared<MaterialGraph>();
        material.set(name, graph, first(graph->vertex_color(), 3) * graph->constant(color));
    }
}

}  // namespace matprev
