// Images as people save them, limits, and writes that fail.

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#include <tbb/global_control.h>
#endif

#include "fixture.h"
#include "image/read.h"
#include "image/store_image.h"

namespace matprev {
namespace {

struct Inputs : Workspace {
    /// The address sanitizer reserves terabytes, so it runs without the cap.
    static Outcome under_memory_cap(const std::string& arguments) {
#ifdef __SANITIZE_ADDRESS__
        return matprev(arguments);
#else
        return shell("ulimit -v 1500000; '" BINARY_DIR "/bin/matprev' " + arguments);
#endif
    }
};

TEST_F(Inputs, EveryDepthAndLayoutGivesTheSamePixels) {
    const auto level = [](int x, int y, int channel) {
        return float((x * 7 + y * 3 + channel * 50) % 256) / 255;
    };
    struct Form {
        const char* file;
        OIIO::TypeDesc type;
        int channels, tile;
    };
    for (const Form& form : {Form{"a.png", OIIO::TypeUInt8, 4, 0},
                             {"b.png", OIIO::TypeUInt16, 3, 0},
                             {"c.png", OIIO::TypeUInt8, 2, 0},
                             {"d.tga", OIIO::TypeUInt8, 3, 0},
                             {"e.tif", OIIO::TypeUInt16, 1, 16},
                             {"f.exr", OIIO::TypeHalf, 3, 0},
                             {"g.exr", OIIO::TypeFloat, 4, 32}}) {
        OIIO::ImageSpec spec(37, 600, form.channels, form.type);
        spec.tile_width = spec.tile_height = form.tile;
        spec.attribute("oiio:UnassociatedAlpha", 1);
        store_image(form.file, spec, level);

        const Image image = read_image(form.file).image;
        ASSERT_EQ(image.pixels.size(), 37 * 600);
        const int step = form.channels < 3 ? 0 : 1;
        float worst = 0;
        for (int i = 0; i < 37 * 600; ++i) {
            const int x = i % 37, y = i / 37;
            const Rgba expected{{level(x, y, 0), level(x, y, step), level(x, y, 2 * step)},
                                form.channels % 2 == 0 ? level(x, y, form.channels - 1) : 1};
            const Rgba error = image.at(x, y) - expected;
            worst = max({worst, max_component(abs_each(error.rgb)), abs(error.alpha)});
        }
        EXPECT_LT(worst, form.type == OIIO::TypeHalf ? 3e-4 : 1e-6) << form.file;
    }
}

TEST_F(Inputs, AnExrKeepsItsWindowAndFindsItsChannelsByName) {
    OIIO::ImageSpec spec(4, 2, 5, OIIO::TypeFloat);
    spec.channelnames = {"R", "G", "B", "depth.Z", "mask.R"};
    spec.alpha_channel = -1;
    spec.x = 5;
    spec.y = -1;
    spec.full_width = spec.full_height = 8;
    store_image("part.exr", spec,
                [](int x, int y, int channel) { return float(100 * y + 10 * x + channel); });
    const Image image = read_image("part.exr").image;
    ASSERT_EQ(image.pixels.size(), 64);
    EXPECT_TRUE(near(image.at(7, 0).rgb, {120, 121, 122}, 0));
    EXPECT_EQ(image.at(4, 0), Rgba());
    EXPECT_EQ(image.at(5, 1), Rgba());
}

TEST_F(Inputs, AnImageThatIsCutShortIsAnError) {
#ifdef __SANITIZE_ADDRESS__
    // OpenImageIO 2.4 leaks its message when libpng jumps out of a read. This excuses one thread.
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    const __lsan::ScopedDisabler known_leak;
#endif
    for (const char* file : {"a.png", "a.jpg", "a.exr", "a.hdr", "a.tga"}) {
        write_texture(file, 300, 300, [](int x, int y) { return Rgb(float(x * y % 97) / 97); });
        fs::resize_file(file, fs::file_size(file) * 2 / 3);
        EXPECT_TRUE(mentions(error_of([&] { read_image(file); }), {file, "cannot read the image"}));
    }
}

TEST_F(Inputs, MipLevelsKeepTheMeanOfAnyShape) {
    for (const auto& [width, height] : {std::pair{64, 16}, {37, 5}, {1, 9}}) {
        Image image(width, height);
        for (size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i].rgb = Rgb(float(i % 7));
        const Rgb expected = mean(image);
        append_mips(image);
        EXPECT_EQ(image.pixels.size(), mip_levels(width, height).back().end());
        EXPECT_TRUE(near(image.pixels.back().rgb, expected, 1e-4)) << width;
    }
}

TEST_F(Inputs, WhatIsPastALimitIsRefusedBeforeItFillsMemory) {
    write("m.json", R"({"model": "lambert"})");
    write("huge.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 30000 +X 30000\n\x80\x80\x80\x80");
    for (const char* sparse : {"huge.json", "huge.obj"}) {
        write(sparse, "");
        fs::resize_file(sparse, size_t{20} << 30);
    }
    write("deep.json", std::string(1000000, '['));
    std::string face = "v 0 0 0\nf";
    for (int corner = 0; corner < 10001; ++corner) face += " 1";
    write("face.obj", face);
    write("line.obj", std::string(size_t{17} << 20, 'v'));
    write("chair.usdz", "Kaydara FBX Binary");

    const std::vector<std::pair<std::string, std::string_view>> cases{
        {"m.json --size 100000x100000", "to 16384"},
        {"m.json --samples 4000000000", "to 65536"},
        {"m.json --frames 1000000000", "to 100000"},
        {"m.json --env huge.hdr", "limits are"},
        {"m.json --mesh chair.usdz", "export it as glTF"},
        {"huge.hdr", "this is an image"},
        {"huge.json", "past the limit"},
        {"huge.obj", "past the limit"},
        {"deep.json", "nested more than"},
        {"face.obj", "expected 3 to 10000"},
        {"line.obj", "longer than 16 MB"}};
    for (const auto& [arguments, cause] : cases) {
        const Outcome outcome = under_memory_cap("turntable --threads 2 -o out/#.png " + arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_TRUE(mentions(outcome.err, {cause}));
    }
}

#ifndef __SANITIZE_ADDRESS__
TEST_F(Inputs, RunningOutOfMemoryIsReported) {
    write("m.json", R"({"model": "lambert"})");
    const Outcome outcome = under_memory_cap("render m.json --threads 2 --size 16384 -o out.png");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, {"out of memory"}));
}
#endif

TEST_F(Inputs, AShortWriteLeavesTheEarlierFileAndNoOther) {
    write("m.json", R"({"model": "lambert"})");
    write("out/a.exr", "earlier");
    const Outcome outcome = shell("ulimit -f 2; '" BINARY_DIR
                                  "/bin/matprev' render m.json --size 48 --samples 1 -o out/a.exr");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, {"out/a.exr: cannot write"}));
    EXPECT_EQ(read_bytes("out/a.exr"), "earlier");
    EXPECT_EQ(std::distance(fs::directory_iterator("out"), {}), 1);
    EXPECT_EQ(matprev("models >/dev/full").status, 2);
}

TEST_F(Inputs, NeitherTheLocaleNorTheWorkingFolderChangesAPicture) {
    write_texture("mes modèles/Holz 木.png", 2, 2,
                  [](int x, int y) { return Rgb(0.5f, float(x), float(y)); });
    write("mes modèles/é.mtl", "newmtl a\nKd 0.5 0.75 1\nmap_Kd holz 木.PNG\n");
    write("mes modèles/é.obj", "mtllib é.mtl\nusemtl a\nv 0 0 0\nv 1.5 0 0\nv 0 1.25 0\nf 1 2 3\n");
    const std::string command = "'" BINARY_DIR "/bin/matprev' render --size 16 --quiet ";
    EXPECT_EQ(shell("LC_ALL=C " + command + "'mes modèles/é.obj' -o a.exr").err, "");
    EXPECT_EQ(shell("cd mes*; LC_ALL=de_DE.UTF-8 " + command + "é.obj -o ../b.exr").status, 0);
    EXPECT_EQ(read_image("a.exr").image.pixels, read_image("b.exr").image.pixels);
}

}  // namespace
}  // namespace matprev
