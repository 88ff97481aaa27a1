#include "import/hlsl/shader_material.h"

#include <fmt/format.h>

#include <utility>

#include "base/lists.h"
#include "import/hlsl/programs.h"

namespace matprev {
namespace {

using Kind = Property::Kind;

constexpr std::array<std::string_view, 2> wrap_names{"repeat", "clamp"};
constexpr std::array<std::string_view, 2> filter_names{"bilinear", "point"};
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
    ShaderReader(const Node& node, Fields& fields, const LoadContext& context, Problems& problems)
        : node_(node),
          fields_(fields),
          context_(context),
          problems_(problems),
          material_(context.models, "unlit"),
          shader_(spec_->shader) {
        material_.parameters.clear();
    }

    MaterialSpec read() {
        read_source();
        fields_.read("time", shader_.seconds, to_number, Range{-1e6, 1e6});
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
        spec_->compiled = compile_shader(shader_, ColorSpace::linear, context_);
        append(material_.warnings, spec_->compiled.warnings);
        read_uniforms(values);
        values.reject_others(shader_.lab.file.filename().string());
        if (!shader_.lighting.empty()) read_surface();

        const ShaderPrograms programs(shader_, spec_->compiled, ColorSpace::linear);
        if (programs.moves_vertices)
            warn(spec_->compiled.place,
                 "the vertex stage moves vertices, but the mesh is shown as it is");
        spec_->model = {{shader_model_name, {}, {}, {}}, programs.view().per_vertex, spec_->images};
        material_.model = &spec_->model;
        material_.shader = spec_;
        return std::move(material_);
    }

private:
    void warn(const std::string& place, std::string_view message) {
        material_.warnings.push_back(fmt::format("{}: {}", place, message));
    }

    void read_source() {
        const Node *file = node_.find("file"), *lighting = node_.find("lighting");
        if (file == nullptr)
            node_.fail("the material names no shader", R"(add "file": "Toon.shader")");
        for (const char* key : {"file", "lighting"}) fields_.with(key, to_text);
        const std::string extension = extension_of(to_path(*file, context_.disk));
        if (extension == ".shadergraph")
            file->fail("Shader Graph is not supported", "give a .shader or .cginc file");

        const fs::path path = to_file(*file, context_.disk);
        if (extension == ".shader") {
            if (lighting != nullptr)
                lighting->fail("a .shader file names its own lighting",
                               "remove \"lighting\", or give a .cginc file");
            shader_.lab = read_shaderlab(path, context_.disk);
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
        } else {
            const double number =
                node.is(Node::Kind::flag) ? node.number : to_number(node, any_number);
            property.value = {float(number)};
            if (const auto& range = property.range;
                range && (float(number) < range->low || float(number) > range->high))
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
            add_image(property, read_texture(node, fields, context_.disk));
        // These count even without an image, because the shader reads them.
        fields.read("tiling", property.tiling, to_pair, uv_range);
        fields.read("offset", property.offset, to_pair, uv_range);
        fields.read("wrap", property.clamp, to_choice, wrap_names);
        fields.read("filter", property.nearest, to_choice, filter_names);
        fields.with("texture", to_text);
        fields.reject_others("a shader's texture");
    }

    /// The shader applies tiling and offset itself.
    void add_image(Property& property, TextureSpec texture) {
        property.tiling = std::exchange(texture.tiling, {1, 1});
        property.offset = std::exchange(texture.offset, {});
        property.parameter = uint32_t(material_.parameters.size());
        const bool data = texture.encoding == Encoding::linear ||
                          (texture.encoding == Encoding::automatic && property.data);
        spec_->images.push_back(
            {"texture", data ? ParamKind::number : ParamKind::color, {}, {}, {}, {}});
        material_.parameters.push_back({Rgb(1), std::move(texture)});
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
                return name.ends_with(suffix) &&
                       shader_.lab.find(name.substr(0, name.size() - suffix.size())) != nullptr;
            });
    }

    /// Globals that `Properties` does not list, which a script would set in Unity.
    void read_uniforms(Fields& values) {
        std::vector<Uniform> uniforms = spec_->compiled.base.uniforms;
        std::ranges::stable_partition(uniforms, [](const Uniform& uniform) {
            return uniform.variable.type.starts_with("matprev_");
        });
        for (const Uniform& uniform : uniforms) {
            const std::string& name = uniform.variable.name;
            if (shader_.lab.find(name) != nullptr || name.starts_with(surface_prefix) ||
                belongs_to_texture(name))
                continue;
            const Kind kind = kind_of(uniform.variable);
            const bool is_image = kind == Kind::texture || kind == Kind::cube;
            if (is_image) add_property(name, kind, default_texel("")).data = names_normal_map(name);
            const bool is_set = values.with(name, [&](const Node& value) {
                const bool negative = std::ranges::any_of(
                    value.children, [](const Node& item) { return item.number < 0; });
                set(is_image ? *shader_.lab.find(name)
                             : add_property(
                                   name, kind == Kind::color && negative ? Kind::vector : kind, {}),
                    value);
            });
            if (!is_set && uniform.required && kind != Kind::cube) {
                warn(uniform.place.empty() ? spec_->compiled.place : uniform.place,
                     fmt::format("nothing sets {}, so it is {}; give it under \"properties\"", name,
                                 is_image ? "grey" : "0"));
            }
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
        if (color.texture) add_image(map, *color.texture);

        const Node none = Node::make(Node::Kind::object, node_.place);
        const Node* given = &none;
        fields_.with("surface", [&](const Node& object) { given = &object; });
        Fields members(*given, problems_);
        for (const Uniform& uniform : spec_->compiled.base.harness.uniforms) {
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
    Fields& fields_;
    const LoadContext& context_;
    Problems& problems_;
    MaterialSpec material_;
    std::shared_ptr<ShaderSpec> spec_ = std::make_shared<ShaderSpec>();
    UserShader& shader_;
};

}  // namespace

MaterialSpec parse_shader_material(const Node& node, Fields& fields, const LoadContext& context,
                                   Problems& problems) {
    return ShaderReader(node, fields, context, problems).read();
}

MaterialSpec in_gamma_space(MaterialSpec material, const LoadContext& context) {
    const auto spec = std::make_shared<ShaderSpec>(*material.shader);
    spec->compiled = compile_shader(spec->shader, ColorSpace::gamma, context);
    spec->model.parameters = spec->images;
    material.model = &spec->model;
    material.shader = spec;
    return material;
}

}  // namespace matprev
