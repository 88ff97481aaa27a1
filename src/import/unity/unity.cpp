// Unity's .mat and .shader files as materials.
#include <fmt/format.h>

#include "import/hlsl/shaderlab.h"
#include "import/unity/converter.h"

namespace matprev {
namespace {

constexpr int max_variant_depth = 16;

/// A variant stores only what differs from its parent.
UnityMaterial read_with_parents(const fs::path& file, const LoadContext& context, int depth = 0) {
    UnityMaterial material = read_unity_material(file, context);
    if (material.parent.empty()) return material;
    const auto parent = find_asset(material.parent.guid, file, context);
    if (!parent || depth == max_variant_depth) {
        throw Error(fmt::format(
            "{}:{}: cannot find the material that this is a variant of\n  its GUID is {}",
            file.string(), material.parent.line, excerpt(material.parent.guid)));
    }

    UnityMaterial base = read_with_parents(*parent, context, depth + 1);
    material.textures.merge(base.textures);
    material.numbers.merge(base.numbers);
    material.colors.merge(base.colors);
    return material;
}

Node shader_material(const NodeMaker& make, const ShaderLab& lab) {
    Node material = make.object();
    material.set("model", make.text("shader"));
    material.set("file", make.text(lab.file.string()));
    Node& properties = material.set("properties", make.object());
    for (const Property& property : lab.properties) {
        if (property.is_image()) continue;
        properties.set(property.name, property.kind == Property::Kind::number
                                          ? make.number(property.value[0])
                                          : make.list(property.value));
    }
    return material;
}

/// For a material of the user's own shader.
class ShaderConverter : UnityConverter {
public:
    using UnityConverter::UnityConverter;

    Node convert() {
        const ShaderLab lab = find_shader();
        Node material = shader_material(*this, lab);
        Node& properties = *material.find("properties");
        for (const Property& property : lab.properties) {
            const std::string& name = property.name;
            if (property.is_image()) {
                if (const Node texture = shader_texture(property); !texture.children.empty())
                    properties.set(name, texture);
            } else if (property.kind == Property::Kind::number) {
                properties.set(name, number(value(name, property.value[0])));
            } else if (saved_.colors.contains(name)) {
                properties.set(name, list(saved_.colors.at(name)));
            }
        }
        if (saved_.keywords.empty()) return material;
        Node& keywords = material.set("keywords", list(std::array<double, 0>()));
        for (const std::string& keyword : saved_.keywords)
            keywords.children.push_back(text(keyword));
        return material;
    }

private:
    ShaderLab find_shader() {
        const AssetReference& shader = saved_.shader;
        const auto error = [&](std::string_view problem, std::string_view advice) {
            return Error(fmt::format("{}:{}: {}\n  {}", file_.string(), max(shader.line, 1),
                                     problem, advice));
        };
        if (shader.empty()) throw error("the material has no shader", "choose one in Unity");
        if (shader.built_in()) {
            throw error(
                fmt::format("Unity's built-in shader {} is not supported", excerpt(shader.file_id)),
                "those that are: Standard, Legacy Diffuse and Specular, Mobile/Diffuse, "
                "Unlit/Color and Unlit/Texture");
        }
        const auto file = find_asset(shader.guid, file_, context_);
        // A .shader file's one shader always has this fileID.
        if (file ? extension_of(*file) == ".shadergraph" : shader.file_id != "4800000")
            throw error("Shader Graph is not supported",
                        "use a material of Standard, URP Lit or a .shader file");
        if (!file) {
            throw error(
                fmt::format("cannot find the shader with the GUID {}", excerpt(shader.guid)),
                "keep the material in its Unity project, or put the shader and its .meta file "
                "beside it");
        }
        return read_shaderlab(*file, context_.disk);
    }

    Node shader_texture(const Property& property) {
        Node texture = object();
        if (const auto file = find_image(property.name)) {
            const TextureSettings settings = read_texture_settings(*file, context_);
            texture.set("texture", text(file->string()));
            if (settings.linear != property.data)
                texture.set("color_space", text(settings.linear ? "linear" : "srgb"));
            if (settings.clamp && property.kind != Property::Kind::cube)
                texture.set("wrap", text("clamp"));
            if (settings.nearest) texture.set("filter", text("point"));
            if (settings.from_height)
                warn(fmt::format("{}: Create from Grayscale is not supported", property.name));
        }
        set_transform(texture, property.name);
        return texture;
    }
};

}  // namespace

Node import_unity_material(const fs::path& file, const LoadContext& context) {
    const UnityMaterial saved = read_with_parents(file, context);
    if (const auto stock = convert_stock_material(file, saved, context)) return *stock;
    return ShaderConverter(file, saved, context).convert();
}

Node import_unity_shader(const fs::path& file, const LoadContext& context) {
    return shader_material(NodeMaker(file), read_shaderlab(file, context.disk));
}

}  // namespace matprev
