// Chooses a model for each entry of an MTL file, and sets its parameters.

#include "import/obj/mtl.h"

#include <fmt/format.h>

#include "image/read.h"
#include "import/obj/mtl_entry.h"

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

/// Whether some texel is less than opaque.
bool uses_alpha(const Image& image) {
    return std::ranges::any_of(image.pixels, [](const Rgba& pixel) { return pixel.alpha < 1; });
}

class Translator {
public:
    Translator(const MtlEntry& entry, Models models) : entry_(entry), models_(models) {}

    MaterialSpec translate() const {
        MaterialSpec material = needs_openpbr() ? to_openpbr() : to_classic();
        add_normal_map(material);

        return material;
    }

private:
    bool has(const std::string& key) const {
        return entry_.values.contains(key) || entry_.maps.contains(key);
    }

    Rgb value(const std::string& key, float fallback) const {
        const auto found = entry_.values.find(key);
        return found == entry_.values.end() ? Rgb(fallback) : found->second;
    }

    /// Sets a constant, within the range of the parameter.
    static void set(MaterialSpec& material, std::string_view parameter, Rgb constant) {
        const Range range =
            std::ranges::find(material.model->parameters, parameter, &ParamInfo::name)->range;
        material[parameter].constant =
            min_each(max_each(constant, Rgb(float(range.low))), Rgb(float(range.high)));
    }

    /// A colour multiplies its map, unless it is black: some exporters write that beside a map.
    void copy_color(const std::string& key, MaterialSpec& material,
                    std::string_view parameter) const {
        if (!has(key)) return;
        set(material, parameter, color(key));
        if (entry_.maps.contains(key)) material[parameter].texture = entry_.maps.at(key).texture;
    }

    Rgb color(const std::string& key) const {
        const Rgb written = max_each(value(key, 0), Rgb());
        return entry_.maps.contains(key) && written == Rgb() ? Rgb(1) : written;
    }

    /// A map replaces its number.
    void copy_number(const std::string& key, MaterialSpec& material,
                     std::string_view parameter) const {
        if (const auto map = entry_.maps.find(key); map != entry_.maps.end()) {
            TextureSpec texture = map->second.texture;
            if (texture.channel == Channel::all) texture.channel = Channel::red;
            material[parameter] = {Rgb(1), texture};
        } else if (has(key)) {
            set(material, parameter, Rgb(value(key, 0).x));
        }
    }

    /// Exporters write "Ns 0" for no highlight. Taken at its word, it would wash the colour out.
    bool is_matte() const {
        return color("ks") == Rgb() || value("illum", 2).x < 2 || value("ns", 1).x < 1;
    }

    bool is_pbr() const {
        return std::ranges::any_of(std::array{"pr", "pm", "ps", "pc", "pcr", "aniso"},
                                   [&](const char* key) { return has(key); });
    }

    /// Exporters disagree on which way Tr runs, and some write "d 0" for solid things. Nobody
    /// means a material to be invisible.
    float opacity() const {
        const float written = value("d", 1 - value("tr", 0).x).x;
        return written > 0 ? min(written, 1.0f) : 1;
    }

    /// Maya and 3ds Max write "Tf 1 1 1" for opaque things. So Tf counts only under the illum
    /// models that refract, or beside PBR values without "Tr 0", where Blender means it as a
    /// weight.
    Rgb transmission() const {
        const float illum = value("illum", 2).x;
        const bool counts = is_pbr() ? value("tr", 1).x > 0 : illum == 6 || illum == 7;
        return counts ? max_each(value("tf", 0), Rgb()) : Rgb();
    }

    bool needs_openpbr() const {
        return is_pbr() || color("ke") != Rgb() || opacity() < 1 || entry_.maps.contains("d") ||
               max_component(transmission()) > 0;
    }

    MaterialSpec to_classic() const {
        MaterialSpec material(models_, is_matte() ? "lambert" : "blinn_phong");
        copy_color("kd", material, "color");
        if (!is_matte()) {
            copy_color("ks", material, "specular");
            copy_number("ns", material, "gloss");
        }
        return material;
    }

    MaterialSpec to_openpbr() const {
        MaterialSpec material(models_, "openpbr");
        copy_color("kd", material, "base_color");
        if (!is_pbr() && is_matte()) set(material, "specular_weight", Rgb(0));
        // Walter et al. 2007: the exponent n matches a microfacet width of sqrt(2 / (n + 2)).
        if (has("ns"))
            set(material, "specular_roughness",
                Rgb(pow(2 / (max(value("ns", 0).x, 0.0f) + 2), 0.25f)));
        // "Ni 1" is what exporters write when nobody set it.
        if (value("ni", 1).x > 1) copy_number("ni", material, "specular_ior");
        copy_number("pr", material, "specular_roughness");
        copy_number("pm", material, "base_metalness");
        copy_number("ps", material, "fuzz_weight");
        copy_number("pc", material, "coat_weight");
        copy_number("pcr", material, "coat_roughness");
        copy_number("aniso", material, "specular_roughness_anisotropy");
        add_emission(material);
        add_transparency(material);
        return material;
    }

    void add_emission(MaterialSpec& material) const {
        constexpr float nits_of_white = 1000;
        const float strength = max_component(color("ke"));
        if (strength == 0) return;
        copy_color("ke", material, "emission_color");
        set(material, "emission_color", color("ke") / Rgb(strength));
        set(material, "emission_luminance", Rgb(strength * nits_of_white));
    }

    void add_transparency(MaterialSpec& material) const {
        if (const float weight = max_component(transmission()); weight > 0) {
            set(material, "transmission_weight", Rgb(is_pbr() ? weight : 1));
            set(material, "transmission_color", transmission() / Rgb(weight));
        }
        set(material, "geometry_opacity", Rgb(opacity()));
        const auto map = entry_.maps.find("d");
        if (map == entry_.maps.end()) return;
        copy_number("d", material, "geometry_opacity");
        // map_d is either a grey image or, more often, the colour map again.
        TextureSpec texture = map->second.texture;
        if (texture.channel == Channel::all && uses_alpha(read_image(texture.file).image)) {
            texture.channel = Channel::alpha;
            material["geometry_opacity"].texture = texture;
        }
    }

    /// Blender writes normal maps as map_Bump, where others write heights.
    void add_normal_map(MaterialSpec& material) const {
        if (!has("norm") && !has("bump")) return;
        const MtlEntry::Map& map = entry_.maps.at(has("norm") ? "norm" : "bump");
        if (!has("norm") && !is_normal_map(read_image(map.texture.file).image)) {
            material.warnings.push_back(
                fmt::format("{}: this bump map holds heights, and only normal maps are used",
                            map.texture.place));
            return;
        }
        const auto limit = float(normal_strength_range.high);
        const float strength = std::clamp(map.bump_multiplier, -limit, limit);
        TextureSpec texture = map.texture;
        texture.channel = Channel::all;
        material.normal_map = {{strength, strength, 1}, texture};
    }

    const MtlEntry& entry_;
    Models models_;
};

}  // namespace

std::map<std::string, MaterialSpec> read_mtl(const fs::path& file, const LoadContext& context) {
    std::map<std::string, MaterialSpec> materials;
    for (const MtlEntry& entry : read_mtl_entries(file, context.disk, context.warnings))
        materials.emplace(entry.name, Translator(entry, context.models).translate());
    return materials;
}

}  // namespace matprev
