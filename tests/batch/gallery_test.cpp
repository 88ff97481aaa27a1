// What a batch gives people to look at.

#include <OpenImageIO/imageio.h>

#include "batch/batch_fixture.h"
#include "image/animation.h"
#include "image/labelled_sheet.h"
#include "image/paint.h"

namespace matprev {
namespace {

using Gallery = Library;

/// The frames of an animation, as ffmpeg decodes them to 8-bit RGBA.
std::string decode(const std::string& file) {
    return run_program({ffmpeg(), "-i", file, "-fps_mode", "passthrough", "-pix_fmt", "rgba", "-f",
                        "rawvideo", "-"});
}

TEST_F(Gallery, AnimationsKeepColoursAndOrderAndLoop) {
    constexpr size_t side = 48;
    const Rgb orange{0.8f, 0.3f, 0.1f};
    Animation animation;
    for (int frame = 0; frame < 3; ++frame) {
        // An odd height, which MP4 cannot have, and a band that moves over a nearly clear ground.
        animation.add(generate(side, 15, [&](int x, int) {
            return x / 16 == frame ? Rgba{orange, 1} : Rgba{Rgb(1), 0.004f};
        }));
    }
    for (const auto& [file, height] : {std::pair{"a.gif", size_t{15}}, {"a.mp4", 16}}) {
        animation.write(file, 12, "a comment");
        const std::string pixels = decode(file);
        ASSERT_EQ(pixels.size(), 3 * side * height * 4) << file;
        for (size_t i = 0; i < 9; ++i) {
            const auto* pixel = reinterpret_cast<const unsigned char*>(
                &pixels[4 * ((i / 3 * height + 7) * side + i % 3 * 16 + 8)]);
            const Rgb shown = Rgb(pixel[0], pixel[1], pixel[2]) * (float(pixel[3]) / 255 / 255);
            EXPECT_TRUE(near(shown, i / 3 == i % 3 ? orange : Rgb(0.5f), 0.015)) << file << i;
        }
    }
    EXPECT_TRUE(mentions(read_bytes("a.gif"), {std::string_view("NETSCAPE2.0\3\1\0\0", 15)}));

    animation.write("a.webp", 12, "a comment");
    const auto webp = OIIO::ImageInput::open("a.webp");
    ASSERT_TRUE(webp);
    EXPECT_EQ(webp->spec().nchannels, 4);
    EXPECT_EQ(webp->spec().get_int_attribute("webp:LoopCount", 0), 0);
    EXPECT_TRUE(webp->seek_subimage(2, 0));
}

TEST_F(Gallery, AnMp4OfOddSizeHasNoBlackEdge) {
    Animation animation;
    animation.add(generate(15, 15, [](int, int) { return Rgba{Rgb(0.8f), 1}; }));
    animation.write("a.mp4", 12, "a comment");
    const std::string pixels = decode("a.mp4");
    ASSERT_EQ(pixels.size(), 16U * 16 * 4);
    EXPECT_TRUE(std::ranges::all_of(pixels, [](uint8_t code) { return code > 195; }));
}

TEST_F(Gallery, AnimationsFollowTheirFramesWithoutRenderingThemAgain) {
    write_materials(1);
    batch("lib -o out --frames 3");
    const std::string command = "lib -o out --frames 3 --animation gif";
    EXPECT_EQ(batch(command), (Counts{0, 3, 0}));
    const std::string first = decode("out/m0/turntable.gif");
    EXPECT_EQ(first.size(), 3U * 24 * 24 * 4);
    fs::resize_file("out/m0/turntable.gif", 100);
    EXPECT_EQ(batch(command), (Counts{0, 3, 0}));
    EXPECT_EQ(decode("out/m0/turntable.gif"), first);
    batch(command + " --set color=0.1");
    EXPECT_NE(decode("out/m0/turntable.gif"), first);
}

TEST_F(Gallery, ASheetShowsEachPictureAboveItsLabel) {
    write_texture("red.png", 256, 64, [](int, int) { return Rgb(1, 0, 0); });
    write_texture("blue.png", 128, 32, [](int, int) { return Rgb(0, 0, 1); });
    const std::string long_name = fmt::format("é\n{:W<200}\xFF", "");
    write_sheet("sheet.png",
                {"Sheet", 2, 128, 32, {{"red.png", "", {long_name, ""}}, {"blue.png", "", {}}}});
    const Image sheet = read_image("sheet.png").image;
    EXPECT_EQ(sheet.at(70, 50).rgb, Rgb(1, 0, 0));
    EXPECT_EQ(sheet.at(200, 50).rgb, Rgb(0, 0, 1));
    std::array<int, 2> ink{};
    for (int y = 72; y < sheet.height; ++y) {
        for (int x = 0; x < sheet.width; ++x)
            ink[size_t(x > 138)] += int(sheet.at(x, y).rgb.y > 0.5f);
    }
    EXPECT_GT(ink[0], 100);
    EXPECT_EQ(ink[1], 0) << "a long label must stay under its own picture";
}

TEST_F(Gallery, ContactSheetsFollowTheLibrary) {
    write_materials(61);
    batch("lib -o out --frames 1");
    const std::string second = read_bytes("out/contact-sheet-2.png");
    write("lib/m9.json", R"({"model": "unlit"})");
    batch("lib -o out --frames 1");
    EXPECT_NE(read_bytes("out/contact-sheet-2.png"), second);
    fs::remove("lib/m9.json");
    batch("lib -o out --frames 1");
    EXPECT_EQ(shell("ls out/*.png").out, "out/contact-sheet.png\n");
}

TEST_F(Gallery, ThePageWorksInABrowserWithAThousandMaterials) {
    if (shell("command -v chromium").status != 0) GTEST_SKIP() << "chromium is not installed";
    for (int i = 0; i < 997; ++i) write(fmt::format("lib/z{:03}.json", i), R"({"model": "fong"})");
    write("lib/<!--<script><img src=x onerror=alert(1)> #?%\"\xFF.json", R"({"model": "unlit"})");
    write("lib/clay.json", R"({"model": "lambert"})");
    write("lib/jade.json", R"({"model": "phong", "gloss": 77})");
    batch("lib -o out --frames 6", 1);
    write("out/driven.html", fmt::format("{}<script>{}</script>", read_bytes("out/index.html"),
                                         read_bytes(SOURCE_DIR "/tests/batch/drive_gallery.js")));
    const Outcome run = shell(
        "chromium --headless --no-sandbox --disable-gpu --user-data-dir=profile "
        "--window-size=1000,700 "
        "--virtual-time-budget=20000 --dump-dom out/driven.html | grep '<title>'");
    EXPECT_EQ(run.out, "<title>all checks passed</title>\n");
}

}  // namespace
}  // namespace matprev
