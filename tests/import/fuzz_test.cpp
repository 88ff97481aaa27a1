// Damaged text gives a result that holds together, or an Error that says where; never a crash.
// Most of what this finds, it finds in the sanitizer build.

#include "base/frame_names.h"
#include "fixture.h"
#include "import/hlsl/shaderlab.h"
#include "import/importers.h"
#include "import/obj/mtl.h"
#include "import/obj/obj.h"
#include "import/unity/asset.h"
#include "inputs/manifest.h"
#include "mesh/tangents.h"
#include "random.h"

/// Assimp leaks the mesh that it is reading when it gives up on a damaged file.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:libassimp.so"; }

namespace matprev {
namespace {

/// A few edits: bytes, cuts, repeats, and words that parsers trip over.
std::string mutate(std::string text, Random& random) {
    static const std::vector<std::string_view> words{"\n",
                                                     "\r",
                                                     " ",
                                                     "\\",
                                                     "\\\n",
                                                     "/",
                                                     "//",
                                                     "/*",
                                                     "#",
                                                     "-",
                                                     "+",
                                                     ".",
                                                     ",",
                                                     ":",
                                                     "\"",
                                                     "'",
                                                     "{",
                                                     "}",
                                                     "[",
                                                     "]",
                                                     "(",
                                                     ")",
                                                     "0",
                                                     "-1",
                                                     "1e38",
                                                     "1e-45",
                                                     "0e999",
                                                     "nan",
                                                     "2147483647",
                                                     "-2147483648",
                                                     "99999999999999999999",
                                                     "\xEF\xBB\xBF",
                                                     "\xFF",
                                                     "\t",
                                                     "..",
                                                     "="};
    for (size_t edits = 1 + random.below(3); edits > 0 && !text.empty(); --edits) {
        const size_t at = random.below(text.size()),
                     length = 1 + random.below(random.pick({2, 8, 60}));
        const size_t digit = min(text.find_first_of("0123456789", at), text.size() - 1);
        switch (random.below(8)) {
            case 0: text[at] = char(random.below(256)); break;
            case 1: text.erase(at, length); break;
            case 2: text.insert(at, text.substr(random.below(text.size()), length)); break;
            case 3: text.replace(at, length % 4, random.pick(words)); break;
            case 4: text.replace(digit, 1, random.pick(words)); break;
            case 5: text[digit] = char('0' + random.below(10)); break;
            case 6: text.resize(random.one_in(4) ? at : text.size()); break;
            default: text.insert(at, random.one_in(20) ? 20000 : 2, random.pick(words).front());
        }
    }
    return text;
}

struct Fuzz : Workspace {
    void check_model(const char* file) {
        const ImportedModel model = read_model(file, true, disk, warnings);
        for (const Mesh& mesh : model.meshes) {
            for (const Vertex& vertex : mesh.vertices)
                EXPECT_TRUE(length(vertex.position) < 1.74 && length(vertex.normal) < 1.01);
        }
        for (const auto& [name, material] : model.read_materials(context(), 1)) {
            for (const ParamSpec& parameter : material.parameters)
                EXPECT_TRUE(std::isfinite(length(parameter.constant)));
        }
    }

    /// Calls `read` on damaged copies of `sample`, written to `file`. Both outcomes must occur.
    static void fuzz(const char* file, const std::string& sample, uint32_t usual_seeds,
                     const std::function<void()>& read) {
        write(file, sample);
        ASSERT_EQ(error_of(read), "no error");
        uint32_t refused = 0;
        const uint32_t seeds = seed_count(usual_seeds);
        for (uint32_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
            Random random(seed);
            const std::string text = mutate(sample, random);
            SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text.substr(0, 3000)));
            fs::remove(file);  // Some file systems wait for the disk when a file is overwritten.
            write(file, text);
            std::string message;
            EXPECT_NO_THROW(message = error_of(read));
            if (message == "no error") continue;
            ++refused;
            EXPECT_TRUE(mentions(message, {file}));
        }
        EXPECT_GT(refused, 0);
        EXPECT_LT(refused, seeds);
    }
};

TEST_F(Fuzz, Obj) {
    const std::string sample =
        "mtllib a b.mtl\nv 0 0 0\nv 2 0 0 1\nv 2 3 0.5\nv 1 1 0\nv 0 3 1e-2\nvt 0.5 1\nvt 1\nvn 0 "
        "0 1\n"
        "s 1\nusemtl Material #2\nf 1/1/1 2/2/1 3//1 # first\ns off\nf -5/-1 -4/-2 \\\n -3 -2 "
        "-1\ng lid\nf 1 2 5\n";
    fuzz("in.obj", sample, 3000, [&] {
        const Polygons polygons = read_obj("in.obj", disk, warnings).polygons;
        const Mesh mesh = build_mesh(polygons);
        EXPECT_EQ(mesh.triangles.size(), polygons.triangle_count());
        for (const Vertex& vertex : mesh.vertices) {
            EXPECT_LE(length(vertex.position), 1.74);
            EXPECT_TRUE(std::isfinite(length(vertex.normal)) && std::isfinite(vertex.u) &&
                        std::isfinite(vertex.v));
        }
        for (const Tangent& tangent : compute_tangents(mesh))
            EXPECT_LE(length(tangent.direction), 1.01);
    });
}

TEST_F(Fuzz, Mtl) {
    write_texture("a.png", 1, 1, [](int, int) { return Rgb(0.5f, 0.5f, 1); });
    const std::string sample =
        "newmtl a\nKd 0.5 0.2 0.1\nKs 1\nNs 40\nillum 2\nmap_Kd -s 2 2 -o 0.5 a.png\nbump -bm 2 "
        "a.png\n"
        "newmtl b\nPr 0.5\nPm 1\nKe 1 2 3\nNi 1.5\nd -halo 0.5\nTf 1 1 1\nmap_d -imfchan m "
        "\"a.png\"\n";
    fuzz("in.mtl", sample, 1500, [&] {
        for (const auto& [name, material] : read_mtl("in.mtl", context())) {
            for (const ParamSpec& parameter : material.parameters)
                EXPECT_TRUE(min_component(parameter.constant) >= -1 &&
                            max_component(parameter.constant) < 1e16);
        }
    });
}

TEST_F(Fuzz, Gltf) {
    // Three positions, six UV numbers that serve as other attributes too, and bytes for indices.
    const std::string sample = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1, 2], "scale": [1, -2, 3]}, {"mesh": 0, "rotation": [0, 1, 0, 1]}, {"mesh": 0, "skin": 0}],
        "skins": [{"joints": [0, 1, 2]}],
        "meshes": [{"weights": [0.5], "primitives": [{"mode": 5, "indices": 2, "material": 0, "targets": [{"POSITION": 0}],
            "attributes": {"POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 1, "COLOR_0": 0, "JOINTS_0": 3, "WEIGHTS_0": 3}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
            {"componentType": 5126, "type": "VEC2", "count": 3, "sparse": {"count": 2,
                "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 4}}},
            {"bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": 3},
            {"bufferView": 1, "componentType": 5121, "type": "VEC4", "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 12}, {"buffer": 0, "byteOffset": 36, "byteLength": 12}],
        "buffers": [{"uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAECAAABAgAAAQIA"}],
        "images": [{"uri": "a%20b.png"}], "textures": [{"source": 0}],
        "materials": [{"alphaMode": "MASK", "normalTexture": {"index": 0, "scale": 2, "extensions": {
            "KHR_texture_transform": {"rotation": 1, "scale": [2, 3]}}}, "extensions": {
            "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_anisotropy": {"anisotropyStrength": 0.5},
            "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [0.5, 1, 0]}}}]})";
    write("a b.png", "");
    fuzz("in.gltf", sample, 400, [&] { check_model("in.gltf"); });
}

TEST_F(Fuzz, Ply) {
    const std::string sample =
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty "
        "float z\n"
        "property uchar red\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n"
        "0 0 0 9\n1 0 0 99\n1 1 0.5 0\n0 1 0 255\n4 0 1 2 3\n3 0 2 1\n";
    fuzz("in.ply", sample, 200, [&] { check_model("in.ply"); });
}

TEST_F(Fuzz, Stl) {
    const std::string sample =
        "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 3 0 0\nvertex 0 2.5 "
        "0\nendloop\nendfacet\nendsolid a\n";
    fuzz("in.stl", sample, 200, [&] { check_model("in.stl"); });
}

TEST_F(Fuzz, Scene) {
    const std::string sample = R"({"objects": [{"shape": "ball", "scale": [1, 2, 1], "segments": 8,
        "material": {"model": "phong", "gloss": 20, "color": {"texture": "a.png", "tint": "#ffe0c0"}}}], // one
        "lights": [{"type": "spot", "position": [1, 2, 3], "color": {"srgb": [1, 0.5, 0]}}],
        "camera": {"fov": 30}, "render": {"width": 8, "samples": 4}, "turntable": {"frames": 3}})";
    fuzz("in.json", sample, 3000, [] { EXPECT_GT(load("in.json").scene.render.width, 0); });
}

TEST_F(Fuzz, Manifest) {
    write("a.json", "");
    const std::string sample =
        R"({"materials": ["a.json"], "shapes": ["ball", "sphere"], "environments": "sunset",
        "settings": {"engine": {"render": {"shading": "forward"}}}, "set": {"color": [1, 0.5, 0]}})";
    fuzz("in.json", sample, 1000, [] { EXPECT_LT(read_manifest("in.json").shapes.size(), 20); });
}

constexpr const char* shader_sample = R"sample(// A pass and a surface shader.
Shader "Tests/Fuzz" {
    Properties {
        [Header(Base)] _Color ("Tint (RGB)", Color) = (1, 0.5, .25, 1)
        [Toggle(SHINY)] _Shiny ("Shiny", Float) = 1
        [KeywordEnum(Off, On)] _Rim ("Rim", Int) = 0
        [PowerSlider(2)] _Gloss ("Gloss", Range(8.0, 256)) = 20
        [NoScaleOffset] _MainTex ("Map", 2D) = "white" {}
    }
    CGINCLUDE
    fixed4 _Color; /* { */
    ENDCG
    SubShader {
        Tags { "RenderType" = "Opaque" } LOD 200
        Pass {
            Tags { "LightMode" = "ForwardBase" } Cull [_Rim] Blend SrcAlpha OneMinusSrcAlpha ColorMask RGB
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma shader_feature SHINY
            #include "UnityCG.cginc"
            sampler2D _MainTex;
            struct v2f { float4 pos : SV_POSITION; float2 uv : TEXCOORD0; };
            v2f vert(appdata_base v) { v2f o; o.pos = UnityObjectToClipPos(v.vertex); o.uv = v.texcoord.xy; return o; }
            fixed4 frag(v2f i) : SV_Target { return _Color * tex2D(_MainTex, i.uv * 2.0f); }
            ENDCG
        }
    }
    Fallback "Diffuse"
})sample";

TEST_F(Fuzz, ShaderLab) {
    fuzz("in.shader", shader_sample, 3000, [&] {
        for (const Pass& pass : read_shaderlab("in.shader", disk).passes)
            EXPECT_FALSE(pass.code.empty());
    });
}

TEST_F(Fuzz, ShaderThroughTheCompiler) {
    fuzz("in.shader", shader_sample, 40,
         [] { EXPECT_EQ(load("in.shader").scene.objects.size(), 1); });
}

TEST_F(Fuzz, UnityMaterial) {
    const std::string sample = R"(%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!21 &2100000
Material:
  m_Name: "Old: paint"
  m_Shader: {fileID: 46, guid: 0000000000000000f000000000000000,
    type: 0}
  m_ShaderKeywords: _EMISSION _NORMALMAP
  m_ValidKeywords:
  - _EMISSION
  m_SavedProperties:
    m_TexEnvs:
    - _MainTex:
        m_Texture: {fileID: 0}
        m_Scale: {x: 2, y: 1}
        m_Offset: {x: 0, y: 0.5}
    m_Ints: []
    m_Floats:
    - _Glossiness: 0.5
    - first:
        name: _Metallic
      second: 1
    m_Colors:
    - _Color: {r: 1, g: 0.5, b: 0.25, a: 1}
    - _EmissionColor: {r: 2, g: 0, b: 0, a: 1}
)";
    fuzz("in.mat", sample, 3000, [&] { read_unity_material("in.mat", context()); });
    // Loading it compiles a shader.
    fuzz("in.mat", sample, 40, [] { EXPECT_EQ(load("in.mat").scene.objects.size(), 1); });
}

TEST_F(Fuzz, MaterialX) {
    const std::string sample = R"(<?xml version="1.0"?>
<materialx version="1.39" colorspace="acescg">
  <surfacematerial name="m" type="material"><input name="surfaceshader" type="surfaceshader" nodename="s"/></surfacematerial>
  <image name="i" type="color3"><input name="file" type="filename" value="a.png" colorspace="srgb_texture"/></image>
  <multiply name="t" type="color3"><input name="in1" type="color3" nodename="i"/><input name="in2" type="float" value="0.5"/></multiply>
  <open_pbr_surface name="s" type="surfaceshader">
    <input name="base_color" type="color3" nodename="t"/>
    <input name="coat_color" type="color3" value="0.5, 0.4, 0.3"/>
    <input name="specular_roughness" type="float" value="0.25"/>
  </open_pbr_surface>
</materialx>)";
    fuzz("in.mtlx", sample, 2000, [] { EXPECT_EQ(load("in.mtlx").scene.objects.size(), 1); });
}

TEST_F(Fuzz, FrameRanges) {
    fuzz("--range", "1-12,20, 30-41,7", 3000, [&] {
        const std::vector<int> frames = select_frames(read_bytes("--range"), 36, warnings);
        ASSERT_FALSE(frames.empty());
        EXPECT_TRUE(std::ranges::is_sorted(frames) && frames.front() >= 1 && frames.back() <= 36);
    });
}

}  // namespace
}  // namespace matprev
