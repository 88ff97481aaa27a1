// Adaptive sampling and the built-in denoiser.

#include "fixture.h"
#include "render/renderer.h"
#include "render/sample_plan.h"
#include "render/threads.h"

namespace matprev {
namespace {

class Adaptive : public Workspace {
protected:
    using Changes = std::vector<std::pair<std::string, std::string>>;

    static Picture take(const fs::path& file, const Changes& changes = {},
                        const OnDraft& on_draft = {}) {
        Request request{file, {}, {{"", "render.width", "40"}, {"", "render.height", "40"}}};
        for (const auto& [key, value] : changes)
            request.overrides.push_back({"", "render." + key, value});
        Renderer renderer;
        renderer.load(request);
        return renderer.render(1, {}, {}, on_draft);
    }

    /// A ball that throws a soft shadow on a wall.
    static TestScene shadowed(double intensity = 1) {
        return {
            .objects = fmt::format(
                R"({{{}, "scale": 2, "material": {{"model": "lambert", "color": 0.6}}}},
                       {{"shape": "sphere", "scale": 0.5, "position": [0.4, 0.4, 0.8], "material":
                        {{"model": "openpbr", "base_color": [0.7, 0.1, 0.1]}}}})",
                facing_plane),
            .lights = fmt::format(
                R"({{"type": "directional", "from": [1, 1, 2], "shadow_angle": 50, "intensity": {}}})",
                intensity)};
    }
};

TEST_F(Adaptive, TheDefaultIsWithinTwoLevelsWithOrWithoutTheDenoiser) {
    write("in.json", shadowed().json());
    const Image truth = take("in.json", {{"exact", "true"}, {"samples", "512"}}).image;
    const Picture denoised = take("in.json"), plain = take("in.json", {{"denoise", "false"}});
    EXPECT_LT(levels_between(denoised.image, truth), 2);
    EXPECT_LT(levels_between(plain.image, truth), 2);
    EXPECT_LT(denoised.samples, plain.samples);
    EXPECT_TRUE(near(mean(denoised.image), mean(truth), 0.003));
    EXPECT_LT(levels_between(take("in.json", {{"error", "0.6"}}).image, truth), 1);
}

TEST_F(Adaptive, APictureWithoutNoiseTakesOnePassAndKeepsItsValues) {
    write("in.json", TestScene{.shape = R"("shape": "plane", "rotation": [90, 0, 0], "scale": 2)",
                               .material = R"({"model": "lambert", "color": 0.4})"}
                         .json());
    const Picture picture = take("in.json", {{"width", "300"}, {"height", "300"}});
    EXPECT_EQ(picture.samples, 4);
    for (const Rgba& pixel : picture.image.pixels) {
        ASSERT_TRUE(near(pixel.rgb, Rgb(0.4f), 1e-5));
        ASSERT_EQ(pixel.alpha, 1);
    }
}

TEST_F(Adaptive, TexturesAndNormalMapsKeepTheirContrastUnderNoisyLight) {
    // Each stripe is one pixel wide.
    write_texture("color.exr", 40, 1, [](int x, int) { return Rgb(x % 2 == 0 ? 0.6f : 0.5f); });
    write_texture("normal.exr", 40, 1,
                  [](int x, int) { return Rgb(x % 2 == 0 ? 0.56f : 0.44f, 0.5f, 0.996f); });
    for (const char* slot : {R"("color": {"texture": "color.exr", "filter": "point"})",
                             R"("normal": {"texture": "normal.exr", "filter": "point"})"}) {
        write("in.json",
              TestScene{.shape = fmt::format(R"({}, "scale": 1.25)", facing_plane),
                        .material = fmt::format(R"({{"model": "lambert", {}}})", slot),
                        .lights = R"({"type": "rect", "position": [3, 0, 2], "size": 4})"}
                  .json());
        const auto contrast = [](const Image& image) {
            std::array<double, 2> sums{};
            for (size_t i = 0; i < image.pixels.size(); ++i) sums[i % 2] += image.pixels[i].rgb.y;
            return sums[0] / sums[1] - 1;
        };
        const double exact = contrast(take("in.json", {{"exact", "true"}}).image);
        EXPECT_GT(abs(exact), 0.1) << slot;
        EXPECT_NEAR(contrast(take("in.json").image) / exact, 1, 0.1) << slot;
    }
}

TEST_F(Adaptive, LightThatFewPathsFindIsKept) {
    // The wall is lit only by a small, hot spot on a ceiling behind the camera's view of it.
    write("in.json",
          TestScene{.objects = fmt::format(
                        R"({{{}, "scale": 2, "material": {{"model": "lambert", "color": 0.8}}}},
                           {{"shape": "plane", "position": [0, 2, 2], "scale": 2,
                            "material": {{"model": "lambert", "color": 0.8}}}})",
                        facing_plane),
                    .lights = R"({"type": "spot", "position": [0, 1, 2], "target": [0, 2, 2],
                                  "angle": 30, "intensity": 60})"}
              .json());
    const float exact = mean(take("in.json", {{"exact", "true"}, {"samples", "256"}}).image).x;
    for (const char* goal : {"255", "5"})
        EXPECT_NEAR(mean(take("in.json", {{"error", goal}}).image).x / exact, 1, 0.04) << goal;
}

TEST_F(Adaptive, ExposureUndoesAnyLevelOfLight) {
    write("in.json", shadowed().json());
    write("bright.json", shadowed(1024).json());
    Image bright = take("bright.json", {{"exposure", "-10"}}).image;
    for (Rgba& pixel : bright.pixels) pixel.rgb = pixel.rgb / 1024;
    EXPECT_LT(levels_between(bright, take("in.json").image), 0.1);
}

TEST_F(Adaptive, ThreadsAndDraftsChangeNoPixel) {
    write("in.json", shadowed().json());
    // Wider than one of the denoiser's tiles.
    const Changes wide{{"width", "150"}, {"height", "20"}, {"error", "0.5"}};
    Image alone, shared;
    int drafts = 0;
    run_with_threads(1, [&] { alone = take("in.json", wide).image; });
    run_with_threads(
        3, [&] { shared = take("in.json", wide, [&](const Picture&) { ++drafts; }).image; });
    EXPECT_GT(drafts, 0);
    EXPECT_TRUE(alone.pixels == shared.pixels);
}

TEST_F(Adaptive, SamplesBesideAGoalAreItsLimit) {
    write("in.json", shadowed().json());
    const Picture picture = take("in.json", {{"error", "0.01"}, {"samples", "12"}});
    EXPECT_LE(picture.samples, 12);
    EXPECT_GE(picture.samples, 10);
    EXPECT_TRUE(mentions(picture.warnings.at(0), {"with error", "above the target of 0.01"}));
}

TEST_F(Adaptive, AnyOtherEffortTurnsItOff) {
    write("plain.json", R"({"objects": []})");
    write("counted.json", R"({"objects": [], "render": {"samples": 7}})");
    write("timed.json", R"({"objects": [], "render": {"time_limit": 7}})");
    const auto goal = [](const char* file, const char* key, const char* value) {
        const PictureSettings settings =
            load(file, {{"", fmt::format("render.{}", key), value}}).scene.render;
        write("again.json", fmt::format(R"({{"objects": [], "render": {}}})", to_json(settings)));
        EXPECT_EQ(to_json(load("again.json").scene.render), to_json(settings));
        return settings.error_levels;
    };
    EXPECT_EQ(goal("plain.json", "denoise", "false"), default_error_levels);
    EXPECT_EQ(goal("plain.json", "samples", "9"), 0);
    EXPECT_EQ(goal("plain.json", "noise", "2"), 0);
    EXPECT_EQ(goal("plain.json", "quality", "draft"), 0);
    EXPECT_EQ(goal("plain.json", "exact", "true"), 0);
    EXPECT_EQ(goal("counted.json", "seed", "1"), 0);
    EXPECT_EQ(goal("counted.json", "error", "3"), 3);
    EXPECT_EQ(goal("timed.json", "error", "3"), 3);
}

TEST(SamplePlans, CountsGoAsTheDeviationAndMeetTheGoal) {
    // After 4 samples the halves have errors of 2 and 8 levels. For 2 levels in all, they need 10
    // and 40 samples: (2^2 4 / 10 + 8^2 4 / 40) / 2 = 4.
    SamplePlan plan(200, 2, 4);
    Raster<float> errors(200, 2);
    for (size_t i = 0; i < errors.pixels.size(); ++i)
        errors.pixels[i] = square((i % 200 < 100 ? 2.0f : 8.0f) / 255);
    Raster<PixelEstimate> estimates(200, 2);
    for (PixelEstimate& pixel : estimates.pixels) pixel.samples = 4;
    plan.finish_pass(estimates, errors);
    EXPECT_NEAR(plan.error_levels(), sqrt(34.0), 1e-3);
    plan.plan_pass(2, 1000);
    EXPECT_EQ(plan.next_samples(0, 0), 8);
    EXPECT_EQ(plan.next_samples(199, 1), 32);
}

}  // namespace
}  // namespace matprev
