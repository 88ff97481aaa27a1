#include "fixture.h"

namespace matprev {
namespace {

struct Textures : Workspace {
    static Image shown(const std::string& color, const std::string& settings = {}) {
        return render({.shape = facing_plane,
                       .material = fmt::format(R"({{"model": "unlit", "color": {}}})", color),
                       .render = settings});
    }

    /// Red grows with u and green with v.
    static void write_uv() {
        write_texture("uv.exr", 256, 256, [](int x, int y) {
            return Rgb(float(x) + 0.5f, 255.5f - float(y), 0) / 256;
        });
    }
};

TEST_F(Textures, UvStartsAtTheBottomLeftAndIsTiledThenOffset) {
    write_uv();
    EXPECT_TRUE(
        near(at(shown(R"({"texture": "uv.exr"})"), -0.5, 0.5), {0.2625f, 0.7625f, 0}, 0.002));
    const Image tiled = shown(
        R"({"texture": "uv.exr", "tiling": [2, 3], "offset": [-1.25, 0.1], "tint": [2, 1, 1]})");
    EXPECT_TRUE(near(at(tiled, -0.5, 0.5), {0.55f, 0.3875f, 0}, 0.004));
}

TEST_F(Textures, BothSpheresHaveTheSameUvs) {
    write_uv();
    for (const char* shape : {R"("shape": "sphere")", R"("shape": "sphere", "segments": 90)"}) {
        const Image image = render(
            {.shape = shape, .material = R"({"model": "unlit", "color": {"texture": "uv.exr"}})"});
        const float y = 0.325f, longitude = std::asin(0.525f / sqrt(1 - y * y));
        EXPECT_TRUE(near(at(image, 0.5, 0.3),
                         {0.5f + longitude / (2 * pi), 0.5f + std::asin(y) / pi, 0}, 0.002))
            << shape;
    }
}

TEST_F(Textures, LookupsAreBilinearAndRepeat) {
    write_texture("pair.exr", 2, 1, [](int x, int) { return Rgb(float(x)); });
    const Image image = shown(R"({"texture": "pair.exr"})");
    EXPECT_NEAR(at(image, 0, 0).x, 0.525, 0.002);
    EXPECT_NEAR(at(image, 0.9, 0).x, 0.575, 0.002);
}

TEST_F(Textures, OnlyIntegerImagesInColourSlotsAreSrgb) {
    write_texture("grey.png", 1, 1, [](int, int) { return Rgb(0.6f); });
    write_texture("grey.exr", 1, 1, [](int, int) { return Rgb(0.6f); });
    EXPECT_NEAR(at(shown(R"({"texture": "grey.png"})"), 0, 0).x, 0.31855, 1e-4);
    EXPECT_NEAR(at(shown(R"({"texture": "grey.png", "color_space": "linear"})"), 0, 0).x, 0.6,
                1e-4);
    EXPECT_NEAR(at(shown(R"({"texture": "grey.exr"})"), 0, 0).x, 0.6, 1e-4);
    EXPECT_NEAR(at(shown(R"({"texture": "grey.exr", "color_space": "srgb"})"), 0, 0).x, 0.31855,
                1e-4);
}

TEST_F(Textures, ABottomUpRadianceFileIsTheRightWayUp) {
    // Two rows of one RGBE texel: 0.5 below, then 1 above.
    write("rows.hdr",
          "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n+Y 2 +X 1\n\x80\x80\x80\x80\x80\x80\x80\x81");
    EXPECT_NEAR(at(shown(R"({"texture": "rows.hdr"})"), 0, 0.5).x, 0.99, 0.01);
}

TEST_F(Textures, ANumbersTexelEqualsTheSameConstant) {
    write_texture("packed.png", 1, 1, [](int, int) { return Rgb(0, 84.0f / 255, 1); });
    const Image textured = render(
        {.material =
             R"({"model": "phong", "gloss": {"texture": "packed.png", "channel": "g", "tint": 255}})"});
    EXPECT_LT(levels_between(textured, render({.material = R"({"model": "phong", "gloss": 84})"})),
              0.01);
}

TEST_F(Textures, AFineCheckerStaysEvenAsItTurns) {
    write_texture("checker.exr", 2, 2, [](int x, int y) { return Rgb(float((x + y) % 2)); });
    for (const double degrees : {0.0, 7.0, 31.0}) {
        const Image image =
            render({.shape = facing_plane,
                    .material =
                        R"({"model": "unlit", "color": {"texture": "checker.exr", "tiling": 150}})",
                    .render = R"("samples": 1)"},
                   degrees);
        for (const double x : {-0.5, -0.15, 0.0, 0.35}) EXPECT_NEAR(at(image, x, x).x, 0.5, 0.01);
    }
}

TEST_F(Textures, NormalMapsLeanAlongUAndV) {
    write_texture("lean.exr", 1, 1,
                  [](int, int) { return Rgb(0.48f, 0.6f, 0.64f) * 0.5f + Rgb(0.5f); });
    const std::string square =
        "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
    write("plain.obj", square + "f 1/1 2/2 3/3 4/4\n");
    write("mirrored.obj", square + "f 1/2 2/1 3/4 4/3\n");
    // Under these lights, red and green show n.(+X + 2Z) and n.(+Y + 2Z).
    const auto lean = [&](const char* shape, const char* options) {
        const Image image = render(
            {.shape = shape,
             .material = fmt::format(
                 R"({{"model": "lambert", "color": 1, "normal": {{"texture": "lean.exr"{}}}}})",
                 options),
             .lights = R"({"type": "directional", "from": [1, 0, 2], "color": [1, 0, 0]},
                                                 {"type": "directional", "from": [0, 1, 2], "color": [0, 1, 0]})",
             .render = R"("max_bounces": 0)"});
        return mean(image, 24) * sqrt(5.0f) - Rgb(1.28f, 1.28f, 0);
    };
    for (const char* shape : {facing_plane, R"("shape": "sphere")", R"("mesh": "plain.obj")"}) {
        EXPECT_TRUE(near(lean(shape, ""), {0.48f, 0.6f, 0}, 0.005)) << shape;
    }
    EXPECT_TRUE(near(lean(facing_plane, R"(, "convention": "directx")"), {0.48f, -0.6f, 0}, 0.005));
    EXPECT_TRUE(near(lean(R"("mesh": "mirrored.obj")", ""), {-0.48f, 0.6f, 0}, 0.005));
    EXPECT_TRUE(
        near(lean(R"("mesh": "plain.obj", "scale": [-1, 1, 1])", ""), {-0.48f, 0.6f, 0}, 0.005));
}

TEST_F(Textures, ANormalMapLeavesNoBlackRim) {
    write_texture("lean.exr", 1, 1, [](int, int) { return Rgb(0.85f, 0.5f, 0.85f); });
    const Image image =
        render({.material = R"({"model": "blinn_phong", "color": 1, "normal": "lean.exr"})",
                .lights = furnace});
    for (const double x : {-0.95, 0.9}) EXPECT_GT(at(image, x, 0).x, 0.85);
}

TEST_F(Textures, LargeImagesOfBytesLookLikeTheSameInFloats) {
    const auto texel = [](int x, int y) {
        return Rgb(float(x / 4 % 256), float(y / 4 % 256), float((x + y) % 2 * 255)) / Rgb(255);
    };
    write_texture("large.png", 1030, 1024, texel);
    write_texture("large.exr", 1030, 1024, texel);
    for (const char* options :
         {R"("color_space": "srgb")", R"("color_space": "linear", "tiling": 40)",
          R"("color_space": "srgb", "channel": "g", "tiling": 0.01)"}) {
        for (const char* settings : {R"("exact": false)", R"("exact": true)",
                                     R"("shading": "forward", "color_space": "gamma")"}) {
            const auto show = [&](const char* file) {
                return render({.shape = facing_plane,
                               .material = fmt::format(
                                   R"({{"model": "unlit", "color": {{"texture": "{}", {}}}}})",
                                   file, options),
                               .render = settings});
            };
            EXPECT_LT(levels_between(show("large.png"), show("large.exr")), 0.5)
                << options << settings;
        }
    }
}

TEST_F(Textures, ExtremeTexelsGiveFinitePixels) {
    const std::array values{1e30f, infinity, std::nanf(""), -1.0f};
    write_texture("wild.exr", 4, 2, [&](int x, int) { return Rgb(values.at(size_t(x))); });
    const Image image = render(
        {.shape = R"("shape": "ball")",
         .material =
             R"({"model": "phong", "color": {"texture": "wild.exr"}, "gloss": {"texture": "wild.exr"}, "normal": "wild.exr"})",
         .lights = R"({"type": "environment", "image": "wild.exr"})"});
    EXPECT_TRUE(std::isfinite(mean(image).x));
    EXPECT_GT(mean(image).x, 0);
}

}  // namespace
}  // namespace matprev
