// `compare`, and `diff` on materials.

#include <nlohmann/json.hpp>

#include "fixture.h"
#include "image/labelled_sheet.h"
#include "image/read.h"

namespace matprev {
namespace {

class Compare : public Workspace {
protected:
    void SetUp() override {
        Workspace::SetUp();
        write("red.json", R"({"model": "unlit", "color": [0.25, 0, 0]})");
        write("blue.json", R"({"model": "unlit", "color": [0, 0, 0.25]})");
    }

    static nlohmann::json run(const std::string& arguments, int status = 0) {
        const Outcome outcome = matprev(arguments + " --json");
        EXPECT_EQ(outcome.status, status) << arguments << "\n" << outcome.out << outcome.err;
        return nlohmann::json::parse(outcome.out);
    }

    static constexpr const char* small = " --shape sphere --size 16 --samples 4";
};

TEST_F(Compare, ASheetKeepsTheOrderAndTheFirstExposure) {
    write("scene.json", R"({"objects": [{"shape": "sphere", "material": {"extends": "red.json"}}],
                           "render": {"exposure": 1, "width": 16, "height": 16}})");
    EXPECT_EQ(
        run("compare scene.json blue.json --shape sphere --samples 4 -o sheet.png").at("inputs"),
        nlohmann::json({"scene", "blue"}));
    // Cells are 128x32 with a margin of 8, and 0.5 is 188 in sRGB.
    const Image sheet = read_image("sheet.png").image;
    EXPECT_EQ(sheet.width, 280);
    EXPECT_TRUE(near(sheet.at(72, 23).rgb, {188 / 255.0f, 0, 0}, 0.005));
    EXPECT_TRUE(near(sheet.at(208, 23).rgb, {0, 0, 188 / 255.0f}, 0.005));
    const auto label_row = std::span(sheet.pixels).subspan(size_t{52} * 280, 280);
    EXPECT_GT(std::ranges::count_if(label_row, [](const Rgba& ink) { return ink.rgb.y > 0.5f; }),
              9);
}

TEST_F(Compare, ATurntableAndAPageShareTheirFrames) {
    write("other/red.json", R"({"model": "lambert"})");
    const nlohmann::json summary =
        run(std::string("compare red.json other --frames 2 -o spin.gif -o page") + small);
    EXPECT_EQ(summary.at("inputs"), nlohmann::json({"red.json", "other/red.json"}));
    EXPECT_TRUE(mentions(read_bytes("spin.gif"), {"GIF89a", "NETSCAPE2.0"}));
    EXPECT_TRUE(fs::exists("page/matprev-images/4-frame.png"));
    run(std::string("compare red.json blue.json -o page") + small);
    EXPECT_FALSE(fs::exists("page/matprev-images/4-frame.png"));
}

TEST_F(Compare, ThePageWipesBetweenAnyTwo) {
    if (shell("command -v chromium").status != 0) GTEST_SKIP() << "chromium is not installed";
    write("<img src=x>.json", R"({"model": "unlit"})");
    run(std::string("compare red.json blue.json '<img src=x>.json' --frames 2 -o page") + small);
    write("page/driven.html", read_bytes("page/index.html") + R"(<script>
        byId("inputs").lastChild.click();
        byId("frame").value = 1;
        byId("swap").click();
        document.title = [document.images.length, document.querySelector(".wipe").textContent.length,
                          ...["left", "right"].map(side => byId(side).src.slice(-11))];
        </script>)");
    EXPECT_TRUE(mentions(shell("chromium --headless --no-sandbox --disable-gpu "
                               "--user-data-dir=profile --dump-dom page/driven.html")
                             .out,
                         {"<title>5,14,6-frame.png,4-frame.png</title>"}));
}

TEST_F(Compare, BadUseLosesNothing) {
    const auto refusal = [](const std::string& arguments) {
        return std::string(run("compare " + arguments + small, 2).at("error"));
    };
    write_texture("skin.png", 1, 1, [](int /*x*/, int /*y*/) { return Rgb(1); });
    write("skin.json", R"({"model": "unlit", "color": {"texture": "skin.png"}})");
    write("bad.json", R"({"model": "fong"})");
    write("worse.json", R"({"model": "unlit", "colr": 1})");
    write("mine/index.html", "my page");
    EXPECT_TRUE(mentions(refusal("red.json -o a.png"), {"at least two"}));
    EXPECT_TRUE(mentions(refusal("bad.json red.json worse.json -o a.png"), {"fong", "colr"}));
    EXPECT_TRUE(mentions(refusal("red.json blue.json -o a.jpg"), {"cannot write this kind"}));
    EXPECT_TRUE(mentions(refusal("red.json skin.json -o skin.png"), {"one of the inputs"}));
    EXPECT_TRUE(mentions(refusal("red.json blue.json -o mine"), {"holds other files"}));
    EXPECT_EQ(read_bytes("mine/index.html"), "my page");
}

TEST_F(Compare, DiffTakesMaterialsOnEitherSide) {
    write("same.json", R"({"extends": "red.json"})");
    EXPECT_EQ(run(std::string("diff red.json same.json") + small).at("value"), 0);
    // 0.25 is 0.5371 in sRGB.
    EXPECT_NEAR(run(std::string("diff red.json blue.json --metric max") + small, 1).at("value"),
                0.5371, 1e-3);
    run("render red.json --shape sphere --size 20x12 --samples 256 -o red.png");
    run("diff red.png red.json --shape sphere");
    run("diff blue.json red.png --shape sphere", 1);
    EXPECT_TRUE(mentions(run("diff red.png red.png --size 8", 2).at("error"), {"not rendered"}));
}

TEST_F(Compare, ALongNoteWrapsWithinItsCell) {
    const Image sheet =
        draw_sheet({"",
                    2,
                    128,
                    128,
                    {{.note = "there is no such file as this one, in this folder or above"}, {}}});
    int lowest = 0, rightmost = 0;
    for (int y = 0; y < sheet.height; ++y) {
        for (int x = 0; x < sheet.width; ++x) {
            if (sheet.at(x, y).rgb.x < 0.6f) continue;
            lowest = y;
            rightmost = max(rightmost, x);
        }
    }
    EXPECT_GT(lowest, 50);
    EXPECT_LT(rightmost, 136);
}

}  // namespace
}  // namespace matprev
