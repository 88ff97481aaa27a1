// Light transport under default settings, against answers that are known in closed form.

#include <fmt/ranges.h>

#include "fixture.h"
#include "random.h"
#include "render/fireflies.h"

namespace matprev {
namespace {

constexpr const char* few = R"("samples": 16)";
constexpr const char* darkness = R"({"type": "environment", "color": 0})";
constexpr const char* sun_overhead = R"({"type": "directional", "from": [0, 1, 0]})";
constexpr const char* white_floor =
    R"({"shape": "plane", "scale": 5, "material": {"model": "lambert", "color": 1}})";
/// It sees the floor around the origin, from under whatever hangs above.
constexpr const char* low_camera = R"({"position": [0, 1, 4], "target": [0, 0, 0], "fov": 4})";

std::string glass(double ior, std::string_view more = "") {
    return fmt::format(
        R"({{"model": "openpbr", "transmission_weight": 1, "specular_roughness": 0, "specular_ior": {}{}}})",
        ior, more);
}

std::string backlight(double radiance = 1) {
    return fmt::format(
        R"({{{}, "position": [0, 0, -3], "scale": 5, "material": {{"model": "unlit", "color": {}}}}})",
        facing_plane, radiance);
}

/// OBJ text for a closed box that is wound outward.
std::string box(const Double3& low, const Double3& high) {
    std::string text;
    for (int i = 0; i < 8; ++i) {
        text += fmt::format("v {} {} {}\n", (i & 1) != 0 ? high.x : low.x,
                            (i & 2) != 0 ? high.y : low.y, (i & 4) != 0 ? high.z : low.z);
    }
    return text +
           "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 "
           "-3\n";
}

std::string slab(double back, double front, double half_width = 2) {
    return box({-half_width, -half_width, back}, {half_width, half_width, front});
}

double fresnel_head_on(double from, double to) { return square((to - from) / (to + from)); }

/// What a pile of clear interfaces lets through, with all their reflections (Stokes 1862).
float through_pile(std::initializer_list<double> iors) {
    double resistance = 1;
    for (const double* ior = iors.begin(); ior + 1 != iors.end(); ++ior) {
        const double reflected = fresnel_head_on(ior[0], ior[1]);
        resistance += reflected / (1 - reflected);
    }
    return float(1 / resistance);
}

std::string joined(const std::vector<std::string>& objects) {
    return fmt::format("{}", fmt::join(objects, ", "));
}

struct Transport : Workspace {
    /// The mean of the middle of the picture.
    static Rgb seen(const TestScene& scene) { return mean(render(scene), 15); }
};

TEST_F(Transport, LightIsLinear) {
    const auto lit = [](double intensity) {
        return mean(render({.material = glass(1.5),
                            .lights = fmt::format(
                                R"({{"type": "environment", "preset": "studio", "intensity": {0}}},
                    {{"type": "point", "position": [1, 3, 1], "intensity": {0}}})",
                                intensity),
                            .camera = "{}",
                            .render = R"("samples": 8)",
                            .other = R"("pedestal": true)"})) /
               float(intensity);
    };
    EXPECT_TRUE(near(lit(1024), lit(1.0 / 1024), 1e-4));
}

TEST_F(Transport, ABrightLampShowsInFullBehindGlass) {
    write("slab.obj", slab(-1, 1));
    const std::string block = fmt::format(R"({{"mesh": "slab.obj", "material": {}}})", glass(1.5));
    EXPECT_TRUE(
        near(seen({.objects = joined({block, backlight(100)}), .lights = darkness, .render = few}),
             Rgb(100 * through_pile({1, 1.5, 1})), 1));
}

TEST(Fireflies, AreSpreadWithoutLossAndOnlyIfIndirect) {
    Image image(20, 20);
    std::ranges::fill(image.pixels, Rgba{Rgb(0.1f), 1});
    image.at(5, 5).rgb = image.at(15, 15).rgb = {9, 5, 1};
    Raster<float> indirect(20, 20);
    indirect.at(5, 5) = 4 * 8.9f;
    const Rgb before = mean(image);
    spread_fireflies(image, indirect, 4);
    EXPECT_TRUE(near(mean(image), before, 1e-5));
    EXPECT_LT(image.at(5, 5).rgb.x, 1);
    EXPECT_EQ(image.at(15, 15).rgb.x, 9);
}

TEST_F(Transport, NoLightLeaksThroughAWall) {
    // Two compartments open toward the camera, and the lamp is deep in the right one.
    write("shelf.obj", box({-2, -1.1, -2}, {2, -1, 0}) + box({-2, 1, -2}, {2, 1.1, 0}) +
                           box({-2, -1, -2.1}, {2, 1, -2}) + box({0, -1, -2}, {0.01, 1, 0}));
    const Image image = render(
        {.shape = R"("mesh": "shelf.obj", "rotation": [0, 30, 0])",
         .material = R"({"model": "lambert", "color": 0.8})",
         .lights =
             R"({"type": "point", "position": [0, 0, -1.2]}, {"type": "ambient", "color": 0.001})",
         .camera = R"({"position": [2, 0, 3.4641], "target": [0, 0, 0], "fov": 25})",
         .render = R"("samples": 64)"});
    for (int y = 0; y < 50; ++y) {
        for (int x = 0; x < 22; ++x) ASSERT_LT(image.at(x, y).rgb.x, 0.001) << x << ", " << y;
    }
    EXPECT_GT(image.at(35, 25).rgb.x, 0.1);
}

TEST_F(Transport, APanePassesLightStraight) {
    const std::string pane = fmt::format(
        R"({{"shape": "plane", "position": [0, 2, 0], "material": {}}})",
        glass(1.5, R"(, "geometry_thin_walled": true, "transmission_color": [1, 0.5, 0])"));
    // With no bounce, the floor shows only what shadow rays bring.
    EXPECT_TRUE(near(seen({.objects = joined({white_floor, pane}),
                           .lights = sun_overhead,
                           .camera = low_camera,
                           .render = R"("samples": 1, "max_bounces": 0)"}),
                     Rgb(1, 0.5f, 0) * through_pile({1, 1.5, 1}), 0.002));
}

TEST_F(Transport, AnAreaLightIsCountedOnceThroughAPane) {
    const auto under = [](const std::string& objects) {
        return seen({.objects = objects,
                     .lights = R"({"type": "rect", "position": [0, 3, 0], "size": 4})",
                     .camera = low_camera,
                     .render = few});
    };
    const std::string air =
        fmt::format(R"({{"shape": "plane", "position": [0, 2.5, 0], "scale": 5, "material": {}}})",
                    glass(1, R"(, "geometry_thin_walled": true)"));
    EXPECT_TRUE(near(under(joined({white_floor, air})) / under(white_floor), Rgb(1), 0.01));
}

TEST_F(Transport, AMirrorShowsTheEnvironmentInFullDetail) {
    write_texture("stripes.exr", 2048, 64, [](int x, int /*y*/) { return Rgb(float(x / 4 % 2)); });
    const Image image = render(
        {.shape = facing_plane,
         .material =
             R"({"model": "openpbr", "base_metalness": 1, "base_color": 1, "specular_roughness": 0})",
         .lights = R"({"type": "environment", "image": "stripes.exr"})",
         .camera = R"({"position": [0, 0, 5], "target": [0, 0, 0], "fov": 4})",
         .render = few});
    const auto [low, high] =
        std::ranges::minmax(image.pixels, {}, [](const Rgba& pixel) { return pixel.rgb.x; });
    EXPECT_GT(high.rgb.x - low.rgb.x, 0.9);
}

TEST_F(Transport, SolidsTakeTheirIndexFromWhatSurroundsThem) {
    write("tank.obj", slab(-1, 1));
    write("inner.obj", slab(-0.5, 0.5, 1.5));
    write("overlapping.obj", slab(-2, -0.5, 1.5));
    write("touching.obj", slab(-2, -1, 1.5));
    const auto through = [](const char* second) {
        return seen({.objects = joined(
                         {fmt::format(R"({{"mesh": "tank.obj", "material": {}}})", glass(2)),
                          fmt::format(R"({{"mesh": "{}", "material": {}}})", second, glass(2.5)),
                          backlight()}),
                     .lights = darkness,
                     .render = few});
    };
    EXPECT_TRUE(near(through("inner.obj"), Rgb(through_pile({1, 2, 2.5, 2, 1})), 0.01));
    EXPECT_TRUE(near(through("overlapping.obj"), Rgb(through_pile({1, 2, 2.5, 1})), 0.01));
    EXPECT_TRUE(near(through("touching.obj"), Rgb(through_pile({1, 2, 2.5, 1})), 0.01));
}

TEST_F(Transport, OverlappingPartsOfOneMeshAreOneSolid) {
    write("parts.obj", slab(-1, 0.3) + slab(-0.3, 1, 1.9));
    const std::string parts =
        fmt::format(R"({{"mesh": "parts.obj", "material": {}}})",
                    glass(1.5, R"(, "transmission_color": 0.5, "transmission_depth": 1)"));
    EXPECT_TRUE(
        near(seen({.objects = joined({parts, backlight()}), .lights = darkness, .render = few}),
             Rgb(0.96f * 0.96f * 0.25f), 0.005));
}

TEST_F(Transport, LiquidAbsorbsOnTheWayBackFromAnObjectInIt) {
    write("tank.obj", slab(-1, 1));
    const std::string tank =
        fmt::format(R"({{"mesh": "tank.obj", "material": {}}})",
                    glass(1.01, R"(, "transmission_color": 0.5, "transmission_depth": 1)"));
    const std::string mirror = fmt::format(
        R"({{{}, "material": {{"model": "openpbr", "base_metalness": 1, "base_color": 1, "specular_roughness": 0}}}})",
        facing_plane);
    EXPECT_TRUE(near(seen({.objects = joined({tank, mirror}), .lights = furnace, .render = few}),
                     Rgb(0.25f), 0.005));
}

TEST_F(Transport, AnObjectUnderSkinLosesNoLight) {
    EXPECT_TRUE(near(
        seen({.objects =
                  R"({"shape": "sphere", "material": {"model": "openpbr", "subsurface_weight": 1,
                                 "subsurface_color": 1, "subsurface_radius": 0.5, "specular_weight": 0}},
                            {"shape": "sphere", "scale": 0.7, "material": {"model": "lambert", "color": 1}})",
              .lights = furnace,
              .render = few}),
        Rgb(1), 0.04));
}

TEST_F(Transport, SteepNormalMapsNeitherLoseNorAddLight) {
    write_texture("steep.exr", 1, 1, [](int /*x*/, int /*y*/) { return Rgb(0.9f, 0.5f, 0.8f); });
    EXPECT_TRUE(near(
        seen(
            {.shape = facing_plane,
             .material =
                 R"({"model": "openpbr", "base_metalness": 1, "base_color": 1, "specular_roughness": 0, "normal": "steep.exr"})",
             .lights = furnace,
             .render = R"("samples": 1, "max_bounces": 1)"}),
        Rgb(1), 0.01));
    EXPECT_TRUE(near(seen({.shape = facing_plane,
                           .material = R"({"model": "lambert", "color": 1, "normal": "steep.exr"})",
                           .render = few}),
                     Rgb(0.6f), 0.002));
}

TEST_F(Transport, FacesInOnePlaceShowTheRightOne) {
    const std::string corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";
    const auto shown = [&](const std::string& faces, const char* red) {
        write("card.obj", corners + faces);
        return seen(
            {.objects = fmt::format(
                 R"({{"mesh": "card.obj", "materials": {{"green": {{"model": "lambert", "color": [0, 1, 0]}},
                              "red": {{"model": "openpbr", "specular_weight": 0, "base_color": [1, 0, 0]{}}}}}}})",
                 red),
             .render = few});
    };
    const std::string red = "usemtl red\nf 1 2 3 4\n", green = "usemtl green\nf 1 2 3 4\n",
                      green_behind = "usemtl green\nf 4 3 2 1\n";
    for (const std::string& faces : {red + green_behind, green_behind + red})
        EXPECT_TRUE(near(shown(faces, ""), {1, 0, 0}, 0.002)) << faces;
    for (const std::string& faces : {red + green, green + red})
        EXPECT_TRUE(near(shown(faces, R"(, "geometry_opacity": 0.25)"), {0.25f, 0.75f, 0}, 0.01))
            << faces;
}

// A sphere of radiance L and radius r lights a white floor d below it to L (r / d)^2, and a small
// square of area A to L A / (pi d^2). Bounced rays would all but never find either.
TEST_F(Transport, SmallGlowingShapesAreSampledAsLights) {
    write("tile.obj", "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nf 1 2 3 4\n");
    for (const auto& [shape, expected] : {std::pair{R"("shape": "sphere")", 1.0f},
                                          {R"("shape": "plane")", 4 / pi},
                                          {R"("mesh": "tile.obj")", 4 / pi}}) {
        const std::string lamp = fmt::format(
            R"({{{}, "position": [0, 10, 0], "scale": 0.01, "material": {{"model": "openpbr",
                 "base_color": 0, "specular_weight": 0, "emission_luminance": 1e9}}}})",
            shape);
        EXPECT_TRUE(near(seen({.objects = joined({white_floor, lamp}),
                               .lights = darkness,
                               .camera = low_camera,
                               .render = R"("samples": 4)"}),
                         Rgb(expected), 0.02))
            << shape;
    }
}

TEST_F(Transport, AMirrorThrowsEachKindOfLight) {
    write_texture("sun.exr", 256, 128,
                  [](int x, int y) { return Rgb(x / 2 == 96 && y / 2 == 31 ? 500.0f : 0.0f); });
    // It turns light from +X down onto the origin, which that light only grazes.
    const std::string mirror =
        R"({"shape": "plane", "position": [0, 1, 0], "rotation": [0, 0, 45], "scale": 0.4,
        "material": {"model": "openpbr", "base_metalness": 1, "base_color": 1, "specular_roughness": 0}})";
    // A larger floor would show in the mirror.
    const std::string floor =
        R"({"shape": "plane", "scale": 0.5, "material": {"model": "lambert", "color": 1}})";
    const auto gain = [&](const char* light) {
        const auto lit = [&](const std::string& objects) {
            return render({.objects = objects,
                           .lights = light,
                           .camera = R"({"position": [0, 1, 4], "target": [0, 0, 0], "fov": 6})",
                           .render = few});
        };
        return (mean(lit(joined({floor, mirror})), 21) - mean(lit(floor), 21)).x;
    };
    EXPECT_NEAR(gain(R"({"type": "directional", "from": [1, 0, 0]})"), 1, 0.05);
    EXPECT_NEAR(gain(R"({"type": "point", "position": [3, 1, 0], "intensity": 16})"), 1, 0.05);
    EXPECT_NEAR(
        gain(
            R"({"type": "rect", "position": [3, 1, 0], "target": [0, 1, 0], "size": 0.1, "intensity": 5027})"),
        1, 0.05);
    // Four texels of (2 pi / 256)^2 steradians.
    EXPECT_NEAR(gain(R"({"type": "environment", "image": "sun.exr"})"),
                2000 * square(2 * pi / 256) / pi, 0.03);
}

/// A room with a thin wall in it, a sphere, and a light, in `random` places.
TestScene random_room(Random& random, double level) {
    const auto point = [&](double y) {
        return fmt::format("[{}, {}, {}]", random.between(-1.2, 1.2), y, random.between(-1.2, 0));
    };
    const std::string room =
        R"({"mesh": "room.obj", "material": {"model": "lambert", "color": [0.7, 0.6, 0.4]}})";
    const std::string wall = fmt::format(
        R"({{"shape": "plane", "position": {}, "rotation": [90, {}, 0], "material": {}}})",
        point(0), random.between(40, 140),
        random.pick<std::string>(
            {R"({"model": "lambert"})", glass(1.5, R"(, "geometry_thin_walled": true)")}));
    const std::string ball = fmt::format(
        R"({{"shape": "sphere", "position": {}, "scale": 0.4, "material": {}}})", point(-0.6),
        random.pick<std::string>({glass(1.5), R"({"model": "openpbr", "base_metalness": 1})",
                                  R"({"model": "openpbr", "specular_roughness": 0.5})"}));
    TestScene scene{.objects = joined({room, wall, ball}),
                    .lights = darkness,
                    .camera = R"({"position": [0, 0, 1.9], "target": [0, -0.3, 0], "fov": 60})"};
    if (random.one_in(2)) {
        scene.lights = fmt::format(R"({{"type": "{}", "position": {}, "intensity": {}}})",
                                   random.pick({"point", "rect"}), point(1.3), level);
    } else {
        scene.objects += fmt::format(
            R"(, {{"shape": "sphere", "position": {}, "scale": 0.3, "material": {{"model": "openpbr", "emission_luminance": {}}}}})",
            point(1.4), 1e4 * level);
    }
    return scene;
}

TEST_F(Transport, TheDefaultConvergesToExactInRandomRooms) {
    write("room.obj", box({-2, -1, -2}, {2, 2, 2}));
    for (uint32_t seed = 0; seed < seed_count(4); ++seed) {
        Random random(seed);
        TestScene scene = random_room(random, random.pick({1e-3, 1.0, 1e3}));
        scene.render = R"("samples": 32, "seed": 1, "exact": true)";
        const Image exact = resample(render(scene), 5, 5);
        const float level = mean(exact).x;
        const std::string adaptive =
            fmt::format(R"("error": 1.7, "samples": 96, "exposure": {})", std::log2(0.2f / level));
        for (const std::string& effort : {std::string(R"("samples": 96)"), adaptive}) {
            scene.render = effort;
            const Image usual = resample(render(scene), 5, 5);
            EXPECT_NEAR(mean(usual).x / level, 1, 0.03) << scene.json();
            for (size_t i = 0; i < exact.pixels.size(); ++i) {
                const float expected = exact.pixels[i].rgb.x;
                EXPECT_NEAR(usual.pixels[i].rgb.x, expected, 0.1 * expected + 0.02 * level)
                    << "patch " << i << " of " << scene.json();
            }
        }
    }
}

}  // namespace
}  // namespace matprev
