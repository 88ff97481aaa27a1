#include <bit>
#include <nlohmann/json.hpp>

#include "fixture.h"
#include "image/write.h"
#include "import/importers.h"

namespace matprev {
namespace {

using nlohmann::json;
using Floats = std::vector<float>;

/// Starts as a square from -1 to 1 that faces +Z, with an unlit white material.
struct Gltf : Workspace {
    json root = json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "materials": [{"extensions": {"KHR_materials_unlit": {}}}],
        "meshes": [{"primitives": [{"material": 0}]}]})");
    std::string binary;

    Gltf() {
        attributes()["POSITION"] =
            accessor(Floats{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}, "VEC3", 4);
        attributes()["TEXCOORD_0"] = accessor(Floats{0, 1, 1, 1, 1, 0, 0, 0}, "VEC2", 4);
        primitive()["indices"] = accessor(std::vector<uint16_t>{0, 1, 2, 0, 2, 3}, "SCALAR", 6);
    }

    json& primitive() { return root["meshes"][0]["primitives"][0]; }
    json& attributes() { return primitive()["attributes"]; }
    json& pbr() { return root["materials"][0]["pbrMetallicRoughness"]; }

    template <class List>
    size_t view(const List& list) {
        const size_t size = list.size() * sizeof(list[0]);
        root["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", size}});
        binary.append(reinterpret_cast<const char*>(list.data()), size);
        binary.resize((binary.size() + 3) / 4 * 4);
        return root["bufferViews"].size() - 1;
    }

    template <class Number>
    size_t accessor(const std::vector<Number>& numbers, const char* type, size_t count) {
        const int component = std::array{5121, 5123, 5126}[sizeof(Number) / 2];
        const size_t index = view(numbers);
        root["accessors"].push_back({{"bufferView", index},
                                     {"componentType", component},
                                     {"type", type},
                                     {"count", count}});
        return root["accessors"].size() - 1;
    }

    /// Red and green above, blue and clear below.
    void add_texture() {
        Image image(2, 2);
        image.pixels = {{{1, 0, 0}, 1}, {{0, 1, 0}, 1}, {{0, 0, 1}, 1}, {{0, 0, 0}, 0}};
        write_image("map.png", image);
        root["images"] = {{{"bufferView", view(read_bytes("map.png"))}}};
        root["samplers"] = {{{"magFilter", 9728}}};
        root["textures"] = {{{"source", 0}, {"sampler", 0}}};
        pbr()["baseColorTexture"] = {{"index", 0}};
    }

    std::string glb() {
        root["buffers"] = {{{"byteLength", binary.size()}}};
        std::string text = root.dump();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const auto word = [](size_t value) {
            const auto bytes = std::bit_cast<std::array<char, 4>>(uint32_t(value));
            return std::string(bytes.data(), 4);
        };
        return "glTF" + word(2) + word(28 + text.size() + binary.size()) + word(text.size()) +
               "JSON" + text + word(binary.size()) + std::string("BIN\0", 4) + binary;
    }

    ImportedModel read(const char* name = "in.glb") {
        write("in.glb", glb());
        return read_model(name, false, disk, warnings);
    }

    Image show() {
        write("in.glb", glb());
        return render(
            {.objects = R"({"mesh": "in.glb"})", .lights = "", .render = R"("samples": 4)"});
    }

    MaterialSpec material(const char* text) {
        root["materials"][0] = json::parse(text);
        return read().read_materials(context(), 100).begin()->second;
    }

    testing::AssertionResult spans(const Rgb& lower, const Rgb& upper) {
        const ImportedModel model = read();
        Bounds bounds;
        for (const auto& [index, transform] : model.instances) {
            const Mesh& mesh = model.meshes[index];
            for (const Vertex& vertex : mesh.vertices)
                bounds.include((transform * mesh.to_original).point(Double3(vertex.position)));
        }
        const auto result = near(Rgb(bounds.lower), lower, 1e-3);
        return result ? near(Rgb(bounds.upper), upper, 1e-3) : result;
    }
};

TEST_F(Gltf, NodesApplyScaleRotationAndTranslationUnderTheirParents) {
    root["nodes"] = json::parse(R"([
        {"children": [1], "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 10,0,0,1]},
        {"mesh": 0, "scale": [3, 1, 1], "rotation": [0, 0, 0.7071068, 0.7071068], "translation": [0, 0, 5]},
        {"mesh": 0}])");
    root["scenes"] = {{{"nodes", {0}}}};
    EXPECT_TRUE(spans({8, -6, 10}, {12, 6, 10}));
}

TEST_F(Gltf, AMirroredNodeKeepsItsFrontSide) {
    root["nodes"][0]["scale"] = {-1, 1, 1};
    const Mesh mesh = read().meshes.at(0);
    const auto [a, b, c] = mesh.corners_of(mesh.triangles.at(0));
    EXPECT_GT(cross(b - a, c - a).z, 0);
}

TEST_F(Gltf, SparseMorphTargetsAndSkinsShowAtRest) {
    json sparse = {{"count", 1}};
    sparse["indices"] = {{"bufferView", view(std::vector<uint8_t>{2})}, {"componentType", 5121}};
    sparse["values"] = {{"bufferView", view(Floats{0, 4, 0})}};
    root["accessors"].push_back(
        {{"componentType", 5126}, {"type", "VEC3"}, {"count", 4}, {"sparse", sparse}});
    primitive()["targets"] = {{{"POSITION", root["accessors"].size() - 1}}};
    root["meshes"][0]["weights"] = {0.5};
    EXPECT_TRUE(spans({-1, -1, 0}, {1, 3, 0}));

    // The joint places the mesh, and the mesh's own node has no say.
    attributes()["JOINTS_0"] = accessor(std::vector<uint8_t>(16), "VEC4", 4);
    attributes()["WEIGHTS_0"] = accessor(Floats(16, 0.25f), "VEC4", 4);
    const Floats unbind{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1};
    root["skins"] = {{{"joints", {1}}, {"inverseBindMatrices", accessor(unbind, "MAT4", 1)}}};
    root["nodes"] =
        json::parse(R"([{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [0, 0, 7]}])");
    EXPECT_TRUE(spans({-1, -1, 5}, {1, 3, 5}));
}

TEST_F(Gltf, OnlyCostlyCopiesStayInstances) {
    root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
        accessor(Floats{0, 0, 0, 5, 0, 0}, "VEC3", 2);
    EXPECT_TRUE(spans({-1, -1, 0}, {6, 1, 0}));
    EXPECT_EQ(read().instances.size(), 1);

    std::vector<uint8_t> indices(3000);
    for (size_t i = 0; i < indices.size(); ++i) indices[i] = uint8_t(i % 3);
    primitive()["indices"] = accessor(indices, "SCALAR", indices.size());
    root["nodes"] = json(300, {{"mesh", 0}, {"translation", {0, 0, 2}}});
    const ImportedModel model = read();
    EXPECT_EQ(model.instances.size(), 300);
    EXPECT_EQ(model.meshes.at(0).triangles.size(), 1000);
    EXPECT_TRUE(spans({-1, -1, 2}, {1, 1, 2}));
}

TEST_F(Gltf, APrimitiveMayUseSomeOfItsVertices) {
    primitive()["indices"] = accessor(std::vector<uint8_t>{3, 0, 2}, "SCALAR", 3);
    const Image image = show();
    EXPECT_EQ(at(image, -0.5, 0.5).x, 1);
    EXPECT_EQ(at(image, 0.5, -0.5).x, 0);
}

TEST_F(Gltf, DracoIsDecoded) {
    // The square, as draco_encoder writes it.
    write("in.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "buffers": [{"uri": "data:;base64,RFJBQ08CAgEBAAAABAIAAgAAAR//AREB/wAAAQAJAwAAAgEBAQADAwEwARADACiCmAAAAAAA/z8AAAAAgL8AAIC/AAAAAAAAAEAO"}],
        "bufferViews": [{"buffer": 0, "byteLength": 75}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": 4}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "extensions": {
            "KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}}]}]})");
    EXPECT_NEAR(read_model("in.gltf", false, disk, warnings).meshes.at(0).area(), 4, 1e-3);
}

TEST_F(Gltf, TexturesStartAtTheTopLeftAndFollowTheirTransformAndUvSet) {
    add_texture();
    EXPECT_TRUE(near(at(show(), -0.5, 0.5), {1, 0, 0}, 1e-3));
    json& info = pbr()["baseColorTexture"];
    info["extensions"]["KHR_texture_transform"] = {{"offset", {0, 0.5}}, {"scale", {1, 0.5}}};
    EXPECT_TRUE(near(at(show(), -0.5, 0.5), {0, 0, 1}, 1e-3));
    // A quarter turn takes (0.25, 0.25) to (0.25, -0.25).
    info["extensions"]["KHR_texture_transform"] = {{"rotation", pi / 2}};
    EXPECT_TRUE(near(at(show(), -0.5, 0.5), {0, 0, 1}, 1e-3));

    attributes()["TEXCOORD_1"] = accessor(Floats{1, 0, 1, 0, 0.5f, 0, 0.5f, 0}, "VEC2", 4);
    root["materials"][0]["normalTexture"] = {{"index", 0}};
    info = {{"index", 0}, {"texCoord", 1}};
    EXPECT_TRUE(near(at(show(), -0.5, 0.5), {0, 1, 0}, 1e-3));
}

TEST_F(Gltf, VertexColoursMultiplyAndAlphaCutsOut) {
    attributes()["COLOR_0"] = accessor(std::vector<uint8_t>(16, 51), "VEC4", 4);
    root["accessors"].back()["normalized"] = true;
    pbr()["baseColorFactor"] = {1, 0.5, 0, 1};
    EXPECT_TRUE(near(at(show(), 0, 0), {0.2f, 0.1f, 0}, 1e-3));
    root["materials"][0]["alphaMode"] = "MASK";
    EXPECT_TRUE(near(at(show(), 0, 0), Rgb(), 1e-3));
    root["materials"][0]["alphaCutoff"] = 0.1;
    EXPECT_TRUE(near(at(show(), 0, 0), {0.2f, 0.1f, 0}, 1e-3));
}

TEST_F(Gltf, ExtensionsBecomeOpenPbrValues) {
    MaterialSpec glass = material(R"({"emissiveFactor": [1, 0.5, 0],
        "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.5}, "extensions": {
        "KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_ior": {"ior": 1.3},
        "KHR_materials_transmission": {"transmissionFactor": 0.9},
        "KHR_materials_dispersion": {"dispersion": 2},
        "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 0.5, "attenuationColor": [1, 0.5, 0.25]},
        "KHR_materials_sheen": {"sheenColorFactor": [0.5, 0.25, 0], "sheenRoughnessFactor": 0.3},
        "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [4, 2, 1]},
        "KHR_materials_iridescence": {"iridescenceFactor": 1},
        "KHR_materials_anisotropy": {"anisotropyStrength": 1}}})");
    // The widths are 1 and 0.25.
    const std::map<std::string_view, Rgb> expected{{"specular_roughness", Rgb(0.85374f)},
                                                   {"specular_roughness_anisotropy", Rgb(0.75f)},
                                                   {"emission_luminance", Rgb(4000)},
                                                   {"specular_ior", Rgb(1.3f)},
                                                   {"transmission_depth", Rgb(50)},
                                                   {"transmission_color", {1, 0.5f, 0.25f}},
                                                   {"transmission_dispersion_abbe_number", Rgb(10)},
                                                   {"geometry_thin_walled", Rgb(0)},
                                                   {"fuzz_weight", Rgb(0.5f)},
                                                   {"fuzz_color", {1, 0.5f, 0}},
                                                   {"specular_weight", Rgb(2)},
                                                   {"specular_color", {1, 0.5f, 0.25f}},
                                                   {"thin_film_thickness", Rgb(0.4f)}};
    for (const auto& [name, value] : expected)
        EXPECT_TRUE(near(glass[name].constant, value, 1e-4)) << name;

    MaterialSpec legacy = material(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness":
        {"specularFactor": [0.08, 0.04, 0.04], "glossinessFactor": 0.75}}})");
    EXPECT_NEAR(legacy["specular_weight"].constant.x, 2, 1e-5);
    EXPECT_NEAR(legacy["specular_roughness"].constant.x, 0.25, 1e-5);
}

TEST_F(Gltf, PlainMapsNeedNoGraph) {
    add_texture();
    const MaterialSpec plain = material(R"({"normalTexture": {"index": 0, "scale": 0.5},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "roughnessFactor": 0.5,
        "metallicRoughnessTexture": {"index": 0}}})");
    EXPECT_TRUE(plain.normal_map.texture.has_value());
    for (const ParamSpec& parameter : plain.parameters) EXPECT_FALSE(parameter.computed);
}

TEST_F(Gltf, AVariantIsPickedByName) {
    root["materials"].push_back({{"name", "blue paint"}});
    root["extensions"]["KHR_materials_variants"]["variants"] = {{{"name", "Blue"}}};
    primitive()["extensions"]["KHR_materials_variants"]["mappings"] = {
        {{"material", 1}, {"variants", {0}}}};
    EXPECT_EQ(read().meshes.at(0).slot_names, Words{"material 0"});
    EXPECT_EQ(read("in.glb#Blue").meshes.at(0).slot_names, Words{"blue paint"});
    EXPECT_TRUE(mentions(error_of([&] { read("in.glb#Blu"); }), {"did you mean \"Blue\""}));
}

TEST_F(Gltf, WhatIsLeftOutOrDamagedIsNamed) {
    root["extensionsUsed"] = {"ACME_fur"};
    read();
    EXPECT_TRUE(mentions(warnings.at(0), {"ACME_fur"}));
    const json whole = root;
    const std::map<std::string, std::string_view> faults{
        {R"({"extensionsRequired": ["ACME_fur"]})", "ACME_fur is not supported"},
        {R"({"asset": {"version": "1.0"}})", "expected glTF 2.0"},
        {R"({"nodes": [{"mesh": 0, "children": [0]}]})", "form a loop"},
        {R"({"nodes": [{"mesh": 1}]})", "/nodes/0/mesh: index 1 is past"}};
    for (const auto& [patch, message] : faults) {
        root = whole;
        root.merge_patch(json::parse(patch));
        EXPECT_TRUE(mentions(error_of([&] { read(); }), {"in.glb", message}));
    }
    root = whole;
    root["accessors"][0]["count"] = 1'000'000'000'000;
    EXPECT_TRUE(mentions(error_of([&] { read(); }), {"more than 300000000 vertices"}));
    root["accessors"][0]["count"] = 5;
    EXPECT_TRUE(mentions(error_of([&] { read(); }), {"past the end"}));
    write("in.glb", glb().substr(0, 300));
    EXPECT_TRUE(
        mentions(error_of([&] { read_model("in.glb", false, disk, warnings); }), {"cut short"}));
}

}  // namespace
}  // namespace matprev
