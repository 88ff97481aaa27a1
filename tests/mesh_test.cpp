#include <random>

#include "fixture.h"
#include "mesh/mtl.h"
#include "mesh/obj.h"

namespace matprev {
namespace {

struct Meshes : Workspace {
    Warnings warnings;

    Mesh read(std::string_view text) {
        write("in.obj", text);
        return build_mesh(read_obj("in.obj", warnings).polygons);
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
    for (const char* line :
         {"f 1 2 5", "f 1 2 -5", "f 0 1 2", "f 1 2 4294967299", "f 1 2", "f 1//1 2//1 3//1",
          "f 1 2 x", "v 1,5 0 0", "v nan 0 0", "v 1e39 0 0", "v 1 2"}) {
        EXPECT_TRUE(contains(error_of([&] { read(fmt::format("{}{}\nf 1 2 3\n", corners, line)); }),
                             {"in.obj:5: "}))
            << line;
    }
    EXPECT_TRUE(contains(error_of([&] { read(corners); }), {"in.obj", "no faces"}));
    EXPECT_TRUE(contains(error_of([&] { read("version https://git-lfs.github.com/spec/v1\n"); }),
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
        const Mesh mesh = read(fmt::format(
            "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\ns {}\nf 1 2 3\ns {}\nf 2 1 4\n", first, second));
        return mesh.vertices.front().normal;
    };
    const Float3 slope = normalize(Float3(1, 1, 0));
    EXPECT_TRUE(near(ridge_normal("1", "1"), {0, 1, 0}, 1e-6));
    EXPECT_TRUE(near(ridge_normal("on", "on"), {0, 1, 0}, 1e-6));
    EXPECT_TRUE(near(ridge_normal("1", "2"), slope, 1e-6));
    EXPECT_TRUE(near(ridge_normal("off", "off"), slope, 1e-6));
    const Mesh smoothed = build_mesh(read_obj("in.obj", warnings).polygons, /*smooth=*/true);
    EXPECT_TRUE(near(smoothed.vertices.front().normal, {0, 1, 0}, 1e-6));
}

TEST_F(Meshes, NamesKeepTheirSpacesAndHashes) {
    write(
        "in.obj",
        fmt::format("mtllib my colours.mtl sub\\b.mtl\n{}usemtl Material #25\nf 1 2 3\n", corners));
    const ObjFile obj = read_obj("in.obj", warnings);
    EXPECT_EQ(obj.libraries, (std::vector<fs::path>{"my colours.mtl", "sub/b.mtl"}));
    EXPECT_EQ(obj.polygons.slot_names, std::vector<std::string>{"Material #25"});
}

TEST_F(Meshes, MtlBecomesLambertOrBlinnPhong) {
    write("maps/old wood.png", "");
    write("in.mtl",
          "newmtl matte paint\nKd 0.5\nKs 1 1 1\nillum 1\n\nnewmtl wood\nKs 0.2 0.3 0.4\nNs 55\n"
          "map_Kd -s 2 3 -clamp off maps\\old wood.png\nmap_d holes.png\n");
    auto materials = read_mtl("in.mtl", models(), warnings);
    MaterialSpec &matte = materials.at("matte paint"), &wood = materials.at("wood");
    EXPECT_EQ(matte.model->text.name, "lambert");
    EXPECT_TRUE(near(matte["color"].constant, Rgb(0.5f), 0));
    EXPECT_EQ(wood.model->text.name, "blinn_phong");
    EXPECT_EQ(wood["gloss"].constant.x, 55);
    EXPECT_TRUE(near(wood["color"].constant, Rgb(1), 0));
    const TextureSpec map = wood["color"].texture.value_or(TextureSpec());
    EXPECT_EQ(map.file, "maps/old wood.png");
    EXPECT_EQ(map.tiling.y, 3);
    EXPECT_EQ(warnings, Warnings{"in.mtl:10: map_d is not used"});

    write("in.mtl", "newmtl a\nKd 0,5 0,5 0,5\n");
    EXPECT_TRUE(
        contains(error_of([&] { read_mtl("in.mtl", models(), warnings); }), {"in.mtl:2", "0,5"}));
}

}  // namespace
}  // namespace matprev
