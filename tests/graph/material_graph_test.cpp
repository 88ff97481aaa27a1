#include "spec/material_graph.h"

#include "fixture.h"
#include "spec/material.h"

namespace matprev {
namespace {

using Graphs = Workspace;

/// What `value` folds to once `x` is 0.3.
float at_three_tenths(Value value, Value x) {
    std::map<uint32_t, Value> replaced{{x.id, x.like(0.3f)}};
    return x.graph->substitute(value, replaced).constant().value_or(infinity);
}

TEST_F(Graphs, DerivativesAgreeWithDifferences) {
    MaterialGraph owner;
    const Value x = owner.uv()[0];
    Derivative along_x({x}, {x.like(1)}, Derivative::Fetches::flat);
    for (auto op = uint8_t(Op::add); is_arithmetic(Op(op)); ++op) {
        const auto formula = [&](Value t) { return apply(Op(op), t * 2, t * t + 0.7f, t + 3); };
        const float difference =
            at_three_tenths((formula(x + 0.005f) - formula(x - 0.005f)) / 0.01f, x);
        EXPECT_NEAR(at_three_tenths(along_x.of(formula(x)), x), difference, 2e-3)
            << "operation " << int(op);
    }
}

TEST_F(Graphs, OnlyWhatAPlainTextureCannotSayIsComputed) {
    const auto graph = std::make_shared<MaterialGraph>();
    TextureSpec image;
    image.file = "a.png";
    const Values uv = graph->uv();
    MaterialSpec material(models(), "lambert");
    const auto folded = [&](const Values& at, const Values& factor) {
        material.set("color", graph, graph->texture(image, ParamKind::color, at) * factor + 0.25f);
        return material["color"];
    };
    const ParamSpec plain = folded(uv * 3 + 0.5f, graph->constant({0.5f}));
    EXPECT_FALSE(plain.computed);
    EXPECT_EQ(plain.low, Rgb(0.25f));
    EXPECT_EQ(plain.constant, Rgb(0.75f));
    EXPECT_EQ(plain.texture.value_or(image).tiling, (Float2{3, 3}));
    EXPECT_FALSE(folded(uv, graph->constant({0})).varies());
    EXPECT_TRUE(bool(folded({uv[1], uv[0]}, graph->constant({1})).computed));
    EXPECT_TRUE(bool(folded(graph->uv(1), graph->constant({1})).computed));
    EXPECT_TRUE(bool(folded(uv, graph->vertex_color()).computed));
}

TEST_F(Graphs, AHeightMapTiltsTheNormalWhateverTheTilingOrSize) {
    write_texture("ramp.exr", 64, 1, [](int x, int) { return Rgb((float(x) + 0.5f) / 64); });
    // A rise of one tile's width over a tile is 45 degrees, so it faces this light squarely.
    const auto shown = [](std::string_view keys, std::string_view shape) {
        return at(
            render(
                {.shape = fmt::format("{}{}", facing_plane, shape),
                 .material = fmt::format(
                     R"({{"model": "lambert", "color": 1, "height": {{"texture": "ramp.exr", {}}}}})",
                     keys),
                 .lights = R"({"type": "directional", "from": [-1, 0, 1]})"}),
            0, 0);
    };
    EXPECT_TRUE(near(shown(R"("scale": 1)", ""), Rgb(1), 0.01));
    EXPECT_TRUE(near(shown(R"("scale": 1, "tiling": 3)", R"(, "scale": 2)"), Rgb(1), 0.01));
    EXPECT_TRUE(near(shown(R"("scale": -1)", ""), Rgb(0), 0.01));
}

TEST_F(Graphs, ABareFileNameIsATexture) {
    write_texture("grey.png", 1, 1, [](int, int) { return Rgb(0.6f); });
    EXPECT_TRUE(near(at(render({.shape = facing_plane,
                                .material = R"({"model": "lambert", "color": "grey.png"})"}),
                        0, 0),
                     Rgb(decode_srgb(0.6f)), 1e-3));
    write("m.json", R"({"model": "lambert", "color": "red"})");
    EXPECT_TRUE(mentions(error_of([] { load("m.json"); }), {"/color", "\"red\""}));
}

TEST_F(Graphs, AnotherProgramsWordLeadsToTheParameter) {
    const auto advice = [](const char* model, const char* key) {
        write("m.json", fmt::format(R"({{"model": "{}"}})", model));
        return error_of([&] { load("m.json", {{"--set", key, "0.5"}}); });
    };
    EXPECT_TRUE(mentions(advice("openpbr", "roughness"), {"did you mean \"specular_roughness\""}));
    EXPECT_TRUE(mentions(advice("openpbr", "metallic"), {"did you mean \"base_metalness\""}));
    EXPECT_TRUE(mentions(advice("blinn_phong", "roughness"), {"did you mean \"gloss\""}));
}

}  // namespace
}  // namespace matprev
