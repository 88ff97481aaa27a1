// The program, run as a user runs it.

#include <OpenImageIO/imageio.h>

#include <nlohmann/json.hpp>

#include "fixture.h"
#include "image/read.h"

namespace matprev {
namespace {

using Json = nlohmann::json;

class CommandLine : public Workspace {
protected:
    void SetUp() override {
        Workspace::SetUp();
        write("jade.json", R"({"model": "blinn_phong", "color": "#2f8f74"})");
    }

    static std::vector<std::string> names_in(const fs::path& folder) {
        std::vector<std::string> names;
        for (const auto& entry : fs::directory_iterator(folder))
            names.push_back(entry.path().filename());
        std::ranges::sort(names);
        return names;
    }

    static OIIO::ImageSpec spec_of(const std::string& file) {
        return OIIO::ImageInput::open(file)->spec();
    }
};

TEST_F(CommandLine, ThreeTypedNumbersNeedNoBrackets) {
    write("red.json", R"({"model": "lambert"})");
    EXPECT_EQ(load("red.json", {{"--set", "color", "1, 0.5,0"}}).values.at("color"), "[1, 0.5, 0]");
    EXPECT_TRUE(
        mentions(error_of([] { load("red.json", {{"--set", "gain", "1,5"}}); }), {"\"1,5\""}));
}

TEST_F(CommandLine, RenderWritesTaggedImagesAndOneJsonObject) {
    const Outcome run = matprev(
        "render jade.json -o 'new földer/a.png' -o a.exr --size 40x30 --seed 7 --samples 8 --json "
        "--quiet");
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(run.err, "");
    EXPECT_GT(Json::parse(run.out).at("render_seconds"), 0);
    for (const char* file : {"new földer/a.png", "a.exr"}) {
        const OIIO::ImageSpec spec = spec_of(file);
        EXPECT_EQ(std::tuple(spec.width, spec.height, spec.alpha_channel), std::tuple(40, 30, 3));
        EXPECT_EQ(spec.get_string_attribute("matprev.seed"), "7");
        EXPECT_EQ(spec.get_string_attribute("matprev.version"), MATPREV_VERSION);
        EXPECT_EQ(
            Json::parse(std::string(spec.get_string_attribute("matprev.settings"))).at("samples"),
            8);
    }
    EXPECT_EQ(shell("grep -q sRGB 'new földer/a.png' && grep -q chromaticities a.exr").status, 0);
}

TEST_F(CommandLine, PngIsSrgbWithStraightAlphaAndExrIsLinearAndPremultiplied) {
    write("edge.json",
          TestScene{.shape = fmt::format(R"({}, "position": [0.025, 0, 0])", facing_plane),
                    .material = R"({"model": "unlit", "color": [1, 0.18, 90]})",
                    .render = R"("background": "transparent")"}
              .json());
    ASSERT_EQ(matprev("render edge.json -o a.png -o a.exr").status, 0);
    const Rgba png = read_image("a.png").image.at(5, 25) * 255,
               exr = read_image("a.exr").image.at(5, 25);
    EXPECT_TRUE(near(png.rgb, {255, 118, 255}, 0.01));
    EXPECT_NEAR(png.alpha, 128, 0.01);
    EXPECT_TRUE(near(exr.rgb, {0.5f, 0.09f, 45}, 1e-4));
    EXPECT_EQ(exr.alpha, 0.5);
}

TEST_F(CommandLine, AFrameIsTheSameAloneAndInItsSequence) {
    const Outcome all = matprev("turntable jade.json --size 32 --frames 4 -o all/f_####.exr");
    ASSERT_EQ(all.status, 0) << all.err;
    EXPECT_TRUE(mentions(all.err, {"wrote all/f_0004.exr\n"}));
    EXPECT_EQ(all.err.find('\r'), std::string::npos);
    EXPECT_EQ(names_in("all"),
              (std::vector<std::string>{"f_0001.exr", "f_0002.exr", "f_0003.exr", "f_0004.exr"}));
    EXPECT_EQ(spec_of("all/f_0004.exr").get_string_attribute("matprev.degrees"), "270");

    const Outcome last =
        matprev("turntable jade.json --size 32 --frames 4 --range 4-9 --threads 3 -o one/#.exr");
    EXPECT_TRUE(mentions(last.err, {"warning: --range 4-9"}));
    EXPECT_TRUE(read_image("one/4.exr").image.pixels == read_image("all/f_0004.exr").image.pixels);
    EXPECT_FALSE(read_image("one/4.exr").image.pixels == read_image("all/f_0001.exr").image.pixels);
}

TEST_F(CommandLine, EachStageOptionChangesThePicture) {
    write("tetra.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 3 4\n");
    write_texture("sky.exr", 8, 4, [](int x, int) { return Rgb(float(x) / 8); });
    std::vector<std::string> options{"--shape sphere", "--mesh tetra.obj --smooth", "--env sky.exr",
                                     "--set color=[1,0,0] --set gloss=4"};
    for (const Preset& preset : presets().subspan(1))
        options.push_back(fmt::format("--env {}", preset.name));
    ASSERT_EQ(matprev("render jade.json --size 32 -o usual.exr").status, 0);
    for (const std::string& option : options) {
        ASSERT_EQ(matprev(fmt::format("render {} -o other.exr jade.json --size 32", option)).status,
                  0)
            << option;
        EXPECT_GT(levels_between(read_image("usual.exr").image, read_image("other.exr").image), 5)
            << option;
    }
}

TEST_F(CommandLine, ATerminalGetsAProgressBar) {
    const Outcome run = shell("script -qec \"'" BINARY_DIR
                              "/bin/matprev' render jade.json --size 32 "
                              "-o a.png\" /dev/null </dev/null");
    EXPECT_EQ(run.status, 0);
    EXPECT_TRUE(mentions(run.out, {"\r[", " left", "rendered a.png"}));
}

TEST_F(CommandLine, BadUsageExitsWithTwoAndWritesNothing) {
    const std::vector<std::pair<std::string, std::string_view>> cases{
        {"", "turntable"},
        {"rendr", "did you mean \"render\"?"},
        {"render jade.json", "--output is required"},
        {"render jade.json -o out/a.png --sample 3", "did you mean \"--samples\"?"},
        {"render gone.json -o out/a.png", "gone.json: cannot read"},
        {"render jade.json -o out/a.jpg", ".png or .exr"},
        {"render jade.json -o jade.json/a.png", "jade.json/a.png: cannot write"},
        {"render jade.json -o out/a.png --size 0x4", "--size 0x4: found 0"},
        {"render jade.json -o out/a.png --samples many", "--samples: found \"many\""},
        {"render jade.json -o out/a.png --set glos=3", "did you mean \"gloss\"?"},
        {"render jade.json -o out/a.png --env sunet", "did you mean \"sunset\"?"},
        {"render jade.json -o out/a.png --isa mmx", "baseline"},
        {"turntable jade.json -o out/a.png", "####"},
        {"models fong", "did you mean \"phong\"?"},
    };
    for (const auto& [arguments, cause] : cases) {
        const Outcome run = matprev(arguments);
        EXPECT_EQ(run.status, 2) << arguments;
        EXPECT_TRUE(mentions(run.err, {cause}));
        EXPECT_FALSE(fs::exists("out"));
    }
}

TEST_F(CommandLine, AnInputIsNeverOverwritten) {
    write_texture("skin.png", 1, 1, [](int, int) { return Rgb(1); });
    write("skin.json", R"({"model": "lambert", "color": {"texture": "skin.png"}})");
    EXPECT_EQ(matprev("render skin.json -o ./skin.png").status, 2);
    EXPECT_EQ(spec_of("skin.png").width, 1);
}

TEST_F(CommandLine, CheckMeasuresAMeshAndReportsEveryBadFile) {
    write("one.obj", "v 0 0 0\nv 3 0 0\nv 0 2 0\nf 1 2 3\n");
    const Json report = Json::parse(matprev("check one.obj --json").out);
    EXPECT_EQ(report.at("triangles"), 1);
    EXPECT_NEAR(report.at("area"), 3, 1e-5);

    write_texture("cut.jpg", 64, 64, [](int x, int y) { return Rgb(float(x * y % 7) / 7); });
    fs::resize_file("cut.jpg", fs::file_size("cut.jpg") / 2);
    write("cut.json", R"({"model": "lambert", "color": {"texture": "cut.jpg"}})");
    const Outcome run = matprev("check cut.json jade.json gone.json");
    EXPECT_EQ(run.status, 2);
    EXPECT_EQ(run.out, "jade.json: ok\n");
    EXPECT_TRUE(
        mentions(run.err, {"cut.jpg: cannot read the image", "cut.json:1: /color", "gone.json"}));
}

TEST_F(CommandLine, ModelsAndTheSchemaListEveryParameter) {
    const Json schema = Json::parse(matprev("models --schema").out);
    for (size_t i = 0; i < models().size(); ++i) {
        const ModelInfo& model = models()[i];
        const std::string text = matprev(fmt::format("models {}", model.text.name)).out;
        for (const ParamInfo& parameter : model.parameters) {
            EXPECT_TRUE(mentions(text, {model.text.formula, parameter.name, parameter.help}));
            if (parameter.kind == ParamKind::direction) continue;  // Its default is no map.
            const Json& fallback = schema.at("anyOf")
                                       .at(i)
                                       .at("properties")
                                       .at(std::string(parameter.name))
                                       .at("default");
            write("in.json", Json{{"model", model.text.name}, {parameter.name, fallback}}.dump());
            EXPECT_EQ(error_of([] { load("in.json"); }), "no error");
        }
    }
}

}  // namespace
}  // namespace matprev
