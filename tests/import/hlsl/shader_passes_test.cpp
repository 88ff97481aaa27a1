// Moved vertices, time, and shaders of several passes.

#include "import/hlsl/shader_fixture.h"

namespace matprev {
namespace {

class ShaderPasses : public ShaderWorkspace {
protected:
    /// `position` and `color` are expressions of the vertex `v`.
    static std::string pass(std::string_view states, std::string_view position,
                            std::string_view color) {
        return fmt::format(R"(Pass {{ {} CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            struct V {{ float4 pos : SV_Position; float4 color : COLOR; }};
            V vert(appdata_base v) {{ V o = {{UnityObjectToClipPos({}), {}}}; return o; }}
            float4 frag(V i) : SV_Target {{ return i.color; }}
            ENDCG }} )",
                           states, position, color);
    }

    static void write_passes(const std::string& passes, const std::string& name = "test") {
        write(name + ".shader",
              fmt::format(R"(Shader "Mine/{}" {{ SubShader {{ {} }} }})", name, passes));
    }

    static Image picture(const char* settings = forward, double degrees = 0) {
        return render({.material = material(), .render = settings}, degrees);
    }
};

constexpr const char *white = "float4(1, 1, 1, 1)", *red = "float4(1, 0, 0, 1)";
constexpr const char* swollen = "v.vertex + v.normal * 0.15";

TEST_F(ShaderPasses, VerticesMoveAndTheShaderStillSeesThemAtRest) {
    // Unity's X is the scene's negated, so this goes to the right.
    write_passes(pass("", "v.vertex * 0.5 - float3(0.5, 0, 0)", "float4(1, v.vertex.y, 0, 1)"));
    const Image image = picture();
    EXPECT_TRUE(near(at(image, -0.1, 0), Rgb(0), 1e-3));
    EXPECT_TRUE(near(at(image, 0.51, 0.26), {1, 0.55f, 0}, 0.02));
    EXPECT_TRUE(near(at(image, 0.51, 0.56), Rgb(0), 1e-3));
}

TEST_F(ShaderPasses, ASurfaceShadersVerticesFollowATextureAndTheTurnsTime) {
    write_texture("half.exr", 1, 1, [](int, int) { return Rgb(0.5f); });
    write_program(R"(#pragma surface s Standard vertex:v
        sampler2D _Map; struct Input { float2 uv_Map; };
        void v(inout appdata_full a) { a.vertex.xyz *= tex2Dlod(_Map, a.texcoord).r * _Time.y; }
        void s(Input i, inout SurfaceOutputStandard o) { o.Emission = _Time.y; o.Metallic = 1; })",
                  R"(_Map ("", 2D) = "white" {})");
    const TestScene scene{
        .material =
            material(R"("time": 1, "time_per_turn": 2, "properties": {"_Map": "half.exr"})"),
        .lights = R"({"type": "environment", "color": 0})",
        .render = R"("samples": 2)"};
    const Image start = render(scene), later = render(scene, 90);
    EXPECT_TRUE(near(at(start, 0.41, 0), Rgb(1), 1e-3));
    EXPECT_TRUE(near(at(start, 0.56, 0), Rgb(0), 1e-3));
    EXPECT_TRUE(near(at(later, 0.66, 0), Rgb(1.5f), 1e-3));
    EXPECT_TRUE(near(at(later, 0.81, 0), Rgb(0), 1e-3));
}

TEST_F(ShaderPasses, TheCameraFramesTheMovedMesh) {
    const TestScene scene{.material = material(), .camera = "{}", .render = forward};
    write_passes(pass("", "v.vertex", white));
    const float still = mean(render(scene)).x;
    write_passes(pass("", "v.vertex * 2.0 + float3(0, 2, 0)", white));
    EXPECT_NEAR(mean(render(scene)).x, still, 0.02);
}

TEST_F(ShaderPasses, AnOutlineLiesAroundTheObjectAndMayComeFromAnotherShader) {
    write_passes(pass(R"(Name "Ink" Cull Front)", swollen, red), "other");
    const std::string body = pass("", "v.vertex", white);
    for (const std::string& outline :
         {std::string(R"(UsePass "Mine/other/INK" )"), pass("ZWrite Off", swollen, red)}) {
        write_passes(outline + body);
        const Image image = picture(R"("samples": 2)");
        EXPECT_TRUE(near(at(image, 0.91, 0), Rgb(1), 1e-3)) << outline;
        EXPECT_TRUE(near(at(image, 1.06, 0), {1, 0, 0}, 1e-3)) << outline;
        EXPECT_TRUE(near(at(image, 1.16, 0), Rgb(0), 1e-3)) << outline;
    }
    EXPECT_EQ(warnings_of("test.shader"), "");
}

TEST_F(ShaderPasses, AFurtherPassCastsNoShadow) {
    write_program(
        "#pragma surface s Lambert\nstruct Input { float2 uv_A; }; void s(Input i, inout "
        "SurfaceOutput o) { o.Albedo = 1; }",
        "", pass("Cull Front", swollen, red));
    EXPECT_TRUE(near(at(picture(), 0, 0), Rgb(1), 2e-3));
}

TEST_F(ShaderPasses, LaterPassesBlendOverTheFirst) {
    write_passes(pass("", "v.vertex", white) +
                 pass("Blend SrcAlpha OneMinusSrcAlpha", "v.vertex", "float4(1, 0, 0, 0.5)") +
                 pass("Blend DstColor Zero", "v.vertex", "float4(0.5, 0.5, 0.5, 1)") +
                 pass("ZTest Greater", "v.vertex", red));
    EXPECT_TRUE(near(mean(picture(), 15), {0.5f, 0.25f, 0.25f}, 0.03));
}

TEST_F(ShaderPasses, AfterADepthPassOnlyTheNearestLayerBlends) {
    write("cards.obj",
          "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nf 1 "
          "2 3 4\nf 5 6 7 8\n");
    const TestScene scene{
        .shape = R"("mesh": "cards.obj")", .material = material(), .render = forward};
    const std::string blended =
        pass("Blend SrcAlpha OneMinusSrcAlpha", "v.vertex", "float4(1, 1, 1, 0.5)");
    write_passes(blended);
    EXPECT_TRUE(near(mean(render(scene), 10), Rgb(0.75f), 0.02));
    write_passes("Pass { ColorMask 0 } " + blended);
    EXPECT_TRUE(near(mean(render(scene), 10), Rgb(0.5f), 0.02));
}

TEST_F(ShaderPasses, FixedFunctionCommandsStandForAProgram) {
    write(
        "test.shader",
        R"(Shader "Old" { Properties { _Map ("", 2D) = "white" {} } SubShader { Color (0.5, 0.25, 0) Pass {
        SetTexture [_Map] { combine texture * primary Double }
        SetTexture [_Map] { constantColor (0, 0, 1, 0.25) combine constant lerp(constant) one - previous } } } })");
    EXPECT_TRUE(near(at(picture(), 0, 0), {0, 0.375f, 1}, 1e-3));
}

TEST_F(ShaderPasses, ACopyOfStandardIsStandard) {
    write(
        "test.shader",
        R"(Shader "Copy" { Properties { _Color ("", Color) = (1, 0, 0, 1) } SubShader { Pass { CGPROGRAM
        #pragma vertex vertBase
        #pragma fragment fragBase
        #include "UnityStandardCoreForward.cginc"
        ENDCG } } })");
    const Image standard = render(
        {.material =
             R"({"model": "shader", "builtin": "Standard", "properties": {"_Color": [1, 0, 0]}})",
         .render = forward});
    EXPECT_LT(levels_between(picture(), standard), 0.01);
}

TEST_F(ShaderPasses, AnImageEffectIsNotForObjects) {
    write_passes(pass("Cull Off ZWrite Off ZTest Always", "v.vertex", white));
    EXPECT_TRUE(mentions(load_error(), {"post-processing, not for objects"}));
}

}  // namespace
}  // namespace matprev
