// What a material alone is shown on; the shadow catcher and the reference balls.

#include "fixture.h"
#include "image/read.h"

namespace matprev {
namespace {

using Staging = Workspace;

constexpr const char* from_above =
    R"({"position": [0, 1000, 0], "target": [0, 0, 0], "fov": 0.573})";

TEST_F(Staging, TheCatcherKeepsOnlyTheShadow) {
    // The frame spans -5 to 5, and the first light's shadow is centred on x = -2.
    const Image image =
        render({.lights = R"({"type": "directional", "from": [2, 1, 0], "intensity": 2.236},
                                             {"type": "directional", "from": [0, 1, 0], "intensity": 3})",
                .camera = from_above,
                .other = R"("shadow_catcher": true)"});
    EXPECT_EQ(image.at(25, 25).alpha, 1);
    EXPECT_EQ(image.at(45, 5), Rgba());
    EXPECT_NEAR(image.at(12, 25).alpha, 0.25, 0.001);
    EXPECT_EQ(image.at(12, 25).rgb, Rgb());
}

TEST_F(Staging, TheCatcherShowsHowMuchSkyASphereHides) {
    const Image image = render({.lights = furnace,
                                .camera = from_above,
                                .render = R"("samples": 256)",
                                .other = R"("shadow_catcher": true)"});
    // A unit sphere that rests on the ground hides (1 + d^2)^-1.5 of it, at a distance d.
    EXPECT_NEAR(image.at(32, 25).alpha, std::pow(1 + 1.5 * 1.5, -1.5), 0.015);
}

TEST_F(Staging, ReferenceBallsAreGreyAndChromeAndStayInTheCorner) {
    const TestScene scene{.lights = furnace,
                          .camera = R"({"position": [0, 0, 10], "fov": 20})",
                          .render = R"("background": "transparent")",
                          .other = R"("reference_balls": true, "turntable": {"spin": "camera"})"};
    for (const double degrees : {0, 135}) {
        const Image image = render(scene, degrees);
        EXPECT_TRUE(near(image.at(2, 3).rgb, Rgb(0.18f), 0.01));
        EXPECT_TRUE(near(image.at(8, 3).rgb, Rgb(1), 0.03));
    }
}

std::vector<Override> settings(std::initializer_list<std::pair<const char*, const char*>> values) {
    std::vector<Override> overrides{{"", "render.width", "48"},
                                    {"", "render.height", "48"},
                                    {"", "render.samples", "16"},
                                    {"", "render.denoise", "false"}};
    for (const auto& [path, value] : values) overrides.push_back({"", path, value});
    return overrides;
}

TEST_F(Staging, AMaterialHasOneSizeOnModelsInAnyUnits) {
    write("tea.json", R"({"model": "openpbr", "transmission_weight": 1, "specular_ior": 1,
                          "transmission_color": 0.5, "transmission_depth": 10})");
    const auto through_cube = [](double side, const char* units) {
        std::string text = "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n";
        for (int i = 7; i >= 0; --i)
            text.insert(0, fmt::format("v {} {} {}\n", side * (i >> 2), side * (i >> 1 & 1),
                                       side * (i & 1)));
        write("cube.obj", text);
        std::vector<Override> overrides = settings({{"objects.0.shape", "null"},
                                                    {"objects.0.mesh", "cube.obj"},
                                                    {"pedestal", "false"},
                                                    {"camera.elevation", "0"},
                                                    {"lights", R"([{"type": "environment"}])"}});
        if (units != nullptr) overrides.push_back({"", "material_units", units});
        return mean(render_file("tea.json", overrides), 21).x;
    };
    EXPECT_NEAR(through_cube(0.03, nullptr), 0.5, 0.03);
    EXPECT_NEAR(through_cube(400, nullptr), 0.5, 0.03);
    EXPECT_NEAR(through_cube(0.2, "100"), 0.25, 0.03);
}

TEST_F(Staging, AWideFlatObjectIsInTheMiddleOfTheFrame) {
    write("plain.json", R"({"model": "lambert"})");
    const Image image = render_file("plain.json", settings({{"objects.0.scale", "[1, 0.02, 1]"},
                                                            {"render.height", "128"},
                                                            {"render.width", "128"},
                                                            {"render.samples", "2"},
                                                            {"render.background", "transparent"}}));
    int top = 0, bottom = 0;
    while (top < 64 && image.at(64, top).alpha == 0) ++top;
    while (bottom < 64 && image.at(64, 127 - bottom).alpha == 0) ++bottom;
    EXPECT_LT(top, 50);
    EXPECT_NEAR(top, bottom, 1);
}

TEST_F(Staging, TheCoreLetsTheBallsWrappedLightPass) {
    const auto from_behind = [](const char* shading) {
        return render({.shape = R"("shape": "ball", "rotation": [0, 150, 0])",
                       .material = R"({"model": "half_lambert", "color": 1, "curve": "cookbook"})",
                       .lights = R"({"type": "directional", "from": [0, 0, -1]})",
                       .render = fmt::format(R"("shading": "{}", "max_bounces": 0)", shading)});
    };
    EXPECT_NEAR(at(from_behind("forward"), 0, 0.2).x, 0.25, 0.01);
    EXPECT_NEAR(at(from_behind("path"), 0, 0.2).x, 0.25, 0.01);
}

TEST_F(Staging, ACaptionNamesTheInputOnThePngAlone) {
    write("lib/jade.json", R"({"model": "lambert"})");
    EXPECT_EQ(load("lib/jade.json", {{"", "caption", "true"}}).scene.caption, "jade");
    EXPECT_EQ(load("lib/jade.json", {{"", "caption", "Jade, 2"}}).scene.caption, "Jade, 2");
    EXPECT_EQ(load("lib/jade.json", {{"", "caption", "false"}}).scene.caption, "");
    const char* small = "--size 48 --samples 1 --set render.denoise=false";
    ASSERT_EQ(
        matprev(fmt::format("render lib/jade.json {} --caption -o a.png -o a.exr", small)).status,
        0);
    EXPECT_LT(read_image("a.png").image.at(0, 47).rgb.x, 0.15);
    EXPECT_GT(read_image("a.exr").image.at(0, 47).rgb.x, 0.25);
}

}  // namespace
}  // namespace matprev
