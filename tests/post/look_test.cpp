// Views, layers, denoising and goals.

#include <OpenImageIO/color.h>
#include <OpenImageIO/imagebuf.h>

#include <nlohmann/json.hpp>
#include <numbers>

#include "fixture.h"
#include "image/paint.h"
#include "image/read.h"
#include "image/view.h"
#include "post/view_transform.h"

namespace matprev {
namespace {

using Json = nlohmann::json;

Rgb viewed(const Rgb& light, ToneMap tone_map, double stops = 0) {
    const Image one = paint(1, 1, [&](float, float) { return light; });
    return decode_srgb(apply_view(one, {tone_map, stops, {}}).at(0, 0).rgb);
}

TEST(Views, ExposureIsInStops) {
    EXPECT_TRUE(near(viewed({0.1f, 0.2f, 0}, ToneMap::standard, 2), {0.4f, 0.8f, 0}, 1e-5));
}

TEST(Views, NeutralTakesOffFresnelAndCompressesPeaks) {
    EXPECT_TRUE(near(viewed({0.54f, 0.34f, 0.14f}, ToneMap::neutral), {0.5f, 0.3f, 0.1f}, 1e-5));
    EXPECT_TRUE(near(viewed(Rgb(0.04f), ToneMap::neutral), Rgb(0.01f), 1e-5));
    // The peak becomes 1 - 0.24^2 / 1.48, and a share of 1 - 1 / (1 + 0.15 * 1.0389) turns white.
    EXPECT_TRUE(near(viewed({2, 0, 0}, ToneMap::neutral), {0.96108f, 0.12958f, 0.12958f}, 1e-4));
}

TEST(Views, FilmicKeepsGreyNeutralAndEndsInWhite) {
    EXPECT_TRUE(near(viewed(Rgb(0.18f), ToneMap::filmic), Rgb(0.1056f), 2e-4));
    EXPECT_LT(viewed(Rgb(4), ToneMap::filmic).x, 0.95);
    EXPECT_GE(min_component(viewed({1e30f, 0, 0}, ToneMap::filmic)), 1);
}

TEST(Dither, FollowsASlowGradientAndLeavesFlatColourAlone) {
    const auto level = [](int x) { return x < 64 ? 40 + float(x) / 32 : 117.65f; };
    const Image shown =
        dither(generate(96, 8, [&](int x, int) { return Rgba{Rgb(level(x) / 255), 1}; }));
    for (int left = 0; left < 56; left += 8) {
        float error = 0;
        for (int i = 0; i < 64; ++i)
            error += (255 * shown.at(left + i % 8, i / 8).rgb.y - level(left + i % 8)) / 64;
        EXPECT_NEAR(error, 0, 0.05) << left;
    }
    for (int i = 0; i < 256; ++i) EXPECT_NEAR(255 * shown.at(64 + i / 8, i % 8).rgb.y, 118, 1e-3);
}

class Look : public Workspace {
protected:
    void SetUp() override {
        Workspace::SetUp();
        write("grey.json",
              TestScene{.shape = facing_plane, .material = R"({"model": "unlit", "color": 0.18})"}
                  .json());
        write("clay.json", R"({"model": "lambert", "color": [0.8, 0.5, 0.3]})");
    }

    static Json report_of(const std::string& arguments) {
        const Outcome run = matprev(fmt::format("{} --json", arguments));
        EXPECT_EQ(run.status, 0) << run.err;
        return Json::parse(run.out);
    }

    static Image clay(const std::string& options) {
        report_of(fmt::format("render clay.json --size 64 -o clay.exr {}", options));
        return read_image("clay.exr").image;
    }

    static float middle_of(const char* file) { return read_image(file).image.at(25, 25).rgb.y; }
};

TEST_F(Look, TheViewChangesAPngButNotAnExr) {
    report_of("render grey.json -o a.png -o a.exr --view neutral --exposure 1 --bits 16");
    EXPECT_EQ(read_image("a.png").max_code, 65535);
    EXPECT_NEAR(middle_of("a.png"), encode_srgb(0.32f), 1e-5);
    EXPECT_NEAR(middle_of("a.exr"), 0.18, 1e-6);
}

TEST_F(Look, APngHasTheSameBytesOnAnyThreadCount) {
    report_of("render clay.json --size 48 --noise 3 -o a.png --threads 1");
    report_of("render clay.json --size 48 --noise 3 -o b.png --threads 3");
    EXPECT_TRUE(read_bytes("a.png") == read_bytes("b.png"));
}

TEST_F(Look, OpenColorIoStartsFromLinearRec709) {
    if (!OIIO::ColorConfig::supportsOpenColorIO()) GTEST_SKIP();
    write("studio/config.ocio", R"(ocio_profile_version: 2
roles: {default: wide, scene_linear: wide}
displays:
  Monitor:
    - !<View> {name: Plain, colorspace: wide}
    - !<View> {name: Lifted, colorspace: lifted}
colorspaces:
  - !<ColorSpace> {name: wide}
  - !<ColorSpace> {name: lin_rec709, to_scene_reference: !<CDLTransform> {slope: [2, 2, 2]}}
  - !<ColorSpace> {name: lifted, from_scene_reference: !<CDLTransform> {offset: [0.1, 0.1, 0.1]}}
)");
    const std::string command =
        "render grey.json -o a.png --bits 16 --ocio-config studio/config.ocio";
    report_of(command);
    EXPECT_NEAR(middle_of("a.png"), 0.36, 1e-4);
    report_of(command + " --ocio-display Monitor --ocio-view Lifted");
    EXPECT_NEAR(middle_of("a.png"), 0.46, 1e-4);
    EXPECT_EQ(read_bytes("a.png").find("sRGB"), std::string::npos);
    EXPECT_TRUE(
        mentions(matprev(command + " --ocio-view Lifed").err, {"did you mean \"Lifted\"?"}));
    EXPECT_TRUE(
        mentions(matprev("render grey.json -o a.png --ocio-config gone.ocio").err, {"gone.ocio"}));
}

TEST_F(Look, LayersDescribeTheFirstSurface) {
    write("in.json",
          TestScene{.material = R"({"model": "lambert", "color": [0.2, 0.4, 0.6]})"}.json());
    report_of("render in.json -o a.exr --layers all");
    const OIIO::ImageBuf file("a.exr");
    const auto value = [&](const char* channel, int x, int y) {
        const int index = file.spec().channelindex(channel);
        EXPECT_GE(index, 0) << channel;
        return file.getchannel(x, y, 0, max(index, 0));
    };
    EXPECT_EQ(file.nchannels(), 12);
    // This pixel's centre is at (0.625, 0.025).
    EXPECT_NEAR(value("albedo.B", 37, 24), 0.6, 1e-4);
    EXPECT_NEAR(value("normal.X", 37, 24), 0.625, 0.005);
    EXPECT_NEAR(value("depth.Z", 37, 24), 999.22, 0.01);
    EXPECT_EQ(value("mask.A", 37, 24), 1);
    EXPECT_EQ(value("mask.A", 0, 0), 0);
    const float outline = value("mask.A", 39, 10);
    EXPECT_TRUE(outline > 0 && outline < 1);
    EXPECT_NEAR(value("depth.Z", 39, 10), 1000, 0.3);
    EXPECT_TRUE(mentions(matprev("render in.json -o a.png --layers depth,mask").err, {".exr"}));
}

TEST_F(Look, ANoiseTargetIsMetAsTwoSeedsMeasureIt) {
    const double reported =
        report_of("render clay.json --size 64 --noise 1.5 -o a.exr").at("noise");
    const double measured =
        levels_between(read_image("a.exr").image, clay("--noise 1.5 --seed 1")) /
        std::numbers::sqrt2;
    EXPECT_TRUE(reported > 1 && reported <= 1.5) << reported;
    EXPECT_NEAR(measured, reported, 0.15);
    EXPECT_TRUE(near(mean(read_image("a.exr").image), mean(clay("--samples 64")), 0.002));
}

TEST_F(Look, SamplesOrTimeEndARenderThatIsStillNoisy) {
    const Json capped = report_of("render clay.json --size 32 --noise 0.01 --samples 12 -o a.png");
    EXPECT_EQ(capped.at("samples"), 12);
    EXPECT_TRUE(mentions(capped.at("warnings").dump(), {"above the target"}));
    EXPECT_EQ(report_of("render clay.json --size 32 --time-limit 1e-6 -o a.png").at("samples"), 2);
    EXPECT_EQ(report_of("render clay.json --size 8 --time-limit 1000 --samples 100 -o a.png")
                  .at("samples"),
              100);
}

TEST_F(Look, QualityGivesWayToWhatIsTyped) {
    const auto settings = [](const char* quality, const char* samples = nullptr) {
        std::vector<Override> changes{{"", "render.quality", quality}};
        if (samples != nullptr) changes.push_back({"", "render.samples", samples});
        return load("clay.json", changes).scene.render;
    };
    EXPECT_EQ(settings("draft").samples, 4);
    EXPECT_EQ(to_json(settings("preview")), to_json(load("clay.json").scene.render));
    EXPECT_EQ(settings("final").noise_levels, 0.5);
    EXPECT_GT(settings("final").samples, 1000);
    EXPECT_EQ(settings("final", "100").samples, 100);
    EXPECT_EQ(settings("final", "100").noise_levels, 0);

    write("in.json",
          R"({"objects": [], "render": {"quality": "final", "samples": 50, "noise": 3}})");
    EXPECT_EQ(load("in.json").scene.render.samples, 50);
    EXPECT_EQ(load("in.json", {{"", "render.quality", "draft"}}).scene.render.samples, 4);
    EXPECT_GT(load("in.json", {{"", "render.time_limit", "60"}}).scene.render.samples, 1000);
}

TEST_F(Look, RecordedSettingsCanBeReadBack) {
    write("in.json", R"({"objects": [], "render": {"ocio": {"view": "a \"b\""}, "exposure": -1.5,
        "bits": 16, "layers": "mask, albedo", "denoise": true, "noise": 2, "time_limit": 9}})");
    const std::string recorded = to_json(load("in.json").scene.render);
    EXPECT_TRUE(
        mentions(recorded, {R"(a \"b\")", "-1.5", R"(["albedo","mask"])", R"("time_limit":9)"}));
    write("in.json", fmt::format(R"({{"objects": [], "render": {}}})", recorded));
    EXPECT_EQ(to_json(load("in.json").scene.render), recorded);
}

#ifdef MATPREV_DENOISER
TEST_F(Look, DenoisingRemovesNoiseAndKeepsTheBackground) {
    const Image truth = clay("--samples 128"), noisy = clay("--samples 2"),
                clean = clay("--samples 2 --denoise");
    EXPECT_LT(levels_between(clean, truth), 0.6 * levels_between(noisy, truth));
    EXPECT_TRUE(clean.at(1, 1) == noisy.at(1, 1));
    EXPECT_TRUE(clean.pixels == clay("--samples 2 --denoise --threads 1").pixels);
}

TEST_F(Look, DenoisingCleansACaughtShadow) {
    const auto alpha_of = [](const char* options) {
        Image image = clay(fmt::format("--shadow-catcher {}", options));
        for (Rgba& pixel : image.pixels) pixel.rgb = decode_srgb(Rgb(pixel.alpha));
        return image;
    };
    const Image truth = alpha_of("--samples 128"), clean = alpha_of("--samples 2 --denoise");
    EXPECT_LT(levels_between(clean, truth), 0.6 * levels_between(alpha_of("--samples 2"), truth));
    EXPECT_EQ(clean.at(32, 24).alpha, 1);
}

TEST_F(Look, TheDenoiserIsLoadedOnlyWhenAskedFor) {
    const Outcome run =
        shell("LD_DEBUG=files '" BINARY_DIR "/bin/matprev' render grey.json -o a.png");
    EXPECT_TRUE(mentions(run.err, {"libOpenImageIO"}));
    EXPECT_EQ(run.err.find("libOpenImageDenoise"), std::string::npos);
}
#else
TEST_F(Look, ABuildWithoutTheDenoiserSaysSo) {
    const Outcome run = matprev("render grey.json -o a.png --denoise");
    EXPECT_EQ(run.status, 2);
    EXPECT_TRUE(mentions(run.err, {"built without Open Image Denoise"}));
    EXPECT_FALSE(fs::exists("a.png"));
}
#endif

TEST_F(Look, ATurntableBecomesAnAnimationBesideItsFrames) {
    const Json report =
        report_of("turntable clay.json --size 32 --frames 3 --samples 2 -o spin.gif -o f/#.png");
    EXPECT_EQ(report.at("files"), Json({"f/1.png", "f/2.png", "f/3.png", "spin.gif"}));
    const auto gif = OIIO::ImageInput::open("spin.gif");
    EXPECT_TRUE(gif->seek_subimage(2, 0));
    EXPECT_FALSE(gif->seek_subimage(3, 0));
}

TEST_F(Look, PlotDrawsEachMaterialAndKeepsNamesAsText) {
    write("<b>&\xff.json", R"({"model": "phong", "color": 0.9, "specular": 1, "gloss": 2})");
    const Json report =
        report_of("plot clay.json '<b>&\xff.json' --angles 0,60 -o p.svg").at("materials");
    EXPECT_NEAR(report[0].at("albedo").back(), luminance(Rgb(0.8f, 0.5f, 0.3f)), 0.005);
    // Head-on, the highlight adds 2 / (gloss + 1).
    EXPECT_NEAR(report[1].at("formula_albedo")[0], 0.9 + 2.0 / 3, 0.01);
    EXPECT_NEAR(report[1].at("albedo")[0], 1, 0.01);
    EXPECT_TRUE(mentions(read_bytes("p.svg"), {"clay.json (lambert)",
                                               "&lt;b&gt;&amp;\uFFFD.json (phong)", "Eye at 60°"}));
    EXPECT_EQ(matprev("plot clay.json --angles 90 -o p.svg").status, 2);
    EXPECT_EQ(matprev("plot clay.json -o clay.json").status, 2);
}

TEST_F(Look, CheckSaysWhenAMaterialCreatesEnergy) {
    write("hot.json", R"({"model": "phong", "color": [0, 0, 0.9], "specular": 1, "gloss": 3})");
    const Outcome hot = matprev("check hot.json");
    EXPECT_EQ(hot.status, 0);
    EXPECT_TRUE(mentions(hot.err, {"hot.json: phong reflects more than it receives: 1.40 times"}));

    write("white.json", R"({"model": "lambert", "color": 1})");
    write("tamed.json", R"({"extends": "hot.json", "normalized": true})");
    write("gold.json",
          R"({"model": "openpbr", "base_metalness": 1, "base_color": [1.059, 0.77, 0.31]})");
    EXPECT_EQ(matprev("check white.json tamed.json gold.json").err, "");
}

}  // namespace
}  // namespace matprev
