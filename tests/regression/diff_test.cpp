#include <nlohmann/json.hpp>

#include "fixture.h"
#include "image/paint.h"
#include "image/write.h"
#include "regression/metrics.h"
#include "render/kernel.h"

namespace matprev {
namespace {

using Json = nlohmann::json;

/// Waves of every frequency, over a range of `stops`.
Image waves(float phase, float stops) {
    return paint(150, 70, [&](float u, float v) {
        const Rgb color(sin(90 * u * u + phase), sin(40 * v * u), cos(9 * v + phase));
        return (color * 0.45f + Rgb(0.5f)) * std::exp2(stops * u);
    });
}

Image flat(const Rgba& pixel) {
    return generate(64, 64, [&](int /*x*/, int /*y*/) { return pixel; });
}

struct Diff : Workspace {
    static Json diff(const std::string& arguments, int status) {
        const Outcome run = matprev("diff --json " + arguments);
        EXPECT_EQ(run.status, status) << arguments << "\n" << run.out << run.err;
        return Json::parse(run.out);
    }

    static Verdict compare(const Image& reference, const Image& test,
                           const Criteria& criteria = {}) {
        return compare_images(*load_kernel().api, {reference}, {test}, criteria);
    }

    /// Passes only if no metric lets the pair through.
    static testing::AssertionResult always_fails(const Image& a, const Image& b,
                                                 std::string_view cause = {}) {
        for (const Metric metric : {Metric::flip, Metric::rmse, Metric::max}) {
            for (const Verdict& verdict : {compare(a, b, {metric}), compare(b, a, {metric})}) {
                if (verdict.passed || !mentions(verdict.message, {cause}))
                    return testing::AssertionFailure() << verdict.message;
            }
        }
        return testing::AssertionSuccess();
    }
};

// The expected values are those of NVIDIA's flip-evaluator 1.7 on the same files.
TEST_F(Diff, FlipAgreesWithNvidiasOnEveryKernel) {
    write_image("a.png", waves(0, 0));
    write_image("b.png", waves(0.4f, 0));
    write_image("a.exr", waves(0, 8));
    write_image("b.exr", waves(0.4f, 7.5f));
    for (const std::string& isa : supported_isas()) {
        EXPECT_NEAR(diff("a.png b.png --isa " + isa, 1).at("value"), 0.346485, 1e-4);
        EXPECT_NEAR(diff("a.exr b.exr --isa " + isa, 1).at("value"), 0.380305, 1e-4);
        EXPECT_EQ(diff("a.exr a.exr --isa " + isa, 0).at("value"), 0);
    }
}

TEST_F(Diff, SimpleMetricsMatchHandComputedValues) {
    Image test = flat({Rgb(0.5f), 1});
    test.at(3, 4).rgb = Rgb(1.14f);
    write_image("a.exr", flat({Rgb(0.5f), 1}));
    write_image("b.exr", test);
    const Json rmse = diff("a.exr b.exr --metric rmse", 1);
    EXPECT_NEAR(rmse.at("value"), 0.01, 1e-6);
    EXPECT_NEAR(rmse.at("psnr"), 40, 1e-3);
    diff("a.exr b.exr --metric rmse --threshold .011", 0);
    EXPECT_NEAR(diff("a.exr b.exr --metric max --allow 0.02 -o heat.png", 1).at("value"), 0.64,
                1e-6);
    diff("a.exr b.exr --metric max --allow 0.03%", 0);

    const Image heat = read_image("heat.png").image;
    EXPECT_GT(heat.at(3, 4).rgb.x, 0.9);
    EXPECT_EQ(heat.at(4, 4).rgb.x, 0);
}

TEST_F(Diff, AFaintChangeShowsInTheHeatMap) {
    write_image("a.png", flat({Rgb(0.5f), 1}));
    write_image("b.png", generate(64, 64, [](int x, int /*y*/) {
                    return Rgba{Rgb(x < 32 ? 0.5f : 0.51f), 1};
                }));
    diff("a.png b.png -o heat.png", 0);
    const Image heat = read_image("heat.png").image;
    EXPECT_GT(heat.at(60, 9).rgb.x, 0.9);
    EXPECT_LT(heat.at(3, 9).rgb.x, 0.1);
}

TEST_F(Diff, AnExrEqualsItsOwnPng) {
    Image image = waves(0, 2);
    image.at(9, 9) = image.at(9, 9) * 0.3f;
    write_image("a.exr", image);
    write_image("a.png", image);
    EXPECT_LT(diff("a.exr a.png --metric max", 0).at("value"), 1e-6);
    EXPECT_LT(diff("a.png a.exr", 0).at("value"), 1e-4);
}

TEST_F(Diff, NanInfinityAndOtherSizesFailUnderEveryMetric) {
    const Image good = flat({Rgb(1), 1});
    for (const Rgba& pixel : {Rgba{{1, std::nanf(""), 1}, 1}, Rgba{Rgb(1), infinity}}) {
        Image bad = good;
        bad.at(5, 6) = pixel;
        EXPECT_TRUE(always_fails(good, bad, "NaN or infinity in 1 of its pixels, first at (5, 6)"));
        EXPECT_TRUE(always_fails(bad, bad, "NaN"));
    }
    EXPECT_TRUE(always_fails(good, waves(0, 0), "the sizes differ"));
}

TEST_F(Diff, ABlackReferenceMatchesOnlyBlack) {
    EXPECT_TRUE(always_fails(flat({Rgb(0), 1}), flat({Rgb(0.01f), 1})));
    EXPECT_TRUE(compare(flat({Rgb(0), 1}), flat({Rgb(0), 1})).passed);
}

TEST_F(Diff, AlphaCounts) { EXPECT_TRUE(always_fails(flat({Rgb(0), 1}), flat({Rgb(0), 0.5f}))); }

TEST_F(Diff, ASmallFaultFailsByDefaultThoughTheMeanIsLow) {
    Image test = flat({Rgb(0.2f), 1});
    for (int i = 0; i < 36; ++i) test.at(20 + i % 6, 20 + i / 6).rgb = {1, 0, 1};
    const Verdict verdict = compare(flat({Rgb(0.2f), 1}), test);
    EXPECT_LT(verdict.measures.at("flip"), 0.03);
    EXPECT_FALSE(verdict.passed);
    EXPECT_TRUE(compare(flat({Rgb(0.2f), 1}), test, {.threshold = 0.03}).passed);
}

TEST_F(Diff, TheBackgroundDoesNotDiluteTheScore) {
    const auto corner = [](float grey, float background_alpha) {
        return generate(64, 64, [&](int x, int y) {
            return x < 8 && y < 8 ? Rgba{Rgb(grey), 1} : Rgba{Rgb(0), background_alpha};
        });
    };
    const Image mask = corner(1, 1), nothing = flat({Rgb(0), 1});
    EXPECT_NEAR(compare(corner(0.5f, 1), corner(0.9f, 1), {Metric::rmse}).measures.at("rmse"), 0.05,
                1e-6);
    EXPECT_NEAR(
        compare(corner(0.5f, 1), corner(0.9f, 1), {Metric::rmse, {}, 0, &mask}).measures.at("rmse"),
        0.4, 1e-6);
    EXPECT_NEAR(compare(corner(0.5f, 0), corner(0.9f, 0), {Metric::rmse}).measures.at("rmse"),
                0.4 * sqrt(0.75), 1e-6);
    EXPECT_TRUE(mentions(error_of([&] { compare(mask, nothing, {.mask = &nothing}); }),
                         {"selects no pixels"}));
}

TEST_F(Diff, FoldersAndSequencesTellEachKindOfFailureApart) {
    for (const char* folder : {"a", "b", "none"}) fs::create_directory(folder);
    for (const char* file : {"a/same.png", "b/same.exr", "a/gone.png", "b/extra.png", "a/cut.png",
                             "a/f_0001.png", "a/f_0002.png", "b/f_0001.png"}) {
        write_image(file, flat({Rgb(0.5f), 1}));
    }
    write_image("b/f_0002.png", flat({Rgb(0.9f), 1}));
    write("b/cut.png", "not an image");
    const Json folders = diff("a b", 1);
    EXPECT_EQ(folders.at("summary"), "1 passed, 1 new, 1 missing, 1 changed, 1 error");
    EXPECT_EQ(folders.at("cases").at(1).at("name"), "f_####.png");

    EXPECT_EQ(diff("a/f_####.png b/f_####.png", 1).at("cases").at(0).at("frames").size(), 2);
    diff("a/f_####.png a/f_####.png", 0);
    for (const char* arguments : {"none none", "a/x_#.png b/x_#.png", "a/cut.png b/cut.png",
                                  "a/same.png b", "a/same.png a/gone.png -o a/same.png"}) {
        EXPECT_TRUE(diff(arguments, 2).contains("error"));
    }
}

}  // namespace
}  // namespace matprev
