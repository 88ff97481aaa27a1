#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "fixture.h"
#include "import/importers.h"
#include "json/print.h"

namespace matprev {
namespace {

using Json = nlohmann::json;

/// `link` is a value, or attributes such as nodename="x".
std::string input(std::string_view name, std::string_view type, std::string_view link) {
    return fmt::format(R"(<input name="{}" type="{}" {}/>)", name, type,
                       link.find('=') == std::string::npos ? fmt::format(R"(value="{}")", link)
                                                           : std::string(link));
}

std::string from(std::string_view node) { return fmt::format(R"(nodename="{}")", node); }

template <class... Inputs>
std::string node(std::string_view kind, std::string_view name, std::string_view type,
                 const Inputs&... inputs) {
    return fmt::format("<{0} name=\"{1}\" type=\"{2}\">{3}</{0}>\n", kind, name, type,
                       (std::string() + ... + inputs));
}

std::string image(std::string_view name, std::string_view type, const std::string& more = {}) {
    return node("image", name, type, input("file", "filename", fmt::format("{}.png", name)), more);
}

class MaterialX : public Workspace {
protected:
    static void write_document(const std::string& inputs, const std::string& nodes,
                               std::string_view attributes) {
        write("in/m.mtlx",
              fmt::format("<materialx version=\"1.39\" {}>\n{}{}</materialx>", attributes,
                          node("open_pbr_surface", "s", "surfaceshader", inputs), nodes));
    }

    Json read(const std::string& inputs, const std::string& nodes = {},
              std::string_view attributes = {}) {
        write_document(inputs, nodes, attributes);
        Workspace::warnings.clear();
        Json material = Json::parse(to_json(load_input("in/m.mtlx", context())));
        warnings = fmt::to_string(fmt::join(Workspace::warnings, "\n"));
        return material;
    }

    std::string warnings;
};

Rgb color_of(const Json& list) { return {list.at(0), list.at(1), list.at(2)}; }

TEST_F(MaterialX, ConstantsAreConvertedFromTheirColorSpace) {
    const Json material = read(
        input("base_color", "color3", "0.5,0.4 , 0.3") + input("coat_color", "color3", "0, 1, 0") +
            input("fuzz_color", "color3", R"(value="0.5, 0.5, 0.5" colorspace="srgb_texture")") +
            input("specular_ior", "float", "1.33") +
            input("geometry_thin_walled", "boolean", "true"),
        "", R"(colorspace="acescg")");
    EXPECT_TRUE(near(color_of(material["base_color"]), {0.57883f, 0.38803f, 0.2823f}, 1e-4));
    EXPECT_TRUE(near(color_of(material["coat_color"]), {0, 1.1408f, 0}, 1e-4));
    EXPECT_TRUE(near(color_of(material["fuzz_color"]), Rgb(0.21404f), 1e-4));
    EXPECT_EQ(material["specular_ior"], 1.33);
    EXPECT_EQ(material["geometry_thin_walled"], true);
    EXPECT_TRUE(mentions(warnings, {"m.mtlx:2: coat_color", "outside Rec. 709"}));
}

TEST_F(MaterialX, AGraphPassesItsInterfaceAndPrefixToATiledImage) {
    const Json material = read(
        input("base_color", "color3", R"(nodegraph="g" output="out")"),
        fmt::format(
            R"(<nodegraph name="g" fileprefix="maps/">{}{}<output name="out" type="color3" nodename="t"/></nodegraph>)",
            input("repeat", "vector2", "2, 3"),
            node("tiledimage", "t", "color3",
                 input("file", "filename", R"(value="a.png" colorspace="srgb_texture")"),
                 input("uvtiling", "vector2", R"(interfacename="repeat")"),
                 input("uvoffset", "vector2", "0.25, 0"), input("filtertype", "string", "linear"))),
        R"(colorspace="acescg" fileprefix="unused/")");
    EXPECT_EQ(
        material["base_color"],
        R"({"texture": "maps/a.png", "tiling": [2, 3], "offset": [-0.25, 0], "color_space": "srgb"})"_json);
    EXPECT_EQ(warnings, "");
}

TEST_F(MaterialX, PackedMapsAndArithmeticBecomeChannelsAndEnds) {
    const Json material =
        read(input("specular_roughness", "float", from("flip")) +
                 input("base_metalness", "float", R"(nodename="parts" output="outz")") +
                 input("base_color", "color3", from("blend")),
             image("orm", "vector3", input("texcoord", "vector2", from("twice"))) +
                 node("texcoord", "uv", "vector2") +
                 node("multiply", "twice", "vector2", input("in1", "vector2", from("uv")),
                      input("in2", "float", "2")) +
                 node("separate3", "parts", "multioutput", input("in", "vector3", from("orm"))) +
                 node("extract", "green", "float", input("in", "vector3", from("orm")),
                      input("index", "integer", "1")) +
                 node("invert", "flip", "float", input("in", "float", from("green"))) +
                 image("rust", "float") +
                 node("mix", "blend", "color3", input("fg", "color3", "0.5, 0.25, 0"),
                      input("bg", "color3", "1, 1, 1"), input("mix", "float", from("rust"))));
    EXPECT_EQ(
        material["specular_roughness"],
        R"({"texture": "orm.png", "tiling": [2, 2], "channel": "g", "tint": 0, "low": 1})"_json);
    EXPECT_EQ(material["base_metalness"],
              R"({"texture": "orm.png", "tiling": [2, 2], "channel": "b"})"_json);
    EXPECT_EQ(material["base_color"],
              R"({"texture": "rust.png", "channel": "r", "color_space": "linear",
                                         "tint": [0.5, 0.25, 0], "low": [1, 1, 1]})"_json);
    EXPECT_EQ(warnings, "");
}

TEST_F(MaterialX, NormalMapsKeepTheirStrengthAndConvention) {
    const Json material =
        read(input("geometry_normal", "vector3", from("base")) +
                 input("geometry_coat_normal", "vector3", from("coat")) +
                 input("geometry_tangent", "vector3", from("own")),
             image("n", "vector3") +
                 node("tangent", "own", "vector3", input("space", "string", "world")) +
                 node("normalmap", "base", "vector3", input("in", "vector3", from("n")),
                      input("scale", "float", "0.5")) +
                 node("normalmap", "coat", "vector3", input("in", "vector3", from("n")),
                      input("scale", "vector2", "1, -1")));
    EXPECT_EQ(material["normal"], R"({"texture": "n.png", "strength": 0.5})"_json);
    EXPECT_EQ(material["geometry_coat_normal"],
              R"({"texture": "n.png", "convention": "directx"})"_json);
    EXPECT_FALSE(material.contains("geometry_tangent"));
    EXPECT_EQ(warnings, "");
    EXPECT_EQ(error_of([] { load("in/m.mtlx"); }), "no error");
}

TEST_F(MaterialX, WhatIsNotUnderstoodIsNamed) {
    const Json material = read(
        input("base_color", "color3", from("graded")) +
            input("coat_weight", "float", from("specks")),
        image("a", "color3", input("uaddressmode", "string", "mirror")) +
            node("hsvadjust", "graded", "color3", input("in", "color3", from("a"))) +
            node("noise3d", "specks", "float") + node("displacement", "d", "displacementshader") +
            node("surfacematerial", "first", "material",
                 input("surfaceshader", "surfaceshader", from("s")),
                 input("displacementshader", "displacementshader", from("d"))) +
            node("surfacematerial", "second", "material"),
        R"(colorspace="log_mystery")");
    EXPECT_EQ(material["base_color"]["texture"], "a.png");
    EXPECT_FALSE(material.contains("coat_weight"));
    EXPECT_TRUE(mentions(warnings, {"m.mtlx:4: <hsvadjust> \"graded\"", "<noise3d> \"specks\"",
                                    "coat_weight keeps its default", "mirror", "displacementshader",
                                    "\"second\" is ignored", "log_mystery"}));
}

TEST_F(MaterialX, FaultsNameTheirLine) {
    const auto fault = [&](const std::string& inputs, const std::string& nodes = {}) {
        write_document(inputs, nodes, "");
        return error_of([] { load("in/m.mtlx"); });
    };
    EXPECT_TRUE(mentions(fault(input("base_color", "color3", "1, 2")), {"m.mtlx:2", "color3"}));
    EXPECT_TRUE(mentions(fault(input("base_colour", "color3", "1, 1, 1")),
                         {"m.mtlx:2", "did you mean \"base_color\""}));
    EXPECT_TRUE(
        mentions(fault(input("coat_ior", "float", from("gone"))), {"m.mtlx:2", "no \"gone\""}));
    EXPECT_TRUE(mentions(fault(input("coat_ior", "float", from("a")),
                               node("dot", "a", "float", input("in", "float", from("a")))),
                         {"m.mtlx:3", "loop"}));
    EXPECT_TRUE(mentions(fault("", "<image"), {"m.mtlx:3", "XML"}));
    write("other.mtlx",
          fmt::format("<materialx>{}</materialx>", node("standard_surface", "s", "surfaceshader")));
    EXPECT_TRUE(mentions(error_of([] { load("other.mtlx"); }),
                         {"<standard_surface>", "<open_pbr_surface>"}));
}

TEST_F(MaterialX, AnAcescgImageLooksLikeTheSameConstant) {
    fs::create_directory("in");
    write_texture("in/a.exr", 1, 1, [](int, int) { return Rgb(0.5f, 0.4f, 0.3f); });
    const TestScene scene{.material = R"("in/m.mtlx")"};
    write_document(input("base_color", "color3", "0.5, 0.4, 0.3"), "", R"(colorspace="acescg")");
    const Rgb constant = mean(render(scene));
    write_document(input("base_color", "color3", from("a")),
                   node("image", "a", "color3", input("file", "filename", "a.exr")),
                   R"(colorspace="acescg")");
    EXPECT_TRUE(near(mean(render(scene)), constant, 1e-4));
}

TEST_F(MaterialX, ImportWritesAMaterialThatRendersTheSame) {
    write_document(input("base_color", "color3", from("a")) + input("coat_weight", "float", "1"),
                   image("a", "color3"), "");
    write_texture("in/a.png", 2, 2, [](int x, int y) { return Rgb(float(x), float(y), 0.5f); });
    const Outcome run = matprev("import in/m.mtlx -o out/deep/m.json");
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(read_text("out/deep/m.json", 1), R"({
  "description": "s",
  "model": "openpbr",
  "base_color": {"texture": "../../in/a.png"},
  "coat_weight": 1
}
)");
    EXPECT_TRUE(render({.material = R"("out/deep/m.json")"}).pixels ==
                render({.material = R"("in/m.mtlx")"}).pixels);
    EXPECT_EQ(matprev("import in/m.mtlx -o in/m.mtlx").status, 2);
}

}  // namespace
}  // namespace matprev
