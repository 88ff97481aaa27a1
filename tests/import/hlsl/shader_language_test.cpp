// HLSL and ShaderLab: what they compute, and what is said about bad input.

#include "import/hlsl/shader_fixture.h"

namespace matprev {
namespace {

class ShaderLanguage : public ShaderWorkspace {
protected:
    static Image show(std::string_view more = {}) {
        return render({.shape = facing_plane, .material = material(more), .render = forward});
    }

    /// Runs `statements` twice with an `x` of 1: as a constant, and known only to the interpreter.
    static void expect_value(std::string_view statements, float expected,
                             std::string_view globals = {}) {
        write_fragment("return float4(f(step(-1, i.uv.x)), f(1), 0, 1) + 16;",
                       fmt::format("{} float f(float x) {{ {} }}", globals, statements));
        EXPECT_TRUE(near(at(show(), 0, 0) - Rgb(16), {expected, expected, 0}, 1e-3)) << statements;
    }
};

TEST_F(ShaderLanguage, FunctionsGiveDirect3DsValuesWhetherFoldedOrInterpreted) {
    const std::vector<std::pair<const char*, float>> cases{
        {"fmod(-5.5 * x, 2)", -1.5f},
        {"fmod(-5.5, 2.0)", -1.5f},
        {"-5.5 * x % 2", -1.5f},
        {"(int)(-7 * x) % 3 + (int)(-7 * x) / 2", -4},
        {"lit(0.5 * x, 0.5, 3).z + lit(-x, 0.5, 3).z", 0.125f},
        {"radians(180f * x) + .5h", pi + 0.5f},
        {"round(2.5 * x) + round(3.5 * x) + ceil(-0.5 * x) + trunc(-1.7 * x)", 5},
        {"pow(-2 * x, 2) + pow(4 * x, 0.5) + exp2(x) + log2(8 * x) + log10(100 * x)", 13},
        {"acos(0.5 * x) + asin(x) + atan2(-x, -x) + tan(atan(x))", pi / 12 + 1},
        {"smoothstep(0, 4, x) + saturate(sqrt(-x)) + sign(-3 * x) + frac(-0.25 * x)", -0.09375f},
        {"mul(float2x3(1, 2, 3, 4, 5, 6), float3(x, 0, -x)).y + mul(float2(x, x), float2x3(1, 2, "
         "3, 4, 5, 6)).z",
         7},
        {"determinant(float3x3(x, 2, 0, 3, 4, 0, 0, 0, 2)) + transpose(float2x3(1, 2, 3, 4, 5, "
         "6))[2][0] * x",
         -1},
        {"dot(float2x2(1, 2, 3, x)._m10_m01, float2(2, 1)) + (float2x2(1, 2, 3, x))._22_11.x + "
         "ldexp(x, 2)",
         13},
        {"cross(float3(x, 0, 0), float3(0, 1, 0)).z + reflect(float3(x, -1, 0), float3(0, 1, 0)).y",
         2},
        {"refract(float3(0.6, -0.8, 0) * x, float3(0, 1, 0), 0.5).x + distance(float2(x, x), "
         "float2(4, 5))",
         5.3f},
        {"((int)(13 * x) & 6) + ((int)(13 * x) >> 2) + any(float2(0, x)) + all(float2(0, x))", 8},
        {"dot(float4(x, 2, 3, 4), float3(1, 1, 1)) + lerp(float3(0, 0, 0), float4(2, 2, 2, 2), "
         "x).x",
         8}};
    for (const auto& [expression, expected] : cases)
        expect_value(fmt::format("return {};", expression), expected);
}

TEST_F(ShaderLanguage, BranchesLoopsAndMemoryWorkUnderMasks) {
    expect_value("if (x > 2) return 1; if (x > 0) { x += 2; } else return 2; return x;", 3);
    expect_value(
        "float s = 0; for (int j = 0; j < 30 * x; ++j) { if (j % 2 == 0) continue; if (j > 20) "
        "break; s += j; } return s / 10;",
        10);
    expect_value(
        "for (int a = 0; a < 50 * x; ++a) for (int b = 0; b < 20 * x; ++b) if (a * b == 221) "
        "return a - b; return 0;",
        -4);
    expect_value(
        "float a = x, b = 2; int n = 0; do { float t = a; a = b; b = t; } while (++n < 301 * x); "
        "return a * 4 + b;",
        9);
    expect_value(
        "switch ((int)(2 * x)) { case 1: return 5; case 2: x = 7; case 3: x += 1; break; default: "
        "x = 0; } return x;",
        8);
    expect_value(
        "float a[3] = {1, 2, 3}; a[(int)x] = 6; float3 v = {7, 8, 9}; return a[1] + a[(int)(2 * "
        "x)] - v[(int)x];",
        1);
    expect_value("float s, c; twice(x, s); sincos(0 * x, x, c); modf(2.5 * c, x); return s + x;", 4,
                 "void twice(float a, out float b) { b = 2 * a; }");
    expect_value("kept += x; kept -= x; return kept + made;", 7,
                 "float kept = 3; float two() { return 2; } static float made = 2 * two();");
}

TEST_F(ShaderLanguage, EachPointLeavesALoopInItsOwnTime) {
    write_fragment("float n = 0; while (n < i.uv.x * 40) n += 1; return n;");
    const Image image = show();
    EXPECT_TRUE(near(at(image, -0.5, 0), Rgb(11), 1e-4));
    EXPECT_TRUE(near(at(image, 0.75, 0), Rgb(36), 1e-4));
}

TEST_F(ShaderLanguage, KeywordsFollowTogglesAndTheMaterial) {
    write_fragment(
        "\n#pragma shader_feature _RED_ON\n#pragma multi_compile _MODE_A _MODE_B\n#pragma "
        "multi_compile _ BLUE\n"
        "float4 c = 0;\n#if _RED_ON\nc.r = 1;\n#endif\n#ifdef _MODE_B\nc.g = 1;\n#endif\n#if "
        "defined(BLUE)\nc.b = 1;\n#endif\nreturn c;",
        "", R"([Toggle] _Red ("", Float) = 0 [KeywordEnum(A, B)] _Mode ("", Float) = 1)");
    EXPECT_EQ(at(show(), 0, 0), Rgb(0, 1, 0));
    EXPECT_EQ(at(show(R"("properties": {"_Red": true, "_Mode": 0}, "keywords": ["BLUE"])"), 0, 0),
              Rgb(1, 0, 1));
}

TEST_F(ShaderLanguage, TextPastedFromAWebPageWorks) {
    write("test.shader",
          "\ufeffShader \u201c\u6d4b\u8bd5\u201d {\r\n\u00a0properties{ [Header(\u989c\u8272)] "
          "_C(\"\u989c\u8272 // x\",color)=(1,.5f,0)}\r\n"
          "subshader{pass{CGPROGRAM\r\n\u00a0#pragma\u00a0vertex vert_img // \xb7\xa8\\\r\n#pragma "
          "fragment f\r\n"
          "#define UNITY_PI 3\r\n\u3000fixed4 _C; fixed4 f(v2f_img i):COLOR{/* \u6ce8\r\n*/ fixed4 "
          "sample = _C; return sample \u2013 0;}\r\nENDCG}}}");
    EXPECT_TRUE(near(at(show(), 0, 0), {1, 0.21404f, 0}, 1e-4));
}

TEST_F(ShaderLanguage, IncludesNestAndErrorsNameTheirFileAndLine) {
    write("lib/a.cginc", "#ifndef A\n#define A\n#include \"deep\\b.cginc\"\n#endif");
    write("lib/deep/b.cginc", "#include \"../a.cginc\"\n\nfloat level() { return 0.25; }");
    write_fragment("return level();", "\n#include \"lib/a.cginc\"\n#include \"lib/a.cginc\"\n");
    EXPECT_EQ(at(show(), 0, 0), Rgb(0.25f));
    load_document({"test.shader"}, context());
    const auto files = disk.files();
    EXPECT_EQ(std::ranges::count(files, fs::path("lib/deep/b.cginc")), 1);

    write("lib/deep/b.cginc", "/* one\ntwo */\nfloat level() { return lost; }");
    EXPECT_TRUE(mentions(load_error(), {"lib/deep/b.cginc:3:", "lost"}));
    write("lib/deep/b.cginc", "\n#include \"b.cginc\"");
    EXPECT_TRUE(mentions(load_error(), {"lib/deep/b.cginc:2:", "includes itself"}));
    fs::remove("lib/deep/b.cginc");
    EXPECT_TRUE(mentions(load_error(), {"lib/a.cginc:3:", "cannot find"}));
    write_fragment("\n\nreturn 1 1;");
    EXPECT_TRUE(mentions(load_error(), {"test.shader:5:", "syntax error"}));
    write_fragment("\nreturn 1\uff1b");
    EXPECT_TRUE(mentions(load_error(), {"test.shader:4:", "ASCII"}));
}

TEST_F(ShaderLanguage, UnsupportedFeaturesAreRefusedByName) {
    write_fragment("return 1;", "\n#pragma hull h\n");
    EXPECT_TRUE(mentions(load_error(), {"tessellation"}));
    write_fragment("return 1;", "\n#pragma geometry g\n");
    EXPECT_TRUE(mentions(load_error(), {"geometry shaders"}));
    write_fragment(
        "return 1;",
        "\n#include "
        "\"Packages/com.unity.render-pipelines.high-definition/ShaderLibrary/Core.hlsl\"\n");
    EXPECT_TRUE(mentions(load_error(), {"HDRP"}));
    write_fragment("return f(1);", "float f(float x) { return f(x); }");
    EXPECT_TRUE(mentions(load_error(), {"calls itself"}));
    write_fragment(fmt::format("return {}1{};", std::string(5000, '('), std::string(5000, ')')));
    EXPECT_TRUE(mentions(load_error(), {"test.shader:3:", "nested"}));
    write("test.shader", "Shader \"A\" { SubShader { // all on one line Pass { } } }");
    EXPECT_TRUE(mentions(load_error(), {"line breaks"}));
}

TEST_F(ShaderLanguage, MistakesInTheMaterialAreNamed) {
    write_fragment("return _Color * _Gloss;", "float4 _Color; float _Gloss;",
                   R"(_Color ("", Color) = (1, 1, 1, 1) _Gloss ("", Range(8, 256)) = 20)");
    EXPECT_TRUE(mentions(load_error(R"("properties": {"_Glos": 9})"),
                         {"/properties/_Glos", "did you mean \"_Gloss\""}));
    EXPECT_TRUE(mentions(load_error(R"("properties": {"_Color": [1, 1]})"), {"expected a colour"}));
    write("test.json", material(R"("properties": {"_Gloss": 300})"));
    EXPECT_TRUE(mentions(warnings_of("test.json"), {"300 is outside Range(8, 256)"}));
    write("a.cginc", "half4 LightingToon(SurfaceOutput s, half3 l, half a) { return 1; }");
    write("test.json", R"({"model": "shader", "file": "a.cginc", "lighting": "Ton"})");
    EXPECT_TRUE(
        mentions(error_of([] { load("test.json"); }), {"LightingTon", "did you mean \"Toon\""}));
}

TEST_F(ShaderLanguage, WhatIsIgnoredIsReported) {
    write_fragment("return 1;");
    EXPECT_EQ(warnings_of("test.shader"), "");
    write_program(
        "#pragma surface s Lambert vertex:v\nfloat4 _Unset; struct Input { float2 uv_A; };\n"
        "void v(inout appdata_full a) { a.vertex.y += 0.1; } void s(Input i, inout SurfaceOutput "
        "o) { o.Albedo = _Unset; }",
        "",
        "Stencil { Ref 1 Comp Equal } Pass { Cull Front CGPROGRAM outline ENDCG } Blend DstAlpha "
        "Zero UsePass \"Other/GLOW\"");
    EXPECT_TRUE(mentions(warnings_of("test.shader"),
                         {"Stencil is ignored", "pass is left out", "Blend dstalpha zero",
                          "\"Other/GLOW\" is left out", "test.shader:4: nothing sets _Unset"}));
}

TEST_F(ShaderLanguage, EndlessLoopsAndNanEndInAMessage) {
    write_fragment("for (;;) {} return 1;");
    EXPECT_TRUE(mentions(load_error(), {"test.shader:2:", "does not end"}));
    write_fragment("float x = i.uv.x; while (x >= 0) x = frac(x + 0.3); return x;");
    EXPECT_TRUE(mentions(error_of([] { show(); }), {"test.shader:2:", "does not end"}));

    write_fragment("return sqrt(i.uv.x - 0.5) + 1;");
    const Image image = show();
    EXPECT_EQ(at(image, -0.5, 0), Rgb(0));
    EXPECT_GT(at(image, 0.5, 0).x, 1);
    const Outcome outcome =
        matprev("render test.shader -o out.png --size 16x16 --samples 1 --shape sphere");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(mentions(outcome.err, {"test.shader:2:", "NaN"}));
}

TEST_F(ShaderLanguage, MacrosThatExplodeAreRefused) {
    std::string squares = "i.uv.x", doubles = "\n#define M0 1\n";
    for (int i = 0; i < 24; ++i) squares = fmt::format("SQUARE({})", squares);
    for (int i = 0; i < 40; ++i) doubles += fmt::format("#define M{0} (M{1} + M{1})\n", i + 1, i);
    write_fragment(fmt::format("return {};", squares), "\n#define SQUARE(x) ((x) * (x))\n");
    EXPECT_TRUE(mentions(load_error(), {"test.shader:", "macros expand"}));
    write("doubles.cginc", doubles);
    write_fragment("return M40;", "\n#include \"doubles.cginc\"\n");
    EXPECT_TRUE(mentions(load_error(), {"test.shader:", "doubles.cginc", "macros expand"}));
    write_fragment("return M5;", "\n#include \"doubles.cginc\"\n");
    EXPECT_EQ(load_error(), "no error");
}

TEST_F(ShaderLanguage, AnIncludeOfGammaProjectsIsRecordedAndChecked) {
    write_fragment("return 1;",
                   "\n#ifdef UNITY_COLORSPACE_GAMMA\n#include \"gamma.cginc\"\n#endif\n");
    write("gamma.cginc", "float level;");
    load_document(
        {"test.shader",
         {},
         {{"--set", "render.shading", "forward"}, {"--set", "render.color_space", "gamma"}}},
        context());
    EXPECT_FALSE(disk.has_changed());
    write("gamma.cginc", "float level = ;");
    EXPECT_TRUE(disk.has_changed());
    const Outcome outcome = matprev("check test.shader");
    EXPECT_NE(outcome.status, 0);
    EXPECT_TRUE(mentions(outcome.err, {"gamma.cginc:1"}));
}

}  // namespace
}  // namespace matprev
