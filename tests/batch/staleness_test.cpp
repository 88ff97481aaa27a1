// A batch that is run again leaves what a fresh one would.

#include "batch/batch_fixture.h"
#include "random.h"

namespace matprev {
namespace {

constexpr const char* guid = "0123456789abcdef0123456789abcdef";
constexpr const char* card = "usemtl paint\nv -1 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n";

class Rerun : public Library {
protected:
    static void paint(const fs::path& file, float grey) {
        write_texture(file, 2, 2, [&](int, int) { return Rgb(grey); });
    }

    static void write_unity_material(const fs::path& file) {
        write(file,
              fmt::format(
                  "%YAML 1.1\n--- !u!21 &2100000\nMaterial:\n"
                  "  m_Shader: {{fileID: 46, guid: 0000000000000000f000000000000000, type: 0}}\n"
                  "  m_SavedProperties:\n    m_TexEnvs:\n    - _MainTex:\n"
                  "        m_Texture: {{fileID: 2800000, guid: {}, type: 3}}\n",
                  guid));
    }

    static void write_lut(const fs::path& file, double white) {
        write(file, fmt::format("LUT_1D_SIZE 2\n0 0 0\n{0} {0} {0}\n", white));
    }

    static void write_ocio_config() {
        write("show/config.ocio", R"(ocio_profile_version: 2
search_path: [shot, luts]
roles: {default: lin_rec709}
displays:
  Monitor:
    - !<View> {name: Graded, colorspace: graded}
colorspaces:
  - !<ColorSpace> {name: lin_rec709}
  - !<ColorSpace> {name: graded, from_scene_reference: !<FileTransform> {src: grade.cube}}
)");
    }

    /// Runs the batch again, compares it with a fresh one, and says how many frames it rendered.
    int rerun(const std::string& options = {}, const std::string& environment = {}) {
        const auto run = [&](const char* folder) {
            return shell(
                fmt::format("{} {} batch lib -o {} --frames 1 --shape plane --size 8 --samples 1 "
                            "--set pedestal=false --env sky.exr --json {}",
                            environment, program, folder, options));
        };
        if (!fs::exists("sky.exr")) paint("sky.exr", 1);
        fs::remove_all("fresh");
        const Outcome again = run("out"), fresh = run("fresh");
        EXPECT_EQ(again.status, fresh.status) << again.err;
        report = nlohmann::json::parse(again.out);
        const auto expected = nlohmann::json::parse(fresh.out);
        EXPECT_EQ(report["failures"], expected["failures"]);
        EXPECT_EQ(report["warnings"].get<std::set<std::string>>(),
                  expected["warnings"].get<std::set<std::string>>());
        EXPECT_EQ(compare_frames("fresh", "out"), expected["rendered"]);
        return report["rendered"];
    }
};

TEST_F(Rerun, AFileThatWasMissedArrives) {
    write_unity_material("lib/Assets/wall.mat");
    for (const std::string name : {"short", "case", "namesake"}) {
        write("lib/" + name + ".json",
              fmt::format(R"({{"objects": [{{"mesh": "../{}.obj"}}]}})", name));
        write(name + ".obj",
              fmt::format("mtllib {}.mtl\n{}", name == "namesake" ? "old" : name, card));
    }
    write("short.mtl", "newmtl paint\nmap_Kd C:\\work\\maps\\oak.png\n");
    write("case.mtl", "newmtl paint\nmap_Kd Pine.PNG\n");
    EXPECT_EQ(rerun(), 4);
    EXPECT_EQ(rerun(), 0);
    EXPECT_TRUE(mentions(report["warnings"].dump(), {"oak.png", "Pine.PNG", "old.mtl", guid}));

    paint("maps/oak.png", 0.1f);
    EXPECT_EQ(rerun(), 1);
    paint("pine.png", 0.1f);
    EXPECT_EQ(rerun(), 1);
    write("namesake.mtl", "newmtl paint\nKd 1 0 0\n");
    EXPECT_EQ(rerun(), 1);
    paint("lib/Assets/Textures/brick.png", 0.1f);
    write("lib/Assets/Textures/brick.png.meta", fmt::format("guid: {}\n", guid));
    EXPECT_EQ(rerun(), 1);
}

TEST_F(Rerun, AMapInATextureFolderIsRenamed) {
    paint("lib/oak/oak_color.png", 0.5f);
    paint("lib/oak/oak_gloss.png", 0.2f);
    EXPECT_EQ(rerun(), 1);
    fs::rename("lib/oak/oak_gloss.png", "lib/oak/oak_roughness.png");
    EXPECT_EQ(rerun(), 1);
}

TEST_F(Rerun, ALutIsEditedOrHiddenByAnother) {
    write_materials(1);
    write_ocio_config();
    write_lut("show/luts/grade.cube", 1);
    const auto graded = [&] { return rerun("--view ocio", "OCIO=show/config.ocio"); };
    EXPECT_EQ(graded(), 1);
    EXPECT_EQ(graded(), 0);
    write_lut("show/luts/grade.cube", 0.5);
    EXPECT_EQ(graded(), 1);
    write_lut("show/shot/grade.cube", 0.2);
    EXPECT_EQ(graded(), 1);
}

TEST_F(Rerun, TheEnvironmentNamesAnotherBuiltInConfig) {
    write_materials(1);
    const std::string first = "OCIO=ocio://cg-config-v1.0.0_aces-v1.3_ocio-v2.1";
    const Outcome probe = shell(
        fmt::format("{} {} render lib/m0.json -o a.png --view ocio {}", first, program, small));
    if (mentions(probe.err, {"found no config"}))
        GTEST_SKIP() << "this OpenColorIO has no built-in configs";
    EXPECT_EQ(rerun("--view ocio", first), 1);
    EXPECT_EQ(rerun("--view ocio", "OCIO=ocio://default"), 1);
}

TEST_F(Rerun, AnIncludeForTheGammaSpaceIsEdited) {
    write("lib/wrap.json", R"({"model": "shader", "file": "../wrap.cginc", "lighting": "Wrap"})");
    write("wrap.cginc", R"(#ifdef UNITY_COLORSPACE_GAMMA
        #include "gamma.cginc"
        #else
        #define AMOUNT 1
        #endif
        half4 LightingWrap(SurfaceOutput s, half3 l, half atten) { return AMOUNT; })");
    for (const char* amount : {"0.1", "0.3"}) {
        write("gamma.cginc", fmt::format("#define AMOUNT {}\n", amount));
        EXPECT_EQ(rerun("--set render.shading=forward --set render.color_space=gamma"), 1);
    }
}

TEST_F(Rerun, OutdatedExrsAndAnimationsGoAndCurrentOnesStay) {
    write_materials(1);
    batch("lib -o out --frames 2 --exr --animation gif");
    batch("lib -o out --frames 2");
    EXPECT_EQ(shell("ls out/m0").out, "0001.exr\n0001.png\n0002.exr\n0002.png\nturntable.gif\n");
    paint("out/m0/0002.exr", 0.5f);
    write("out/m0/turntable.mp4", "the user's own film");
    write("lib/m0.json", R"({"model": "lambert"})");
    batch("lib -o out --frames 2");
    EXPECT_EQ(shell("ls out/m0").out, "0001.png\n0002.exr\n0002.png\nturntable.mp4\n");
}

TEST_F(Rerun, AnySequenceOfEditsArrivalsAndDeletions) {
    using Write = std::function<void(const fs::path&, double)>;
    const Write image = [](const fs::path& file, double value) { paint(file, float(value)); };
    const auto text = [](const char* pattern) -> Write {
        return [=](const fs::path& file, double value) {
            write(file, fmt::format(fmt::runtime(pattern), value));
        };
    };
    const Write mtl = text("newmtl paint\nKd 1 {} 1\nmap_Kd D:\\art\\maps\\Oak.png\n");
    const Write meta = [](const fs::path& file, double value) {
        write(file, fmt::format("guid: {}\nTextureImporter:\n  sRGBTexture: {}\n", guid,
                                int(value > 0.5)));
    };
    const std::vector<std::pair<fs::path, Write>> files{
        {"base.json",
         text(R"({{"model": "lambert", "color": {{"texture": "skin.png", "tint": {}}}}})")},
        {"skin.png", image},
        {"SKIN.png", image},
        {"old.mtl", mtl},
        {"card.mtl", mtl},
        {"oak.png", image},
        {"maps/oak.PNG", image},
        {"art/maps/Oak.png", image},
        {"lib/Assets/a/brick.png", image},
        {"lib/Assets/a/brick.png.meta", meta},
        {"lib/Assets/b/brick.png", image},
        {"lib/Assets/b/brick.png.meta", meta},
        {"show/luts/grade.cube", write_lut},
        {"show/shot/grade.cube", write_lut}};

    write("lib/child.json", R"({"extends": "../base.json"})");
    write("lib/mesh.json", R"({"objects": [{"mesh": "../card.obj"}]})");
    write("card.obj", fmt::format("mtllib old.mtl\n{}", card));
    write("lib/graded.json",
          R"({"objects": [], "render": {"ocio": {"config": "../show/config.ocio"}}})");
    write_unity_material("lib/Assets/wall.mat");
    write_ocio_config();
    for (uint32_t seed = 0; seed < seed_count(10) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        for (size_t changes = seed == 0 ? 20 : 1 + random.below(3); changes > 0; --changes) {
            const auto [file, make] = random.pick(files);
            if (!random.one_in(2) || !fs::remove(file)) make(file, random.between(0.1, 0.9));
        }
        rerun();
    }
}

TEST_F(Rerun, AFolderOfVersion020IsTakenOver) {
    for (const bool with_exr : {true, false}) {
        fs::remove_all("out");
        fs::copy(SOURCE_DIR "/tests/batch/version_0.2.0", ".",
                 fs::copy_options::recursive | fs::copy_options::overwrite_existing);
        const std::string old_frame = read_bytes("out/clay/0001.png");
        EXPECT_EQ(batch("lib -o out --frames 2 --dry-run"), (Counts{0, 0, 0}));
        EXPECT_EQ(report["work"][0]["reason"], "the settings or the renderer changed");
        EXPECT_EQ(batch(with_exr ? "lib -o out --frames 2 --exr" : "lib -o out --frames 2"),
                  (Counts{2, 0, 0}));
        EXPECT_NE(read_bytes("out/clay/0001.png"), old_frame);
        EXPECT_EQ(fs::exists("out/clay/0001.exr"), with_exr);
    }
}

TEST_F(Rerun, AnUnsignedAnimationOfTheBatchsFramesIsItsOwn) {
    write_materials(1);
    batch("lib -o out --frames 2");
    for (const char* format : {"gif", "mp4"})
        matprev(fmt::format("turntable lib/m0.json --frames 2 -o out/m0/turntable.{} {}", format,
                            small));
    const std::string before = read_bytes("out/m0/turntable.gif");
    EXPECT_EQ(batch("lib -o out --frames 2 --animation gif --set color=0.1"), (Counts{2, 0, 0}));
    EXPECT_NE(read_bytes("out/m0/turntable.gif"), before);
    EXPECT_FALSE(fs::exists("out/m0/turntable.mp4"));
}

}  // namespace
}  // namespace matprev
