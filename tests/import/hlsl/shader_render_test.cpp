// Users' shaders against the built-in models that have the same formulas.

#include "import/hlsl/shader_fixture.h"

namespace matprev {
namespace {

constexpr const char* three_lights =
    R"({"type": "directional", "from": [2, 1, 1], "color": [0.9, 0.7, 0.5]}, {"type": "ambient", "color": 0.1},
       {"type": "directional", "from": [-1, 0, -0.4], "intensity": 0.3}, {"type": "point", "position": [0, -3, 2], "intensity": 3})";
constexpr const char* blinn_phong =
    R"({"model": "blinn_phong", "color": [0.6, 0.3, 0.1], "specular": 1, "gloss": 32})";

class UserShaders : public ShaderWorkspace {
protected:
    /// In levels, between the shader and a built-in material.
    static double difference(TestScene scene, const std::string& shader,
                             const std::string& built_in, int block = 1) {
        scene.material = shader;
        const Image actual = render(scene);
        scene.material = built_in;
        return levels_between(actual, render(scene), block);
    }

    static void expect_twins(const std::string& shader, const std::string& built_in,
                             const std::string& shape = R"("shape": "sphere")") {
        for (const char* settings :
             {forward, R"("shading": "forward", "color_space": "gamma", "samples": 4)",
              R"("samples": 64)"}) {
            EXPECT_LT(difference({.shape = shape, .lights = three_lights, .render = settings},
                                 shader, built_in, 2),
                      0.6)
                << settings;
        }
    }

    static void write_surface(std::string_view pragma, std::string_view body,
                              std::string_view output = "SurfaceOutput", std::string_view more = {},
                              std::string_view properties = {}) {
        write_program(
            fmt::format("#pragma surface surf {}\nstruct Input {{ float2 uv_Map; float3 viewDir, "
                        "worldPos; }}; sampler2D _Map; "
                        "float4 _Color; {}\nvoid surf(Input IN, inout {} o) {{ {} }}",
                        pragma, more, output, body),
            fmt::format(R"(_Map ("", 2D) = "white" {{}} _Color ("", Color) = (1, 1, 1, 1) {})",
                        properties));
    }

    static std::string colored() {
        return material(R"("properties": {"_Color": {"srgb": [0.79774, 0.58383, 0.34919]}})");
    }
};

TEST_F(UserShaders, ALightingFunctionMatchesHalfLambert) {
    write("wrap.cginc",
          "fixed4 _Tint; fixed4 LightingWrap(SurfaceOutput s, fixed3 l, fixed atten) {"
          "return fixed4(s.Albedo * _LightColor0.rgb * _Tint.rgb * (max(0, dot(s.Normal, l)) + "
          "0.5) * 0.5 * atten, 1); }");
    write_texture("map.png", 2, 2, [](int x, int y) { return Rgb(float(x), 0.5f, float(y)); });
    const std::string color = R"("color": {"texture": "map.png", "tiling": 3, "tint": 0.9})";
    expect_twins(
        fmt::format(
            R"({{"model": "shader", "file": "wrap.cginc", "lighting": "Wrap", {}, "properties": {{"_Tint": "#ffc080"}}}})",
            color),
        fmt::format(R"({{"model": "half_lambert", {}, "tint": "#ffc080"}})", color));
}

TEST_F(UserShaders, SurfaceShadersMatchBlinnPhong) {
    const char* body = "o.Albedo = _Color; o.Specular = 0.25; o.Gloss = 1;";
    write_surface("BlinnPhong", body, "SurfaceOutput", "",
                  R"(_SpecColor ("", Color) = (1, 1, 1, 1))");
    expect_twins(colored(), blinn_phong, R"("shape": "ball")");
    EXPECT_LT(difference({.shape = R"("shape": "ball")",
                          .lights = three_lights,
                          .render = R"("shading": "forward", "shadows": true)"},
                         colored(), blinn_phong),
              0.1);
}

TEST_F(UserShaders, AFragmentShaderMatchesBlinnPhongOnAMovedMesh) {
    write_fragment(
        "float3 n = normalize(i.normal), l = _WorldSpaceLightPos0, h = normalize(l + "
        "normalize(_WorldSpaceCameraPos - i.world));"
        "return _LightColor0 * (_Color * max(0, dot(n, l)) + pow(max(0, dot(n, h)), 32)) + "
        "UNITY_LIGHTMODEL_AMBIENT * _Color;",
        "float4 _Color;", "", R"(Tags { "LightMode" = "UniversalForward" })");
    expect_twins(
        colored(), blinn_phong,
        R"("shape": "sphere", "segments": 96, "rotation": [20, 50, 0], "scale": [1, 0.8, 0.9], "position": [0.1, 0.2, 0])");
}

TEST_F(UserShaders, TheVertexStageRunsAtTheCorners) {
    write_program(R"(#pragma vertex vert
        #pragma fragment frag
        void vert(float4 p : POSITION, float3 normal : NORMAL, out float4 pos : SV_POSITION, out float3 color : COLOR0) {
            float3 n = UnityObjectToWorldNormal(normal), l = _WorldSpaceLightPos0.xyz;
            pos = UnityObjectToClipPos(p);
            color = _LightColor0 * (0.5 * saturate(dot(n, l)) + pow(saturate(dot(reflect(-l, n), normalize(WorldSpaceViewDir(p)))), 20));
        }
        float4 frag(float3 c : COLOR) : COLOR { return float4(c, 1); })");
    const std::string twin = R"({"model": "vertex_phong", "color": 0.5})",
                      light = R"({"type": "directional", "from": [2, 1, 1]})";
    for (const char* settings : {forward, R"("samples": 4)"})
        EXPECT_LT(difference({.lights = light, .render = settings}, material(), twin), 0.3)
            << settings;
    EXPECT_GT(difference({.lights = light}, material(), R"({"model": "phong", "color": 0.5})"), 1);

    // Between the corners of a coarse sphere, a normal that is not normalised again is short.
    write_fragment("return length(i.normal);");
    EXPECT_LT(at(render({.shape = R"("shape": "sphere", "segments": 6)", .material = material()}),
                 0.3, 0.2)
                  .x,
              0.93);
}

TEST_F(UserShaders, CoordinatesAreUnitysAndTheFilesOwn) {
    write("quad.obj",
          "v 1 -1 0\nv 5 -1 0\nv 5 3 0\nv 1 3 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 "
          "4/4\n");
    const auto shown = [](std::string_view value,
                          const char* shape =
                              R"("mesh": "quad.obj", "scale": 0.5, "position": [-1.5, -0.5, 0])") {
        write_fragment(fmt::format("return float4({}, 0) + 8;", value));
        return at(render({.shape = shape, .material = material(), .render = forward}), 0.45, 0.2) -
               Rgb(8);
    };
    EXPECT_TRUE(near(shown("i.world"), {-0.475f, 0.225f, 0}, 0.03));
    EXPECT_TRUE(near(shown("i.local"), {-3.95f, 1.45f, 0}, 0.06));
    EXPECT_TRUE(near(shown("UnityWorldToViewPos(i.world) + float3(0, 0, 1000)"),
                     {0.475f, 0.225f, 0}, 0.03));
    EXPECT_TRUE(near(shown("i.pos.xy / _ScreenParams.xy, 0"), {0.69f, 0.59f, 0}, 0.02));
    EXPECT_TRUE(near(shown("normalize(cross(ddy(i.world), ddx(i.world)))"), {0, 0, 1}, 0.01));
    for (const char* shape :
         {facing_plane, R"("mesh": "quad.obj", "position": [-3, -1, 0], "scale": 1)"}) {
        EXPECT_TRUE(near(shown("i.tangent.xyz", shape), {-1, 0, 0}, 1e-3));
        EXPECT_TRUE(
            near(shown("cross(i.normal, i.tangent.xyz) * i.tangent.w", shape), {0, 1, 0}, 1e-3));
    }
    EXPECT_TRUE(near(shown("ddx(i.uv.x) * 40, fwidth(i.uv.y) * 40, ddy(i.uv.x)", facing_plane),
                     {1, 1, 0}, 0.01));
}

TEST_F(UserShaders, StandardIsOpenPbrWithItsNormalMapAndEmission) {
    write_texture("bumps.png", 4, 4, [](int x, int y) {
        return normalize(Rgb(0.2f * float(x - 1), 0.2f * float(y - 2), 1)) * 0.5f + Rgb(0.5f);
    });
    write_surface("Standard",
                  "o.Albedo = 0.5; o.Metallic = 0.25; o.Smoothness = 0.6; o.Emission = 0.1; "
                  "o.Normal = UnpackNormal(tex2D(_Map, IN.uv_Map));",
                  "SurfaceOutputStandard");
    const std::string shader =
        material(R"("properties": {"_Map": {"texture": "bumps.png", "color_space": "linear"}})");
    EXPECT_LT(
        difference(
            {.lights = three_lights}, shader,
            R"({"model": "openpbr", "base_color": 0.5, "base_metalness": 0.25, "specular_roughness": 0.4,
                             "emission_luminance": 100, "normal": "bumps.png"})",
            2),
        0.6);
    write_surface("StandardSpecular", "o.Specular = float3(1, 0.52, 0.04); o.Smoothness = 0.6;",
                  "SurfaceOutputStandardSpecular");
    EXPECT_LT(
        difference(
            {.lights = three_lights}, material(),
            R"({"model": "openpbr", "base_color": [1, 0.5, 0], "base_metalness": 1, "specular_roughness": 0.4})"),
        0.3);
}

TEST_F(UserShaders, APrePassFunctionSeesTheSumOfTheLights) {
    write_surface(
        "Squared", "", "SurfaceOutput",
        "half4 LightingSquared_PrePass(SurfaceOutput s, half4 light) { return light * light; }");
    const Image image = render(
        {.shape = facing_plane,
         .material = material(),
         .lights =
             R"({"type": "directional", "from": [0, 0, 1], "color": 0.5}, {"type": "ambient", "color": 0.1},
                                             {"type": "directional", "from": [0, 3, 4], "color": 0.25})",
         .render = forward});
    EXPECT_TRUE(near(at(image, 0, 0), Rgb(0.64f), 1e-4));
}

TEST_F(UserShaders, ClipAndBlendLetCameraAndShadowRaysThrough) {
    const auto over_wall = [](const char* settings) {
        return render({.objects = fmt::format(
                           R"({{{0}, "position": [0, 0, 1], "scale": 0.5, "material": {1}}},
                                                 {{{0}, "scale": 2, "material": {{"model": "lambert", "color": 1}}}})",
                           facing_plane, material()),
                       .lights = R"({"type": "directional", "from": [0, 3, 4], "intensity": 1.25})",
                       .render = settings});
    };
    write_surface("Lambert", "clip(IN.uv_Map.x - 0.5);");
    const Image cut = over_wall(R"("max_bounces": 0)");
    EXPECT_TRUE(near(at(cut, -0.25, 0), Rgb(1), 1e-3));
    EXPECT_EQ(at(cut, 0.25, 0), Rgb(0));
    EXPECT_TRUE(near(at(cut, -0.25, -0.8), Rgb(1), 1e-3));
    EXPECT_EQ(at(cut, 0.25, -0.8), Rgb(0));
    write_fragment("return float4(1, 0, 0, 0.25);", "", "", "Blend SrcAlpha OneMinusSrcAlpha");
    EXPECT_TRUE(near(at(over_wall(R"("shading": "forward")"), 0, 0), {1, 0.75f, 0.75f}, 0.02));
}

TEST_F(UserShaders, PathsScaleTheResponseToAUnitLightAndKeepTheGlow) {
    write_fragment(
        "return 0.5 * max(0, dot(i.normal, _WorldSpaceLightPos0)) + 0.125 + "
        "UNITY_LIGHTMODEL_AMBIENT;");
    TestScene scene{
        .shape = facing_plane,
        .material = material(),
        .lights = R"({"type": "directional", "from": [0, 0, 1], "color": [1, 0.5, 0]})"};
    EXPECT_TRUE(near(at(render(scene), 0, 0), {0.625f, 0.375f, 0.125f}, 1e-3));
    scene.render = forward;
    EXPECT_TRUE(near(at(render(scene), 0, 0), Rgb(0.625f), 1e-3));

    write_fragment("return _LightColor0 * _LightColor0;");
    EXPECT_TRUE(near(at(render(scene), 0, 0), {1, 0.25f, 0}, 1e-3));
    scene.render = "";
    EXPECT_TRUE(near(at(render(scene), 0, 0), {1, 0.5f, 0}, 1e-3));
}

TEST_F(UserShaders, TheEnergyRuleFollowsTheTexture) {
    write_texture("map.exr", 2, 1, [](int x, int /*y*/) { return Rgb(x == 0 ? 0.25f : 0.9f); });
    write_surface("Twice", "o.Albedo = tex2D(_Map, IN.uv_Map);", "SurfaceOutput",
                  "half4 LightingTwice(SurfaceOutput s, half3 l, half a) { return half4(s.Albedo * "
                  "_LightColor0 * max(0, dot(s.Normal, l)) * a * 2, 1); }");
    const Image image =
        render({.shape = facing_plane,
                .material = material(
                    R"("properties": {"_Map": {"texture": "map.exr", "filter": "point"}})"),
                .lights = furnace});
    EXPECT_TRUE(near(at(image, -0.5, 0), Rgb(0.5f), 0.01));
    EXPECT_TRUE(near(at(image, 0.5, 0), Rgb(1), 0.01));
}

TEST_F(UserShaders, TightHighlightsAreSampledAsWellAsTheBuiltInOnes) {
    for (const auto& [model, cosine] : {std::pair{"blinn_phong", "dot(s.Normal, normalize(l + v))"},
                                        {"phong", "dot(reflect(-l, s.Normal), v)"}}) {
        write("gloss.cginc",
              fmt::format("half4 LightingGloss(SurfaceOutput s, half3 l, half3 v, half a) {{ "
                          "return _LightColor0 * 4 * pow(saturate({}), 256); }}",
                          cosine));
        const std::string shader =
            R"({"model": "shader", "file": "gloss.cginc", "lighting": "Gloss", "color": 0})";
        const std::string built_in =
            fmt::format(R"({{"model": "{}", "color": 0, "specular": 4, "gloss": 256}})", model);
        const auto noise = [](const std::string& tested) {
            const auto with_seed = [&](int seed) {
                return render({.material = tested,
                               .lights = furnace,
                               .render = fmt::format(R"("samples": 4, "seed": {})", seed)});
            };
            return levels_between(with_seed(1), with_seed(2));
        };
        EXPECT_LT(noise(shader), 1.3 * noise(built_in)) << model;
        EXPECT_LT(difference({.lights = furnace}, shader, built_in, 2), 0.6) << model;
    }
}

TEST_F(UserShaders, ForwardLeavesOutLightsThatNoPassDraws) {
    write_fragment("return _LightColor0;");
    const Image image = render({.material = material(), .lights = three_lights, .render = forward});
    EXPECT_TRUE(near(at(image, 0, 0), {0.9f, 0.7f, 0.5f}, 1e-4));
}

TEST_F(UserShaders, AProbeShowsTheEnvironmentUnderBothShadings) {
    write_surface("Standard finalcolor:same", "o.Albedo = 1; o.Metallic = 1; o.Smoothness = 1;",
                  "SurfaceOutputStandard",
                  "void same(Input IN, SurfaceOutputStandard o, inout float4 c) {}");
    for (const char* settings : {forward, R"("samples": 4)"})
        EXPECT_TRUE(
            near(mean(render({.material = material(), .lights = furnace, .render = settings}), 20),
                 Rgb(1), 0.05))
            << settings;
}

TEST_F(UserShaders, AUniversalPassRunsOnItsLibrary) {
    write_fragment(
        "Light light = GetMainLight(TransformWorldToShadowCoord(i.world));"
        "return half4(LightingLambert(light.color * light.shadowAttenuation, light.direction, "
        "i.normal) + SampleSH(i.normal), 1) * 0.5;",
        "\n#include "
        "\"Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl\"\n",
        "", R"(Tags { "RenderPipeline" = "UniversalPipeline" "LightMode" = "UniversalForward" })");
    EXPECT_LT(difference({.lights = three_lights, .render = forward}, material(),
                         R"({"model": "lambert", "color": 0.5})"),
              0.1);
}

TEST_F(UserShaders, AGrabPassHoldsTheEnvironment) {
    write_fragment("return tex2D(_Behind, i.uv) * _Behind_TexelSize.z / 100;",
                   "sampler2D _Behind; float4 _Behind_TexelSize;", "", R"(GrabPass { "_Behind" })");
    EXPECT_TRUE(
        near(at(render({.material = material(), .lights = furnace, .render = forward}), 0, 0),
             Rgb(0.5f), 1e-3));
    EXPECT_TRUE(mentions(warnings_of("test.shader"), {"_Behind shows only the environment"}));
}

TEST_F(UserShaders, TheExamplesRenderWithoutWarnings) {
    int count = 0;
    for (const auto& entry : fs::directory_iterator(SOURCE_DIR "/materials/shaders")) {
        if (entry.path().extension() != ".json") continue;
        EXPECT_EQ(warnings_of(entry.path()), "");
        const float brightness =
            luminance(mean(render({.material = fmt::format("\"{}\"", entry.path().string())}), 15));
        EXPECT_TRUE(brightness > 0.02 && brightness < 1) << entry.path() << ": " << brightness;
        ++count;
    }
    EXPECT_GE(count, 4);
}

}  // namespace
}  // namespace matprev
