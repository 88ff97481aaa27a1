#include "import/assimp/assimp.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "import/assimp/completeness.h"
#include "import/assimp/material.h"
#include "import/model_materials.h"

namespace matprev {
namespace assimp {
namespace {

Contents read_contents(const fs::path& file, Disk& disk, Warnings& warnings) {
    const std::string all = read_model_bytes(file, disk), format = extension_of(file).substr(1);
    std::string_view bytes = all;
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    if (format == "ply") require_whole_ply(file, bytes);
    if (format == "stl") bytes = require_whole_stl(file, bytes);
    if (format == "fbx" && bytes.find("NurbsSurface") != std::string_view::npos)
        warnings.push_back(fmt::format("{}: NURBS surfaces are left out", file.string()));

    static const auto read = reinterpret_cast<decltype(&matprev_read_with_assimp)>(
        load_module("assimp_reader", "matprev_read_with_assimp"));
    Contents contents;
    read(bytes, format.c_str(), contents);
    if (contents.nodes.empty()) {
        throw Error(fmt::format("{}: this cannot be read as {}: {}", file.string(), format,
                                printable(contents.fault.substr(0, 200))));
    }
    if (contents.has_points_or_lines)
        warnings.push_back(fmt::format("{}: points and lines are left out", file.string()));
    return contents;
}

void check_and_clean(const fs::path& file, Primitive& primitive) {
    const auto fail = [&](const std::string& problem) {
        throw Error(fmt::format("{}: {}", file.string(), problem));
    };
    const auto is_finite = [](const Float3& v) { return std::isfinite(v.x + v.y + v.z); };
    if (!std::ranges::all_of(primitive.positions, is_finite))
        fail("a position is not a finite number");
    for (const uint32_t index : primitive.indices) {
        if (index >= primitive.positions.size())
            fail(
                fmt::format("index {} is past the {} vertices", index, primitive.positions.size()));
    }
    for (const uint32_t count : primitive.corner_counts) {
        if (count > max_face_corners)
            fail(fmt::format("a face has more than {} corners", max_face_corners));
    }
    // An STL file's normals only repeat what the winding says, and are often wrong.
    if (extension_of(file) == ".stl") primitive.normals = {};
    const auto clean = [&](auto& list, auto numbers_of) {
        for (auto& item : list) {
            if (!is_finite(numbers_of(item))) item = {};
        }
    };
    clean(primitive.normals, [](const Float3& normal) { return normal; });
    clean(primitive.uvs, [](const Float2& uv) { return Float3(uv.x, uv.y, 0); });
    clean(primitive.extras.second_uvs, [](const SecondUv& uv) { return Float3(uv.u, uv.v, 0); });
    clean(primitive.extras.tangents, [](const Tangent& tangent) { return tangent.direction; });
    clean(primitive.extras.colors, [](const Rgba& color) { return color.rgb; });
    drop_if_white(primitive.extras.colors);
    decode_colors(primitive.extras.colors);
}

/// From an FBX file's axes and unit, which it gives in centimetres. It replaces the root's
/// transform, to which only some versions of Assimp add this.
Transform to_metres_and_y_up(const std::map<std::string, double>& settings) {
    const auto setting = [&](const std::string& key, double fallback) {
        return settings.contains(key) ? settings.at(key) : fallback;
    };
    const auto axis = [&](const std::string& key, double fallback) {
        const double index = setting(key, fallback), sign = setting(key + "Sign", 1) < 0 ? -1 : 1;
        return Double3(index == 0 ? sign : 0, index == 1 ? sign : 0, index == 2 ? sign : 0);
    };
    const Transform axes{axis("CoordAxis", 0), axis("UpAxis", 1), axis("FrontAxis", 2), {}};
    const double unit = setting("UnitScaleFactor", 1);
    return scaling(Double3(unit > 0 ? unit / 100 : 0.01)) *
           (axes.determinant() != 0 ? axes.inverse() : Transform());
}

/// Game engines tell collision hulls and lower levels of detail by their names.
bool is_stand_in(const std::string& name, const std::set<std::string>& names) {
    const auto starts = [&](const char* prefix) { return name.starts_with(prefix); };
    if (std::ranges::any_of(std::array{"UCX_", "UBX_", "USP_", "UCP_"}, starts)) return true;
    const size_t level = name.rfind("_LOD");
    return level != std::string::npos && !name.ends_with("_LOD0") &&
           names.contains(name.substr(0, level) + "_LOD0");
}

std::vector<Instance> place_nodes(const fs::path& file, std::vector<Node>& nodes,
                                  Warnings& warnings) {
    std::set<std::string> names;
    for (const Node& node : nodes) names.insert(node.name);
    std::vector<Instance> instances;
    std::vector<std::string> left_out;
    for (Node& node : nodes) {
        if (&node != nodes.data()) node.transform = nodes[node.parent].transform * node.transform;
        if (!node.primitives.empty() && is_stand_in(node.name, names)) {
            left_out.push_back(node.name);
            continue;
        }
        for (const size_t primitive : node.primitives)
            instances.push_back({primitive, node.transform});
    }
    if (!left_out.empty()) {
        warnings.push_back(fmt::format(
            "{}: collision hulls and lower levels of detail are left out: \"{}\" and {} more",
            file.string(), excerpt(left_out.front()), left_out.size() - 1));
    }
    return instances;
}

/// Assimp makes up a material where the file has none.
bool is_made_up(const Material& material) {
    return material.maps.empty() && (material.name.empty() || material.name == "DefaultMaterial");
}

}  // namespace
}  // namespace assimp

ImportedModel import_with_assimp(const ModelRequest& request, Disk& disk, Warnings& warnings) {
    using namespace assimp;
    const fs::path& file = request.file;
    Contents contents = read_contents(file, disk, warnings);
    if (extension_of(file) == ".fbx")
        contents.nodes.front().transform = to_metres_and_y_up(contents.settings);

    std::vector<std::string> names;
    names.reserve(contents.materials.size());
    for (const Material& material : contents.materials) names.push_back(material.name);
    names = distinct_names(names);
    std::map<std::string, Material> used;
    std::set<std::string> colored;
    for (size_t i = 0; i < contents.primitives.size(); ++i) {
        Primitive& primitive = contents.primitives[i];
        check_and_clean(file, primitive);
        const size_t index = contents.material_of[i];
        if (index < names.size() && !is_made_up(contents.materials[index])) {
            primitive.slot_name = names[index];
            used.try_emplace(names[index], contents.materials[index]);
        }
        if (!primitive.extras.colors.empty()) colored.insert(primitive.slot_name);
    }
    ImportedModel model =
        assemble(request, contents.primitives, place_nodes(file, contents.nodes, warnings));

    MaterialSource source{file, {}, contents.generator.find("Blender") != std::string::npos};
    for (std::string& image : contents.images) {
        model.image_bytes += image.size();
        source.images.push_back(embed_image(std::move(image)));
    }
    model.read_materials = [used, colored, source](const LoadContext& context, double /*unit*/) {
        NamedMaterials materials;
        for (const auto& [name, material] : used)
            materials.emplace(name, read_material(material, source, context));
        show_vertex_colors(materials, colored, context.models);
        return materials;
    };
    return model;
}

}  // namespace matprev
