#include "import/hlsl/shader_material.h"

#include <fmt/format.h>

#include <utility>

#include "base/lists.h"
#include "import/hlsl/standard.h"
#include "import/hlsl/vertex_shift.h"
#include "import/unity/shader_file.h"
#include "import/unity/stock.h"
#include "import/unity/texture.h"

namespace matprev {
namespace {

using Kind = Property::Kind;

constexpr std::array<std::string_view, 2> color_space_names{"linear", "gamma"};
constexpr size_t max_numbers = 1024, max_keywords = 256;
constexpr Range color_range{-1e4, 1e4};

std::vector<float> to_numbers(const Node& node, Range range) {
    if (node.is(Node::Kind::flag)) return {float(node.number)};
    if (!node.is(Node::Kind::array)) return {float(to_number(node, range))};
    std::vector<float> numbers;
    for (const Node& item : to_list(node, max_numbers)) {
        for (const float number : to_numbers(item, range)) numbers.push_back(number);
    }
    if (numbers.empty()) node.fail("the list is empty", "give it numbers");
    return numbers;
}

std::vector<float> stored_color(const Rgb& linear) {
    const Rgb color = encode_srgb(linear);
    return {color.x, color.y, color.z, 1};
}

/// As Unity stores it: sRGB, with alpha.
std::vector<float> to_stored_color(const Node& node) {
    if (node.is(Node::Kind::text) || node.is(Node::Kind::object))
        return stored_color(to_color(node, {0, color_range.high}));
    std::vector<float> color = to_numbers(node, color_range);
    if (color.size() == 1) color.resize(3, color[0]);
    if (color.size() != 3 && color.size() != 4)
        node.fail(fmt::format("found {}", node.describe()),
                  R"(expected a colour: [r, g, b, a], [r, g, b], one number or "#rrggbb")");
    color.resize(4, 1);
    return color;
}

Kind kind_of(const Variable& variable) {
    const std::string& type = variable.type;
    if (type == "matprev_Texture") return Kind::texture;
    if (type == "matprev_Cube") return Kind::cube;
    if (variable.array || type.find('x') != std::string::npos || type.ends_with('2'))
        return Kind::vector;
    return type.ends_with('3') || type.ends_with('4') ? Kind::color : Kind::number;
}

class ShaderReader {
public:
    ShaderReader(const Node& node, const RenderSettings& render, const LoadContext& context,
                 Problems& problems)
        : node_(node),
          fields_(node, problems),
          render_(render),
          context_(context),
          problems_(problems),
          shader_(spec_->shader) {}

    MaterialSpec read() {
        read_source();
        choose_lighting();
        shader_.bumpy = node_.find("normal") != nullptr || node_.find("height") != nullptr;
        fields_.read("time", shader_.seconds, to_number, Range{-1e6, 1e6});
        fields_.read("time_per_turn", shader_.seconds_per_turn, to_number, Range{-1e6, 1e6});
        fields_.with("keywords", [&](const Node& list) {
            for (const Node& word : to_list(list, max_keywords))
                shader_.keywords.push_back(to_text(word));
        });
        // Declared properties can turn keywords on. The rest are known once the code is compiled.
        const Node none = Node::make(Node::Kind::object, node_.place);
        const Node* given = &none;
        fields_.with("properties", [&](const Node& object) { given = &object; });
        Fields values(*given, problems_);
        for (Property& property : shader_.lab.properties)
            values.with(property.name, [&](const Node& value) { set(property, value); });
        add_default_images();
        compiled_ = compile_shader(shader_, context_);
        read_uniforms(*given, values);
        values.reject_others(shader_.lab.file.filename().string());
        if (!shader_.lighting.empty()) read_surface();

        MaterialSpec material = material_of(compiled_, *spec_);
        for (const CompiledShader& pass : compiled_.further) {
            const auto spec = std::make_shared<ShaderSpec>();
            spec_->further_passes.emplace_back(material_of(pass, *spec)).shader = spec;
        }
        append(material.warnings, compiled_.warnings);
        append(material.warnings, warnings_);
        if (spec_->programs) material.shader = spec_;
        read_material_keys(material, fields_, context_.disk, problems_);
        fields_.reject_others("a shader material");
        material.shader = spec_;
        return material;
    }

private:
    void warn(const std::string& place, std::string_view message) {
        warnings_.push_back(fmt::format("{}: {}", place, message));
    }

    /// Forward shading is the engine's, in the picture's colour space. Under path shading a Gamma
    /// project's shader still computes in gamma, but a stock one only multiplies, and need not.
    void choose_lighting() {
        ColorSpace project = ColorSpace::linear;
        fields_.read("color_space", project, to_choice, color_space_names);
        const bool path = render_.shading == Shading::path;
        shader_.decoded = path && project == ColorSpace::gamma && node_.find("builtin") == nullptr;
        shader_.color_space = shader_.decoded ? project : render_.color_space;
        shader_.as_openpbr =
            path || std::ranges::any_of(
                        MaterialSpec(context_.models, "openpbr").model->parameters,
                        [&](const ParamInfo& info) { return node_.find(info.name) != nullptr; });
    }

    void add_default_images() {
        for (Property& property : shader_.lab.properties) {
            if (property.image || property.default_image.empty()) continue;
            if (const auto file =
                    find_image(property.default_image, property.name, shader_.lab.file, context_))
                import_texture(property,
                               {.file = *file, .place = shader_.lab.file.string(), .offset = {}},
                               context_);
        }
    }

    /// Fills in `spec`, which the result refers to.
    MaterialSpec material_of(const CompiledShader& pass, ShaderSpec& spec) const {
        return at_place(pass.place, [&] {
            spec.vertex_shift = vertex_shift(shader_, pass);
            return pass.base.harness.standard ? standard_material(shader_, pass, context_.models)
                                              : own_model(pass, spec);
        });
    }

    MaterialSpec own_model(const CompiledShader& pass, ShaderSpec& spec) const {
        spec.programs = std::make_unique<ShaderPrograms>(shader_, pass);
        MaterialSpec material(spec.model);
        for (const auto& [texture, kind] : spec.programs->textures) {
            spec.images.push_back({"texture", kind, {}, {}, {}, {}});
            material.parameters.push_back({Rgb(1), texture});
        }
        spec.model = {
            {shader_model_name, {}, {}, {}}, spec.programs->view().per_vertex, spec.images};
        return material;
    }

    void read_source() {
        if (const Node* builtin = node_.find("builtin");
            builtin != nullptr && node_.find("file") == nullptr) {
            fields_.with("builtin", to_text);
            const auto names = stock_shader_names();
            shader_.lab = read_stock_shader(names[to_choice(*builtin, names)]);
            return;
        }
        const Node *file = node_.find("file"), *lighting = node_.find("lighting");
        if (file == nullptr)
            node_.fail("the material names no shader", R"(add "file": "Toon.shader")");
        for (const char* key : {"file", "lighting"}) fields_.with(key, to_text);
        const std::string extension = extension_of(to_path(*file, context_.disk));

        const fs::path path = to_file(*file, context_.disk);
        if (extension == ".shader" || extension == ".shadergraph") {
            if (lighting != nullptr)
                lighting->fail("a .shader file names its own lighting",
                               "remove \"lighting\", or give a .cginc file");
            shader_.lab = read_shader_file(path, context_);
        } else if (lighting == nullptr || to_text(*lighting).empty()) {
            file->fail("the material does not say which lighting function to use",
                       R"(for LightingToon, add "lighting": "Toon")");
        } else {
            const std::string& name = lighting->text;
            shader_ = UserShader::around_lighting(
                path, name.starts_with("Lighting") && name.size() > 8 ? name.substr(8) : name,
                context_.disk);
        }
    }

    void set(Property& property, const Node& node) {
        const Node* vector = node.find("vector");
        if (property.is_image()) {
            set_image(property, node);
        } else if (vector != nullptr || property.kind == Kind::vector) {
            property.kind = Kind::vector;
            property.value = to_numbers(vector != nullptr ? *vector : node, any_number);
        } else if (property.kind == Kind::color) {
            property.value = to_stored_color(node);
            // A list is what Unity stores, and the other forms say which colour is meant.
            const bool is_named = node.is(Node::Kind::text) || node.is(Node::Kind::object);
            for (size_t i = 0;
                 i < 3 && is_named && property.hdr && shader_.color_space == ColorSpace::linear;
                 ++i)
                property.value[i] = decode_srgb(property.value[i]);
        } else {
            const double number =
                node.is(Node::Kind::flag) ? node.number : to_number(node, any_number);
            property.value = {float(number)};
            if (const auto& range = property.range;
                range && !shader_.lab.generated && !node.place.describe().ends_with(".mat") &&
                (float(number) < range->low || float(number) > range->high))
                warn(node.place.describe(), fmt::format("{:g} is outside Range({:g}, {:g})", number,
                                                        range->low, range->high));
        }
    }

    void set_image(Property& property, const Node& node) {
        if (node.is(Node::Kind::text) && !node.text.starts_with('#')) {
            Node expanded = Node::make(Node::Kind::object, node.place);
            expanded.set("texture", node);
            set_image(property, expanded);
            return;
        }
        if (!node.is(Node::Kind::object) || node.find("srgb") != nullptr) {
            property.value = to_stored_color(node);
            return;
        }
        Fields fields(node, problems_);
        if (node.find("texture") != nullptr)
            add_image(property, read_texture(node, fields, context_.disk), node);
        fields.with("builtin", [&](const Node& name) { property.image = built_in_texture(name); });
        // These count even without an image, because the shader reads them.
        fields.read("tiling", property.tiling, to_pair, uv_range);
        fields.read("offset", property.offset, to_pair, uv_range);
        for (const char* key : {"texture", "wrap", "filter"})
            fields.with(key, [](const Node& /*value*/) {});
        fields.reject_others("a shader's texture");
    }

    /// What `node` gives comes before Unity's import settings.
    void add_image(Property& property, TextureSpec texture, const Node& node) {
        property.tiling = std::exchange(texture.tiling, {1, 1});
        property.offset = std::exchange(texture.offset, {});
        import_texture(property, texture, context_);
        if (!property.image) return;
        Sampler& sampler = property.image->sampler;
        if (node.find("wrap") != nullptr) {
            sampler.wrap_u = texture.sampler.wrap_u;
            sampler.wrap_v = texture.sampler.wrap_v;
        }
        if (node.find("filter") != nullptr) sampler.nearest = texture.sampler.nearest;
    }

    Property& add_property(const std::string& name, Kind kind, std::vector<float> value) {
        Property& property = shader_.lab.properties.emplace_back();
        property.name = name;
        property.kind = kind;
        property.value = std::move(value);
        return property;
    }

    bool belongs_to_texture(std::string_view name) {
        return std::ranges::any_of(
            std::array<std::string_view, 3>{"_ST", "_TexelSize", "_HDR"},
            [&](std::string_view suffix) {
                const std::string_view texture = name.substr(0, name.size() - suffix.size());
                return name.ends_with(suffix) &&
                       (shader_.lab.find(texture) != nullptr ||
                        contains(shader_.lab.grab_textures, std::string(texture)));
            });
    }

    /// Globals that `Properties` does not list, which a script would set in Unity.
    void read_uniforms(const Node& given, Fields& values) {
        std::vector<Uniform> uniforms = compiled_.base.uniforms;
        for (const CompiledShader& pass : compiled_.further) {
            for (const Uniform& uniform : pass.base.uniforms) {
                const auto same = [&](const Uniform& other) {
                    return other.variable.name == uniform.variable.name;
                };
                if (std::ranges::none_of(uniforms, same)) uniforms.push_back(uniform);
            }
        }
        std::ranges::stable_partition(uniforms, [](const Uniform& uniform) {
            return uniform.variable.type.starts_with("matprev_");
        });
        for (const Uniform& uniform : uniforms) {
            const std::string& name = uniform.variable.name;
            if (shader_.lab.find(name) != nullptr || name.starts_with(surface_prefix) ||
                belongs_to_texture(name))
                continue;
            if (name == "unity_SpecCube0" && given.find(name) == nullptr) continue;
            if (contains(shader_.lab.grab_textures, name)) {
                if (uniform.required)
                    warn(uniform.place,
                         fmt::format("{} shows only the environment, not objects", name));
                continue;
            }
            read_uniform(uniform, values);
        }
    }

    void read_uniform(const Uniform& uniform, Fields& values) {
        const std::string& name = uniform.variable.name;
        const Kind kind = kind_of(uniform.variable);
        const bool is_image = kind == Kind::texture || kind == Kind::cube;
        // Nothing lies behind the object.
        const bool is_depth = name == "_CameraDepthTexture";
        if (is_image)
            add_property(name, kind, default_texel(is_depth ? "white" : "")).data =
                names_normal_map(name);
        const bool is_set = values.with(name, [&](const Node& value) {
            const bool negative = std::ranges::any_of(
                value.children, [](const Node& item) { return item.number < 0; });
            set(is_image
                    ? *shader_.lab.find(name)
                    : add_property(name, kind == Kind::color && negative ? Kind::vector : kind, {}),
                value);
        });
        if (!is_set && uniform.required && kind != Kind::cube && !is_depth) {
            warn(uniform.place.empty() ? compiled_.place : uniform.place,
                 fmt::format("nothing sets {}, so it is {}; give it under \"properties\"", name,
                             is_image ? "grey" : "0"));
        }
    }

    /// What a `surf` function would give a lone lighting function.
    void read_surface() {
        ParamSpec color{Rgb(0.8f), {}};
        fields_.with("color", [&](const Node& value) {
            color = parse_parameter(value, {"color", ParamKind::color, {}, {0, 4}, {}, {}},
                                    context_.disk, problems_);
            if (color.low != Rgb())
                value.fail("a shader's colour takes no \"low\"", "use \"tint\" alone");
        });
        Property& map = add_property("matprev_map", Kind::texture, default_texel("white"));
        map.image = color.texture;
        if (map.image) {
            map.tiling = std::exchange(map.image->tiling, {1, 1});
            map.offset = std::exchange(map.image->offset, {});
        }

        const Node none = Node::make(Node::Kind::object, node_.place);
        const Node* given = &none;
        fields_.with("surface", [&](const Node& object) { given = &object; });
        Fields members(*given, problems_);
        for (const Uniform& uniform : compiled_.base.harness.uniforms) {
            // The highlight is that of blinn_phong's default gloss, 20.
            static const std::map<std::string, float> defaults{{"Specular", 20.0f / 128},
                                                               {"Gloss", 1},
                                                               {"Alpha", 1},
                                                               {"Occlusion", 1},
                                                               {"Smoothness", 0.5f}};
            const std::string member = uniform.variable.name.substr(surface_prefix.size());
            Property& property =
                add_property(uniform.variable.name, kind_of(uniform.variable),
                             std::vector(4, defaults.contains(member) ? defaults.at(member) : 0));
            if (member == "Albedo") {
                property.value = stored_color(color.constant);
            } else {
                members.with(member, [&](const Node& value) { set(property, value); });
            }
        }
        members.reject_others("the lighting function's surface");
    }

    const Node& node_;
    Fields fields_;
    const RenderSettings& render_;
    const LoadContext& context_;
    Problems& problems_;
    CompiledShader compiled_;
    Warnings warnings_;
    std::shared_ptr<ShaderSpec> spec_ = std::make_shared<ShaderSpec>();
    UserShader& shader_;
};

template <class Spec, class Use>
void for_each_material(Spec& scene, Use use) {
    for (auto& object : scene.objects) {
        if (object.material) use(*object.material);
        for (auto& [name, material] : object.named_materials) use(material);
    }
}

}  // namespace

void ShaderSpec::attach_to(MaterialView& view) const {
    if (!programs) return;
    view.shader = &programs->view();
    view.textured = view.textured || (programs->uses & (Uses::uv | Uses::second_uv)) != 0;
    view.oriented = view.oriented || (programs->uses & Uses::tangent) != 0;
    view.cutout = programs->cutout;
}

MaterialSpec read_shader_material(const Node& node, const RenderSettings& render,
                                  const LoadContext& context, Problems& problems) {
    return ShaderReader(node, render, context, problems).read();
}

void load_shaders(SceneSpec& scene, const LoadContext& context) {
    for_each_material(scene, [&render = scene.render](const MaterialSpec& material) {
        const Node* project =
            material.shader_node ? material.shader_node->find("color_space") : nullptr;
        if (project != nullptr && project->text == "gamma" && render.shading == Shading::forward &&
            !render.color_space_chosen)
            render.color_space = ColorSpace::gamma;
    });
    Problems problems;
    const auto load = [&](MaterialSpec& material) {
        if (!material.shader_node) return;
        const Node node = *material.shader_node;
        problems.attempt(
            [&] { material = read_shader_material(node, scene.render, context, problems); });
    };
    for_each_material(scene, load);
    problems.throw_if_any();
}

void check_other_color_space(const SceneSpec& scene, Models models) {
    Disk disk;
    Cache cache;
    Warnings unused;
    for_each_material(scene, [&](const MaterialSpec& material) {
        if (!material.shader || material.shader->shader.lab.generated) return;
        UserShader shader = material.shader->shader;
        shader.color_space =
            shader.color_space == ColorSpace::gamma ? ColorSpace::linear : ColorSpace::gamma;
        compile_shader(shader, {models, disk, cache, unused});
    });
}

}  // namespace matprev
