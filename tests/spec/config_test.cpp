#include "base/frame_names.h"
#include "fixture.h"
#include "spec/render_settings.h"

namespace matprev {
namespace {

struct Config : Workspace {
    static MaterialSpec material_in(const fs::path& file,
                                    const std::vector<Override>& overrides = {}) {
        return load(file, overrides)
            .scene.objects.at(0)
            .material.value_or(MaterialSpec(models(), "unlit"));
    }

    static std::string fault_in(std::string_view text,
                                const std::vector<Override>& overrides = {}) {
        write("in.json", text);
        return error_of([&] { load("in.json", overrides); });
    }
};

TEST_F(Config, ColoursHaveFourSpellings) {
    const auto color = [&](const char* value) {
        write("in.json", fmt::format(R"({{"model": "lambert", "color": {}}})", value));
        return material_in("in.json")["color"].constant;
    };
    EXPECT_TRUE(near(color("[1.059, 0.5, 0]"), {1.059f, 0.5f, 0}, 0));
    EXPECT_TRUE(near(color("0.25"), Rgb(0.25f), 0));
    EXPECT_TRUE(near(color(R"("#FF8000")"), {1, 0.21586f, 0}, 1e-5));
    EXPECT_TRUE(near(color(R"({"srgb": [1, 0.5, 0]})"), {1, 0.21404f, 0}, 1e-5));
}

TEST_F(Config, AByteOrderMarkCommentsAndCrLfAreAccepted) {
    write("in.json",
          "\xEF\xBB\xBF// Jade\r\n{\"model\": \"phong\", /* tight */ \"gloss\": 90}\r\n");
    EXPECT_EQ(material_in("in.json")["gloss"].constant.x, 90);
}

TEST_F(Config, ExtendsKeepsPathsRelativeToTheirOwnFile) {
    write(
        "base/base.json",
        R"({"model": "phong", "gloss": 5, "specular": 0.5, "color": {"texture": "maps\\a.png"}})");
    write("in.json", R"({"extends": "base/base.json", "gloss": 7})");
    MaterialSpec material = material_in("in.json", {{"--set", "color.tiling", "[2, 3]"}});
    EXPECT_EQ(material["gloss"].constant.x, 7);
    EXPECT_EQ(material["specular"].constant.x, 0.5);
    const TextureSpec texture = material["color"].texture.value_or(TextureSpec());
    EXPECT_EQ(texture.file, "base/maps/a.png");
    EXPECT_EQ(texture.tiling.y, 3);
}

TEST_F(Config, SetReachesIntoAMaterialFileAndTheDefaultLights) {
    write("m.json", R"({"model": "phong"})");
    write("in.json", R"({"objects": [{"shape": "sphere", "material": "m.json"}]})");
    EXPECT_EQ(
        material_in("in.json", {{"--set", "objects.0.material.gloss", "9"}})["gloss"].constant.x,
        9);
    EXPECT_EQ(load("m.json", {{"--set", "lights.0.intensity", "3"}}).scene.lights.back().intensity,
              3);
    EXPECT_TRUE(mentions(fault_in(R"({"objects": []})", {{"--set x", "objects.2.scale", "1"}}),
                         {"--set x", "no item \"2\""}));
}

TEST_F(Config, AllFaultsAreReportedWithPlaceValueAndRemedy) {
    const std::string message = fault_in(
        "{\n\"model\": \"blinn_phong\",\n\"glos\": 3,\n\"color\": [0, 180, 0],\n\"gain\": "
        "\"2\"\n}");
    EXPECT_TRUE(mentions(message, {"in.json:3: /glos: blinn_phong has no such parameter",
                                   "did you mean \"gloss\"? (a number from 1 to 4096, default 20)",
                                   "in.json:4: /color/1: 180 is far above 1",
                                   "in.json:5: /gain: found \"2\"", "a number from 0 to 16"}));
}

TEST_F(Config, EachKindOfFaultNamesItsCause) {
    const std::vector<std::pair<std::string, std::string_view>> cases{
        {"", "the file is empty"},
        {"[1]", "expected an object"},
        {"{}", "names no lighting model"},
        {"{\"model\": \"phong\",\n}", "in.json:1: not valid JSON: a comma follows"},
        {R"({"model": "phong"} {})", "expected end of input"},
        {R"({"model": "phong", "gloss": 1e999})", "overflow"},
        {std::string("\xFF\xFE{\0}\0", 6), "UTF-8"},
        {"{\"description\": \"caf\xE9\"}", "not UTF-8"},
        {"{'model': 'phong'}", "straight double quotes"},
        {"{\u201cmodel\u201d: 1}", "straight double quotes"},
        {R"({model: "phong"})", "keys must be in double quotes"},
        {R"({"gloss": NaN})", "not a finite number"},
        {R"({"gloss": .5})", "as in 0.5"},
        {R"({"normalized": True})", "lower case"},
        {R"({"normal": "C:\users\jo.png"})", "write paths with /"},
        {std::string(100000, '['), "nested more than"},
        {R"({"model": "phong", "gloss": 3, "gloss": 4})", "/gloss: this key appears twice"},
        {R"({"model": "BlinnPhong"})", "did you mean \"blinn_phong\"?"},
        {R"({"model": "lambert", "color": [1, 1, 1, 1]})", "found a list of 4"},
        {R"({"model": "lambert", "color": "#ffe0"})", R"({"texture": "file.png"})"},
        {R"({"model": "lambert", "normal": "maps\new.png"})", "write paths with /"},
        {R"({"extends": "in.json"})", "extends itself"},
        {R"({"extends": "gone.json"})", "in.json:1: /extends: gone.json: cannot read"},
        {R"({"objects": [{}]})", "/objects/0: the object has no shape or mesh"},
        {R"({"objects": [{"shape": "sphere", "scale": [1, 0, 1]}]})", "a scale of 0"},
        {R"({"objects": [], "light": []})", "did you mean \"lights\"?"},
        {R"({"objects": [], "lights": [{"type": "point"}]})", "add \"position\""},
        {R"({"objects": [], "render": {"samples": 1.5}})", "a whole number from 1"},
        {R"({"objects": [], "render": {"width": 4294967297}})", "from 1 to 16384"},
        {R"({"objects": [], "render": {"color_space": "gamma"}})", "gamma needs forward shading"},
        {R"({"objects": [], "camera": {"position": [1, 1, 1], "target": [1, 1, 1]}})",
         "at its own target"},
    };
    for (const auto& [text, cause] : cases)
        EXPECT_TRUE(mentions(fault_in(text), {"in.json", cause}));
}

TEST_F(Config, RecordedSettingsCanBeReadBack) {
    auto settings = SceneSpec().render;
    settings.seed = 4000000000;
    settings.shading = Shading::forward;
    settings.background = Background::color;
    settings.background_color = {0.1f, 0.2f, 0.3f};
    write("in.json", fmt::format(R"({{"objects": [], "render": {}}})", to_json(settings)));
    EXPECT_EQ(to_json(load("in.json").scene.render), to_json(settings));
}

TEST(Frames, RangesAreClippedWithAWarning) {
    Warnings warnings;
    EXPECT_EQ(select_frames("", 3, warnings), (std::vector{1, 2, 3}));
    EXPECT_EQ(select_frames("9, 2-3,3", 72, warnings), (std::vector{2, 3, 9}));
    EXPECT_TRUE(warnings.empty());
    EXPECT_EQ(select_frames("71-80", 72, warnings), (std::vector{71, 72}));
    EXPECT_EQ(warnings.size(), 1);
    for (const char* bad : {"0-3", "5-2", "a", "1-", "1,,2", "73", "1-99999999999"}) {
        EXPECT_TRUE(
            mentions(error_of([&] { select_frames(bad, 72, warnings); }), {"--range", bad}));
    }
}

TEST(Frames, TheLastRunOfHashesInTheNameIsTheNumber) {
    EXPECT_EQ(frame_path("take #1/a#b_###.png", 7), "take #1/a#b_007.png");
    EXPECT_EQ(frame_path("#.exr", 120), "120.exr");
}

}  // namespace
}  // namespace matprev
