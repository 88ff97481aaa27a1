#include <fmt/ranges.h>

#include <bit>

#include "fixture.h"
#include "import/importers.h"

namespace matprev {
namespace {

struct OtherFormats : Workspace {
    ImportedModel read(const char* file, std::string_view content) {
        write(file, content);
        return read_model(file, false, disk, warnings);
    }
};

TEST_F(OtherFormats, FbxComesInMetresWithYUpAndItsMaterial) {
    write("textures/wood.png", "");
    const ImportedModel model = read("in.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
    FBXVersion: 7400
}
GlobalSettings: {
    Properties70: {
        P: "UpAxis", "int", "Integer", "",2
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "UnitScaleFactor", "double", "Number", "",10
    }
}
Objects: {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *12 { a: 0,0,0, 20,0,0, 20,0,40, 0,0,40 }
        PolygonVertexIndex: *4 { a: 0,1,2,-4 }
        LayerElementMaterial: 0 {
            MappingInformationType: "AllSame"
            ReferenceInformationType: "IndexToDirect"
            Materials: *1 { a: 0 }
        }
        Layer: 0 {
            LayerElement: {
                Type: "LayerElementMaterial"
                TypedIndex: 0
            }
        }
    }
    Model: 2, "Model::door_LOD0", "Mesh" {
        Properties70: {
            P: "Lcl Translation", "Lcl Translation", "", "A",0,-30,0
        }
    }
    Model: 3, "Model::door_LOD1", "Mesh" {
    }
    Material: 4, "Material::oak", "" {
        ShadingModel: "phong"
        Properties70: {
            P: "ShininessExponent", "Number", "", "A",30
        }
    }
    Texture: 5, "Texture::wood", "" {
        RelativeFilename: "C:\work\wood.png"
    }
}
Connections: {
    C: "OO",2,0
    C: "OO",3,0
    C: "OO",1,2
    C: "OO",1,3
    C: "OO",4,2
    C: "OO",4,3
    C: "OP",5,4, "DiffuseColor"
    C: "OP",5,4, "VectorDisplacementColor"
}
)");
    const Mesh& mesh = model.meshes.at(0);
    EXPECT_NEAR(mesh.area(), 8, 1e-5);
    EXPECT_TRUE(near(Rgb(mesh.to_original.origin), {1, 2, 3}, 1e-5));
    MaterialSpec oak = model.read_materials(context(), 1).at("oak");
    EXPECT_EQ(oak["base_color"].texture.value_or(TextureSpec()).file, "textures/wood.png");
    EXPECT_NEAR(oak["specular_roughness"].constant.x, 0.5, 1e-5);
    EXPECT_TRUE(mentions(fmt::format("{}", fmt::join(warnings, "\n")),
                         {"VectorDisplacementColor is not used"}));
}

TEST_F(OtherFormats, PlyColoursAreSrgbAndFacesMayBeConcave) {
    const std::string ply =
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty "
        "float z\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\n"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
        "-1 -1 0 255 188 0\n0 0 0 255 188 0\n1 -1 0 255 188 0\n0 1 0 255 188 0\n4 0 1 2 3\n";
    EXPECT_NEAR(read("in.ply", ply).meshes.at(0).area(), 1, 1e-6);
    EXPECT_TRUE(
        near(at(render({.objects = R"({"mesh": "in.ply"})"}), 0, 0.3), {1, 0.503f, 0}, 0.005));
    EXPECT_TRUE(mentions(error_of([&] { read("in.ply", ply.substr(0, ply.size() - 12)); }),
                         {"in.ply", "cut short"}));
}

TEST_F(OtherFormats, StlIsReadAsTextOrBinaryAndStandsOnZ) {
    const std::string text =
        "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 3 0 0\nvertex 0 0 "
        "2\nendloop\nendfacet\n";
    EXPECT_NEAR(read("in.stl", text + "endsolid a\n").meshes.at(0).area(), 3, 1e-6);
    EXPECT_TRUE(mentions(error_of([&] { read("in.stl", text); }), {"cut short"}));

    std::string binary = "solid, though it is binary";
    binary.resize(84);
    binary[80] = 1;
    const auto numbers = std::bit_cast<std::array<char, 48>>(
        std::array<float, 12>{0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 2});
    binary.append(numbers.data(), numbers.size());
    EXPECT_TRUE(mentions(error_of([&] { read("in.stl", binary); }), {"132 of at least 134"}));
    EXPECT_NEAR(read("in.stl", binary + std::string(5, '\0')).meshes.at(0).area(), 3, 1e-6);
    EXPECT_NEAR(load("in.stl").scene.objects.at(0).transform.z.y, 1, 1e-6);
}

}  // namespace
}  // namespace matprev
