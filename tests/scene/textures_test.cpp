#include "image/store_image.h"
#include "scene/loaded_textures.h"

namespace matprev {
namespace {

struct Textures : Workspace {
    static Image shown(const std::string& color, const std::string& settings = {}) {
        return render({.shape = facing_plane,
                       .material = fmt::format(R"({{"model": "unlit", "color": {}}})", color),
                       .render = settings});
    }

    /// A card that is lit head-on against black.
    static float card(const std::string& color, const std::string& opacity,
                      const std::string& settings = {}) {
        return mean(render({.shape = facing_plane,
                            .material = fmt::format(R"({{"model": "openpbr", "specular_weight": 0,
                                "base_color": {}, "geometry_opacity": {}}})",
                                                    color, opacity),
                            .render = settings}),
                    9)
            .x;
    }

    LoadedTextures load_all(const std::vector<TextureRequest>& requests) {
        Problems problems;
        LoadedTextures loaded = load_textures(requests, Texture::Mips::all, context(), problems);
        problems.throw_if_any();
        return loaded;
    }

    static TextureSpec named(const char* file, Channel channel = Channel::all) {
        TextureSpec spec;
        spec.file = file;
        spec.channel = channel;
        return spec;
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

TEST_F(Textures, EachAxisHasItsOwnWrapMode) {
    write_uv();
    // The pixel's centre is at u = 1.2875 and v = -0.2125.
    const auto outside = [](const char* wrap) {
        return at(shown(fmt::format(R"({{"texture": "uv.exr", "tiling": 3, "offset": -1,
                                         "border": [0, 0, 0.5], "wrap": {}}})",
                                    wrap),
                        R"("exact": true)"),
                  0.5, -0.5);
    };
    EXPECT_TRUE(near(outside(R"("mirror")"), {0.7125f, 0.2125f, 0}, 0.004));
    EXPECT_TRUE(near(outside(R"(["clamp", "repeat"])"), {0.998f, 0.7875f, 0}, 0.004));
    EXPECT_TRUE(near(outside(R"(["repeat", "clamp"])"), {0.2875f, 0.002f, 0}, 0.004));
    EXPECT_TRUE(near(outside(R"(["repeat", "border"])"), {0, 0, 0.5f}, 1e-5));
    EXPECT_NEAR(at(shown(R"({"texture": "uv.exr", "wrap": "border"})"), 0, 0).x, 0.5125, 0.002);
}

TEST_F(Textures, PointFilteringShowsWholeTexels) {
    write_texture("pair.exr", 2, 1, [](int x, int) { return Rgb(float(x)); });
    const Image image = shown(R"({"texture": "pair.exr", "filter": "point"})");
    EXPECT_NEAR(at(image, -0.1, 0).x, 0, 1e-5);
    EXPECT_NEAR(at(image, 0.9, 0).x, 1, 1e-5);
}

TEST_F(Textures, UdimTilesLieSideBySideAndMayDifferInSize) {
    write_texture("a.1001.exr", 1, 1, [](int, int) { return Rgb(0.1f); });
    write_texture("a.1002.exr", 2, 1, [](int x, int) { return Rgb(0.2f + float(x)); });
    write_texture("a.1011.exr", 4, 4, [](int, int) { return Rgb(0.3f); });
    const Image image = shown(R"({"texture": "a.<UDIM>.exr", "tiling": 2, "border": 0.4})");
    EXPECT_NEAR(at(image, -0.5, -0.5).x, 0.1, 1e-5);
    EXPECT_NEAR(at(image, 0.05, -0.5).x, 0.2, 1e-5);
    EXPECT_NEAR(at(image, -0.5, 0.5).x, 0.3, 1e-5);
    EXPECT_NEAR(at(image, 0.5, 0.5).x, 0.4, 1e-5);

    fs::rename("a.1011.exr", "b_u1_v2.exr");
    EXPECT_NEAR(at(shown(R"({"texture": "b_<UVTILE>.exr", "tiling": 2})"), -0.5, 0.5).x, 0.3, 1e-5);
    EXPECT_TRUE(
        mentions(error_of([] { shown(R"({"texture": "c.<UDIM>.exr"})"); }), {"c.<UDIM>.exr"}));
}

TEST_F(Textures, ANormalMapOfTwoChannelsGetsItsZ) {
    store_flat("empty_blue.png", straight_spec(4, 4, 3), {0.8f, 0.4f, 0});
    store_flat("red_green.exr",
               [] {
                   OIIO::ImageSpec spec(4, 4, 2, OIIO::TypeFloat);
                   spec.channelnames = {"R", "G"};
                   return spec;
               }(),
               {0.8f, 0.4f});
    store_flat("grey_alpha.png", straight_spec(4, 4, 2), {0.8f, 0.4f});
    store_flat("dxt5nm.png", straight_spec(4, 4), {1, 0.4f, 0.4f, 0.8f});
    store_flat("whole.exr", straight_spec(4, 4, 3, OIIO::TypeFloat), {0.8f, 0.4f, 0.8873f});
    const auto show = [](const char* file) {
        return render({.material = fmt::format(R"({{"model": "lambert", "normal": "{}"}})", file)});
    };
    const Image expected = show("whole.exr");
    for (const char* file : {"empty_blue.png", "red_green.exr", "grey_alpha.png", "dxt5nm.png"})
        EXPECT_LT(levels_between(show(file), expected), 0.05) << file;
}

TEST_F(Textures, ChromaticitiesApplyToColoursUnlessTheSpaceIsGiven) {
    OIIO::ImageSpec spec(1, 1, 3, OIIO::TypeFloat);
    const Chromaticities xyz{1, 0, 0, 1, 0, 0, 1 / 3.0f, 1 / 3.0f};
    spec.attribute("chromaticities", OIIO::TypeDesc(OIIO::TypeDesc::FLOAT, 8), xyz.data());
    store_flat("d65.exr", spec, {0.9505f, 1, 1.089f});
    EXPECT_TRUE(near(at(shown(R"({"texture": "d65.exr"})"), 0, 0), Rgb(1), 0.001));
    EXPECT_NEAR(at(shown(R"({"texture": "d65.exr", "color_space": "linear"})"), 0, 0).x, 0.9505,
                1e-4);
    EXPECT_NEAR(card("1", R"({"texture": "d65.exr"})"), 0.9505, 0.01);
}

TEST_F(Textures, PremultipliedColourIsNotDimmedTwice) {
    store_flat("half.exr", OIIO::ImageSpec(1, 1, 4, OIIO::TypeFloat), {0.4f, 0.4f, 0.4f, 0.5f});
    EXPECT_NEAR(card(R"({"texture": "half.exr"})", R"({"texture": "half.exr", "channel": "a"})"),
                0.4, 0.01);
    EXPECT_NEAR(at(shown(R"({"texture": "half.exr"})"), 0, 0).x, 0.4, 1e-5);
}

TEST_F(Textures, ClearTexelsLendNoColour) {
    const auto strands = [](int x, int, int) { return float(x / 4 % 2); };
    store_image("both.png", straight_spec(16, 16), strands);
    store_image("color.png", straight_spec(16, 16, 3), strands);
    store_image("opacity.png", straight_spec(32, 32, 1),
                [&](int x, int, int) { return strands(x / 2, 0, 0); });
    // Whole periods are in view: magnified, between two mip levels, and far minified.
    for (const char* tiling : {"1.25", "10", "100"}) {
        const auto map = [&](const char* file, const char* more = "") {
            return fmt::format(R"({{"texture": "{}", "tiling": {}{}}})", file, tiling, more);
        };
        const std::string alpha = map("both.png", R"(, "channel": "a")");
        EXPECT_NEAR(card(map("both.png"), alpha), 0.5, 0.01) << tiling;
        EXPECT_NEAR(card(map("both.png"), alpha, R"("exact": true)"), 0.5, 0.01) << tiling;
        EXPECT_NEAR(card(map("color.png"), map("opacity.png")), 0.5, 0.01) << tiling;
    }
    // Where alpha is no opacity, the black between the strands counts.
    EXPECT_NEAR(card(R"({"texture": "both.png", "tiling": 100})", "1"), 0.5, 0.01);
}

TEST_F(Textures, TheChannelsOfAnImageShareItsTexels) {
    store_flat("a.png", straight_spec(8, 4), {0.2f, 0.4f, 0.6f, 0.8f});
    TextureSpec embedded = named("model.glb#image 0"), small = named("a.png");
    embedded.embedded = embed_image(read_bytes("a.png"));
    small.max_side = 2;
    const TextureRequest green{named("a.png", Channel::green)},
        alpha{named("a.png", Channel::alpha)};
    const LoadedTextures loaded = load_all({alpha, green, {small}, {embedded}});
    EXPECT_EQ(loaded.texture(green.spec, green.use), loaded.texture(alpha.spec, alpha.use));
    EXPECT_EQ(loaded.texture(green.spec, green.use), loaded.texture(small, green.use));
    EXPECT_EQ(loaded.view(small, green.use).levels.front().width, 2);
    EXPECT_FLOAT_EQ(loaded.view(embedded, green.use).texels->rgb.z, 0.6f);
    EXPECT_EQ(disk.files(), std::vector<fs::path>{"a.png"});
}

TEST_F(Textures, LargeImagesOfFloatsTakeSixBytesATexelAndKeepTheirValues) {
    // Five bands, of which the last is an overflow.
    const std::array values{0.0005f, 0.31f, 1.7f, 90000.0f, infinity};
    OIIO::ImageSpec spec(2048, 1025, 4, OIIO::TypeFloat);
    spec.attribute("compression", "none");
    for (const float alpha : {1.0f, 0.25f}) {
        store_image("large.exr", spec, [&](int x, int y, int channel) {
            if (channel == 3) return y > 800 ? alpha : 1;
            return values[size_t(x) / 410] / float(channel + 1);
        });
        const TextureSpec large = named("large.exr");
        EXPECT_LT(load_all({{large}}).texture(large, TextureUse::data)->bytes(),
                  2048 * 1025 * (alpha < 1 ? 8 : 6) * 1.34);
        const Image image = shown(R"({"texture": "large.exr"})", R"("samples": 1, "exact": true)");
        for (size_t band = 0; band < 4; ++band) {
            EXPECT_TRUE(near(at(image, 0.4 * double(band) - 0.8, 0) / values[band],
                             {1, 0.5f, 1 / 3.0f}, 0.002))
                << band;
        }
        EXPECT_NEAR(at(image, 0.8, 0).z, 90000, 100);
    }
    EXPECT_NEAR(at(shown(R"({"texture": "large.exr", "channel": "a"})"), 0, -0.8).x, 0.25, 1e-4);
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
