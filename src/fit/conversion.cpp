#include "fit/conversion.h"

#include "import/hlsl/shader_material.h"
#include "spec/parameter_node.h"

namespace matprev {
namespace {

constexpr float dielectric_reflectance = 0.04f;

bool has(const MaterialSpec& material, std::string_view name) {
    return find_info(material, name) != nullptr;
}

bool is_black(const Field& field) {
    return std::ranges::all_of(field.sample(16).pixels,
                               [](const Rgba& pixel) { return max_component(pixel.rgb) < 1e-3f; });
}

/// A Blinn-Phong lobe is as wide as GGX where alpha^2 = 2 / (gloss + 2) (Walter et al. 2007).
/// Phong's takes four times less gloss.
float half_vector_gloss_per_unit(const MaterialSpec& material) {
    return material.model->text.name == "blinn_phong" ? 1 : 4;
}

class Converter {
public:
    Converter(const Subject& target, const Subject& start, Baker& baker,
              const std::function<bool(std::string_view)>& is_wanted)
        : written_(target.node),
          from_(target.spec),
          to_(start.spec),
          baker_(baker),
          is_wanted_(is_wanted),
          material_(start.node) {}

    Node run() {
        const bool is_program = from_.shader && from_.shader->programs;
        if (!to_.shader && is_program) {
            from_program();
        } else if (!to_.shader) {
            from_parameters();
        }
        // A shader's normal holds its height map already.
        const Node* height = written_.find("height");
        if (height != nullptr && !from_.shader && is_wanted_("height"))
            material_.set("height", *height);
        if (from_.shader) {
            set("normal", baker_.parameter("normal"));
        } else {
            const bool has_own = has(from_, "geometry_normal") && !has(to_, "geometry_normal") &&
                                 from_["geometry_normal"].varies();
            copy("normal", has_own ? "geometry_normal" : "normal");
        }
        return material_;
    }

private:
    using Inputs = std::span<const Rgb>;

    bool takes(std::string_view name) const {
        return (name == normal_info.name || has(to_, name)) && is_wanted_(name);
    }

    void write(std::string_view name, const ParamSpec& value) {
        const ParamInfo& info = to_.info_of(name);
        const bool is_default =
            info.kind == ParamKind::direction ||
            (value.constant == info.fallback && material_.find(name) == nullptr);
        if (!takes(name) || (!value.varies() && is_default)) return;
        const Place place = Place::named("fit");
        const Node image =
            Node::make(Node::Kind::text, place, value.texture ? value.texture->file : fs::path());
        if (const std::optional<Node> node = parameter_node(value, info, place, image))
            material_.set(name, *node);
    }

    void set(std::string_view name, const Field& field) {
        if (takes(name)) write(name, baker_.to_parameter(field, to_.info_of(name)));
    }

    void copy(std::string_view name, std::string_view source) {
        if (!takes(name)) return;
        const ParamSpec& value = from_[source];
        const Node* node = written_.find(source);
        if (name == source && node != nullptr && node->find(link_key) != nullptr) {
            material_.set(name, *node);
        } else if (value.computed) {
            set(name, baker_.parameter(source));
        } else {
            write(name, value);
        }
    }

    /// Sets a parameter to a formula of the target's.
    template <class Formula>
    void derive(std::string_view name, const std::vector<std::string_view>& sources,
                Formula formula) {
        set(name, {[&](int side) {
                std::vector<Image> images;
                images.reserve(sources.size());
                for (const std::string_view source : sources)
                    images.push_back(baker_.parameter(source).sample(side));
                Image result(side, side);
                std::vector<Rgb> inputs(images.size());
                for (size_t i = 0; i < result.pixels.size(); ++i) {
                    for (size_t k = 0; k < images.size(); ++k) inputs[k] = images[k].pixels[i].rgb;
                    result.pixels[i] = {formula(inputs), 1};
                }
                return result;
            }});
    }

    /// An OpenPBR surface that only glows.
    void make_unlit() {
        write("base_weight", {Rgb(0), {}});
        write("specular_weight", {Rgb(0), {}});
    }

    void from_program() {
        const Field albedo = baker_.albedo(), emission = baker_.emission();
        const bool reflects = !is_black(albedo), glows = !is_black(emission);
        const bool to_unlit = to_.model->text.name == "unlit";
        set("color", glows && (to_unlit || !reflects) ? emission : albedo);
        if (reflects) {
            set("base_color", albedo);
        } else {
            make_unlit();
        }
        if (glows) {
            set("emission_color", emission);
            write("emission_luminance", {Rgb(nits_at_white), {}});
        }
        if (from_.shader->programs->cutout) set(opacity_name, baker_.opacity());
    }

    void from_parameters() {
        for (const ParamInfo& info : from_.model->parameters) {
            if (info.name != "gloss") copy(info.name, info.name);
        }
        const bool from_classic = has(from_, "color"), to_classic = has(to_, "color");
        if (from_classic && !to_classic) classic_to_openpbr();
        if (!from_classic && to_classic) openpbr_to_classic();
        if (has(from_, "gloss") && has(to_, "gloss")) {
            const float ratio = half_vector_gloss_per_unit(from_) / half_vector_gloss_per_unit(to_);
            derive("gloss", {"gloss"}, [&](Inputs in) { return in[0] * ratio; });
        }
    }

    void classic_to_openpbr() {
        const bool is_unlit = from_.model->text.name == "unlit";
        derive(is_unlit ? "emission_color" : "base_color", {"color", "desaturate"},
               [](Inputs in) { return mix(in[0], Rgb(luminance(in[0])), in[1].x); });
        if (is_unlit) {
            make_unlit();
            write("emission_luminance", {Rgb(nits_at_white), {}});
        } else if (!has(from_, "gloss")) {
            write("specular_weight", {Rgb(0), {}});
        } else {
            if (from_["specular"].varies()) copy("specular_color", "specular");
            const float factor = half_vector_gloss_per_unit(from_);
            derive("specular_roughness", {"gloss"},
                   [&](Inputs in) { return Rgb(sqrt(sqrt(2 / (in[0].x * factor + 2)))); });
        }
    }

    void openpbr_to_classic() {
        const bool to_unlit = to_.model->text.name == "unlit", shines = has(to_, "specular");
        derive(
            "color",
            {"base_color", "base_weight", "base_metalness", "emission_color", "emission_luminance"},
            [&](Inputs in) {
                const Rgb body = in[0] * in[1] * (shines ? 1 - in[2].x : 1);
                return to_unlit ? body + in[3] * in[4] / nits_at_white : body;
            });
        derive(
            "specular", {"base_color", "base_metalness", "specular_weight", "specular_color"},
            [](Inputs in) { return mix(in[3] * dielectric_reflectance, in[0], in[1].x) * in[2]; });
        const float factor = half_vector_gloss_per_unit(to_);
        derive("gloss", {"specular_roughness"}, [&](Inputs in) {
            const auto [low, high] = to_.info_of("gloss").range;
            const double gloss = (2 / max(std::pow(double(in[0].x), 4), 1e-9) - 2) / factor;
            return Rgb(float(std::clamp(gloss, low, high)));
        });
        write("normalized", {Rgb(1), {}});
    }

    const Node& written_;
    MaterialSpec from_;
    const MaterialSpec& to_;
    Baker& baker_;
    const std::function<bool(std::string_view)>& is_wanted_;
    Node material_;
};

}  // namespace

Node convert(const Subject& target, const Subject& start, Baker& baker,
             const std::function<bool(std::string_view key)>& is_wanted) {
    return Converter(target, start, baker, is_wanted).run();
}

}  // namespace matprev
