// What a batch takes in, and what it renders again.

#include "base/cache.h"
#include "batch/batch_fixture.h"
#include "batch/record.h"
#include "inputs/plan.h"

namespace matprev {
namespace {

using Texts = std::vector<std::string>;

class Batch : public Library {
protected:
    static Texts planned(const Texts& paths, const Texts& sweeps = {}) {
        InputPaths inputs{paths, {}, {}, {}};
        for (const std::string& sweep : sweeps) inputs.sweeps.push_back(parse_sweep(sweep));
        Texts names;
        for (const Item& item : find_inputs(inputs, models()).items) names.push_back(item.name());
        return names;
    }

    static void paint(const fs::path& file, float grey) {
        write_texture(file, 2, 2, [&](int, int) { return Rgb(grey); });
    }
};

TEST_F(Batch, CheckTakesFoldersAndManifestsAsBatchDoes) {
    write_materials(2);
    write("lib/notes.json", R"({"owner": "props"})");
    write("job.json", R"({"materials": "lib", "shapes": ["ball", "sphere"]})");
    EXPECT_EQ(nlohmann::json::parse(matprev("check lib --json").out).at("files").size(), 2);
    EXPECT_EQ(nlohmann::json::parse(matprev("check job.json --json").out).at("files").size(), 4);

    write("job.json", R"({"materials": "lib", "set": {"glos": 9}})");
    const Outcome run = matprev("check job.json");
    EXPECT_EQ(run.status, 2);
    EXPECT_TRUE(mentions(run.err, {"job.json", "gloss"}));
}

TEST_F(Batch, AMaterialMayHaveTheNameOfTheGallery) {
    for (const char* name : {"lib/index.html.json", "lib/contact-sheet.png.json"})
        write(name, R"({"model": "lambert"})");
    EXPECT_EQ(batch("lib -o out --frames 1"), (Counts{2, 0, 0}));
    EXPECT_TRUE(is_file("out/index.html") && is_file("out/index-html/0001.png"));
}

TEST_F(Batch, FramesEqualThoseOfATurntable) {
    write_materials(2);
    EXPECT_EQ(batch("lib -o out --frames 3 --exr --threads 3"), (Counts{6, 0, 0}));
    matprev(fmt::format(
        "turntable lib/m1.json -o 'alone/####.png' -o 'alone/####.exr' --frames 3 {}", small));
    EXPECT_EQ(compare_frames("out/m1", "alone"), 6);
}

TEST_F(Batch, EveryMaterialIsFramedAlike) {
    write("lib/a.json", R"({"model": "unlit", "color": 4})");
    write("lib/b.json", R"({"model": "lambert", "color": 0.01})");
    batch("lib -o out --frames 1 --set render.background=transparent");
    const Image a = read_image("out/a/0001.png").image, b = read_image("out/b/0001.png").image;
    EXPECT_TRUE(std::ranges::equal(a.pixels, b.pixels, {}, &Rgba::alpha, &Rgba::alpha));
    EXPECT_GT(mean(a).x, 1.5 * mean(b).x) << "the exposure must not adapt to the material";
}

TEST_F(Batch, OnlyMaterialsAndScenesAreTakenFromAFolder) {
    write("lib/deep/clay.v2.JSON", R"({"model": "lambert"})");
    write("lib/scene.json", TestScene().json());
    write("lib/misspelt.json", R"({"modle": "lambert"})");
    write("lib/package.json", R"({"name": "looks", "mode": "production"})");
    write("lib/list.json", "[1, 2]");
    write("lib/all.json", R"({"materials": ["."]})");
    write("lib/._clay.json", "resource fork");
    write("lib/notes.txt", "hello");
    EXPECT_EQ(planned({"lib"}), (Texts{"deep/clay.v2", "misspelt", "scene"}));
    EXPECT_EQ(planned({"lib/", "./lib/scene.json"}), planned({"lib"}));
    fs::create_directory("empty");
    EXPECT_EQ(planned({"lib/notes.txt", "empty", "lib/scene.json"}), Texts{"scene"});
    EXPECT_TRUE(mentions(error_of([] { planned({"empty"}); }), {"no materials, models or scenes"}));
}

TEST_F(Batch, NamesakesDoNotOverwriteEachOther) {
    for (const char* file :
         {"a/same.json", "b/same.json", "b/other.json", "b/other.mat", "...json"})
        write(file, R"({"model": "lambert"})");
    EXPECT_EQ(planned({"a/same.json", "b/same.json"}), (Texts{"a/same", "b/same"}));
    EXPECT_EQ(planned({"a", "b"}), (Texts{"a/same", "b/same", "other", "other-mat"}));
    EXPECT_EQ(planned({"...json"}), Texts{"...json"});
}

TEST_F(Batch, TheOutputMayLieInsideTheInput) {
    write_materials(2);
    for (const char* arguments : {"lib -o lib/out --frames 2", "lib -o lib --frames 2"}) {
        EXPECT_EQ(batch(arguments), (Counts{4, 0, 0}));
        EXPECT_EQ(batch(arguments), (Counts{0, 4, 0}));
    }
}

TEST_F(Batch, ModelsAndTextureSetsAreInputsUnlessTheyLieAmongMaterials) {
    write("in/chair/chair.obj", "v -1 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    for (const std::string set :
         {"chair/textures/chair", "oak.2k/textures/oak", "export/lid", "export/pot"}) {
        for (const char* map : {"_BaseColor.png", "_Roughness.png"}) paint("in/" + set + map, 0.5f);
    }
    EXPECT_EQ(planned({"in"}), (Texts{"chair/chair", "export/lid", "export/pot", "oak.2k"}));
    EXPECT_EQ(batch("in -o out --frames 1"), (Counts{4, 0, 0}));
    EXPECT_EQ(planned({"in/oak.2k/", "in/export#pot"}), (Texts{"export/pot", "oak.2k"}));
    write("in/clay.json", R"({"model": "lambert"})");
    EXPECT_EQ(planned({"in"}), Texts{"clay"});
}

TEST_F(Batch, AManifestCrossesItsLists) {
    write_materials(1);
    write("lib/scene.json", TestScene().json());
    write("jobs/card.obj", "v -1 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    paint("jobs/sky.exr", 0.5f);
    paint("jobs/tint.png", 0.3f);
    write("jobs/night.json", R"({"materials": ["../lib"], "shapes": ["sphere", "card.obj"],
        "environments": ["sunset", "sky.exr"], "set": {"turntable": {"frames": 2}}})");
    EXPECT_EQ(planned({"jobs/night.json"}),
              (Texts{"m0/sphere,sunset", "m0/sphere,sky", "m0/card,sunset", "m0/card,sky",
                     "scene/sunset", "scene/sky"}));
    EXPECT_EQ(batch("jobs/night.json -o out"), (Counts{12, 0, 0}));

    write("jobs/day.json",
          R"({"materials": "../lib/m0.json", "shapes": ["card.obj"], "set": {"gloss": 3},
        "settings": {"path": {}, "engine": {"render.shading": "forward", "color": {"texture": "tint.png"}}}})");
    EXPECT_EQ(batch("jobs/day.json -o out --frames 1 --set gloss=9"), (Counts{2, 0, 0}));
    matprev(
        fmt::format("render lib/m0.json -o alone.png --mesh jobs/card.obj --set gloss=9 --set "
                    R"(render.shading=forward --set 'color={{"texture": "jobs/tint.png"}}' {})",
                    small));
    EXPECT_TRUE(same_pixels("out/m0/card,engine/0001.png", "alone.png"));

    write("bad.json", R"({"materials": ["gone"], "shape": ["ball"], "environments": ["sunst"]})");
    batch("bad.json -o out", 2);
    EXPECT_TRUE(mentions(messages, {"gone does not exist", "\"shapes\"?", "\"sunset\"?"}));
}

TEST_F(Batch, SweepsAreLinearLogarithmicOrListed) {
    EXPECT_EQ(parse_sweep("gloss=8:256:5").values, (Texts{"8", "70", "132", "194", "256"}));
    EXPECT_EQ(parse_sweep("gloss=8:256:6:log").values,
              (Texts{"8", "16", "32", "64", "128", "256"}));
    EXPECT_EQ(parse_sweep("x=0.1:-0.2:4").values, (Texts{"0.1", "0", "-0.1", "-0.2"}));
    EXPECT_EQ(parse_sweep(R"(color=#ff0000, [0, 1, 0],{"texture": "a,b:c.png"})").values,
              (Texts{"#ff0000", "[0, 1, 0]", R"({"texture": "a,b:c.png"})"}));
    for (const char* bad : {"gloss", "gloss=", "gloss=1:2", "gloss=1:2:1", "gloss=1:2:9999999",
                            "gloss=0:2:3:log", "gloss=1,1", "gloss=a:b:3"})
        EXPECT_TRUE(mentions(error_of([&] { parse_sweep(bad); }), {"--sweep"})) << bad;
    write_materials(1);
    EXPECT_EQ(planned({"lib"}, {"a=../x"}), Texts{"m0/a=.._x"});
    EXPECT_TRUE(
        mentions(error_of([] { planned({"lib"}, {"a=1", "b=1", "c=1"}); }), {"at most two"}));
}

TEST_F(Batch, ASweepRendersEachValue) {
    write_materials(1);
    EXPECT_EQ(batch("lib -o out --frames 1 --sweep gloss=2:8:3 --sweep specular=0.2,1"),
              (Counts{6, 0, 0}));
    matprev(
        fmt::format("render lib/m0.json -o alone.png --set gloss=5 --set specular=0.2 {}", small));
    EXPECT_TRUE(same_pixels("out/m0/gloss=5,specular=0.2/0001.png", "alone.png"));
    EXPECT_TRUE(fs::exists("out/m0/wedge.png"));
    EXPECT_EQ(batch("lib -o out --frames 1 --sweep gloss=2:8:3 --sweep specular=0.2,1,0"),
              (Counts{3, 6, 0}));
}

TEST_F(Batch, AChangeToAnyInputRendersJustWhatUsesIt) {
    write("base.json", R"({"model": "phong", "gloss": 10})");
    write("lib/child.json", R"({"extends": "../base.json"})");
    write("lib/brick.json", R"({"model": "lambert", "color": {"texture": "brick.exr"}})");
    write("lib/scene.json", R"({"objects": [{"mesh": "card.obj"}]})");
    write("lib/card.obj", "mtllib card.mtl\nusemtl red\nv -1 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    paint("lib/brick.exr", 0.25f);
    const std::string command = "lib -o out --frames 2";
    EXPECT_EQ(batch(command), (Counts{6, 0, 0}));

    const auto modified = fs::last_write_time("lib/brick.exr");
    paint("lib/brick.exr", 0.5f);
    fs::last_write_time("lib/brick.exr", modified);
    EXPECT_EQ(batch(command), (Counts{2, 4, 0}));
    write("base.json", R"({"model": "phong", "gloss": 11})");
    EXPECT_EQ(batch(command), (Counts{2, 4, 0}));
    write("lib/card.mtl", "newmtl red\nKd 1 0 0\n");
    EXPECT_EQ(batch(command), (Counts{2, 4, 0}));
    EXPECT_EQ(batch(command + " --seed 1"), (Counts{6, 0, 0}));
    EXPECT_EQ(batch(command + " --seed 1 --spin lights"), (Counts{6, 0, 0}));
}

TEST_F(Batch, AShadersIncludesCountAsInputs) {
    write_materials(1);
    write("lib/wrap.json", R"({"model": "shader", "file": "wrap.cginc", "lighting": "Wrap"})");
    write("lib/wrap.cginc", R"(#include "amount.cginc"
        half4 LightingWrap(SurfaceOutput s, half3 l, half atten) {
            return half4(s.Albedo * _LightColor0.rgb * AMOUNT * atten, 1);
        })");
    write("lib/amount.cginc", "#define AMOUNT 0.5\n");
    EXPECT_EQ(batch("lib -o out --frames 1"), (Counts{2, 0, 0}));
    write("lib/amount.cginc", "#define AMOUNT 0.2\n");
    EXPECT_EQ(batch("lib -o out --frames 1"), (Counts{1, 1, 0}));
    matprev(fmt::format("render lib/wrap.json -o alone.png {}", small));
    EXPECT_TRUE(same_pixels("out/wrap/0001.png", "alone.png"));
}

TEST_F(Batch, WhatLeavesThePixelsAloneRendersNothing) {
    write_materials(2);
    batch("lib -o out --frames 2");
    const std::string stamps = stamp_of("out/index.html") + stamp_of("out/contact-sheet.png");
    shell("touch lib/*");
    EXPECT_EQ(batch("lib -o out --frames 2 --threads 1 --seed 0 --memory 0"), (Counts{0, 4, 0}));
    EXPECT_EQ(stamp_of("out/index.html") + stamp_of("out/contact-sheet.png"), stamps);
    shell("mv lib moved && mkdir copy && cp -r out/* copy");
    EXPECT_EQ(batch("moved -o out --frames 2"), (Counts{0, 4, 0}));
    write("copy/m0/.matprev-record", "damaged");
    fs::remove("copy/m1/.matprev-record");
    EXPECT_EQ(batch("moved -o copy --frames 2"), (Counts{0, 4, 0}));
}

TEST_F(Batch, ALargeFileIsReadAgainOnlyIfItsStampChanged) {
    const std::string old_file = "/bin/sh";
    const Dependency read = Checksums().update({old_file, "stale", "another stamp"});
    EXPECT_EQ(read.checksum, checksum(old_file));
    EXPECT_EQ(Checksums().update({old_file, "trusted", read.stamp}).checksum, "trusted");
    const auto before = std::chrono::system_clock::now();
    write("new.bin", "x");
    EXPECT_TRUE(changed_since("new.bin", before));
    EXPECT_FALSE(changed_since(old_file, before));
}

TEST_F(Batch, TheCacheKeepsWhatMaterialsShareAndLittleElse) {
    struct Asset {
        static size_t bytes() { return 1000; }
    };
    std::map<std::string, int> loads;
    const auto use = [&](Cache& cache, const std::string& key) {
        cache.get(key, [&] {
            ++loads[key];
            return Asset();
        });
    };
    Cache roomy, tight(5000);
    for (int material = 0; material < 3000; ++material) {
        use(roomy, "sky");
        use(roomy, fmt::format("own {}", material));
        if (material % 100 == 0) use(roomy, "rare");
        use(tight, fmt::format("shared {}", material % 10));
    }
    EXPECT_EQ(loads["sky"], 1);
    EXPECT_EQ(loads["rare"], 2);
    EXPECT_LT(roomy.bytes(), 30000U);
    EXPECT_EQ(tight.bytes(), 5000U);
}

TEST_F(Batch, ExactlyTheDamagedFramesAreRenderedAgain) {
    write_materials(2);
    const std::string command = "lib -o out --frames 4 --exr";
    batch(command);
    fs::copy("out", "whole", fs::copy_options::recursive);
    fs::remove("out/m0/0001.png");
    fs::resize_file("out/m0/0002.png", fs::file_size("out/m0/0002.png") - 1);
    fs::resize_file("out/m0/0003.exr", fs::file_size("out/m0/0003.exr") / 2);
    fs::resize_file("out/m1/0001.png", 0);
    fs::copy_file("out/m1/0004.png", "out/m1/0002.png", fs::copy_options::overwrite_existing);
    std::string bytes = read_bytes("out/m1/0003.png");
    write("out/m1/0003.png", bytes.replace(bytes.size() - 200, 50, 50, '\0'));
    EXPECT_EQ(batch(command), (Counts{6, 2, 0}));
    EXPECT_EQ(compare_frames("out", "whole"), 16);
}

TEST_F(Batch, AShorterTurnLeavesNoFramesOfTheLongerOne) {
    write_materials(1);
    batch("lib -o out --frames 4");
    paint("out/m0/0009.png", 1);
    EXPECT_EQ(batch("lib -o out --frames 2"), (Counts{1, 1, 0}));
    EXPECT_EQ(shell("ls out/m0").out, "0001.png\n0002.png\n0009.png\n");
}

TEST_F(Batch, BadMaterialsFailAloneAndAreListed) {
    write_materials(2);
    write("lib/a_cut.json", R"({"model": "pho)");
    write("lib/lost.json", R"({"model": "lambert", "color": {"texture": "gone.png"}})");
    for (const Counts& expected : {Counts{4, 0, 4}, Counts{0, 4, 4}}) {
        EXPECT_EQ(batch("lib -o out --frames 2 --quiet", 1), expected);
        EXPECT_TRUE(mentions(messages, {"2 turntables failed", "a_cut.json:1", "gone.png"}));
    }
    EXPECT_EQ(report["failures"][1]["name"], "lost");
    paint("lib/gone.png", 1);
    EXPECT_EQ(batch("lib -o out --frames 2", 1), (Counts{2, 4, 2}));
}

TEST_F(Batch, BadUsageWritesNothing) {
    write_materials(1);
    for (const char* options :
         {"--frames 0", "--env dusk", "--mesh gone.obj", "--shard 5/4", "--shard 0/4",
          "--sweep glos=1,2", "--animation avi", "--shards 4", "gone"}) {
        batch(fmt::format("lib {} -o out", options), 2);
        EXPECT_FALSE(fs::exists("out")) << options;
    }
}

TEST_F(Batch, NothingOfTheUsersIsReplaced) {
    write_materials(2);
    write("site/index.html", "mine");
    batch("lib -o site --frames 1", 2);
    EXPECT_EQ(read_bytes("site/index.html"), "mine");

    paint("out/m0/0001.png", 0.5f);
    paint("out/contact-sheet.png", 0.5f);
    const std::string mine = read_bytes("out/m0/0001.png");
    batch("lib -o out --frames 1", 2);
    fs::rename("out/contact-sheet.png", "moved.png");
    EXPECT_EQ(batch("lib -o out --frames 1", 1), (Counts{0, 1, 1}));
    EXPECT_EQ(read_bytes("out/m0/0001.png"), mine);
    EXPECT_EQ(read_image("moved.png").image.width, 2);

    write("lib/m1.json", R"({"model": "lambert", "color": {"texture": "../out/m1/0001.png"}})");
    EXPECT_EQ(batch("lib/m1.json -o out --frames 1", 1), (Counts{0, 0, 1}));
}

TEST_F(Batch, ARecordInAFolderDoesNotMakeItsOtherFilesTheBatchs) {
    write_materials(1);
    paint("lib/m0/0002.png", 0.5f);
    write("lib/m0/turntable.gif", "GIF89a of my own");
    const std::string mine = read_bytes("lib/m0/0002.png");
    EXPECT_EQ(batch("lib -o lib --frames 1"), (Counts{1, 0, 0}));
    batch("lib -o lib --frames 2", 1);
    EXPECT_TRUE(mentions(messages, {"0002.png", "would be replaced"}));
    batch("lib -o lib --frames 1 --animation gif", 1);
    EXPECT_TRUE(mentions(messages, {"turntable.gif", "would be replaced"}));
    batch("lib -o lib --frames 1");
    EXPECT_EQ(read_bytes("lib/m0/0002.png"), mine);
    EXPECT_EQ(read_bytes("lib/m0/turntable.gif"), "GIF89a of my own");
}

TEST_F(Batch, APageOrSheetThatTheUserPutInPlaceOfTheBatchsStays) {
    write_materials(61);
    const char* tiny = "--size 4 --samples 1 --shape sphere";
    batch("lib -o out --frames 1", 0, tiny);
    paint("out/contact-sheet-2.png", 0.5f);
    fs::remove("lib/m0.json");
    batch("lib -o out --frames 1", 0, tiny);
    EXPECT_EQ(read_image("out/contact-sheet-2.png").image.width, 2);
    write("out/index.html", "mine");
    batch("lib -o out --frames 1", 2, tiny);
    EXPECT_EQ(read_bytes("out/index.html"), "mine");
}

TEST_F(Batch, AUnitySkyIsSetAsideAndIsNoFailure) {
    write_materials(1);
    write("lib/sky.mat",
          "%YAML 1.1\n--- !u!21 &2100000\nMaterial:\n"
          "  m_Shader: {fileID: 106, guid: 0000000000000000f000000000000000, type: 0}\n");
    EXPECT_EQ(batch("lib -o out --frames 1"), (Counts{1, 0, 0}));
    EXPECT_EQ(report["set_aside"][0]["name"], "sky");
    EXPECT_TRUE(mentions(messages, {"set aside lib/sky.mat", "the sky"}));
}

TEST_F(Batch, OneCauseOfManyFailuresIsToldOnce) {
    for (int i = 0; i < 20; ++i)
        write(fmt::format("lib/m{:02}.json", i),
              R"({"model": "lambert", "color": {"texture": "gone.png"}})");
    write("lib/a.json", R"({"model": "fong"})");
    batch("lib -o out --frames 1", 1);
    EXPECT_EQ(messages.find("gone.png"), messages.rfind("gone.png")) << messages;
    EXPECT_LT(messages.find("gone.png"), messages.find("fong"));
    EXPECT_TRUE(mentions(messages, {"21 turntables failed", "m00, m01", "and 8 more", "fong"}));
    EXPECT_EQ(report["failures"].size(), 21U);
}

TEST_F(Batch, ControlCharactersInNamesDoNotReachTheTerminal) {
    write("lib/a\x1b]0;title\a\xC2\x9B.json", R"({"model": "lambert"})");
    write("lib/b\x1b[2J\r.json", R"({"model": "fong"})");
    for (const char* command :
         {"check lib", "batch lib -o out --frames 1 --size 4 --dry-run",
          "batch lib -o out --frames 1 --size 4", "render lib/b* -o a.png",
          "test lib --references refs --size 4 --report report", "approve report"}) {
        const Outcome run = matprev(command);
        EXPECT_EQ((run.out + run.err).find_first_of("\x1b\a\r\x9B"), std::string::npos) << command;
        EXPECT_TRUE(mentions(run.out + run.err, {"\\x1b"})) << command;
    }
}

TEST_F(Batch, AnOutputThatIsALinkIsWrittenThroughIt) {
    write_materials(1);
    write("store/old.png", "old");
    fs::create_symlink("store/old.png", "a.png");
    fs::create_symlink("store/new.png", "b.png");
    ASSERT_EQ(matprev(fmt::format("render lib/m0.json -o a.png -o b.png {}", small)).status, 0);
    EXPECT_TRUE(fs::is_symlink("a.png") && fs::is_symlink("b.png"));
    EXPECT_TRUE(same_pixels("store/old.png", "store/new.png"));
}

TEST_F(Batch, ADryRunListsTheWorkAndWritesNothing) {
    write_materials(3);
    EXPECT_EQ(batch("lib -o out --frames 2 --dry-run"), (Counts{0, 0, 0}));
    EXPECT_EQ(report["to_render"], 6);
    EXPECT_GT(report["estimated_seconds"], 0);
    EXPECT_FALSE(fs::exists("out"));

    batch("lib -o out --frames 2");
    write("lib/m0.json", R"({"model": "lambert"})");
    write("lib/new.json", R"({"model": "lambert"})");
    fs::remove("out/m1/0002.png");
    const std::string before = shell("find out -printf '%p %C@\n'").out;
    EXPECT_EQ(matprev(fmt::format("batch lib -o out --frames 2 --dry-run {}", small)).out,
              "m0: 2 frames (lib/m0.json changed)\nm1: 1 frame (missing or damaged)\nnew: 2 frames "
              "(new)\n");
    EXPECT_EQ(shell("find out -printf '%p %C@\n'").out, before);
}

}  // namespace
}  // namespace matprev
