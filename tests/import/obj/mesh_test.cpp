#include <random>
#include <utility>

#include "fixture.h"
#include "image/write.h"
#include "import/obj/mtl.h"
#include "import/obj/obj.h"
#include "render/renderer.h"

namespace matprev {
namespace {

struct Meshes : Workspace {
    Mesh read(std::string_view text) {
        write("in.obj", text);
        return build_mesh(read_obj("in.obj", disk, warnings).polygons);
    }
};

constexpr std::string_view corners = "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\n";

TEST_F(Meshes, FilesAsPeopleSaveThemGiveTheSameMesh) {
    for (const char* text :
         {"\xEF\xBB\xBFv 0 0 0\r\nv 2 0 0\r\nv 2 3 0\r\nv 0 3 0\r\nf 1 2 3 4",
          "v 0 0 0\rv 2 0 0\rv 2 3 0\rv 0 3 0\rf -4 -3 -2 -1\r",
          "f 1 2 \\\n 3 4 # one quad\n\tv 0 0 0 1 1 1\nv +2. 0 0\nv 2 \\\r\n3e0 0\nv 0 3 0\n",
          "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nvn 0 0 0\nl 1 2\nf 1//1 2// 3/ 4\n"}) {
        const Mesh mesh = read(text);
        EXPECT_EQ(mesh.triangles.size(), 2) << text;
        EXPECT_NEAR(mesh.area(), 6, 1e-5) << text;
        for (const Vertex& vertex : mesh.vertices) EXPECT_EQ(vertex.normal.z, 1) << text;
    }
}

TEST_F(Meshes, DamageIsReportedWithItsLine) {
    for (const char* line : {"f 1 2 5", "f 1 2 -5", "f 0 1 2", "f 1 2 4294967299", "f 1 2",
                             "f 1//2 2//1 3//1\nvn 0 0 1", "f 1 2 x", "v 1,5 0 0", "v nan 0 0",
                             "v 1e39 0 0", "v 1 2", "f 1/1/1/1 2 3", "f 1 2 +-3", "V 1 2 3",
                             "v1 2 3", "v\u00a01 2 3", "\uFEFFv 1 2 3", "vn nan 0,5 0"}) {
        EXPECT_TRUE(mentions(error_of([&] { read(fmt::format("{}{}\nf 1 2 3\n", corners, line)); }),
                             {"in.obj:5: "}))
            << line;
    }
    EXPECT_TRUE(mentions(error_of([&] { read(corners); }), {"in.obj", "no faces"}));
    EXPECT_TRUE(mentions(error_of([&] { read("version https://git-lfs.github.com/spec/v1\n"); }),
                         {"Git LFS"}));
}

TEST_F(Meshes, ConcaveFacesKeepTheirArea) {
    std::mt19937 random(3);
    for (const int count : {4, 5, 7, 12, 40, 300}) {
        const Transform tilt =
            translation({50, -20, 9}) * rotation(normalize(Double3(1, 2, 3)), count * 37);
        std::vector<Double3> star;
        std::string text, face = "f";
        for (int i = 0; i < count; ++i) {
            star.push_back(direction_at(360.0 * i / count, 0) * double(1 + random() % 9));
            const Double3 p = tilt.point(star.back());
            text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
            face += fmt::format(" {}", i + 1);
        }
        double area = 0;
        for (size_t i = 0; i < star.size(); ++i)
            area += length(cross(star[i], star[(i + 1) % star.size()])) / 2;
        const Mesh mesh = read(text + face);
        EXPECT_EQ(mesh.triangles.size(), count - 2);
        EXPECT_NEAR(mesh.area() / area, 1, 1e-4) << count;
    }
}

TEST_F(Meshes, NormalsAreSharedOnlyWithinASmoothingGroup) {
    const auto ridge_normal = [&](const char* first, const char* second) {
        const Mesh mesh =
            read(fmt::format("v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\nv 1 0 1\nv -1 0 1\n"
                             "s {}\nf 1 2 5 3\ns {}\nf 2 1 4 6\n",
                             first, second));
        return mesh.vertices.front().normal;
    };
    const Float3 slope = normalize(Float3(1, 1, 0));
    EXPECT_TRUE(near(ridge_normal("1", "1"), {0, 1, 0}, 1e-6));
    EXPECT_TRUE(near(ridge_normal("on", "on"), {0, 1, 0}, 1e-6));
    EXPECT_TRUE(near(ridge_normal("1", "2"), slope, 1e-6));
    EXPECT_TRUE(near(ridge_normal("off", "off"), slope, 1e-6));
    const Mesh smoothed = build_mesh(read_obj("in.obj", disk, warnings).polygons, /*smooth=*/true);
    EXPECT_TRUE(near(smoothed.vertices.front().normal, {0, 1, 0}, 1e-6));
}

TEST_F(Meshes, FlatTrianglesShareVerticesAndStillLookFlat) {
    write_texture("lean.exr", 1, 1, [](int, int) { return Rgb(0.74f, 0.8f, 0.82f); });
    const std::string roof =
        "v 0 -1 1\nv 0 1 1\nv 1 0 0\nv -1 0 0\nvt 0 0\nvt 1 1\nvt 1 0\nvt 0 1\nvn 1 0 1\nvn -1 0 "
        "1\n";
    const TestScene scene{.shape = R"("mesh": "in.obj")",
                          .material = R"({"model": "lambert", "normal": "lean.exr"})",
                          .lights = R"({"type": "directional", "from": [1, 2, 3]})",
                          .render = R"("samples": 4)"};
    EXPECT_EQ(read(roof + "f 1/1/1 3/3/1 2/2/1\nf 1/1/2 2/2/2 4/4/2\n").vertices.size(), 6);
    const Image with_normals = render(scene);
    EXPECT_EQ(read(roof + "f 1/1 3/3 2/2\nf 1/1 2/2 4/4\n").vertices.size(), 4);
    EXPECT_LT(levels_between(with_normals, render(scene)), 0.05);
}

TEST_F(Meshes, NamesKeepTheirSpacesAndHashes) {
    write(
        "in.obj",
        fmt::format("mtllib my colours.mtl sub\\b.mtl\n{}usemtl Material #25\nf 1 2 3\n", corners));
    const ObjFile obj = read_obj("in.obj", disk, warnings);
    EXPECT_EQ(obj.libraries, (std::vector<fs::path>{"my colours.mtl", "sub/b.mtl"}));
    EXPECT_EQ(obj.polygons.slot_names, std::vector<std::string>{"Material #25"});
}

TEST_F(Meshes, ANormalOfNanCountsAsNone) {
    const Mesh mesh =
        read(fmt::format("{}vn -nan(ind) -nan(ind) nan\nvn -1.#IND00 1.#QNAN0 nan\nvn 1 0 0\nf "
                         "1//1 2//2 3//3 4//1\n",
                         corners));
    EXPECT_TRUE(near(mesh.vertices.at(1).normal, {0, 0, 1}, 0));
    EXPECT_TRUE(near(mesh.vertices.at(2).normal, {1, 0, 0}, 0));
}

TEST_F(Meshes, StatementsThatAreNotReadAreNamedOnce) {
    read(fmt::format("o box\ng lid\n{}surf 0 1 0 1 1 2 3\nsurf 0 1\nf 1 2 3\n", corners));
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_TRUE(mentions(warnings[0], {"in.obj:7", "surf"}));
}

/// Several megabytes of unit squares, eight lines to each, which is many blocks for the reader.
std::string squares(int count, std::string_view line_end) {
    std::string text;
    for (int i = 0; i < count; ++i) {
        text += fmt::format(
            "usemtl m{2}{0}v {1} 0 0{0}v {1} 1 0{0}v {1} 1 1{0}v {1} 0 1{0}vt {1} 0{0}"
            "f -4/-1 -3/1 \\{0} {3}/-1 -1/-1{0}",
            line_end, i, i / 10000, 4 * i + 3);
    }
    return text;
}

TEST_F(Meshes, ALargeFileKeepsItsIndicesNamesAndLineNumbers) {
    constexpr int count = 30000;
    for (const char* line_end : {"\n", "\r\n", "\r"}) {
        const std::string text = squares(count, line_end);
        write("in.obj", text);
        const Polygons polygons = read_obj("in.obj", disk, warnings).polygons;
        ASSERT_EQ(polygons.corners.size(), 4 * count);
        EXPECT_EQ(polygons.slot_names, (std::vector<std::string>{"m0", "m1", "m2"}));
        int wrong = 0;
        for (int i = 0; i < 4 * count; ++i) {
            const Polygons::Corner& corner = polygons.corners[i];
            if (corner.position != i || corner.uv != (i % 4 == 1 ? 0 : i / 4) ||
                std::cmp_not_equal(polygons.faces[i / 4].slot, i / 40000))
                ++wrong;
        }
        EXPECT_EQ(wrong, 0);
        EXPECT_TRUE(mentions(error_of([&] { read(fmt::format("{0}f 1 2 -120001\n{0}v\n", text)); }),
                             {"in.obj:240001: "}));
    }
}

TEST_F(Meshes, UnitsPlaceWindingAndUpAxisDoNotChangeThePicture) {
    const auto picture = [](const Transform& placement, const char* faces, const char* options) {
        std::string text;
        for (const Double3& corner :
             {Double3(0, 0, 0), {2, 0, 0}, {0.3, 0, 1.7}, {0.7, 1.1, 0.4}}) {
            const Double3 p = placement.point(corner);
            text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
        }
        write("in.obj", text + faces);
        write("in.json", fmt::format(R"({{"objects": [{{"mesh": "in.obj"{}}}], "pedestal": true,
                                        "render": {{"width": 32, "height": 32, "samples": 16}}}})",
                                     options));
        return render_file("in.json", {});
    };
    const char* outward = "f 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n";
    const Image plain = picture({}, outward, "");
    const auto change = [&](const Transform& placement, const char* faces,
                            const char* options = "") {
        return levels_between(plain, picture(placement, faces, options), 4);
    };
    EXPECT_LT(change(scaling(Double3(1e6)), outward), 1);
    EXPECT_LT(change(scaling(Double3(1e-6)), outward), 1);
    EXPECT_LT(change(translation({512345.678, 301.5, 4567890.123}), outward), 1);
    EXPECT_LT(change({}, "f 3 2 1\nf 2 4 1\nf 3 4 2\nf 3 4 1\nf 1 1 1\nf 1 2 1 2\n"), 1);
    EXPECT_LT(change(rotation({1, 0, 0}, 90), outward, R"(, "up": "z")"), 1);
    EXPECT_GT(change(rotation({1, 0, 0}, 90), outward), 4);
}

struct Mtl : Workspace {
    MaterialSpec read(std::string_view statements) {
        write("in.mtl", fmt::format("newmtl old paint\n{}", statements));
        return read_mtl("in.mtl", context()).at("old paint");
    }

    static TextureSpec texture_of(const ParamSpec& parameter) {
        return parameter.texture.value_or(TextureSpec());
    }
};

TEST_F(Mtl, ClassicEntriesBecomeLambertOrBlinnPhong) {
    MaterialSpec matte = read("Kd 0.5\nKs 1 1 1\nillum 1\n");
    EXPECT_EQ(matte.model->text.name, "lambert");
    EXPECT_TRUE(near(matte["color"].constant, Rgb(0.5f), 0));

    EXPECT_EQ(read("Ks 0.9\nNs 0\n").model->text.name, "lambert");

    write("maps/old wood.png", "");
    MaterialSpec wood =
        read("Ks 0.2 0.3 0.4\nNs 55\nmap_Kd -s 2 3 -clamp off maps\\old wood.png\ndecal a.png\n");
    EXPECT_EQ(wood.model->text.name, "blinn_phong");
    EXPECT_EQ(wood["gloss"].constant.x, 55);
    EXPECT_TRUE(near(wood["color"].constant, Rgb(1), 0));
    EXPECT_EQ(texture_of(wood["color"]).file, "maps/old wood.png");
    EXPECT_EQ(texture_of(wood["color"]).tiling.y, 3);
    EXPECT_EQ(warnings, Warnings{"in.mtl:5: decal is not used"});

    EXPECT_TRUE(mentions(error_of([&] { read("Kd 0,5 0,5 0,5\n"); }), {"in.mtl:2", "0,5"}));
}

TEST_F(Mtl, WhatExportersWriteForOpaqueThingsStaysClassic) {
    for (const char* statements : {"Ni 1.5\nd 1\nTr 0\nTf 1 1 1\nKe 0 0 0\nillum 2\n",
                                   "illum 4\nTf 1 1 1\n", "Tr 1\n", "d 1\nTr 0.5\n", "d 0\n"})
        EXPECT_EQ(read(statements).model->text.name, "lambert") << statements;
}

TEST_F(Mtl, PbrValuesBecomeOpenPbr) {
    write("rough.png", "");
    MaterialSpec pbr = read(
        "Kd 0.1 0.2 0.3\nKs 0\nPr 0.9\nPm 0.25\nPs 0.3\nPc 0.4\nPcr 0.05\naniso 0.6\nNi 1.33\n"
        "Ke 4 2 0\nd 0.75\nTf 0.5 0.5 0.25\nmap_Pr -imfchan g rough.png\n");
    ASSERT_EQ(pbr.model->text.name, "openpbr");
    const std::map<std::string_view, Rgb> expected{
        {"base_color", {0.1f, 0.2f, 0.3f}}, {"specular_weight", Rgb(1)},
        {"specular_roughness", Rgb(1)},     {"base_metalness", Rgb(0.25f)},
        {"fuzz_weight", Rgb(0.3f)},         {"coat_weight", Rgb(0.4f)},
        {"coat_roughness", Rgb(0.05f)},     {"specular_roughness_anisotropy", Rgb(0.6f)},
        {"specular_ior", Rgb(1.33f)},       {"emission_color", {1, 0.5f, 0}},
        {"emission_luminance", Rgb(4000)},  {"geometry_opacity", Rgb(0.75f)},
        {"transmission_weight", Rgb(0.5f)}, {"transmission_color", {1, 1, 0.5f}}};
    for (const auto& [name, value] : expected)
        EXPECT_TRUE(near(pbr[name].constant, value, 1e-6)) << name;
    EXPECT_EQ(texture_of(pbr["specular_roughness"]).channel, Channel::green);

    MaterialSpec glass = read("illum 7\nKs 1\nNs 30\nTf 0.1\nNi 1.5\n");
    EXPECT_EQ(glass["transmission_weight"].constant.x, 1);
    EXPECT_TRUE(near(glass["transmission_color"].constant, Rgb(0.1f), 1e-6));
    EXPECT_NEAR(glass["specular_roughness"].constant.x, 0.5, 1e-6);
    EXPECT_EQ(read("Pr 0.5\nTr 0\nTf 1 1 1\n")["transmission_weight"].constant.x, 0);
}

TEST_F(Mtl, GlowAndCutOutsShowAsWritten) {
    write("in.obj",
          "mtllib in.mtl\nusemtl old paint\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n");
    const auto shown = [&](const std::string& statements) {
        read("Kd 0\nKe 0.8 0.4 0.2\n" + statements);
        return mean(
            render(
                {.objects = R"({"mesh": "in.obj"})", .lights = "", .render = R"("samples": 16)"}),
            10);
    };
    const Rgb glow(0.8f, 0.4f, 0.2f);
    write_texture("grey.png", 1, 1, [](int, int) { return Rgb(0.6f); });
    Image leaf(1, 1);
    leaf.pixels[0] = {Rgb(0.2f), 0.2f};
    write_image("leaf.png", leaf);
    EXPECT_TRUE(near(shown(""), glow, 0.002));
    EXPECT_TRUE(near(shown("Tr 0.25"), glow * 0.75f, 0.01));
    EXPECT_TRUE(near(shown("map_d grey.png"), glow * 0.6f, 0.01));
    EXPECT_TRUE(near(shown("map_d leaf.png"), glow * 0.2f, 0.01));
}

TEST_F(Mtl, TexturesAreFoundAsTheyWereOnWindows) {
    write("Maps/Café 2.png", "");
    for (const char* name :
         {R"(maps\CAFé 2.PNG)", R"("Maps/Café 2.png")", R"(.\Maps\\Café 2.png)",
          R"(C:\Users\Jo\My Models\maps\café 2.png)", "/home/jo/Maps/Café 2.png"}) {
        const fs::path file = texture_of(read(fmt::format("map_Kd -o 1 {}\n", name))["color"]).file;
        EXPECT_EQ(file.lexically_normal(), "Maps/Café 2.png") << name;
    }
    EXPECT_TRUE(warnings.empty());

    write("Maps/café 2.png", "");
    EXPECT_EQ(texture_of(read("map_Kd Maps/café 2.png")["color"]).file, "Maps/café 2.png");
    EXPECT_TRUE(mentions(error_of([&] { read("map_Kd Maps/CAFé 2.png"); }),
                         {"could mean Maps/Café 2.png or Maps/café 2.png"}));
}

TEST_F(Mtl, ARenamedLibraryIsFoundBesideItsMesh) {
    write("chair.obj", fmt::format("mtllib untitled.mtl\n{}f 1 2 3\n", corners));
    write("Chair.MTL", "");
    EXPECT_EQ(read_obj("chair.obj", disk, warnings).libraries.back(), "Chair.MTL");
}

TEST_F(Mtl, ABumpMapHoldsNormalsOrHeights) {
    write_texture("normals.png", 4, 4,
                  [](int x, int) { return x < 3 ? Rgb() : Rgb(0.8f, 0.5f, 0.9f); });
    write_texture("heights.png", 4, 4, [](int x, int) { return Rgb(0.76f + float(x) / 50); });
    const MaterialSpec bent = read("map_Bump -bm 0.5 normals.png\n");
    EXPECT_EQ(texture_of(bent.normal_map).file, "normals.png");
    EXPECT_TRUE(near(bent.normal_map.constant, {0.5f, 0.5f, 1}, 0));
    const MaterialSpec flat = read("bump heights.png\n");
    EXPECT_FALSE(flat.normal_map.texture.has_value());
    EXPECT_EQ(flat.height.value_or(HeightSpec()).texture.file, "heights.png");
    EXPECT_FALSE(flat.height.value_or(HeightSpec()).displace);
    EXPECT_TRUE(read("disp heights.png\n").height.value_or(HeightSpec()).displace);
}

TEST_F(Mtl, OptionsCountBeforeOrAfterTheName) {
    write("old - wood.png", "");
    for (const char* map :
         {"-mm 0.25 0.5 -clamp on old - wood.png", "old - wood.png -clamp on -mm 0.25 0.5"}) {
        const ParamSpec color = read(fmt::format("Kd 0.8\nmap_Kd {}\n", map))["color"];
        EXPECT_EQ(texture_of(color).sampler.wrap_v, Wrap::clamp);
        EXPECT_TRUE(near(color.low, Rgb(0.2f), 1e-6));
        EXPECT_TRUE(near(color.constant, Rgb(0.6f), 1e-6));
    }
    // The white point of sRGB.
    EXPECT_TRUE(near(read("Kd xyz 0.9505 1 1.089\n")["color"].constant, Rgb(1), 1e-3));
}

TEST_F(Mtl, MirrorsAndBlendersMetalsAreMetal) {
    MaterialSpec mirror = read("Kd 0.2\nKs 0.6\nNs 100\nillum 3\n");
    EXPECT_NEAR(mirror["base_metalness"].constant.x, 0.75, 1e-6);
    EXPECT_TRUE(near(mirror["base_color"].constant, Rgb(0.8f), 1e-6));

    write("in.mtl",
          "# Blender 4.2.0 MTL File: 'None'\nnewmtl gold\nNs 640\nKa 1 1 1\nKd 1 0.77 0.34\nKs 0.5 "
          "0.5 0.5\nillum 3\n");
    MaterialSpec gold = read_mtl("in.mtl", context()).at("gold");
    EXPECT_EQ(gold["base_metalness"].constant.x, 1);
    EXPECT_NEAR(gold["specular_roughness"].constant.x, 0.2, 1e-6);
    EXPECT_TRUE(near(gold["base_color"].constant, {1, 0.77f, 0.34f}, 0));
}

TEST_F(Mtl, VertexColoursShowAndMissingNormalsAreComputed) {
    write("in.obj",
          "v -2 -2 0 255 188 0\nv 2 -2 0 255 188 0\nv 0 2 0 255 188 0\nf 1//1 2//2 3//3\n");
    EXPECT_TRUE(
        near(at(render({.objects = R"({"mesh": "in.obj"})"}), 0, 0), {1, 0.503f, 0}, 0.005));
    read_obj("in.obj", disk, warnings);
    EXPECT_TRUE(mentions(warnings.at(0), {"in.obj:4", "normals"}));
}

TEST_F(Mtl, GlassGetsTheSamplesThatItNeeds) {
    write("in.obj", fmt::format("mtllib in.mtl\nusemtl old paint\n{}f 1 2 3\n", corners));
    read("illum 7\nTf 1 1 1\n");
    EXPECT_EQ(load("in.obj").scene.render.error_levels, default_error_levels);
}

}  // namespace
}  // namespace matprev
