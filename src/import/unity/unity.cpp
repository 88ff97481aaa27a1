// Unity's .mat, .shader and .shadergraph files as materials.
#include <fmt/format.h>

#include "import/importers.h"
#include "import/unity/asset.h"
#include "import/unity/project.h"
#include "import/unity/shader_file.h"
#include "import/unity/stock.h"
#include "import/unity/texture.h"

namespace matprev {
namespace {

constexpr int max_variant_depth = 16;

/// A variant stores only what differs from its parent.
UnityMaterial read_with_parents(const fs::path& file, const LoadContext& context, int depth = 0) {
    UnityMaterial material = read_unity_material(file, context);
    if (material.parent.empty()) return material;
    const auto parent = find_asset(material.parent.guid, file, context);
    if (!parent || depth == max_variant_depth) {
        throw Error(
            fmt::format("{}: cannot find the material that this is a variant of\n  its GUID is {}",
                        place_in(file, material.parent.line), excerpt(material.parent.guid)));
    }
    UnityMaterial base = read_with_parents(*parent, context, depth + 1);
    material.textures.merge(base.textures);
    material.numbers.merge(base.numbers);
    material.colors.merge(base.colors);
    return material;
}

fs::path find_shader(const AssetReference& shader, const fs::path& material,
                     const LoadContext& context) {
    const auto error = [&](std::string_view problem, std::string_view advice) {
        return Error(fmt::format("{}: {}\n  {}", place_in(material, shader.line), problem, advice));
    };
    if (shader.empty()) throw error("the material has no shader", "choose one in Unity");
    if (shader.built_in()) {
        throw error(
            fmt::format("Unity's built-in shader {} is not supported", excerpt(shader.file_id)),
            "docs/unity.md lists those that are");
    }
    if (const auto file = find_asset(shader.guid, material, context)) return *file;
    throw error(
        fmt::format("cannot find the shader with the GUID {}", excerpt(shader.guid)),
        "keep the material in its Unity project, or put the shader and its .meta file beside it");
}

/// Writes a material as the Node that its JSON would give.
class MaterialWriter {
public:
    MaterialWriter(const fs::path& file, const UnityMaterial& saved, const LoadContext& context)
        : file_(file), saved_(saved), context_(context), place_(Place::named(file.string())) {}

    /// `key` is what names the shader: "file" or "builtin".
    Node write(const ShaderLab& lab, std::string_view key) {
        // Layered Lit adds the layer's number to each name.
        if (key == "builtin" && lab.file.string().starts_with("HDRP/Layered")) suffix_ = '0';
        Node material = make(Node::Kind::object);
        material.set("model", text("shader"));
        material.set(key, text(lab.file.string()));
        if (project_color_space(file_, context_) == ColorSpace::gamma)
            material.set("color_space", text("gamma"));
        Node& properties = material.set("properties", make(Node::Kind::object));
        for (const Property& property : lab.properties) {
            if (property.is_image()) {
                if (const TextureSlot* slot = find(saved_.textures, property)) {
                    if (Node image = texture(property.name, *slot); !image.children.empty())
                        properties.set(property.name, std::move(image));
                }
            } else if (property.kind == Property::Kind::number) {
                const double* value = find(saved_.numbers, property);
                properties.set(property.name,
                               number(value != nullptr ? *value : property.value[0]));
            } else {
                const auto* value = find(saved_.colors, property);
                properties.set(property.name,
                               value != nullptr ? list(*value) : list(property.value));
            }
        }
        if (saved_.keywords.empty()) return material;
        Node& keywords = material.set("keywords", make(Node::Kind::array));
        for (const std::string& keyword : saved_.keywords)
            keywords.children.push_back(text(keyword));
        return material;
    }

private:
    template <class Saved>
    const Saved* find(const std::map<std::string, Saved>& values, const Property& property) const {
        for (const std::string& name :
             {property.name + suffix_, property.former_name + suffix_, property.name}) {
            if (const auto found = values.find(name); found != values.end()) return &found->second;
        }
        return nullptr;
    }

    Node make(Node::Kind kind) const { return Node::make(kind, place_); }
    Node text(std::string value) const {
        return Node::make(Node::Kind::text, place_, std::move(value));
    }

    /// Unity keeps floats, whose shortest spelling is what the user typed.
    Node number(double value) const {
        Node node = make(Node::Kind::number);
        node.number = std::strtod(fmt::format("{}", float(value)).c_str(), nullptr);
        return node;
    }

    template <class Numbers>
    Node list(const Numbers& values) const {
        Node node = make(Node::Kind::array);
        for (const double value : values) node.children.push_back(number(value));
        return node;
    }

    Node texture(const std::string& name, const TextureSlot& slot) const {
        Node node = make(Node::Kind::object);
        const auto& [image, scale, offset] = slot;
        if (const auto known = built_in_texture_name(image.file_id); known && image.built_in()) {
            node.set("builtin", text(std::string(*known)));
        } else if (const auto file = image.empty()
                                         ? std::nullopt
                                         : find_image(image.guid, name, file_, context_)) {
            node.set("texture", text(file->string()));
        }
        if (scale != Double2{1, 1}) node.set("tiling", list(std::array{scale.x, scale.y}));
        if (offset != Double2{}) node.set("offset", list(std::array{offset.x, offset.y}));
        return node;
    }

    const fs::path& file_;
    const UnityMaterial& saved_;
    const LoadContext& context_;
    Place place_;
    std::string suffix_;
};

}  // namespace

Node import_unity_material(const fs::path& file, const LoadContext& context) {
    const UnityMaterial saved = read_with_parents(file, context);
    MaterialWriter writer(file, saved, context);
    if (const auto stock = stock_shader_name(saved.shader, file))
        return writer.write(read_stock_shader(*stock), "builtin");
    return writer.write(read_shader_file(find_shader(saved.shader, file, context), context),
                        "file");
}

Node import_unity_shader(const fs::path& file, const LoadContext& context) {
    const UnityMaterial defaults;
    return MaterialWriter(file, defaults, context).write(read_shader_file(file, context), "file");
}

}  // namespace matprev
