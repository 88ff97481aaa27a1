// The rules of docs/lighting.md, in whole renders.

#include "fixture.h"

namespace matprev {
namespace {

using Shade = Workspace;

constexpr const char* forward = R"("shading": "forward")";
constexpr const char* from_right = R"({"type": "directional", "from": [1, 0, 0]})";

std::string material_of(const ModelInfo& model, std::string_view color) {
    const std::string_view name = model.text.name;
    return fmt::format(R"({{"model": "{}", "{}": {}}})", name,
                       name == "openpbr" ? "base_color" : "color", color);
}

TEST_F(Shade, PathMatchesForwardOnTheLitSideForEveryModel) {
    for (const ModelInfo& model : models()) {
        TestScene scene{.material = material_of(model, "[0.7, 0.4, 0.2]"),
                        .lights = R"({"type": "point", "position": [1, 2, 9], "intensity": 50})",
                        .render = R"("exact": true)"};
        const Image path = render(scene);
        scene.render += fmt::format(", {}", forward);
        const Image engine = render(scene);
        for (const double x : {-0.6, 0.0, 0.1, 0.7}) {
            EXPECT_GT(at(path, x, 0.1).x, 0.1) << model.text.name;
            EXPECT_TRUE(near(at(path, x, 0.1), at(engine, x, 0.1), 1e-4)) << model.text.name;
        }
    }
}

TEST_F(Shade, EveryWhiteModelVanishesInAFurnace) {
    for (const ModelInfo& model : models()) {
        for (const char* shape : {R"("shape": "sphere")", R"("shape": "cloth")"}) {
            const Image image = render({.shape = shape,
                                        .material = material_of(model, "1"),
                                        .lights = furnace,
                                        .render = R"("max_bounces": 200, "exact": true)"});
            EXPECT_TRUE(near(mean(image, 12), Rgb(1), 0.01)) << model.text.name << " on " << shape;
        }
    }
}

TEST_F(Shade, AnAlbedoBelowOneIsLeftAloneAndIgnoresGain) {
    const Image image = render(
        {.shape = facing_plane,
         .material =
             R"({"model": "phong", "color": [0.2, 0.5, 1], "specular": 0.5, "gloss": 9, "gain": 2})",
         .lights = furnace});
    EXPECT_TRUE(near(mean(image, 10), {0.3f, 0.6f, 1}, 0.004));
}

TEST_F(Shade, GainAndDesaturateApplyToPunctualLight) {
    const Image image = render(
        {.shape = facing_plane,
         .material = R"({"model": "lambert", "color": [1, 0, 0], "desaturate": 0.5, "gain": 2})"});
    EXPECT_TRUE(near(at(image, 0, 0), {1.2126f, 0.2126f, 0.2126f}, 1e-4));
}

TEST_F(Shade, ForwardAddsEachModelsAmbientTerm) {
    const auto shown = [&](const char* material) {
        return at(render({.material = material,
                          .lights = R"({"type": "ambient", "color": 0.2})",
                          .render = forward}),
                  0, 0);
    };
    EXPECT_TRUE(near(shown(R"({"model": "lambert", "color": 0.5, "gain": 2})"), Rgb(0.1f), 1e-5));
    EXPECT_TRUE(
        near(shown(R"({"model": "half_lambert", "color": 0.5, "tint": 0.1})"), Rgb(0.1f), 1e-5));
    EXPECT_TRUE(near(shown(R"({"model": "vertex_phong", "color": 0.5})"), Rgb(0.2f), 1e-5));
    EXPECT_TRUE(near(shown(R"({"model": "unlit", "color": 0.5})"), Rgb(0.5f), 1e-5));
}

TEST_F(Shade, GammaSumsEncodedValuesWithoutClamping) {
    write_texture("grey.png", 1, 1, [](int, int) { return Rgb(0.8f); });
    const Image image = render(
        {.shape = facing_plane,
         .material =
             R"({"model": "lambert", "color": {"texture": "grey.png", "tint": {"srgb": 0.5}}})",
         .lights =
             R"({"type": "directional", "from": [0, 0, 1], "color": {"srgb": 0.75}, "intensity": 4},
                                             {"type": "ambient", "color": {"srgb": 0.25}})",
         .render = R"("shading": "forward", "color_space": "gamma", "background": 0.3)"});
    EXPECT_TRUE(near(at(image, 0, 0), Rgb(decode_srgb(0.8f * 0.5f * (0.75f * 4 + 0.25f))), 1e-3));
    EXPECT_TRUE(near(image.at(0, 0).rgb, Rgb(0.3f), 1e-5));
}

TEST_F(Shade, OnlyForwardShowsHighlightsOnTheFarSide) {
    TestScene scene{.material = R"({"model": "blinn_phong", "gloss": 1})", .lights = from_right};
    EXPECT_EQ(at(render(scene), -0.3, 0).x, 0);
    scene.render = forward;
    EXPECT_GT(at(render(scene), -0.3, 0).x, 0.4);
}

TEST_F(Shade, ForwardHasShadowsOnlyWhenAsked) {
    TestScene scene{.objects = R"({"shape": "sphere"}, {"shape": "sphere", "position": [5, 0, 0]})",
                    .lights = from_right,
                    .render = forward};
    EXPECT_NEAR(at(render(scene), 0.5, 0).x, 0.8 * 0.525, 0.002);
    scene.render += R"(, "shadows": true)";
    EXPECT_EQ(at(render(scene), 0.5, 0).x, 0);
}

TEST_F(Shade, WrappedLightIsBlockedByOtherObjectsOnly) {
    for (const char* shape : {R"("shape": "sphere")", R"("shape": "sphere", "segments": 64)"}) {
        const std::string wrapping =
            fmt::format(R"({{{}, "material": {{"model": "half_lambert", "color": 1}}}})", shape);
        TestScene scene{.objects = wrapping, .lights = from_right, .render = R"("max_bounces": 0)"};
        const Image alone = render(scene);
        EXPECT_NEAR(at(alone, -0.5, 0).x, 0.25, 1e-4);
        EXPECT_NEAR(at(alone, 0, 0).x, 0.2625, 1e-3);

        scene.objects += fmt::format(R"(, {{{}, "position": [5, 0, 0], "scale": 2}})", shape);
        EXPECT_EQ(mean(render(scene)).x, 0);
    }
}

TEST_F(Shade, AnObjectsOwnShadowKeepsItsWrappedLight) {
    write("shelf.obj",
          "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv 1 -1 1\nv 1 1 1\nf 1 2 3 4\nf 2 5 6 3\n");
    const Image image = render({.shape = R"("mesh": "shelf.obj")",
                                .material = R"({"model": "half_lambert", "color": 1})",
                                .lights = R"({"type": "directional", "from": [1, 0, 1]})",
                                .render = R"("max_bounces": 0)"});
    EXPECT_NEAR(at(image, -0.5, 0).x, 0.25 + 0.5 * sqrt(0.5), 1e-4);
    EXPECT_NEAR(at(image, 0.5, 0).x, 0.25, 1e-4);
}

TEST_F(Shade, PerVertexLightMissesAHighlightBetweenVertices) {
    // Each corner is at distance sqrt(3) from the light, with n.l = r.v = 1 / sqrt(3).
    for (const char* shading : {R"("shading": "path")", forward}) {
        const Image image =
            render({.shape = facing_plane,
                    .material = R"({"model": "vertex_phong", "color": 0.6, "gloss": 2})",
                    .lights = R"({"type": "point", "position": [0, 0, 1]})",
                    .render = shading});
        EXPECT_TRUE(near(at(image, 0, 0), Rgb((0.6f / sqrt(3.0f) + 1.0f / 3) / 3), 1e-3));
    }
}

// Inside a sphere of albedo a with a lamp at its centre, each bounce adds another factor of a.
TEST_F(Shade, BouncesSumToAGeometricSeries) {
    const auto shown = [&](int bounces) {
        return mean(render({.material = R"({"model": "lambert", "color": 0.5})",
                            .lights = R"({"type": "point", "position": [0, 0, 0]})",
                            .camera = R"({"position": [0, 0, 0.5], "target": [0, 0, 0]})",
                            .render = fmt::format(R"("max_bounces": {})", bounces)}));
    };
    EXPECT_TRUE(near(shown(0), Rgb(0.5f), 1e-3));
    EXPECT_TRUE(near(shown(1), Rgb(0.75f), 1e-3));
    EXPECT_TRUE(near(shown(100), Rgb(1), 2e-3));
}

TEST_F(Shade, AnUnlitSurfaceLightsOthers) {
    const Image image = render(
        {.objects =
             R"({"shape": "sphere"}, {"shape": "sphere", "scale": 2000, "material": {"model": "unlit", "color": 0.5}})",
         .lights = ""});
    EXPECT_TRUE(near(at(image, 0, 0), Rgb(0.4f), 1e-3));
}

}  // namespace
}  // namespace matprev
