// `test`, `approve` and their reports.

#include <sys/resource.h>

#include <pugixml.hpp>

#include "image/read.h"
#include "image/write.h"
#include "regression/gate_fixture.h"
#include "render/kernel.h"

namespace matprev {
namespace {

class Gate : public GateFixture {
protected:
    void SetUp() override {
        Workspace::SetUp();
        write("looks/clay.json", R"({"model": "lambert", "color": [0.6, 0.3, 0.2]})");
        write("looks/shiny/jade.json", R"({"model": "phong", "color": 0.2, "gloss": 30})");
    }
};

TEST_F(Gate, NothingPassesOrIsWrittenWithoutApproval) {
    EXPECT_EQ(test(1).at("summary"), "0 passed, 2 new");
    EXPECT_FALSE(fs::exists("refs"));
    fs::create_directory("empty");
    EXPECT_TRUE(test(2, "", "empty").contains("error"));
    EXPECT_TRUE(test(2, "", "gone.json").contains("error"));
    write("other/clay.json", R"({"model": "unlit"})");
    EXPECT_TRUE(mentions(test(1, "--size 4", "looks other").at("cases").dump(),
                         {"looks/clay", "other/clay"}));
}

TEST_F(Gate, NoisePassesAndSmallChangesFail) {
    establish();
    for (const char* options : {"--seed 0", "--seed 1", "--seed 4 --samples 512"}) test(0, options);
    test(0, "--seed 3 --isa " + supported_isas().back());
    EXPECT_EQ(test(1, "--seed 5 --set color=[0.612,0.306,0.204]", "looks/clay.json").at("status"),
              "changed");
    write("looks/shiny/jade.json", R"({"model": "phong", "color": 0.2, "gloss": 33})");
    EXPECT_EQ(test(1, "--seed 6").at("cases").at(0).at("changes"),
              Json::parse(R"([{"key": "gloss", "before": "30", "after": "33"}])"));
}

TEST_F(Gate, AReferenceOnAnEarlierStageIsToldFromAChangedMaterial) {
    write("own/floor.json",
          R"({"objects": [{"shape": "plane"}], "lights": [{"type": "ambient"}]})");
    const auto message = [](const std::string& input, const Metadata& metadata) {
        write_image(("refs" / fs::path(input).stem()).string() + ".exr", Image(8, 8), metadata);
        return test(1, "--size 8", input).at("cases").dump();
    };
    fs::create_directory("refs");
    const Metadata earlier{{"matprev.version", "0.2.0"}};
    EXPECT_TRUE(mentions(message("looks/clay.json", earlier), {"stage"}));
    EXPECT_FALSE(mentions(message("own/floor.json", earlier), {"stage"}));
    EXPECT_FALSE(mentions(message("looks/clay.json", {}), {"stage"}));

    establish("--size 8");
    write("looks/clay.json", R"({"model": "lambert"})");
    EXPECT_FALSE(mentions(test(1, "--size 8").at("cases").dump(), {"stage"}));
}

TEST_F(Gate, AnEditedTextureIsFoundAndNamed) {
    const auto paint = [](float spot) {
        write_texture("looks/skin.exr", 32, 32,
                      [&](int x, int y) { return Rgb(x / 2 == 7 && y / 2 == 7 ? spot : 0.5f); });
    };
    write("looks/clay.json", R"({"model": "lambert", "color": {"texture": "skin.exr"}})");
    paint(0.5f);
    establish("--shape sphere");
    paint(0.4f);
    const Json worst = test(1, "--shape sphere --seed 1").at("cases").at(0);
    EXPECT_EQ(worst.at("status"), "changed");
    EXPECT_EQ(worst.at("changes").at(0).at("key"), "content of skin.exr");
}

TEST_F(Gate, NewMissingChangedAndBrokenCasesAreToldApart) {
    write("looks/retired.json", R"({"model": "unlit"})");
    write("looks/broken.json", R"({"model": "unlit"})");
    establish();
    fs::rename("looks/retired.json", "looks/fresh.json");
    write("looks/broken.json", R"({"model": "fong"})");
    write("looks/clay.json", R"({"model": "lambert"})");
    std::string order;
    const Json report = test(1, "--junit out.xml");
    for (const Json& one : report.at("cases"))
        order += fmt::format("{}={} ", std::string(one.at("name")), std::string(one.at("status")));
    EXPECT_EQ(order, "broken=error clay=changed retired=missing fresh=new shiny/jade=passed ");
    EXPECT_TRUE(
        mentions(read_text("out.xml", 1), {R"(tests="5" failures="3" errors="1")",
                                           "name=\"retired\">\n      <failure type=\"missing\""}));
}

TEST_F(Gate, AFaultWhileRenderingIsOneCase) {
    write("looks/endless.shader", R"(Shader "E" { SubShader { Pass { CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        struct V { float4 pos : SV_POSITION; float2 uv : TEXCOORD0; };
        V vert(float4 p : POSITION, float2 uv : TEXCOORD0) { V o = {UnityObjectToClipPos(p), uv}; return o; }
        float4 frag(V i) : SV_Target { float x = i.uv.x; while (x >= 0) x = frac(x + 0.3); return x; }
        ENDCG } } })");
    write("looks/endless.json", R"({"model": "shader", "file": "endless.shader"})");
    const Json report = test(1, "--size 4 --junit out.xml");
    EXPECT_EQ(report.at("summary"), "0 passed, 2 new, 1 error");
    EXPECT_TRUE(mentions(report.at("message"), {"does not end"}));
    EXPECT_TRUE(mentions(read_bytes("out.xml"), {R"(errors="1")"}));
    EXPECT_EQ(matprev("approve report").out,
              "approved refs/clay.exr\napproved refs/shiny/jade.exr\n");
}

TEST_F(Gate, ATimeLimitOrNoiseTargetAddsNoSamples) {
    const auto samples = [](const std::string& options) {
        const std::string candidate = test(1, "--size 2 " + options, "looks/clay.json")
                                          .at("cases")
                                          .at(0)
                                          .at("frames")
                                          .at(0)
                                          .at("files")
                                          .at("candidate");
        return Json::parse(read_image("report/" + candidate).metadata.at("matprev.settings"))
            .at("samples");
    };
    EXPECT_EQ(samples("--set render.time_limit=1"), 256);
    EXPECT_EQ(samples("--set render.noise=2"), 256);
    EXPECT_EQ(samples("--set render.time_limit=1 --samples 512"), 512);
}

TEST_F(Gate, AManifestInAFolderIsNoCase) {
    write("looks/library.json", R"({"materials": ["clay.json"]})");
    write("looks/typo.json", R"({"colour": 1})");
    const Outcome run = matprev("test looks --references refs --size 4");
    EXPECT_TRUE(mentions(run.out, {"0 passed, 2 new\n"}));
    EXPECT_TRUE(mentions(run.err, {"typo.json: not tested"}));
    EXPECT_FALSE(mentions(run.err, {"library.json"}));
}

TEST_F(Gate, NamesThatAreNotUtf8SurviveApproval) {
    write("looks/caf\xE9.json", R"({"model": "unlit"})");
    const std::string command =
        "test looks --references r\xE9"
        "fs --report report --size 4";
    EXPECT_EQ(matprev(command).status, 1);
    EXPECT_EQ(matprev("approve report").status, 0);
    EXPECT_TRUE(
        fs::exists("r\xE9"
                   "fs/caf\xE9.exr"));
    EXPECT_EQ(matprev(command).status, 0);
}

TEST_F(Gate, ApproveClearsWhatAKilledRunLeft) {
    test(1, "--size 4", "looks/clay.json");
    write("refs/shiny/.matprev-0badc0de.part", "half an image");
    write("refs/shiny/mine.part", "not ours");
    ASSERT_EQ(matprev("approve report").status, 0);
    EXPECT_FALSE(fs::exists("refs/shiny/.matprev-0badc0de.part"));
    EXPECT_TRUE(fs::exists("refs/shiny/mine.part"));
}

// The address sanitizer holds on to freed memory.
#ifndef __SANITIZE_ADDRESS__
TEST_F(Gate, MemoryDoesNotGrowWithTheReportedCases) {
    const auto peak_kilobytes = [](int cases) {
        for (int i = 0; i < cases; ++i)
            write(fmt::format("looks/m{}.json", i), R"({"model": "lambert"})");
        test(1, "--size 2 --threads 1");
        rusage usage{};
        getrusage(RUSAGE_CHILDREN, &usage);
        return usage.ru_maxrss;
    };
    const auto few = peak_kilobytes(8);
    EXPECT_LT(peak_kilobytes(80) - few, 10'000);
}
#endif

TEST_F(Gate, ATurntableIsComparedFrameByFrame) {
    establish("--frames 3");
    test(0, "--frames 3 --seed 1");
    fs::remove("refs/clay/0002.exr");
    EXPECT_EQ(test(1, "--frames 3").at("cases").at(0).at("frames").at(1).at("status"), "new");
    EXPECT_EQ(test(1, "--frames 2").at("cases").at(0).at("frames").at(2).at("status"), "missing");
}

TEST_F(Gate, APlainImageIsComparedByFlipOverTheObjects) {
    ASSERT_EQ(
        matprev("render looks/clay.json --size 40 --samples 256 --seed 9 -o refs/clay.png").status,
        0);
    EXPECT_TRUE(mentions(test(0, "", "looks/clay.json").at("message"), {"FLIP"}));
    test(1, "--set color=[0.7,0.3,0.2]", "looks/clay.json");
    test(0, "--set color=[0.7,0.3,0.2] --threshold 0.5", "looks/clay.json");
}

TEST_F(Gate, ApprovePromotesExactlyWhatWasShown) {
    const std::string candidate =
        test(1).at("cases").at(1).at("frames").at(0).at("files").at("candidate");
    write("looks/shiny/jade.json", R"({"model": "unlit"})");
    EXPECT_EQ(matprev("approve report --only 'dull/*'").status, 2);
    EXPECT_EQ(matprev("approve report --only 'shiny/*'").out, "approved refs/shiny/jade.exr\n");
    EXPECT_EQ(read_bytes("refs/shiny/jade.exr"), read_bytes("report/" + candidate));
    EXPECT_FALSE(fs::exists("refs/clay.exr"));
}

TEST_F(Gate, ApproveChangesNothingIfAnythingIsAmiss) {
    const std::string candidate =
        test(1).at("cases").at(1).at("frames").at(0).at("files").at("candidate");
    const auto refusal = [] {
        const Outcome run = matprev("approve report");
        EXPECT_EQ(run.status, 2);
        EXPECT_FALSE(fs::exists("refs/clay.exr"));
        return run.err;
    };
    write("refs/shiny/jade.exr", "approved by someone else meanwhile");
    EXPECT_TRUE(mentions(refusal(), {"not the reference that the report compared with"}));
    write("report/" + candidate, "damaged");
    EXPECT_TRUE(mentions(refusal(), {"not the render that the report shows"}));
    ASSERT_EQ(shell("sed -i 's|shiny/jade|../jade|' report/report.json").status, 0);
    EXPECT_TRUE(mentions(refusal(), {"leads out of"}));
}

TEST_F(Gate, AReportNeverReplacesOtherFiles) {
    write("report/index.html", "my page");
    EXPECT_TRUE(mentions(test(2).at("error"), {"holds other files"}));
    EXPECT_EQ(read_text("report/index.html", 1), "my page");
}

TEST_F(Gate, ATextureIsNeverTakenForAReference) {
    write_texture("refs/clay.exr", 1, 1, [](int, int) { return Rgb(1); });
    write("looks/clay.json", R"({"model": "unlit", "color": {"texture": "../refs/clay.exr"}})");
    EXPECT_TRUE(mentions(test(1, "", "looks/clay.json").at("message"), {"among the references"}));
}

TEST_F(Gate, ThePageWorksInABrowserAndNamesStayText) {
    if (shell("command -v chromium").status != 0) GTEST_SKIP() << "chromium is not installed";
    const std::string name = "<!--<script><img src=x onerror=alert(1)> & \"\xFF";
    write("looks/" + name + ".json", R"({"model": "unlit"})");
    establish("--frames 2");
    write("looks/clay.json", R"({"model": "lambert", "color": 0.1})");
    test(1, "--frames 2 --junit out.xml");
    pugi::xml_document junit;
    ASSERT_TRUE(junit.load_file("out.xml"));
    EXPECT_TRUE(junit.find_node([](pugi::xml_node test) {
        return test.attribute("name").value() ==
               std::string("<!--<script><img src=x onerror=alert(1)> & \"\uFFFD");
    }));

    write("report/driven.html", read_text("report/index.html", 1) + "<script>" +
                                    read_text(SOURCE_DIR "/tests/regression/drive_report.js", 1) +
                                    "</script>");
    const Outcome run = shell(
        "chromium --headless --no-sandbox --disable-gpu --user-data-dir=profile "
        "--window-size=1000,700 "
        "--virtual-time-budget=20000 --dump-dom report/driven.html");
    EXPECT_TRUE(mentions(run.out, {"<title>all checks passed</title>"}));
}

}  // namespace
}  // namespace matprev
