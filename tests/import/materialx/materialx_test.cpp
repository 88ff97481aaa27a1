#include "import/materialx/materialx.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "fixture.h"
#include "import/importers.h"
#include "json/print.h"
#include "random.h"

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

    /// A plane that shows the node "n" unlit. Its u and v run from 0 to 1 as x and y do from -1
    /// to 1.
    static Image show(std::string_view type, const std::string& nodes,
                      std::string_view attributes = {}) {
        write("in/m.mtlx",
              fmt::format(
                  R"(<materialx {}>{}<output name="out" type="{}" nodename="n"/></materialx>)",
                  attributes, nodes, type));
        return render({.shape = facing_plane, .material = R"("in/m.mtlx")"});
    }

    Json read_surface(std::string_view kind, const std::string& inputs) {
        write("m.mtlx",
              fmt::format("<materialx>{}</materialx>", node(kind, "s", "surfaceshader", inputs)));
        return Json::parse(to_json(load_input("m.mtlx", context())));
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
    const Json material =
        read(input("base_color", "color3", from("graded")) +
                 input("coat_weight", "float", from("specks")) +
                 input("fuzz_colour", "color3", "1, 1, 1") + input("coat_ior", "float", "50"),
             image("a", "color3", input("layer", "string", "beauty")) +
                 node("grade", "graded", "color3", input("in", "color3", from("a"))) +
                 node("sparkle", "specks", "float") +
                 node("surfacematerial", "first", "material",
                      input("surfaceshader", "surfaceshader", from("s"))) +
                 node("surfacematerial", "second", "material"),
             R"(colorspace="log_mystery")");
    EXPECT_EQ(material["base_color"]["texture"], "a.png");
    EXPECT_FALSE(material.contains("coat_weight"));
    EXPECT_TRUE(mentions(warnings,
                         {"m.mtlx:4: <grade> \"graded\"", "<sparkle> \"specks\"",
                          "coat_weight keeps its default", "beauty", "did you mean \"fuzz_color\"",
                          "coat_ior is kept within", "m.mtlx#second", "log_mystery"}));
}

TEST_F(MaterialX, FaultsNameTheirLine) {
    const auto fault = [&](const std::string& inputs, const std::string& nodes = {}) {
        write_document(inputs, nodes, "");
        return error_of([] { load("in/m.mtlx"); });
    };
    EXPECT_TRUE(mentions(fault(input("base_color", "color3", "1, 2")), {"m.mtlx:2", "color3"}));
    EXPECT_TRUE(
        mentions(fault(input("coat_ior", "float", from("gone"))), {"m.mtlx:2", "no \"gone\""}));
    EXPECT_TRUE(mentions(fault(input("coat_ior", "float", from("a")),
                               node("dot", "a", "float", input("in", "float", from("a")))),
                         {"m.mtlx:3", "loop"}));
    EXPECT_TRUE(mentions(fault("", "<image"), {"m.mtlx:3", "XML"}));
    write("other.mtlx",
          fmt::format("<materialx>{}</materialx>", node("surface", "s", "surfaceshader")));
    EXPECT_TRUE(mentions(error_of([] { load("other.mtlx"); }), {"<surface>", "open_pbr_surface"}));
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

std::string product_of_images() {
    return image("a", "color3") + image("b", "color3") +
           node("multiply", "n", "color3", input("in1", "color3", from("a")),
                input("in2", "color3", from("b")));
}

TEST_F(MaterialX, TwoImagesMultiplyInTheDocumentsColorSpace) {
    fs::create_directory("in");
    write_texture("in/a.png", 1, 1, [](int, int) { return Rgb(0.6f, 0.4f, 0.2f); });
    write_texture("in/b.png", 1, 1, [](int, int) { return Rgb(0.8f, 0.6f, 1); });
    const Rgb product(0.48f, 0.24f, 0.2f);
    EXPECT_TRUE(near(at(show("color3", product_of_images(), R"(colorspace="lin_rec709")"), 0, 0),
                     product, 1e-4));
    // That product, carried from ACEScg to Rec. 709.
    EXPECT_TRUE(near(at(show("color3", product_of_images(), R"(colorspace="acescg")"), 0, 0),
                     {0.65254f, 0.20916f, 0.18812f}, 1e-3));
}

TEST_F(MaterialX, AComputedParameterSurvivesImportExtendsAndSet) {
    write_document(input("base_color", "color3", from("n")), product_of_images(), "");
    write_texture("in/a.png", 2, 2, [](int x, int y) { return Rgb(float(x), float(y), 1); });
    write_texture("in/b.png", 3, 1, [](int x, int) { return Rgb(float(x) / 2); });
    ASSERT_EQ(matprev("import in/m.mtlx -o out/m.json").status, 0);
    EXPECT_EQ(Json::parse(read_text("out/m.json", 1))["base_color"],
              R"({"materialx": "../in/m.mtlx#s"})"_json);
    const Image original = render({.material = R"("in/m.mtlx")"});
    EXPECT_GT(levels_between(original, render({.material = R"({"model": "openpbr"})"})), 10);
    EXPECT_TRUE(render({.material = R"("out/m.json")"}).pixels == original.pixels);

    const auto material = [](const std::vector<Override>& changes) {
        write("child.json", R"({"extends": "in/m.mtlx", "coat_weight": 1})");
        return load("child.json", changes)
            .scene.objects[0]
            .material.value();  // NOLINT(*-optional-access)
    };
    EXPECT_TRUE(bool(material({})["base_color"].computed));
    EXPECT_EQ(material({{"--set", "base_color", "0.25"}})["base_color"].constant, Rgb(0.25f));
}

TEST_F(MaterialX, LinkingListsTheValuesOfAGraph) {
    write_document(input("base_color", "color3", from("n")),
                   node("fractal3d", "n", "color3", input("octaves", "integer", "5")), "");
    SceneSpec scene;
    Problems problems;
    const LoadContext loading = context();
    scene.objects.emplace_back().material =
        parse_material(load_input("in/m.mtlx", loading), loading, problems);
    EXPECT_EQ(link_materialx(scene, loading), (InputValues{{"m.mtlx#s/n/octaves", "5"}}));
}

TEST_F(MaterialX, ComputedOpacityCutsTheSurface) {
    write_document(input("geometry_opacity", "float", from("n")) +
                       input("emission_luminance", "float", "1000"),
                   node("splitlr", "n", "float", input("valuer", "float", "1")), "");
    const Image picture =
        render({.shape = facing_plane, .material = R"("in/m.mtlx")", .lights = ""});
    EXPECT_TRUE(near(at(picture, -0.5, 0), Rgb(0), 1e-6));
    EXPECT_TRUE(near(at(picture, 0.5, 0), Rgb(1), 1e-4));
}

TEST_F(MaterialX, NoisesHaveTheValuesOfTheStandardLibrary) {
    const auto value = [](std::string_view kind) {
        const std::string where = kind.ends_with("2d")
                                      ? input("texcoord", "vector2", "1.3, -2.6")
                                      : input("position", "vector3", "1.3, -2.6, 0.4");
        return at(show("float", node(kind, "raw", "float", where) +
                                    node("add", "n", "float", input("in1", "float", from("raw")),
                                         input("in2", "float", "1"))),
                  0, 0)
                   .x -
               1;
    };
    // From the GLSL that MaterialX 1.39.5 generates.
    EXPECT_NEAR(value("noise2d"), 0.31240, 1e-4);
    EXPECT_NEAR(value("noise3d"), 0.47191, 1e-4);
    EXPECT_NEAR(value("fractal3d"), 0.48561, 1e-4);
    EXPECT_NEAR(value("cellnoise2d"), 0.20951, 1e-4);
    EXPECT_NEAR(value("cellnoise3d"), 0.41551, 1e-4);
    EXPECT_NEAR(value("worleynoise2d"), 0.13966, 1e-4);
    EXPECT_NEAR(value("worleynoise3d"), 0.36613, 1e-4);
}

TEST_F(MaterialX, ASlopeInHeightTiltsTheNormal) {
    // A rise of 16 over the width is 45 degrees.
    const Image picture =
        show("vector3", node("ramplr", "h", "float", input("valuer", "float", "1")) +
                            node("heighttonormal", "n", "vector3", input("in", "float", from("h")),
                                 input("scale", "float", "16")));
    EXPECT_TRUE(near(at(picture, 0, 0), {0.14645f, 0.5f, 0.85355f}, 1e-3));
}

TEST_F(MaterialX, DefinitionsIncludesAndTokensLeadToTheImage) {
    write(
        "in/lib/nodes.mtlx",
        fmt::format(
            R"(<materialx><nodedef name="ND_dim" node="dim">{}<token name="kind" type="string" value="x"/>
                             <output name="out" type="float"/></nodedef>
                           <nodegraph name="NG_dim" nodedef="ND_dim">{}{}<output name="out" type="float" nodename="less"/></nodegraph>
                         </materialx>)",
            input("by", "float", "0.5"),
            node("image", "map", "float", input("file", "filename", "[kind].{03frame}.png")),
            node("multiply", "less", "float", input("in1", "float", from("map")),
                 input("in2", "float", R"(interfacename="by")"))));
    read(input("coat_weight", "float", from("usual")) + input("fuzz_weight", "float", from("own")),
         R"(<xi:include href="lib/nodes.mtlx"/>)" + node("dim", "usual", "float") +
             node("dim", "own", "float", input("by", "float", "0.25"),
                  R"(<token name="kind" type="string" value="dust"/>)"));
    EXPECT_EQ(warnings, "");
    MaterialSpec material =
        load("in/m.mtlx").scene.objects[0].material.value();  // NOLINT(*-optional-access)
    EXPECT_EQ(material["coat_weight"].texture.value_or(TextureSpec()).file, "in/lib/x.000.png");
    EXPECT_EQ(material["coat_weight"].constant.x, 0.5f);
    EXPECT_EQ(material["fuzz_weight"].texture.value_or(TextureSpec()).file, "in/lib/dust.000.png");
    EXPECT_EQ(material["fuzz_weight"].constant.x, 0.25f);
}

TEST_F(MaterialX, ANamePicksOneMaterial) {
    write_document("", node("gltf_pbr", "metal", "surfaceshader"), "");
    EXPECT_EQ(list_materialx("in/m.mtlx", disk), (Words{"s", "metal"}));
    EXPECT_EQ(Json::parse(to_json(load_input("in/m.mtlx#metal", context())))["base_metalness"], 1);
    EXPECT_TRUE(Workspace::warnings.empty());
    EXPECT_TRUE(mentions(error_of([] { load("in/m.mtlx#metl"); }), {"did you mean \"metal\""}));
}

TEST_F(MaterialX, OtherShadingModelsKeepTheirMeaning) {
    const Json standard = read_surface(
        "standard_surface", input("emission", "float", "2") +
                                input("thin_film_thickness", "float", "550") +
                                input("metalness", "float", "1") + input("specular", "float", "0") +
                                input("specular_roughness", "float", "0.5") +
                                input("specular_anisotropy", "float", "0.75"));
    EXPECT_EQ(standard["emission_luminance"], 2000);
    EXPECT_EQ(standard["thin_film_thickness"], 0.55);
    EXPECT_FALSE(standard.contains("specular_weight"));
    // Both models then have an alpha of 0.25 / sqrt(1 - 0.75) along the tangent.
    EXPECT_NEAR(square(standard["specular_roughness"].get<double>()) * sqrt(2 / (1 + square(0.25))),
                0.5, 1e-5);

    const std::string faint = input("alpha", "float", "0.3");
    EXPECT_FALSE(read_surface("gltf_pbr", faint).contains("geometry_opacity"));
    EXPECT_EQ(
        read_surface("gltf_pbr", faint + input("alpha_mode", "integer", "1"))["geometry_opacity"],
        0);
    EXPECT_EQ(
        read_surface("gltf_pbr", faint + input("alpha_mode", "integer", "2"))["geometry_opacity"],
        0.3);

    EXPECT_EQ(
        read_surface("UsdPreviewSurface", input("opacity", "float", "0.25"))["transmission_weight"],
        0.75);
    EXPECT_EQ(read_surface("UsdPreviewSurface", input("useSpecularWorkflow", "integer", "1") +
                                                    input("specularColor", "color3",
                                                          "0.25, 0.25, 0.25"))["specular_ior"],
              3);
    EXPECT_EQ(
        read_surface("disney_principled", input("specular", "float", "0.25"))["specular_weight"],
        0.5);
    EXPECT_TRUE(Workspace::warnings.empty());
}

/// Nodes of random kinds, types and connections, which may form loops.
std::string random_nodes(Random& random) {
    static constexpr std::array kinds{"add",
                                      "divide",
                                      "multiply",
                                      "power",
                                      "mix",
                                      "clamp",
                                      "range",
                                      "switch",
                                      "ifgreater",
                                      "convert",
                                      "extract",
                                      "swizzle",
                                      "combine3",
                                      "separate4",
                                      "creatematrix",
                                      "invertmatrix",
                                      "transformmatrix",
                                      "hsvadjust",
                                      "colorcorrect",
                                      "over",
                                      "premult",
                                      "noise3d",
                                      "fractal2d",
                                      "worleynoise2d",
                                      "ramp",
                                      "tiledhexagons",
                                      "line",
                                      "place2d",
                                      "rotate3d",
                                      "normalmap",
                                      "heighttonormal",
                                      "bump",
                                      "crossproduct",
                                      "normalize",
                                      "image",
                                      "hextiledimage",
                                      "triplanarprojection",
                                      "gltf_image",
                                      "UsdUVTexture",
                                      "position",
                                      "texcoord",
                                      "geomcolor",
                                      "constant",
                                      "own"};
    static constexpr std::array types{"float",   "integer",  "color3",   "color4",     "vector2",
                                      "vector3", "matrix33", "matrix44", "multioutput"};
    static constexpr std::array names{
        "in",    "in1",    "in2",   "fg",  "bg",      "mix",     "texcoord", "position", "normal",
        "index", "amount", "scale", "mat", "octaves", "default", "center",   "offset",   "tiling"};
    std::string nodes =
        R"(<nodedef name="d" node="own"/><nodegraph name="g" nodedef="d"><own name="again" type="float"/>
                             <output name="out" type="float" nodename="again"/></nodegraph>)";
    for (size_t i = 0; i < 6; ++i) {
        std::string inputs = input("file", "filename", "a.png");
        for (const char* name : names) {
            if (!random.one_in(4)) continue;
            const bool connects = i > 0 && !random.one_in(3);
            inputs += connects
                          ? input(name, random.pick(types),
                                  from(std::to_string(random.below(random.one_in(100) ? 6 : i))))
                          : input(name, "float", random.pick({"0", "1", "-2.5", "1e30"}));
        }
        const char* kind = random.pick(kinds);
        nodes += node(kind, std::to_string(i), random.pick(types), inputs);
    }
    return nodes;
}

TEST_F(MaterialX, RandomGraphsGiveAFinitePictureOrAnError) {
    fs::create_directory("in");
    write_texture("in/a.png", 2, 2, [](int x, int y) { return Rgb(float(x), float(y), 1); });
    uint32_t rendered = 0;
    for (uint32_t seed = 0; seed < seed_count(24); ++seed) {
        Random random(seed);
        const char* slot = random.pick({"base_color", "specular_roughness", "geometry_normal",
                                        "geometry_opacity", "geometry_tangent"});
        write_document(input(slot, "color3", from("5")), random_nodes(random), "");
        error_of([&] {
            const Image picture =
                render({.material = R"("in/m.mtlx")", .render = R"("samples": 1)"});
            EXPECT_TRUE(std::isfinite(luminance(mean(picture)))) << "seed " << seed;
            ++rendered;
        });
    }
    EXPECT_GT(rendered, seed_count(24) / 2);
}

}  // namespace
}  // namespace matprev
