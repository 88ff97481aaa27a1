// Chooses a model for each entry of an MTL file, and sets its parameters.

#include "import/obj/mtl.h"

#include <algorithm>

#include "import/model_materials.h"
#include "import/obj/mtl_entry.h"

namespace matprev {
namespace {

class Translator {
public:
    Translator(const MtlEntry& entry, const LoadContext& context)
        : entry_(entry), context_(context) {}

    MaterialSpec translate() const {
        MaterialSpec material = needs_openpbr() ? to_openpbr() : to_classic();
        add_relief(material);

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

    /// `scale` times the map, within the range that -mm gives it.
    static ParamSpec mapped(const MtlEntry::Map& map, const Rgb& scale) {
        return {scale * max(map.base + map.gain, 0.0f), map.texture, scale * max(map.base, 0.0f)};
    }

    /// A colour multiplies its map, unless it is black: some exporters write that beside a map.
    void copy_color(const std::string& key, MaterialSpec& material,
                    std::string_view parameter) const {
        if (!has(key)) return;
        set_constant(material, parameter, color(key));
        if (entry_.maps.contains(key))
            material[parameter] = mapped(entry_.maps.at(key), material[parameter].constant);
    }

    Rgb color(const std::string& key) const {
        const Rgb written = max_each(value(key, 0), Rgb());
        return entry_.maps.contains(key) && written == Rgb() ? Rgb(1) : written;
    }

    /// A map replaces its number.
    void copy_number(const std::string& key, MaterialSpec& material,
                     std::string_view parameter) const {
        if (const auto map = entry_.maps.find(key); map != entry_.maps.end()) {
            MtlEntry::Map grey = map->second;
            if (grey.texture.channel == Channel::all) grey.texture.channel = Channel::red;
            material[parameter] = mapped(grey, Rgb(1));
        } else if (has(key)) {
            set_constant(material, parameter, Rgb(value(key, 0).x));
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

    /// These illum models add Ks times what a mirror would show.
    bool is_mirror() const {
        const float illum = value("illum", 2).x;
        return !is_pbr() && !entry_.from_blender && (illum == 3 || illum == 5) &&
               color("ks") != Rgb();
    }

    /// Blender marks metal by the illum models that reflect, and then writes its metalness as Ka.
    float blender_metalness() const {
        const float illum = value("illum", 2).x;
        return entry_.from_blender && (illum == 3 || illum == 6) ? value("ka", 1).x : 0;
    }

    bool needs_openpbr() const {
        return is_pbr() || is_mirror() || blender_metalness() > 0 || color("ke") != Rgb() ||
               opacity() < 1 || entry_.maps.contains("d") || max_component(transmission()) > 0;
    }

    MaterialSpec to_classic() const {
        MaterialSpec material(context_.models, is_matte() ? "lambert" : "blinn_phong");
        copy_color("kd", material, "color");
        if (!is_matte()) {
            copy_color("ks", material, "specular");
            copy_number("ns", material, "gloss");
        }
        return material;
    }

    MaterialSpec to_openpbr() const {
        MaterialSpec material(context_.models, "openpbr");
        copy_color("kd", material, "base_color");
        if (has("ns")) set_constant(material, "specular_roughness", Rgb(roughness()));
        if (is_mirror()) {
            add_mirror(material);
        } else if (blender_metalness() > 0) {
            set_constant(material, "base_metalness", Rgb(blender_metalness()));
        } else if (!is_pbr() && is_matte()) {
            set_constant(material, "specular_weight", Rgb(0));
        }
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

    /// Blender writes 1000 (1 - roughness)^2.
    float roughness() const {
        const float exponent = max(value("ns", 0).x, 0.0f);
        return entry_.from_blender ? 1 - sqrt(exponent / 1000) : roughness_of_exponent(exponent);
    }

    /// A blend of metal and matte, of the colour Kd + Ks, reflects about Ks and scatters Kd.
    void add_mirror(MaterialSpec& material) const {
        const Rgb mirror = min_each(color("ks"), Rgb(1)), body = color("kd");
        set_constant(material, "base_color", min_each(body + mirror, Rgb(1)));
        material["base_color"].low = mirror;
        set_constant(material, "base_metalness", Rgb(luminance(mirror) / luminance(body + mirror)));
        set_constant(material, "specular_roughness", Rgb(0));
        if (!entry_.maps.contains("ks")) return;
        // The map says where the mirror is, and elsewhere the colour is Kd alone.
        const Rgb metalness = material["base_metalness"].constant;
        copy_number("ks", material, "base_metalness");
        material["base_metalness"].constant = metalness;
        if (body != Rgb()) copy_color("kd", material, "base_color");
    }

    void add_emission(MaterialSpec& material) const {
        set_emission(material, color("ke"), std::nullopt);
        if (const auto map = entry_.maps.find("ke"); map != entry_.maps.end())
            material["emission_color"] = mapped(map->second, material["emission_color"].constant);
    }

    void add_transparency(MaterialSpec& material) const {
        if (const float most = max_component(transmission()); most > 0) {
            const float weight = is_pbr() ? most : 1;
            set_constant(material, "transmission_weight", Rgb(weight));
            set_constant(material, "transmission_color", min_each(transmission() / weight, Rgb(1)));
        }
        set_constant(material, "geometry_opacity", Rgb(opacity()));
        const auto map = entry_.maps.find("d");
        if (map == entry_.maps.end()) return;
        material["geometry_opacity"] = mapped(map->second, Rgb(1));
        set_opacity_map(material, map->second.texture, context_);
    }

    void add_relief(MaterialSpec& material) const {
        const auto strength = [](const MtlEntry::Map& map) {
            return map.bump_multiplier * map.gain;
        };
        if (const auto map = entry_.maps.find("norm"); map != entry_.maps.end())
            set_normal_map(material, map->second.texture, strength(map->second));
        for (const char* key : {"bump", "disp"}) {
            if (const auto map = entry_.maps.find(key); map != entry_.maps.end())
                set_bump_map(material, map->second.texture, strength(map->second), context_);
        }
        if (material.height && has("disp"))
            material.height->displace =
                material.height->texture.file == entry_.maps.at("disp").texture.file;
    }

    const MtlEntry& entry_;
    const LoadContext& context_;
};

}  // namespace

std::map<std::string, MaterialSpec> read_mtl(const fs::path& file, const LoadContext& context) {
    std::map<std::string, MaterialSpec> materials;
    for (const MtlEntry& entry : read_mtl_entries(file, context.disk, context.warnings))
        materials.emplace(entry.name, Translator(entry, context).translate());
    return materials;
}

}  // namespace matprev
