// Unity's .mat files.

#include <bit>

#include "import/hlsl/shader_fixture.h"
#include "import/unity/serialized.h"
#include "import/unity/shader_graph.h"

namespace matprev {
namespace {

constexpr const char* standard = "{fileID: 46, guid: 0000000000000000f000000000000000, type: 0}";
constexpr const char* image_guid = "0123456789abcdef0123456789abcdef";

class UnityMaterials : public ShaderWorkspace {
protected:
    static void write_mat(const fs::path& file, std::string_view shader,
                          std::string_view properties, std::string_view more = {}) {
        write(file, fmt::format("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 "
                                "&-1\nMonoBehaviour:\n  m_Shader: {{fileID: 0}}\n"
                                "--- !u!21 &2100000\nMaterial:\n  m_Name: A\n  m_Shader: {}\n{}  "
                                "m_SavedProperties:\n{}",
                                shader, more, properties));
    }

    static void write_image(const fs::path& file, std::string_view settings = {}) {
        write_texture(file, 2, 2, [](int x, int y) { return Rgb(float(x), 0.5f, float(y)); });
        write(file.string() + ".meta",
              fmt::format("fileFormatVersion: 2\nguid: {}\nTextureImporter:\n{}", image_guid,
                          settings));
    }

    static std::string slot(std::string_view indent) {
        return fmt::format(
            "{0}m_Texture: {{fileID: 2800000, guid: {1},\r\n{0}  type: 3}}\r\n{0}m_Scale: {{x: 2, "
            "y: 3}}\r\n{0}m_Offset: {{x: .25, y: 0}}\r\n",
            indent, image_guid);
    }

    static double difference(const fs::path& file, const std::string& json) {
        return levels_between(
            render({.material = fmt::format("\"{}\"", file.string()), .render = R"("samples": 4)"}),
            render({.material = json, .render = R"("samples": 4)"}));
    }
};

TEST_F(UnityMaterials, TheThreeLayoutsGiveTheSameStandardMaterial) {
    write_image("Assets/Textures/map.png");
    const std::string color = "{r: 1, g: .5, b: .25, a: 1}";
    const auto layout = [&](std::string_view head, std::string_view indent) {
        const auto entry = [&](std::string_view name) {
            return fmt::format("{0}first:\n{1}  name: {2}\n{1}second:", head, indent, name);
        };
        return fmt::format(
            "    m_TexEnvs:\n{}\n{}    m_Floats:\n{} .75\n{} 0.5\n    m_Colors:\n{} {}\n",
            entry("_MainTex"), slot("          "), entry("_Glossiness"), entry("_Metallic"),
            entry("_Color"), color);
    };
    const std::string twin =
        R"({"model": "openpbr", "specular_roughness": 0.25, "base_metalness": 0.214041, "base_color":
        {"texture": "Assets/Textures/map.png", "tint": {"srgb": [1, 0.5, 0.25]}, "tiling": [2, 3], "offset": [0.25, 0]}})";
    for (const std::string& properties :
         {layout("      data:\n        ", "        "), layout("    - ", "      "),
          fmt::format("    m_TexEnvs:\n    - _MainTex:\n{}    m_Ints: []\n    m_Floats:\n    - "
                      "_Glossiness: 0.75\n    - _Metallic: 0.5\n"
                      "    m_Colors:\n    - _Color: {}\n    - _EmissionColor: {}\n",
                      slot("        "), color, color)}) {
        write_mat("Assets/Deep/Materials/a.mat", standard, properties);
        EXPECT_LT(difference("Assets/Deep/Materials/a.mat", twin), 0.01) << properties;
    }
}

TEST_F(UnityMaterials, BuiltInAndUrpShadersBecomeModels) {
    const std::string properties =
        "    m_Floats:\n    - _Shininess: 0.25\n    - _Smoothness: 0.1\n    m_Colors:\n    - "
        "_Color: {r: 1, g: 0, b: 0, a: 1}\n"
        "    - _BaseColor: {r: 0, g: 1, b: 0, a: 1}\n    - _EmissionColor: {r: 0, g: 0, b: 2, a: "
        "1}\n";
    write_mat("a.mat", "{fileID: 3, guid: 0000000000000000f000000000000000, type: 0}", properties);
    EXPECT_LT(
        difference(
            "a.mat",
            R"({"model": "blinn_phong", "color": [1, 0, 0], "specular": {"srgb": 0.5}, "gloss": 32})"),
        0.1);
    write_mat("a.mat", "{fileID: 4800000, guid: 933532a4fcc9baf4fa0491de14d08ed7, type: 3}",
              properties, "  m_ValidKeywords:\n  - _EMISSION\n");
    EXPECT_LT(difference("a.mat",
                         R"({"model": "openpbr", "base_color": [0, 1, 0], "specular_roughness": 0.9,
                                      "emission_color": [0, 0, 1], "emission_luminance": 2000})"),
              0.01);
}

TEST_F(UnityMaterials, TheUsersShaderAndItsImagesAreFoundByGuid) {
    write_fragment("return tex2D(_Map, i.uv * _Map_ST.xy + _Map_ST.zw) * _Level;",
                   "sampler2D _Map; float4 _Map_ST; float _Level;",
                   R"(_Map ("", 2D) = "white" {} _Level ("", Float) = 1)");
    write("test.shader.meta", "fileFormatVersion: 2\nguid: aaaabbbbccccddddaaaabbbbccccdddd\n");
    write_image("maps/map.png", "  sRGBTexture: 0\n  textureSettings:\n    wrapU: 1\n");
    write_mat(
        "a.mat", "{fileID: 4800000, guid: aaaabbbbccccddddaaaabbbbccccdddd, type: 3}",
        fmt::format(
            "    m_TexEnvs:\n    - _Map:\n{}    m_Floats:\n    - _Stale: 3\n    - _Level: 0.5\n",
            slot("        ")));
    const std::string twin = material(
        R"("properties": {"_Level": 0.5, "_Map": {"texture": "maps/map.png", "tiling": [2, 3],
                                          "offset": [0.25, 0], "wrap": "clamp", "color_space": "linear"}})");
    EXPECT_LT(difference("a.mat", twin), 0.01);
    EXPECT_EQ(matprev("import a.mat -o out/a.json").status, 0);
    EXPECT_LT(difference("out/a.json", twin), 0.01);
    fs::remove("maps/map.png");
    EXPECT_TRUE(mentions(warnings_of("a.mat"), {"_Map is left out", "map.png is missing"}));
}

TEST_F(UnityMaterials, PackagesAndCopiedFoldersAreSearchedWhole) {
    const std::string properties =
        fmt::format("    m_TexEnvs:\n    - _MainTex:\n{}", slot("        "));
    write_image("kit/Textures/map.png");
    write_mat("kit/Samples/Materials/a.mat", standard, properties);
    for (const char* mark : {"kit/package.json.meta", "kit/Samples.meta"}) {
        write(mark, "");
        EXPECT_EQ(warnings_of("kit/Samples/Materials/a.mat"), "") << mark;
        fs::remove(mark);
    }
    EXPECT_TRUE(mentions(warnings_of("kit/Samples/Materials/a.mat"), {"_MainTex is left out"}));
}

TEST_F(UnityMaterials, AStockShaderIsTunedByUnitysNamesAndOpenPbrs) {
    write_mat("a.mat", standard, "");
    const auto spec = [](const char* path, const char* value) {
        return load("a.mat", {{"--set", path, value}})
            .scene.objects.at(0)
            .material.value_or(MaterialSpec(models(), "lambert"));
    };
    EXPECT_FLOAT_EQ(spec("properties._Glossiness", "0.25")["specular_roughness"].constant.x, 0.75f);
    EXPECT_FLOAT_EQ(spec("fuzz_weight", "0.5")["fuzz_weight"].constant.x, 0.5f);
}

TEST_F(UnityMaterials, EachKindOfStockShaderCompiles) {
    for (const char* name :
         {"Standard (Specular setup)", "Legacy Shaders/Reflective/Parallax Specular",
          "Particles/Standard Unlit", "Universal Render Pipeline/Complex Lit",
          "Universal Render Pipeline/Simple Lit", "HDRP/Lit"}) {
        write("a.json", fmt::format(R"({{"model": "shader", "builtin": "{}"}})", name));
        EXPECT_EQ(warnings_of("a.json"), "") << name;
    }
}

TEST_F(UnityMaterials, ImportSettingsAndHdrColoursReachTheShader) {
    const auto shown = [](std::string_view value, std::string_view settings) {
        write_fragment(fmt::format("return {};", value), "sampler2D _Map; float4 _Glow;",
                       R"(_Map ("", 2D) = "white" {} [HDR] _Glow ("", Color) = (4, 0.5, 0, 1))");
        write_image("map.png", settings);
        return at(render({.material = material(R"("properties": {"_Map": "map.png"})"),
                          .render = forward}),
                  0, 0);
    };
    EXPECT_TRUE(near(shown("_Glow", ""), {4, 0.5f, 0}, 1e-5));
    // The texel at the lower left is (0, 0.5, 1), and the one to its right (1, 0.5, 1).
    EXPECT_TRUE(near(shown("tex2D(_Map, 0.25).argb", "  textureType: 1\n"), {0, 1, 0.5f}, 0.01));
    EXPECT_TRUE(
        near(shown("tex2D(_Map, 0.25).a", "  alphaUsage: 2\n"), Rgb(0.587f * 0.5f + 0.114f), 0.01));
    EXPECT_TRUE(near(shown("tex2D(_Map, float2(1.25, 0.25)).r", "  wrapU: 2\n"), Rgb(1), 0.01));
}

TEST_F(UnityMaterials, AGammaProjectComputesInGammaUnderBothShadings) {
    write_fragment("return 0.25;");
    write("ProjectSettings/ProjectSettings.asset", "PlayerSettings:\n  m_ActiveColorSpace: 0\n");
    write("Assets/a.shader", read_bytes("test.shader"));
    const auto shown = [](const char* settings) {
        return at(render({.material = R"("Assets/a.shader")", .render = settings}), 0, 0);
    };
    EXPECT_TRUE(near(shown(forward), Rgb(0.0509f), 1e-3));
    EXPECT_TRUE(near(shown(R"("samples": 1)"), Rgb(0.0509f), 1e-3));
    EXPECT_TRUE(near(shown(R"("shading": "forward", "color_space": "linear")"), Rgb(0.25f), 1e-3));
}

/// A SerializedFile of version 15 that holds a red material of Unlit/Color.
std::string binary_material() {
    std::string bytes, strings, data;
    const auto put = [](std::string& into, uint64_t value, int size) {
        for (int i = 0; i < size; ++i) into += char(value >> 8 * i);
    };
    struct Field {
        uint64_t level;
        const char *type, *name;
        uint64_t size;
    };
    const std::vector<Field> fields{
        {0, "Material", "Base", 0},   {1, "PPtr", "m_Shader", 12},    {2, "int", "m_FileID", 4},
        {2, "SInt64", "m_PathID", 8}, {1, "map", "m_Colors", 0},      {2, "Array", "Array", 0},
        {3, "int", "size", 4},        {3, "pair", "data", 0},         {4, "string", "first", 0},
        {5, "Array", "Array", 0},     {4, "ColorRGBA", "second", 16}, {5, "float", "r", 4},
        {5, "float", "g", 4},         {5, "float", "b", 4},           {5, "float", "a", 4}};
    std::string nodes;
    for (const auto& [level, type, name, size] : fields) {
        put(nodes, level << 16 | (std::string_view(type) == "Array" ? 1U << 24 : 0), 4);
        for (const char* text : {type, name}) {
            put(nodes, strings.size(), 4);
            strings.append(text).push_back('\0');
        }
        put(nodes, size, 4);
        put(nodes, 0, 8);
    }
    put(data, 1, 4);
    put(data, 10755, 8);
    put(data, uint64_t{6} << 32 | 1, 8);
    data.append("_Color\0\0", 8);
    for (const float channel : {1.0f, 0.0f, 0.0f, 1.0f})
        put(data, std::bit_cast<uint32_t>(channel), 4);

    bytes.assign(
        "\0\0\0\0\0\0\0\0\0\0\0\x0f\0\0\4\0\0\0\0\0"
        "5.2\0\0\0\0\0\1",
        29);
    put(bytes, uint64_t{21} << 32 | 1, 8);
    bytes.append(16, '\0');
    put(bytes, strings.size() << 32 | fields.size(), 8);
    bytes += nodes + strings;
    put(bytes, 1, 4);
    bytes.resize((bytes.size() + 3) / 4 * 4 + 12);  // The object's ID and start.
    put(bytes, uint64_t{21} << 32 | data.size(), 8);
    bytes.append(9, '\0');
    put(bytes, 1, 5);
    put(bytes, 0, 8);
    put(bytes, 15, 8);
    bytes.resize(1024);
    return bytes + data;
}

TEST_F(UnityMaterials, ABinaryMaterialIsReadByItsTypeTree) {
    const std::string whole = binary_material();
    write("a.mat", whole);
    EXPECT_LT(difference("a.mat", R"({"model": "unlit", "color": [1, 0, 0]})"), 0.01);
    for (size_t i = 0; i < whole.size(); ++i) {
        EXPECT_THROW(decode_binary_asset(whole.substr(0, i), "Material"), Error) << i;
        for (const char byte : {'\1', '\xff'}) {
            std::string damaged = whole;
            damaged[i] = byte;
            error_of([&] { EXPECT_LE(decode_binary_asset(damaged, "Material").size(), 1); });
        }
    }
}

/// Writes a.shadergraph, where `first_source` feeds input A of a `node` that gives `output`.
void write_graph(const std::function<void(const fs::path&, std::string_view)>& save,
                 std::string_view node, std::string_view first_source,
                 std::string_view output = "BaseColor") {
    const auto edge = [](std::string_view from, int output_slot, std::string_view to, int input) {
        return fmt::format(
            R"({{"m_OutputSlot": {{"m_Node": {{"m_Id": "{}"}}, "m_SlotId": {}}}, "m_InputSlot": {{"m_Node": {{"m_Id": "{}"}}, "m_SlotId": {}}}}})",
            from, output_slot, to, input);
    };
    save("a.shadergraph",
         fmt::format(R"(
{{"m_ObjectId": "graph", "m_Properties": [{{"m_Id": "tint"}}], "m_Keywords": [], "m_ActiveTargets": [{{"m_Id": "target"}}],
  "m_Nodes": [{{"m_Id": "property"}}, {{"m_Id": "place"}}, {{"m_Id": "node"}}, {{"m_Id": "block"}}], "m_Edges": [{}, {}]}}
{{"m_ObjectId": "target", "m_Type": "UniversalTarget", "m_ActiveSubTarget": {{"m_Id": "unlit"}}}}
{{"m_ObjectId": "unlit", "m_Type": "UniversalUnlitSubTarget"}}
{{"m_ObjectId": "tint", "m_Type": "ColorShaderProperty", "m_DefaultReferenceName": "_Tint", "m_Value": {{"r": 1, "g": 0.5, "b": 0, "a": 1}}}}
{{"m_ObjectId": "property", "m_Type": "PropertyNode", "m_Property": {{"m_Id": "tint"}}, "m_Slots": [{{"m_Id": "out"}}]}}
{{"m_ObjectId": "node", "m_Type": "UnityEditor.ShaderGraph.{}", "m_Slots": [{{"m_Id": "a"}}, {{"m_Id": "b"}}, {{"m_Id": "any"}}]}}
{{"m_ObjectId": "place", "m_Type": "PositionNode", "m_Space": 0, "m_Slots": [{{"m_Id": "point"}}]}}
{{"m_ObjectId": "point", "m_Type": "Vector3MaterialSlot", "m_Id": 2, "m_SlotType": 1, "m_ShaderOutputName": "Out"}}
{{"m_ObjectId": "any", "m_Type": "DynamicVectorMaterialSlot", "m_Id": 2, "m_SlotType": 1, "m_ShaderOutputName": "Out"}}
{{"m_ObjectId": "block", "m_Type": "BlockNode", "m_Slots": [{{"m_Id": "base"}}]}}
{{"m_ObjectId": "a", "m_Type": "DynamicVectorMaterialSlot", "m_Id": 0, "m_ShaderOutputName": "A"}}
{{"m_ObjectId": "b", "m_Type": "DynamicVectorMaterialSlot", "m_Id": 1, "m_ShaderOutputName": "B", "m_Value": {{"x": 0.25}}}}
{{"m_ObjectId": "out", "m_Type": "Vector4MaterialSlot", "m_Id": 2, "m_SlotType": 1, "m_ShaderOutputName": "Out"}}
{{"m_ObjectId": "base", "m_Type": "ColorRGBMaterialSlot", "m_Id": 0, "m_ShaderOutputName": "{}"}})",
                     edge(first_source, 2, "node", 0), edge("node", 2, "block", 0), node, output));
}

TEST_F(UnityMaterials, AShaderGraphRunsAndItsFaultsAreNamed) {
    const std::string graph = R"({"model": "shader", "file": "a.shadergraph"})";
    write("a.json", graph);
    const auto error = [] { return error_of([] { load("a.json"); }); };
    write_graph(write, "AddNode", "property");
    EXPECT_TRUE(
        near(at(render({.material = graph, .render = forward}), 0, 0), {1.25f, 0.214f, 0}, 1e-3));
    const std::string whole = read_bytes("a.shadergraph");
    for (size_t size = 0; size < whole.size(); size += 37) {
        write("a.shadergraph", whole.substr(0, size));
        EXPECT_TRUE(mentions(error(), {"a.shadergraph"})) << size;
    }
    for (size_t i = 0; i < whole.size(); i += 3) {
        std::string damaged = whole;
        damaged[i] = "9-a}"[i % 4];
        write("a.shadergraph", damaged);
        error_of(
            [&] { EXPECT_EQ(read_shader_graph("a.shadergraph", context()).passes.size(), 1); });
    }
    write_graph(write, "AddNode", "node");
    EXPECT_TRUE(mentions(error(), {"a.shadergraph", "AddNode feeds itself"}));
    write_graph(write, "TeapotNode", "property");
    EXPECT_TRUE(mentions(error(), {"a.shadergraph", "TeapotNode is not supported"}));
}

TEST_F(UnityMaterials, AShaderGraphMovesVertices) {
    write_graph(write, "AddNode", "place", "Position");
    const Image image = render({.material = R"({"model": "shader", "file": "a.shadergraph"})",
                                .lights = furnace,
                                .render = forward});
    EXPECT_TRUE(near(at(image, -1.15, 0), Rgb(0), 1e-3));
    EXPECT_TRUE(near(at(image, 0.85, 0), Rgb(1), 1e-3));
}

TEST_F(UnityMaterials, ABuiltInTextureAndABakedProbeAreShown) {
    write_mat("a.mat", "{fileID: 10752, guid: 0000000000000000f000000000000000, type: 0}",
              "    m_TexEnvs:\n    - _MainTex:\n        m_Texture: {fileID: 10305, guid: "
              "0000000000000000f000000000000000, type: 0}\n");
    const Image checker =
        render({.shape = facing_plane, .material = R"("a.mat")", .render = forward});
    EXPECT_NEAR(at(checker, 0.5, 0.5).x + at(checker, -0.5, 0.5).x, 1.91, 0.02);

    write_texture("probe.exr", 2, 1, [](int, int) { return Rgb(0.5f, 0, 0); });
    const Image mirror =
        render({.material = R"({"model": "shader", "builtin": "Standard", "properties":
        {"_Metallic": 1, "_Glossiness": 0.9, "unity_SpecCube0": "probe.exr"}})",
                .lights = furnace,
                .render = forward});
    EXPECT_TRUE(near(at(mirror, 0, 0), {0.5f, 0, 0}, 0.01));
}

TEST_F(UnityMaterials, WhatCannotBeReadIsNamed) {
    const auto error = [] { return error_of([] { load("deep/a.mat"); }); };
    write("deep/a.mat", std::string("\0\0\0\x10\0\0\1\2", 8));
    EXPECT_TRUE(mentions(error(), {"deep/a.mat", "cut short"}));
    write_mat("deep/a.mat", "{fileID: 106, guid: 0000000000000000f000000000000000, type: 0}", "");
    EXPECT_TRUE(mentions(error(), {"Skybox/Procedural is meant for the sky"}));
    write_mat("deep/a.mat", "{fileID: 4800000, guid: 11112222333344445555666677778888, type: 3}",
              "");
    EXPECT_TRUE(mentions(error(), {"cannot find the shader", "11112222333344445555666677778888"}));
    write_mat("deep/a.mat", standard, "    m_Floats:\n    - _Metallic: 0,5\n");
    EXPECT_TRUE(mentions(error(), {"a.mat:12:", "_Metallic", "expected a number"}));
}

}  // namespace
}  // namespace matprev
