// What `test` lets through, and what it does not.

#include "image/paint.h"
#include "image/write.h"
#include "random.h"
#include "regression/gate.h"
#include "regression/gate_fixture.h"
#include "regression/significance.h"
#include "render/kernel.h"

namespace matprev {
namespace {

constexpr const char* glass =
    R"({"model": "openpbr", "transmission_weight": 1, "specular_roughness": 0, "specular_ior": 1.5})";
constexpr const char* steel = R"({"model": "openpbr", "base_metalness": 1, "base_color": 0.6,
    "specular_roughness": 0.3, "specular_roughness_anisotropy": 0.9})";
constexpr const char* wax = R"({"model": "openpbr", "subsurface_weight": 1, "subsurface_color": 0.8,
    "specular_roughness": 0.3})";

class Sensitivity : public GateFixture {
protected:
    static void approve(const std::string& material, const std::string& options = {}) {
        write("looks/a.json", material);
        establish(small + options);
    }

    static std::string status(const std::string& options = {}) {
        return Json::parse(matprev("test looks --references refs --json" + (small + options)).out)
            .at("status");
    }

    /// Makes the reference look like one of another build, whose noise has nothing to do with
    /// this one's.
    static void disown(std::initializer_list<std::string> attributes = {"matprev.renderer"}) {
        std::string bytes = read_bytes("refs/a.exr");
        bytes.at(bytes.find('0', bytes.find("\"seed\""))) = '7';
        for (const std::string& attribute : attributes) bytes.at(bytes.find(attribute)) = 'x';
        write("refs/a.exr", bytes);
    }

    static void paint_skin(float grey) {
        write_texture("looks/skin.exr", 2, 2, [&](int /*x*/, int /*y*/) { return Rgb(grey); });
    }

    static constexpr const char* small = " --size 16 ";
};

TEST_F(Sensitivity, SmallChangesToGlassFailUnderAnySeed) {
    approve(glass);
    EXPECT_EQ(status("--seed 1"), "passed");
    EXPECT_EQ(status("--seed 2 --set transmission_color=0.98"), "changed");
    EXPECT_EQ(status("--seed 3 --set specular_ior=1.55"), "changed");
}

TEST_F(Sensitivity, SmallChangesToMetalAndWaxFail) {
    for (const auto& [material, color] :
         {std::pair(steel, "base_color=0.588"), std::pair(wax, "subsurface_color=0.784")}) {
        approve(material);
        EXPECT_EQ(status(std::string("--set ") + color), "changed");
        EXPECT_EQ(status("--set specular_roughness=0.33"), "changed");
    }
}

TEST_F(Sensitivity, EveryInstructionSetPassesOnlyWhatIsUnchanged) {
    approve(glass);
    for (const std::string& isa : supported_isas()) {
        EXPECT_EQ(status("--set coat_color=0.5 --isa " + isa), "passed");
        EXPECT_EQ(status("--set transmission_color=0.98 --isa " + isa), "changed");
    }
}

TEST_F(Sensitivity, AReferenceOfAnotherBuildStillTellsChangesFromNoise) {
    approve(glass);
    disown({"matprev.renderer", "matprev.fingerprint"});
    EXPECT_EQ(status(), "passed");
    EXPECT_EQ(status("--set coat_color=0.5"), "passed");
    EXPECT_EQ(status("--set transmission_color=0.98"), "changed");
    EXPECT_EQ(status("--set specular_ior=1.55"), "changed");
}

TEST_F(Sensitivity, WhatNoiseCouldHideDoesNotPass) {
    paint_skin(0.3f);
    approve(
        R"({"model": "openpbr", "base_metalness": 1, "specular_roughness": {"texture": "skin.exr"}})");
    paint_skin(0.305f);
    EXPECT_EQ(status(), "changed");
    disown();
    EXPECT_TRUE(mentions(test(1, small).at("message"), {"noise could hide"}));
    EXPECT_EQ(status(), "inconclusive");
    ASSERT_EQ(matprev("approve report").status, 0);
    EXPECT_EQ(status(), "passed");
}

TEST_F(Sensitivity, AFileThatOnlyMovedIsNoChange) {
    paint_skin(0.5f);
    approve(R"({"model": "lambert", "color": {"texture": "skin.exr"}})");
    disown();
    fs::create_directory("looks/maps");
    fs::rename("looks/skin.exr", "looks/maps/skin.exr");
    EXPECT_EQ(status("--set color.texture=looks/maps/skin.exr"), "passed");
}

// As if the renderer had come to reflect 2% more, under the same inputs and random numbers.
TEST_F(Sensitivity, AChangeOfTheRendererFailsFarBelowTheNoise) {
    Random random(1);
    const auto noisy = [&] {
        Image image(48, 48);
        for (Rgba& pixel : image.pixels) pixel = {Rgb(float(random.between(0.1, 1.1))), 1};
        return image;
    };
    const Image error = paint(48, 48, [](float /*u*/, float /*v*/) { return Rgb(0.29f); });
    const Estimate reference{noisy(), error};
    Estimate brighter = reference;
    for (Rgba& pixel : brighter.mean.pixels) pixel.rgb = pixel.rgb * 1.02f;
    const Verdict verdict = compare_estimates(reference, brighter, 1e-4);
    EXPECT_FALSE(verdict.passed);
    EXPECT_GT(mean(heat_map(verdict, error)).x, 0.5);

    const Image smooth = paint(48, 48, [](float /*u*/, float /*v*/) { return Rgb(0.6f); });
    for (int trial = 0; trial < 10; ++trial) {
        EXPECT_TRUE(compare_estimates(reference, {noisy(), error}, 1e-4).passed);
        EXPECT_TRUE(compare_estimates({smooth, Image(48, 48)}, {noisy(), error}, 1e-4).passed);
    }
}

TEST_F(Sensitivity, AnEditedReferenceIsNotTakenForTheSameRender) {
    approve(steel);
    StoredImage stored = read_image("refs/a.exr");
    const Image noise = read_image("refs/a.exr", "noise").image;
    for (Rgba& pixel : stored.image.pixels) pixel.rgb = pixel.rgb * 1.02f;
    write_image("refs/a.exr", stored.image, stored.metadata, {{"noise", &noise}});
    EXPECT_EQ(status(), "changed");
}

TEST_F(Sensitivity, ExposureAndViewAreChanges) {
    approve(R"({"model": "lambert"})");
    EXPECT_EQ(status("--set render.exposure=0.1"), "changed");
    EXPECT_EQ(status("--set render.view=filmic"), "changed");
    EXPECT_EQ(status("--set render.exposure=0 --set render.view=standard"), "passed");
}

TEST_F(Sensitivity, AnEditedOcioConfigIsAChange) {
    const auto write_config = [](double gamma) {
        write("look.ocio", fmt::format(R"(ocio_profile_version: 1
roles: {{default: linear, scene_linear: linear}}
displays: {{sRGB: [!<View> {{name: Plain, colorspace: shown}}]}}
colorspaces:
  - !<ColorSpace> {{name: linear}}
  - !<ColorSpace> {{name: shown, to_reference: !<ExponentTransform> {{value: [{0}, {0}, {0}, 1]}}}}
)",
                                       gamma));
    };
    const std::string view = "--set render.ocio.config=look.ocio --set render.ocio.input=linear";
    write_config(2.2);
    approve(R"({"model": "lambert"})", view);
    EXPECT_EQ(status(view), "passed");
    write_config(2.4);
    EXPECT_EQ(status(view), "changed");
}

TEST_F(Sensitivity, APassSaysWhichInputsChanged) {
    approve(R"({"model": "openpbr"})");
    const Outcome run = matprev(
        fmt::format("test looks --references refs --junit out.xml --set coat_color=0.5 {}", small));
    EXPECT_EQ(run.status, 0);
    EXPECT_TRUE(mentions(run.out, {"passed", "coat_color: not set -> 0.5"}));
    EXPECT_TRUE(mentions(read_bytes("out.xml"), {"coat_color: not set"}));
}

TEST_F(Sensitivity, AnUnchangedCaseTakesOnePass) {
    approve(R"({"model": "lambert"})");
    Renderer renderer;
    Listener listener;
    int further_passes = 0;
    listener.on_progress = [&](Progress progress) { further_passes += progress.share < 1 ? 1 : 0; };
    const std::vector<Override> size{{"", "render.width", "16"}, {"", "render.height", "16"}};
    EXPECT_TRUE(matprev::test(renderer, {{"looks"}, {}, size, "refs", {}, {}}, listener).passed());
    EXPECT_EQ(further_passes, 0);
}

}  // namespace
}  // namespace matprev
