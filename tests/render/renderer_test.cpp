#include "render/renderer.h"

#include "fixture.h"

namespace matprev {
namespace {

using Rendering = Workspace;

Request tiny() {
    return {"in.json", {}, {{"", "render.width", "24"}, {"", "render.height", "24"}}};
}

TEST_F(Rendering, SettingAMaterialsValueKeepsTheSceneAndEqualsAFreshLoad) {
    write("in.json", R"({"model": "phong"})");
    Renderer renderer;
    renderer.load(tiny());
    const auto bvh = [&] { return renderer.scene().frame(0).view().objects[0].mesh.bvh; };
    const Scene* const scene = &renderer.scene();
    const auto* const first_bvh = bvh();

    const Override red{"--set", "color", "[0.8, 0.1, 0.1]"};
    renderer.set(red);
    EXPECT_EQ(&renderer.scene(), scene);
    EXPECT_EQ(bvh(), first_bvh);

    for (const Override& change :
         {red, {"--set", "model", "vertex_phong"}, {"--set", "camera.azimuth", "40"}}) {
        renderer.set(change);
        Renderer fresh;
        fresh.load(renderer.request());
        EXPECT_TRUE(renderer.render().image.pixels == fresh.render().image.pixels) << change.path;
    }
}

TEST_F(Rendering, AFaultKeepsWhatWasLoadedAndRecordsWhatWasMissed) {
    write("in.json", R"({"model": "unlit", "color": 0.5})");
    Renderer renderer;
    renderer.load(tiny());
    const Image before = renderer.render().image;
    EXPECT_FALSE(renderer.is_outdated());

    const Override textured{"--set", "color", R"({"texture": "Maps/Skin.exr"})"};
    EXPECT_TRUE(mentions(error_of([&] { renderer.set(textured); }), {"Skin.exr"}));
    EXPECT_TRUE(renderer.render().image.pixels == before.pixels);
    write("unrelated.txt", "");
    EXPECT_FALSE(renderer.is_outdated());
    write_texture("maps/skin.exr", 1, 1, [](int, int) { return Rgb(0.25f); });
    EXPECT_TRUE(renderer.is_outdated());
    renderer.set(textured);
    EXPECT_TRUE(near(renderer.render().image.at(12, 10).rgb, Rgb(0.25f), 1e-5));
}

TEST_F(Rendering, AStopCancelsTheRender) {
    write("in.json", R"({"model": "lambert"})");
    Renderer renderer;
    renderer.load(tiny());
    std::stop_source stop;
    EXPECT_THROW(renderer.render(1, stop.get_token(), [&](double) { stop.request_stop(); }),
                 Cancelled);
}

}  // namespace
}  // namespace matprev
