// Fitting and exporting, through the command line.

#include <nlohmann/json.hpp>

#include "fixture.h"
#include "image/read.h"

namespace matprev {
namespace {

using Json = nlohmann::json;

class Fitting : public Workspace {
protected:
    static Json run(const std::string& arguments, int status = 0) {
        const Outcome outcome = matprev(arguments + " --json");
        EXPECT_EQ(outcome.status, status) << outcome.err;
        return Json::parse(outcome.out);
    }

    /// A material alone, under one light, which leaves little noise.
    static Json convert(const std::string& arguments, int status = 0) {
        return run(
            fmt::format("fit {} --shape sphere --size 16 --set pedestal=false --set 'lights=[{}]'",
                        arguments, R"({"type": "directional", "from": [1, 1, 2]})"),
            status);
    }

    static Rgb color(const Json& list) {
        return {list.at(0).get<float>(), list.at(1).get<float>(), list.at(2).get<float>()};
    }

    /// What a unit sphere under a head-on light shows by Blinn's formula, in a default TestScene.
    static Rgb blinn(int x, int y, const Rgb& body, float gloss) {
        const float squared = square((float(x) - 24.5f) / 20) + square((float(y) - 24.5f) / 20);
        const float cosine = sqrt(max(1 - squared, 0.0f));
        return body * cosine + Rgb(std::pow(cosine, gloss));
    }

    static void write_ramp(const fs::path& file) {
        write_texture(file, 8, 8,
                      [](int x, int y) { return Rgb(float(x + 1), float(y + 1), 4) / 9; });
    }
};

constexpr const char* far_start = R"({"model": "blinn_phong", "color": [0, 1, 1], "gloss": 2000})";

TEST_F(Fitting, RecoversAFormulaFromAClippedPictureWithABlemishMasked) {
    const Rgb body(0.7f, 0.3f, 0.1f);
    write("scene.json", TestScene{.material = far_start}.json());
    const auto is_blemish = [](int x) { return x > 28 && x < 34; };
    write_texture("shot.png", 50, 50, [&](int x, int y) {
        return is_blemish(x) ? Rgb(0, 0, 1) : min_each(encode_srgb(blinn(x, y, body, 12)), Rgb(1));
    });
    write_texture("mask.png", 50, 50, [&](int x, int /*y*/) { return Rgb(float(!is_blemish(x))); });
    const std::string fit =
        "fit scene.json --to shot.png --free color,gloss --samples 8 -o a/b.json";

    const Json report = run(fit + " --mask mask.png");
    EXPECT_EQ(report["verdict"], "match");
    EXPECT_EQ(report["undetermined"], Json::array());
    const Json written = Json::parse(read_text("a/b.json", 1));
    EXPECT_TRUE(near(color(written["color"]) / body, Rgb(1), 0.01));
    EXPECT_NEAR(written["gloss"].get<double>(), 12, 0.3);
    EXPECT_GT(read_image("a/b.fit.png").image.width, 150);

    const Json unmasked = run(fit, 1);
    EXPECT_EQ(unmasked["verdict"], "poor");
    EXPECT_TRUE(mentions(unmasked["warnings"].dump(), {"blinn_phong cannot reach"}));
}

TEST_F(Fitting, TakesTheViewThatAPictureRecords) {
    write("scene.json", TestScene{.material = R"({"model": "lambert", "color": 0.3})"}.json());
    run("render scene.json --size 24 --samples 4 --seed 5 --view filmic --exposure 2 -o shot.png");
    const Json report =
        run("fit scene.json --set objects.0.material.color=1 --to shot.png --free color "
            "--samples 8 -o new.json");
    EXPECT_TRUE(near(color(report["values"]["color"]), Rgb(0.3f), 0.003));
}

TEST_F(Fitting, NamesWhatTheTargetDoesNotDetermine) {
    write("scene.json", TestScene{.material = R"({"model": "phong", "specular": 0})"}.json());
    run("render scene.json --size 24 --samples 4 -o shot.exr");
    const std::string fit = "fit scene.json --to shot.exr --samples 8 -o new.json --free ";
    EXPECT_EQ(run(fit + "color,gloss")["undetermined"], Json::array({"gloss"}));
    const Json traded = run(fit + "color,lights.0.intensity");
    EXPECT_EQ(traded["undetermined"], Json::array({"lights.0.intensity", "color"}));
    EXPECT_TRUE(mentions(traded["warnings"].dump(), {"lights.0.intensity can make up"}));
}

TEST_F(Fitting, ConvertsLambertToOpenPbrWithItsMaps) {
    write_ramp("maps/ramp.png");
    write("old.json", R"({"model": "lambert", "gain": 0.5, "normal": "maps/ramp.png",
                          "color": {"texture": "maps/ramp.png", "tiling": 2}})");
    const Json report = convert("openpbr --to old.json --free base_color -o new/new.json");
    EXPECT_EQ(report["verdict"], "match");
    const Json& material = report["material"];
    EXPECT_EQ(material["base_color"]["texture"], "../maps/ramp.png");
    EXPECT_EQ(material["base_color"]["tiling"], Json::array({2, 2}));
    EXPECT_TRUE(near(color(material["base_color"]["tint"]), Rgb(0.5f), 0.01));
    EXPECT_EQ(material["normal"]["texture"], "../maps/ramp.png");
}

TEST_F(Fitting, BakesARoughnessMapAsGloss) {
    write_texture("rough.exr", 8, 1, [](int x, int /*y*/) { return Rgb(0.3f + 0.05f * float(x)); });
    write("old.json", R"({"model": "openpbr", "specular_roughness": "rough.exr"})");
    const Json gloss =
        convert("blinn_phong --to old.json --free color -o new.json")["material"]["gloss"];
    EXPECT_EQ(gloss["texture"], "new.json.maps/gloss.png");
    // 2 / roughness^4 - 2, in the middle of the third texel.
    const Image baked = read_image("new.json.maps/gloss.png").image;
    const double share = baked.at(baked.width * 5 / 16, 0).rgb.x;
    EXPECT_NEAR(std::lerp(gloss["low"].get<double>(), gloss["tint"].get<double>(), share), 76, 2);
}

TEST_F(Fitting, FindsTheTextureThatAShaderShows) {
    write_ramp("ramp.png");
    write("Tinted.shader", R"(Shader "Tinted" {
        Properties { _MainTex ("Map", 2D) = "white" {} }
        SubShader { CGPROGRAM
            #pragma surface surf Lambert
            sampler2D _MainTex;
            struct Input { float2 uv_MainTex; };
            void surf(Input IN, inout SurfaceOutput o) {
                o.Albedo = tex2D(_MainTex, IN.uv_MainTex).rgb * float3(0.2, 0.5, 0.8);
            }
        ENDCG } })");
    write("old.json", R"({"model": "shader", "file": "Tinted.shader",
                          "properties": {"_MainTex": {"texture": "ramp.png", "tiling": 3}}})");
    const Json found = convert("lambert --to old.json -o new.json")["material"]["color"];
    EXPECT_EQ(found["texture"], "ramp.png");
    EXPECT_EQ(found["tiling"], Json::array({3, 3}));
    EXPECT_TRUE(near(color(found["tint"]), {0.2f, 0.5f, 0.8f}, 0.01));
}

TEST_F(Fitting, RefusesBadRequestsAndKeepsItsInputs) {
    const std::string material = R"({"model": "phong"})";
    write("old.json", material);
    write_ramp("new.fit.png");
    const auto error = [](const std::string& words) { return run(words, 2)["error"].dump(); };
    EXPECT_TRUE(mentions(error("fit lambert --to old.json -o old.json"), {"one of the inputs"}));
    EXPECT_TRUE(mentions(error("fit phong --to new.fit.png -o new.json"), {"one of the inputs"}));
    EXPECT_TRUE(mentions(error("fit opnpbr --to old.json -o a.json"), {"openpbr"}));
    EXPECT_TRUE(mentions(error("fit phong --to new.fit.png --free glos -o a.json"), {"gloss"}));
    EXPECT_EQ(read_text("old.json", 1), material);
}

TEST_F(Fitting, AnExportRendersAsItsMaterialDoes) {
    write_ramp("a&b.png");
    write("maps.json", R"({"model": "openpbr", "description": "<1>", "coat_weight": 0.5,
        "base_color": {"texture": "a&b.png", "tiling": [2, 3], "offset": [0.2, 0], "wrap": "mirror",
                       "low": 0.1, "tint": [1, 0.5, 0.7]},
        "specular_roughness": {"texture": "a&b.png", "channel": "g", "low": 1, "tint": 0.2},
        "normal": {"texture": "a&b.png", "convention": "directx", "strength": 0.5}})");
    write("graph.mtlx", R"(<materialx version="1.39">
        <worleynoise3d name="cells" type="vector3"/>
        <convert name="color" type="color3"><input name="in" type="vector3" nodename="cells"/></convert>
        <standard_surface name="stone" type="surfaceshader">
          <input name="base_color" type="color3" nodename="color"/>
        </standard_surface></materialx>)");
    const std::vector<Override> small{{"", "render.width", "24"},
                                      {"", "render.height", "24"},
                                      {"", "render.samples", "2"},
                                      {"", "render.denoise", "false"}};
    for (const char* input : {"maps.json", "graph.mtlx"}) {
        const Json report = run(fmt::format("export {} -o 'out/1 new.mtlx'", input));
        EXPECT_EQ(report["warnings"], Json::array());
        EXPECT_EQ(report["maps"], Json::array());
        EXPECT_LT(levels_between(render_file(input, small), render_file("out/1 new.mtlx", small)),
                  0.5);
    }
    EXPECT_TRUE(mentions(read_text("out/1 new.mtlx", 1), {R"(<surfacematerial name="M_1_new")"}));
    EXPECT_TRUE(mentions(run("export graph.mtlx -o graph.mtlx", 2)["error"].dump(), {"inputs"}));
}

TEST_F(Fitting, AnExportSaysThatItFittedAClassicMaterial) {
    write("old.json", R"({"model": "unlit", "color": [0.25, 0.5, 0.75]})");
    const Json report = run("export old.json -o new.mtlx");
    EXPECT_TRUE(mentions(report["warnings"].dump(), {"fitted first"}));
    EXPECT_EQ(report["fit"]["verdict"], "match");
    EXPECT_TRUE(near(at(render({.material = R"("new.mtlx")"}), 0, 0), {0.25f, 0.5f, 0.75f}, 0.005));
}

}  // namespace
}  // namespace matprev
