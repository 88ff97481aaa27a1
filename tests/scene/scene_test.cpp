// Geometry, framing and the turntable.

#include "fixture.h"

namespace matprev {
namespace {

using Stagecraft = Workspace;

TEST_F(Stagecraft, ThePictureIsTheSameAtAnyScaleAndDistanceFromTheOrigin) {
    const auto picture = [&](double scale, double away) {
        const auto point = [&](double x, double y, double z) {
            return fmt::format("[{}, {}, {}]", away + scale * x, away + scale * y, scale * z);
        };
        return render(
            {.objects = fmt::format(
                 R"({{"shape": "ball", "scale": {0}, "position": {1}}}, {{"shape": "sphere", "scale": {0}, "position": {2}}},
                                                 {{"shape": "plane", "scale": {3}, "rotation": [3, 20, 0], "position": {4}}})",
                 scale, point(-1, 1, 0), point(1, 1, 0), 1000 * scale, point(0, -0.1, 0)),
             .lights = fmt::format(R"({{"type": "point", "position": {}, "intensity": {}}})",
                                   point(3, 4, 3), 20 * square(scale)),
             .camera =
                 fmt::format(R"({{"position": {}, "target": {}}})", point(0, 3, 8), point(0, 1, 0)),
             .render = R"("exact": true)"});
    };
    const Image usual = picture(1, 0);
    EXPECT_GT(mean(usual).x, 0.1);
    for (const auto& [scale, away] : {std::pair(1e-6, 0.0), {1e6, 0.0}, {1.0, 1e8}}) {
        EXPECT_LT(levels_between(usual, picture(scale, away)), 0.3) << scale << " at " << away;
    }
}

TEST_F(Stagecraft, AHugeTiltedMeshDoesNotShadowItself) {
    write("floor.obj", "v -3e4 -1e4 1e4\nv 3e4 -1e4 1e4\nv 0 2e4 -2e4\nf 1 2 3\n");
    const Image image = render({.shape = R"("mesh": "floor.obj")",
                                .camera = R"({"position": [0, 0, 3], "target": [0, 0, 0]})"});
    EXPECT_TRUE(near(mean(image), Rgb(sqrt(0.5f)), 1e-4));
}

TEST_F(Stagecraft, NoLightLeaksIntoAClosedMesh) {
    const Image image =
        render({.shape = R"("shape": "sphere", "segments": 40)",
                .lights = furnace,
                .camera = R"({"position": [0, 0, 0.3], "target": [0, 1, 0], "fov": 120})"});
    EXPECT_EQ(mean(image).x, 0);
}

TEST_F(Stagecraft, NoRaySlipsBetweenTriangles) {
    // A black ball hides a glowing one, and the view is full of the sharp triangles at its pole.
    for (const auto& [segments, distance, samples] :
         {std::tuple{256, 3, 1024}, {256, 250, 1024}, {256, 3, 16}}) {
        const Image image = render(
            {.objects = fmt::format(R"({{"shape": "sphere", "segments": {}, "rotation": [90, 0, 0],
                    "material": {{"model": "unlit", "color": 0}}}},
                   {{"shape": "sphere", "scale": 0.9, "material": {{"model": "unlit"}}}})",
                                    segments),
             .camera = fmt::format(R"({{"position": [{}, 0, {}], "target": [0, 0, 1], "fov": {}}})",
                                   0.3 * distance, distance, 3.0 / distance),
             .render = fmt::format(R"("samples": {}, "max_bounces": 0)", samples)});
        EXPECT_EQ(mean(image).x, 0) << segments << " " << distance << " " << samples;
    }
}

TEST_F(Stagecraft, NoRaySlipsBetweenSlivers) {
    // From inside a cone, at the rim of its base. The second one's triangles are too thin to widen.
    for (const int sides : {360, 2000}) {
        std::string mesh = "v 0 0 -1\n", base = "f";
        for (int i = 0; i < sides; ++i) {
            const double angle = radians(360.0 * i / sides);
            mesh += fmt::format("v {} {} 0\nf 1 {} {}\n", cos(angle), sin(angle), i + 2,
                                (i + 1) % sides + 2);
            base += fmt::format(" {}", i + 2);
        }
        write("cone.obj", mesh + base);
        const Image image = render(
            {.shape = R"("mesh": "cone.obj")",
             .material = R"({"model": "unlit", "color": 0})",
             .lights = furnace,
             .camera = R"({"position": [0.2, 0.1, -0.5], "target": [-0.8, 0.6, 0], "fov": 0.3})",
             .render = R"("samples": 64)"});
        EXPECT_EQ(mean(image).x, 0) << sides;
    }
}

TEST_F(Stagecraft, ManyObjectsShowAndShadowAsOneMeshOfThemDoes) {
    std::string objects, mesh;
    for (int i = 0; i < 40; ++i) {
        const Double3 at(0.17 * sqrt(i) * cos(2.4 * i), 0.17 * sqrt(i) * sin(2.4 * i),
                         0.3 * (i % 5));
        objects += fmt::format(
            R"({}{{{}, "position": [{}, {}, {}], "scale": 0.2}})", i > 0 ? "," : "",
            i % 2 == 0 ? facing_plane : R"("mesh": "square.obj")", at.x, at.y, at.z + 1e-3 * i);
        for (const auto& [x, y] : {std::pair{-0.2, -0.2}, {0.2, -0.2}, {0.2, 0.2}, {-0.2, 0.2}})
            mesh += fmt::format("v {} {} {}\n", at.x + x, at.y + y, at.z + 1e-3 * i);
        mesh += "f -4 -3 -2 -1\n";
    }
    write("square.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n");
    write("all.obj", mesh);
    const auto show = [](const std::string& list) {
        return render({.objects = list,
                       .lights = R"({"type": "directional", "from": [1, 1, 2]})",
                       .camera = R"({"position": [1, 0, 6], "target": [0, 0, 0]})",
                       .render = R"("samples": 64, "max_bounces": 2)"});
    };
    const Image many = show(objects);
    EXPECT_GT(mean(many).x, 0.1);
    EXPECT_LT(levels_between(many, show(R"({"mesh": "all.obj"})")), 0.5);
}

TEST_F(Stagecraft, ACoarseSmoothMeshHasNoFacetsAtItsTerminator) {
    TestScene scene{.shape = R"("shape": "sphere", "segments": 12)",
                    .lights = R"({"type": "directional", "from": [1, 0.4, 0.25]})",
                    .render = R"("max_bounces": 0, "exact": true)"};
    const Image shadowed = render(scene);
    scene.render += R"(, "shading": "forward")";
    EXPECT_LT(levels_between(shadowed, render(scene)), 0.5);
}

TEST_F(Stagecraft, SurfacesAreTwoSidedWhicheverWayTheyWind) {
    for (const char* face : {"f 1 2 3", "f 3 2 1", "f 1//1 2//1 3//1", "f 3//1 2//1 1//1"}) {
        write("face.obj", fmt::format("v -2 -2 0\nv 2 -2 0\nv 0 2 0\nvn 0 0 -1\n{}\n", face));
        EXPECT_TRUE(near(at(render({.shape = R"("mesh": "face.obj")"}), 0, 0), Rgb(1), 1e-5))
            << face;
    }
}

TEST_F(Stagecraft, AMeshTakesItsMtlUnlessToldOtherwise) {
    write("pair.mtl", "newmtl left\nKd 0.5 0 0\nnewmtl right\nKd 0 0.5 0\n");
    write("pair.obj",
          "mtllib pair.mtl\nv -1 -1 0\nv 0 -1 0\nv 0 1 0\nv 1 -1 0\nusemtl left\nf 1 2 3\nusemtl "
          "right\nf 2 4 3\n");
    const auto sum_of_sides = [&](const char* members) {
        const Image image =
            render({.objects = fmt::format(R"({{"mesh": "pair.obj"{}}})", members)});
        return at(image, -0.3, -0.5) + at(image, 0.3, -0.5) * 2;
    };
    EXPECT_TRUE(near(sum_of_sides(""), {0.5f, 1, 0}, 1e-5));
    EXPECT_TRUE(
        near(sum_of_sides(R"(, "materials": {"right": {"model": "unlit", "color": [0, 0, 1]}})"),
             {0.5f, 0, 2}, 1e-5));
    EXPECT_TRUE(
        near(sum_of_sides(R"(, "material": {"model": "lambert", "color": 0.1})"), Rgb(0.3f), 1e-5));
}

TEST_F(Stagecraft, EachSpinTurnsAnticlockwiseSeenFromAbove) {
    const auto quarter_turn = [&](const char* spin, const char* shape) {
        return render(
            {.shape = shape, .other = fmt::format(R"("turntable": {{"spin": "{}"}})", spin)}, 90);
    };
    const char* in_front = R"("shape": "sphere", "position": [0, 0, 0.8], "scale": 0.3)";
    EXPECT_GT(at(quarter_turn("object", in_front), 0.8, 0).x, 0.9);
    EXPECT_GT(at(quarter_turn("camera", in_front), -1, 0).x, 0.5);
    EXPECT_NEAR(at(quarter_turn("lights", R"("shape": "sphere")"), 0.5, 0).x, 0.525, 0.002);
    EXPECT_GT(
        at(quarter_turn(
               "object",
               R"("shape": "sphere", "position": [0, 0, 0.8], "scale": 0.3, "backdrop": true)"),
           0, 0)
            .x,
        0.9);
}

TEST_F(Stagecraft, AutomaticFramingIsTightAndCutsNothingOff) {
    write("plank.obj", "v 100 5 50\nv 120 5 53\nv 120 7 53\nv 100 9 50\nf 1 2 3 4\n");
    write(
        "scene.json",
        R"({"objects": [{"mesh": "plank.obj"}], "render": {"samples": 4, "background": "transparent"}})");
    for (const auto& [width, height] : {std::pair(60, 150), {200, 40}}) {
        int nearest_edge = width;
        for (int degrees = 0; degrees < 360; degrees += 20) {
            const Image image = render_file("scene.json",
                                            {{"", "render.width", std::to_string(width)},
                                             {"", "render.height", std::to_string(height)}},
                                            degrees);
            for (int i = 0; i < width * height; ++i) {
                const int x = i % width, y = i / width;
                if (image.at(x, y).alpha > 0)
                    nearest_edge = min({nearest_edge, x, y, width - 1 - x, height - 1 - y});
            }
        }
        EXPECT_GE(nearest_edge, 1);
        EXPECT_LE(nearest_edge, 4);
    }
}

TEST_F(Stagecraft, TheStudioShowsAPlainSphereTurning) {
    write("plain.json", R"({"model": "lambert"})");
    const std::vector<Override> small{
        {"", "objects.0.shape", "sphere"}, {"", "render.width", "96"}, {"", "render.height", "96"}};
    EXPECT_GT(
        levels_between(render_file("plain.json", small, 0), render_file("plain.json", small, 180)),
        0.5);
}

TEST_F(Stagecraft, EveryFilterIsCentredAndHasItsOwnWidth) {
    write("scene.json", TestScene{.shape = facing_plane,
                                  .render = R"("samples": 1024, "background": "transparent")"}
                            .json());
    // The plane's edge lies between two pixels, so the outer one gets the filter's tail.
    for (const auto& [filter, tail] :
         {std::pair("box", 0.0), {"tent", 0.125}, {"gaussian", 0.103}}) {
        const Image image = render_file("scene.json", {{"", "render.filter", filter}});
        EXPECT_NEAR(image.at(4, 25).alpha, tail, 0.005) << filter;
        EXPECT_NEAR(image.at(25, 44).alpha, 1 - tail, 0.005) << filter;
    }
}

}  // namespace
}  // namespace matprev
