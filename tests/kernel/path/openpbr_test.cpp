// OpenPBR in whole renders: what needs more than one surface point.

#include "fixture.h"

namespace matprev {
namespace {

using OpenPbrScene = Workspace;

std::string openpbr(std::string_view members) {
    return fmt::format(R"({{"model": "openpbr", {}}})", members);
}

constexpr const char* thorough = R"("samples": 128, "max_bounces": 64, "exact": true)";

TEST_F(OpenPbrScene, WhiteSolidsVanishInAFurnace) {
    for (const char* members :
         {R"("transmission_weight": 1, "specular_roughness": 0)",
          R"("transmission_weight": 1, "specular_roughness": 0.6)",
          R"("transmission_weight": 1, "transmission_dispersion_scale": 1)",
          R"("transmission_weight": 1, "transmission_depth": 0.5, "transmission_scatter": 1)",
          R"("subsurface_weight": 1, "subsurface_color": 1, "subsurface_radius": 0.4)",
          R"("base_color": 1, "geometry_opacity": 0.5)"}) {
        const Image image =
            render({.material = openpbr(members), .lights = furnace, .render = thorough});
        EXPECT_TRUE(near(mean(image, 12), Rgb(1), 0.015)) << members;
    }
}

TEST_F(OpenPbrScene, GlassAbsorbsByBeersLawWhateverTheScale) {
    const std::string tinted = R"("transmission_weight": 1, "specular_roughness": 0, )"
                               R"("specular_weight": 0, "transmission_color": [0.9, 0.5, 0.2], )";
    const Rgb twice(0.81f, 0.25f, 0.04f);
    for (const char* shape : {R"("shape": "sphere")", R"("shape": "sphere", "segments": 64)"}) {
        const Image image = render({.shape = shape,
                                    .material = openpbr(tinted + R"("transmission_depth": 1)"),
                                    .lights = furnace});
        EXPECT_TRUE(near(at(image, 0, 0), twice, 0.005)) << shape;
    }
    const Image small = render({.shape = R"("shape": "sphere", "scale": 0.001)",
                                .material = openpbr(tinted + R"("transmission_depth": 0.001)"),
                                .lights = furnace,
                                .camera = R"({"position": [0, 0, 0.01], "fov": 10})"});
    EXPECT_TRUE(near(at(small, 0, 0), twice, 0.005));
}

TEST_F(OpenPbrScene, MaterialUnitsScaleLengthsAndTheStudiosShapesAreTenHigh) {
    const std::string material = openpbr(
        R"("transmission_weight": 1, "specular_roughness": 0, "specular_weight": 0, "transmission_color": 0.5, "transmission_depth": 10)");
    EXPECT_TRUE(near(
        at(render({.material = material, .lights = furnace, .other = R"("material_units": 10)"}), 0,
           0),
        Rgb(0.25f), 0.005));
    write("alone.json", material);
    EXPECT_EQ(load("alone.json").scene.material_units, 5);
}

TEST_F(OpenPbrScene, GlassIgnoresAMeshsWinding) {
    const std::string corners = "v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\n";
    const std::vector<std::array<int, 3>> faces{{1, 3, 5}, {3, 2, 5}, {2, 4, 5}, {4, 1, 5},
                                                {3, 1, 6}, {2, 3, 6}, {4, 2, 6}, {1, 4, 6}};
    std::vector<Image> images;
    for (const bool flipped : {false, true}) {
        std::string text = corners;
        for (const auto& [a, b, c] : faces)
            text += fmt::format("f {} {} {}\n", a, flipped ? c : b, flipped ? b : c);
        write("gem.obj", text);
        images.push_back(render(
            {.shape = R"("mesh": "gem.obj")",
             .material = openpbr(
                 R"("transmission_weight": 1, "transmission_color": 0.5, "transmission_depth": 1)"),
             .lights = furnace}));
    }
    EXPECT_LT(levels_between(images[0], images[1], 5), 1);
    EXPECT_LT(mean(images[0], 20).x, 0.7);
}

TEST_F(OpenPbrScene, AThickPieceHasTheSubsurfaceColour) {
    const std::string material = openpbr(
        R"("subsurface_weight": 1, "specular_weight": 0, "subsurface_color": [0.9, 0.5, 0.2], "subsurface_radius": 0.00001)");
    const Image image = render({.material = material,
                                .lights = furnace,
                                .camera = R"({"position": [0, 0, 4], "fov": 10})"});
    EXPECT_TRUE(near(mean(image), {0.9f, 0.5f, 0.2f}, 0.02));
}

TEST_F(OpenPbrScene, LightSpreadsUnderTheSurfacePastTheTerminator) {
    const auto dark_side = [](const char* weight) {
        return at(render({.material = openpbr(fmt::format(R"("subsurface_weight": {})", weight)),
                          .lights = R"({"type": "directional", "from": [1, 0, 0]})"}),
                  -0.3, 0)
            .x;
    };
    EXPECT_EQ(dark_side("0"), 0);
    EXPECT_GT(dark_side("1"), 0.05);
}

TEST_F(OpenPbrScene, AThinWallGlowsWhenLitFromBehind) {
    const Image image = render(
        {.shape = facing_plane,
         .material = openpbr(
             R"("subsurface_weight": 1, "specular_weight": 0, "geometry_thin_walled": true)"),
         .lights = R"({"type": "directional", "from": [0, 0, -1]})"});
    EXPECT_TRUE(near(at(image, 0, 0), Rgb(0.4f), 0.003));
}

TEST_F(OpenPbrScene, DispersionSplitsAWhiteEdge) {
    const auto colourfulness = [](int scale) {
        const Image image = render(
            {.objects = fmt::format(
                 R"({{"shape": "sphere", "material": {}}}, {{"shape": "plane", "rotation": [90, 0, 0], "position": [10, 0, -3], "scale": 9, "material": {{"model": "unlit", "color": 1}}}})",
                 openpbr(fmt::format(
                     R"("transmission_weight": 1, "specular_roughness": 0, "transmission_dispersion_abbe_number": 5, "transmission_dispersion_scale": {})",
                     scale)))});
        float most = 0;
        for (const Rgba& pixel : image.pixels) most = max(most, abs(pixel.rgb.x - pixel.rgb.z));
        return most;
    };
    EXPECT_EQ(colourfulness(0), 0);
    EXPECT_GT(colourfulness(1), 0.5);
}

TEST_F(OpenPbrScene, EmitsOneAtAThousandNitsAndLessUnderACoat) {
    const auto glow = [](const char* more) {
        return at(
            render({.material = openpbr(fmt::format(
                        R"("emission_luminance": 500, "emission_color": [1, 0.5, 0]{})", more)),
                    .lights = ""}),
            0, 0);
    };
    EXPECT_TRUE(near(glow(""), {0.5f, 0.25f, 0}, 1e-4));
    EXPECT_TRUE(near(glow(R"(, "coat_weight": 1, "coat_color": 0.5)"),
                     Rgb(0.25f, 0.125f, 0) * 0.94675f, 1e-3));
}

TEST_F(OpenPbrScene, CutOutsLetTheCameraAndShadowsThrough) {
    write_texture("holes.png", 2, 1, [](int x, int /*y*/) { return Rgb(float(x)); });
    write("sheet.obj",
          "v -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 "
          "4/4\n");
    for (const char* shape : {R"("shape": "plane")", R"("mesh": "sheet.obj")"}) {
        const std::string sheet = fmt::format(
            R"({{{}, "rotation": [90, 0, 0], "position": [0, 0, 1], "material": {}}})", shape,
            openpbr(
                R"("base_color": 0, "specular_weight": 0, "geometry_opacity": {"texture": "holes.png", "tiling": 0, "offset": [0.5, 0]})"));
        const Image alone = render({.objects = sheet, .render = R"("background": "transparent")"});
        EXPECT_NEAR(alone.at(25, 25).alpha, 0.5, 0.02) << shape;
        // Half of the light gets in, and half of the wall shows.
        const Image over_wall = render(
            {.objects = fmt::format(R"({}, {{{}, "material": {{"model": "lambert", "color": 1}}}})",
                                    sheet, facing_plane)});
        EXPECT_TRUE(near(mean(over_wall, 15), Rgb(0.25f), 0.003)) << shape;
    }
}

TEST_F(OpenPbrScene, HighlightsStretchAlongTheTangent) {
    write_texture("along_v.exr", 1, 1, [](int /*x*/, int /*y*/) { return Rgb(0.5f, 1, 0.5f); });
    const auto stretch = [](const char* more) {
        const Image image = render(
            {.material = openpbr(fmt::format(
                 R"("base_metalness": 1, "specular_roughness": 0.4, "specular_roughness_anisotropy": 0.8{})",
                 more))});
        return at(image, 0.25, 0).x / at(image, 0, 0.25).x;
    };
    EXPECT_GT(stretch(""), 5);
    EXPECT_LT(stretch(R"(, "geometry_tangent": "along_v.exr")"), 0.2);
}

TEST_F(OpenPbrScene, PackedChannelsEqualTheirConstants) {
    write_texture("packed.png", 1, 1, [](int /*x*/, int /*y*/) { return Rgb(0, 84.0f / 255, 1); });
    const Image mapped = render(
        {.material = openpbr(
             R"("specular_roughness": {"texture": "packed.png", "channel": "g"}, "base_metalness": {"texture": "packed.png", "channel": "b"})")});
    const Image constant =
        render({.material = openpbr(R"("specular_roughness": 0.32941176, "base_metalness": 1)")});
    EXPECT_LT(levels_between(mapped, constant), 0.01);
}

TEST_F(OpenPbrScene, ASoftLightGivesTheSameLightAsAHardOne) {
    const auto lit = [](int angle) {
        return mean(
            render({.shape = facing_plane,
                    .material = openpbr(R"("specular_roughness": 0.7)"),
                    .lights = fmt::format(
                        R"({{"type": "directional", "from": [1, 0, 1], "shadow_angle": {}}})",
                        angle)}),
            15);
    };
    EXPECT_TRUE(near(lit(8), lit(0), 0.004));
}

TEST_F(OpenPbrScene, AMirrorOfAVeryBrightTexelIsFinite) {
    write_texture("sun.exr", 8, 4,
                  [](int x, int y) { return Rgb(x == 1 && y == 1 ? 1e6f : 0.1f); });
    const Image image =
        render({.material = openpbr(R"("base_metalness": 1, "specular_roughness": 0)"),
                .lights = R"({"type": "environment", "image": "sun.exr"})"});
    EXPECT_TRUE(std::isfinite(mean(image).x));
    EXPECT_GT(mean(image).x, 1000);
}

}  // namespace
}  // namespace matprev
