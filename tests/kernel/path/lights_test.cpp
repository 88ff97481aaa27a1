#include "fixture.h"

namespace matprev {
namespace {

struct Lights : Workspace {
    static Image lit_by(const std::string& lights, const std::string& settings = {}) {
        return render({.shape = facing_plane, .lights = lights, .render = settings});
    }

    /// Red, green and blue rise toward +X, +Y and +Z.
    static void write_axes() {
        write_texture("axes.exr", 128, 64, [](int x, int y) {
            const float longitude = (float(x) + 0.5f) / 64 * pi,
                        polar = (float(y) + 0.5f) / 64 * pi;
            return Rgb(1 - sin(polar) * sin(longitude), 1 + cos(polar),
                       1 + sin(polar) * cos(longitude));
        });
    }
};

TEST_F(Lights, UnitsAreUnitys) {
    EXPECT_TRUE(
        near(at(lit_by(R"({"type": "directional", "from": [0, 0, 7]})"), 0, 0), Rgb(1), 1e-5));
    EXPECT_TRUE(
        near(at(lit_by(R"({"type": "point", "position": [0, 0, 1]})"), 0, 0), Rgb(1), 0.004));
    EXPECT_TRUE(
        near(at(lit_by(R"({"type": "point", "position": [0, 0, 2], "intensity": 2})"), 0, 0),
             Rgb(0.5f), 0.001));
}

TEST_F(Lights, ASpotIsAPointLightWithinItsCone) {
    const Image spot =
        lit_by(R"({"type": "spot", "position": [0, 0, 1], "angle": 70, "inner_angle": 40})");
    const Image point = lit_by(R"({"type": "point", "position": [0, 0, 1]})");
    EXPECT_TRUE(near(at(spot, 0.25, 0), at(point, 0.25, 0), 1e-3));
    EXPECT_NEAR(at(spot, 0.5, 0).x / at(point, 0.5, 0).x, 0.55, 0.25);
    EXPECT_EQ(at(spot, 0.75, 0).x, 0);
}

TEST_F(Lights, ARectGivesItsFormFactorFromOneSide) {
    // A square of side 2, seen from a distance of 1 along its axis.
    const auto form_factor = float(4 / pi * sqrt(0.5) * std::atan(sqrt(0.5)));
    const Image image =
        lit_by(R"({"type": "rect", "position": [0, 0, 1], "size": 2})", R"("samples": 1024)");
    EXPECT_TRUE(near(mean(image, 24), Rgb(form_factor), 0.003));
    EXPECT_EQ(mean(lit_by(R"({"type": "rect", "position": [0, 0, 1], "target": [0, 0, 2]})")).x, 0);
}

TEST_F(Lights, ManyLightsAddUp) {
    std::string lights = R"({"type": "ambient", "color": 0.1})";
    for (int i = 0; i < 30; ++i) {
        lights += fmt::format(
            R"(, {{"type": "directional", "from": [0, 0, 1], "color": [{}, 0.01, 0]}})", 0.001 * i);
    }
    EXPECT_TRUE(near(mean(lit_by(lights), 10), {0.535f, 0.4f, 0.1f}, 0.002));
}

TEST_F(Lights, AmbientIsAnEnvironmentThatTheCameraDoesNotSee) {
    const Image image =
        lit_by(R"({"type": "ambient", "color": 0.25}, {"type": "environment", "color": 0.5})");
    EXPECT_TRUE(near(at(image, 0, 0), Rgb(0.75f), 1e-4));
    EXPECT_TRUE(near(image.at(0, 0).rgb, Rgb(0.5f), 1e-6));
}

TEST_F(Lights, AnEnvironmentHasTheDocumentedAxesAndTurnsAnticlockwise) {
    write_axes();
    const auto seen = [&](const char* target, int rotation) {
        return mean(render(
            {.shape = R"("shape": "sphere", "position": [9, 9, 9])",
             .lights = fmt::format(
                 R"({{"type": "environment", "image": "axes.exr", "rotation": {}}})", rotation),
             .camera =
                 fmt::format(R"({{"position": [0, 0, 0], "target": {}, "fov": 5}})", target)}));
    };
    EXPECT_TRUE(near(seen("[1, 0, 0]", 0), {2, 1, 1}, 0.01));
    EXPECT_TRUE(near(seen("[0, 1, 0]", 0), {1, 2, 1}, 0.01));
    EXPECT_TRUE(near(seen("[0, 0, -1]", 0), {1, 1, 0}, 0.01));
    EXPECT_TRUE(near(seen("[1, 0, 0]", 90), {1, 1, 2}, 0.01));
}

// Radiance 1 + d.a shows as 1 + 2/3 n.a on a white Lambert surface.
TEST_F(Lights, AnEnvironmentGivesItsIrradianceUnderBothShadings) {
    write_axes();
    for (const char* shading : {R"("shading": "path")", R"("shading": "forward")"}) {
        const Image image = lit_by(
            R"({"type": "environment", "image": "axes.exr", "rotation": -90, "intensity": 3})",
            shading);
        EXPECT_TRUE(near(mean(image, 10), {5, 3, 3}, 0.02)) << shading;
    }
}

TEST_F(Lights, ATinySunIsFoundWithLittleNoise) {
    constexpr float radiance = 1e5f;
    write_texture("sun.exr", 1024, 512,
                  [](int x, int y) { return Rgb(x == 0 && y == 256 ? radiance : 0); });
    const Image image = lit_by(R"({"type": "environment", "image": "sun.exr"})", R"("samples": 4)");
    for (const double x : {-0.5, 0.0, 0.5})
        EXPECT_TRUE(near(at(image, x, 0), Rgb(radiance * square(pi / 512) / pi), 0.002));
}

TEST_F(Lights, AShadowAngleSoftensTheEdge) {
    const Image image =
        render({.objects = fmt::format(
                    R"({{{0}}}, {{{0}, "position": [-10, 0, 2000], "scale": 10}})", facing_plane),
                .lights = R"({"type": "directional", "from": [0, 0, 1], "shadow_angle": 0.03})",
                .render = R"("max_bounces": 0, "samples": 1024)"});
    EXPECT_EQ(at(image, -0.7, 0).x, 0);
    EXPECT_NEAR(at(image, -0.15, 0).x + at(image, 0.1, 0).x, 0.8, 0.03);
    EXPECT_NEAR(at(image, 0.1, 0).x, 0.52, 0.03);
    EXPECT_NEAR(at(image, 0.7, 0).x, 0.8, 1e-4);
}

}  // namespace
}  // namespace matprev
