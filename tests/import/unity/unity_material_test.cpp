// Unity's .mat files.

#include "import/hlsl/shader_fixture.h"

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
        R"({"model": "openpbr", "specular_roughness": 0.25, "base_metalness": 0.5, "base_color":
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
        0.01);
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

TEST_F(UnityMaterials, WhatCannotBeReadIsNamed) {
    const auto error = [] { return error_of([] { load("deep/a.mat"); }); };
    write("deep/a.mat", std::string("\0\0\0\x10\0\0\1\2", 8));
    EXPECT_TRUE(mentions(error(), {"binary", "Force Text"}));
    write_mat("deep/a.mat",
              "{fileID: -6465566751694194690, guid: 11112222333344445555666677778888, type: 3}",
              "");
    EXPECT_TRUE(mentions(error(), {"a.mat:9:", "Shader Graph"}));
    write_mat("deep/a.mat", "{fileID: 4800000, guid: 11112222333344445555666677778888, type: 3}",
              "");
    EXPECT_TRUE(mentions(error(), {"cannot find the shader", "11112222333344445555666677778888"}));
    write_mat("deep/a.mat", standard, "    m_Floats:\n    - _Metallic: 0,5\n");
    EXPECT_TRUE(mentions(error(), {"a.mat:12:", "_Metallic", "expected a number"}));
}

}  // namespace
}  // namespace matprev
