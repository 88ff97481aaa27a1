// The shadow catcher and the reference balls.

#include "fixture.h"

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

}  // namespace
}  // namespace matprev
