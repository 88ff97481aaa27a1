// What must not change the picture: threads, instruction sets and shortcuts.

#include "fixture.h"
#include "render/kernel.h"
#include "render/threads.h"

namespace matprev {
namespace {

struct Render : Workspace {
    /// Uses every kind of shape, light and texture.
    static TestScene busy_scene(std::string_view model, const std::string& settings) {
        write_texture("waves.exr", 32, 32, [](int x, int y) {
            return Rgb(0.5f + 0.3f * sin(float(x)), 0.5f + 0.3f * sin(float(y)), 0.9f);
        });
        const std::string material = fmt::format(
            R"({{"model": "{}", "{}": {{"texture": "waves.exr", "tiling": 4}}, "normal": "waves.exr"}})",
            model, model == "openpbr" ? "base_color" : "color");
        return {
            .objects = fmt::format(
                R"({{"shape": "ball", "material": {0}}}, {{"shape": "sphere", "position": [1.5, -0.5, 0], "scale": 0.5, "material": {0}}})",
                material),
            .lights =
                R"({"type": "environment", "preset": "studio"}, {"type": "spot", "position": [2, 3, 3], "intensity": 5},
                             {"type": "rect", "position": [-3, 1, 2], "size": 2})",
            .camera = "{}",
            .render = settings,
            .other = R"("pedestal": true)"};
    }
};

TEST_F(Render, InstructionSetsAgreeOnEveryModel) {
    for (const ModelInfo& model : models()) {
        for (const char* settings :
             {R"("exact": true)",
              R"("exact": true, "shading": "forward", "color_space": "gamma")"}) {
            const TestScene scene = busy_scene(model.text.name, settings);
            const Image baseline = render(scene, 0, "baseline");
            for (const std::string& isa : supported_isas()) {
                EXPECT_LT(levels_between(baseline, render(scene, 0, isa)), 0.1)
                    << model.text.name << " on " << isa;
            }
        }
    }
}

TEST_F(Render, TheThreadCountChangesNoPixel) {
    const TestScene scene = busy_scene("blinn_phong", R"("samples": 21)");
    const Image usual = render(scene);
    for (const int threads : {1, 2, 7}) {
        run_with_threads(threads,
                         [&] { EXPECT_TRUE(render(scene).pixels == usual.pixels) << threads; });
    }
}

TEST_F(Render, NoiseKeepsFallingWithMoreSamples) {
    double previous = 255;
    for (const int samples : {1, 4, 16, 64, 256}) {
        const auto with_seed = [&](int seed) {
            return render(
                busy_scene("phong", fmt::format(R"("samples": {}, "seed": {})", samples, seed)));
        };
        const double noise = levels_between(with_seed(1), with_seed(2));
        EXPECT_GT(noise, 0);
        EXPECT_LT(noise, 0.6 * previous) << samples;
        previous = noise;
    }
}

TEST_F(Render, ShortcutsConvergeToTheExactPicture) {
    const Image exact = render(busy_scene("blinn_phong", R"("samples": 1024, "exact": true)"));
    EXPECT_LT(
        levels_between(exact, render(busy_scene("blinn_phong", R"("samples": 256, "seed": 1)")), 5),
        0.6);
}

TEST(Threads, AContainersQuotaIsRoundedUp) {
    EXPECT_EQ(cores_in_quota("150000 100000"), 2);
    EXPECT_EQ(cores_in_quota("max 100000"), 0);
    EXPECT_EQ(cores_in_quota("-1 100000"), 0);
    EXPECT_EQ(cores_in_quota(""), 0);
}

}  // namespace
}  // namespace matprev
