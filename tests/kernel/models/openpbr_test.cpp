// Each lobe of OpenPBR, alone and layered.

#include "kernel/models/model_maker.h"
#include "kernel/models/openpbr/layers.h"
#include "kernel/sampling/sequence.h"

namespace matprev {
namespace {

struct Case {
    const char* name;
    Values values;
    bool inside = false;
    double tolerance = 0.01;  ///< Of the white furnace.
};

Values white(Values values) {
    values.insert({{"base_color", 1.0f}, {"subsurface_color", 1.0f}, {"specular_roughness", 0.5f}});
    return values;
}

std::vector<Case> every_lobe() {
    const Values::value_type metal{"base_metalness", 1}, glass{"transmission_weight", 1},
        thin{"geometry_thin_walled", 1}, film{"thin_film_weight", 1},
        rough{"specular_roughness", 1}, brushed{"specular_roughness_anisotropy", 0.7f};
    return {{"glossy_diffuse", {}},
            {"rough_diffuse", {{"base_diffuse_roughness", 1}, {"specular_weight", 0}}},
            {"strong_gloss", {{"specular_weight", 5}, rough}},
            {"brushed_gloss", {brushed}, false, 0.04},
            {"metal", {metal}},
            {"rough_metal", {metal, rough}},
            {"brushed_metal", {metal, brushed}, false, 0.02},
            {"half_metal", {{"base_metalness", 0.5f}}},
            {"glass", {glass}},
            {"rough_glass", {glass, rough}},
            {"glass_from_inside", {glass}, true, 0.02},
            {"half_glass", {{"transmission_weight", 0.5f}, {"base_metalness", 0.3f}}},
            {"thin_glass", {glass, thin}},
            {"thin_subsurface",
             {{"subsurface_weight", 1}, {"subsurface_scatter_anisotropy", 0.4f}, thin}},
            {"subsurface", {{"subsurface_weight", 0.5f}}},
            {"coat", {{"coat_weight", 1}, {"coat_roughness", 0.45f}}},
            {"coat_on_metal", {{"coat_weight", 0.5f}, {"coat_roughness", 0.6f}, metal}},
            {"fuzz", {{"fuzz_weight", 1}}},
            {"dust", {{"fuzz_weight", 1}, {"fuzz_roughness", 1}}},
            {"film", {film}, false, 0.04},
            {"film_on_metal", {film, metal}},
            {"film_on_glass", {film, glass}, false, 0.02}};
}

/// A surface that faces +Z, and the model that it refers to.
class Surface {
public:
    Surface(const Values& values, const Vec3& v, bool inside = false)
        : model_(make<OpenPbr>(values)), layers_(model_, context(inside), Basis(), Basis(), v) {}

    const OpenPbrLayers* operator->() const { return &layers_; }

    Rgb sampled_albedo() const {
        constexpr size_t count = 16384;
        Color sum;
        for (size_t first = 0; first < count; first += lanes) {
            const Sequence sequence(UInt::counting_from(first), 1);
            const BsdfSample sample = layers_.sample(sequence.point(0), sequence.number(1));
            const auto& [l, valid, walks, straight] = sample;
            const BsdfEval scatter = layers_.eval(l);
            sum += select(walks, layers_.weight_of(sample),
                          where(valid & (scatter.pdf > 0), scatter.value / scatter.pdf));
        }
        return Rgb(sum_of_lanes(sum.x), sum_of_lanes(sum.y), sum_of_lanes(sum.z)) / float(count);
    }

private:
    static BsdfContext context(bool inside) {
        BsdfContext result;
        result.inside = first_lanes(inside ? lanes : 0);
        return result;
    }

    OpenPbr model_;
    OpenPbrLayers layers_;
};

Vec3 view_at(double degrees) {
    const Vec3 v = tilted(degrees);
    return {0.8f * v.x, 0.6f * v.x, v.z};
}

class OpenPbrLobe : public testing::TestWithParam<Case> {};
INSTANTIATE_TEST_SUITE_P(Each, OpenPbrLobe, testing::ValuesIn(every_lobe()),
                         [](const auto& row) { return row.param.name; });

TEST_P(OpenPbrLobe, SamplesPassChiSquare) {
    for (const double degrees : {10, 65}) {
        const Surface surface(white(GetParam().values), view_at(degrees), GetParam().inside);
        RandomPoints spare(11);
        const auto sample = [&](Vec2 u) {
            const auto [l, valid, walks, straight] = surface->sample(u, spare.next().x);
            return where(valid & !walks, l);
        };
        EXPECT_TRUE(follows_density(sample, [&](const Vec3& l) { return surface->eval(l).pdf; }))
            << degrees;
    }
}

TEST_P(OpenPbrLobe, KeepsAllTheLightOfAWhiteFurnace) {
    for (const double degrees : {0, 35, 60, 80}) {
        const Rgb albedo =
            Surface(white(GetParam().values), view_at(degrees), GetParam().inside).sampled_albedo();
        for (const float channel : {albedo.x, albedo.y, albedo.z})
            EXPECT_NEAR(channel, 1, GetParam().tolerance) << degrees;
    }
}

// Layers are dimmed by their albedo toward the view, so only a lobe that is alone can be
// reciprocal. Microfacets are so up to the factor that restores their energy, which depends on the
// view alone, and therefore cancels around a cycle of three directions.
TEST(OpenPbrReciprocity, LoneLobesAreReciprocal) {
    const auto f = [](const Values& values, const Vec3& v, const Vec3& l) {
        return first_lane(Surface(values, v)->eval(l).value.x / l.z);
    };
    const Vec3 a = view_at(20), b = tilted(-45), c = view_at(-60);
    for (const float roughness : {0.0f, 1.0f}) {
        const Values clay{{"base_diffuse_roughness", roughness}, {"specular_weight", 0}};
        EXPECT_NEAR(f(clay, a, b) / f(clay, b, a), 1, 1e-3) << roughness;
    }
    for (const Values& lobe :
         {Values{{"base_metalness", 1}},
          Values{{"base_metalness", 1}, {"specular_roughness_anisotropy", 0.7f}},
          Values{{"base_metalness", 1}, {"thin_film_weight", 1}}, Values{{"base_color", 0}},
          Values{{"transmission_weight", 1}}}) {
        const float one_way = f(lobe, a, b) * f(lobe, b, c) * f(lobe, c, a);
        const float other_way = f(lobe, b, a) * f(lobe, c, b) * f(lobe, a, c);
        EXPECT_NEAR(one_way / other_way, 1, 1e-3) << testing::PrintToString(lobe);
        EXPECT_NEAR(f(lobe, a, b) / f(lobe, b, a), 1, 0.02) << testing::PrintToString(lobe);
    }
}

TEST_P(OpenPbrLobe, StaysFiniteAtGrazingAnglesAndParameterLimits) {
    for (const ParamInfo& info : parameter_infos<OpenPbr>) {
        for (const double limit : {info.range.low, info.range.high}) {
            Values values = GetParam().values;
            values[info.name] = float(limit);
            for (const double degrees : {0.0, 89.88}) {
                const Vec3 v = tilted(degrees);
                const Surface surface(values, v, GetParam().inside);
                std::vector<Vec3> directions{up(), -up(), v, -v, reflect(v, up()), tilted(90)};
                for (const float u : {0.0f, 0.5f, 1 - 0x1p-24f})
                    directions.push_back(surface->sample({u, u}, u).direction);
                for (const Vec3& l : directions) {
                    const auto [value, pdf] = surface->eval(l);
                    for (const float x : {first_lane(value.x), first_lane(pdf)})
                        ASSERT_TRUE(std::isfinite(x) && x >= 0)
                            << info.name << " " << limit << ": " << x;
                }
            }
        }
    }
}

float reflected(Values values, double degrees) {
    values.insert({{"specular_roughness", 0.0f}, {"base_color", 0.0f}});
    return Surface(values, tilted(degrees)).sampled_albedo().y;
}

TEST(OpenPbrByHand, SmoothSurfacesFollowFresnel) {
    EXPECT_NEAR(reflected({}, 0), 0.04, 1e-4);
    EXPECT_NEAR(reflected({}, 60), 0.0892, 2e-4);
    EXPECT_NEAR(reflected({{"specular_weight", 0.5f}}, 0), 0.02, 1e-4);
    EXPECT_NEAR(reflected({{"specular_weight", 0}, {"coat_weight", 1}}, 0), 0.05325, 1e-4);

    const Values metal{{"base_metalness", 1}, {"base_color", 0.5f}, {"specular_color", 0.8f}};
    EXPECT_NEAR(reflected(metal, 0), 0.5, 1e-3);
    EXPECT_NEAR(reflected(metal, 81.787), 0.8 * (0.5 + 0.5 * std::pow(6.0 / 7, 5)), 2e-3);
}

// A quarter wave of index sqrt(1.5) cancels the reflection of green, and half a wave restores it.
TEST(OpenPbrByHand, AThinFilmInterferes) {
    const auto with_film = [](float waves) {
        return reflected({{"thin_film_weight", 1},
                          {"thin_film_ior", 1.2247f},
                          {"thin_film_thickness", waves * 0.54f / 1.2247f}},
                         0);
    };
    EXPECT_NEAR(with_film(0), 0.04, 1e-3);
    EXPECT_LT(with_film(0.25f), 0.002);
    EXPECT_NEAR(with_film(0.5f), 0.04, 3e-3);
}

// Titanium has an index near 2.5 + 3.4i, and Airy's formula makes it blue under 40 nm of oxide.
TEST(OpenPbrByHand, AFilmOnMetalTakesItsPhase) {
    const auto titanium = [](float micrometres, float coat = 0) {
        return Surface({{"base_metalness", 1},
                        {"base_color", 0.45f},
                        {"specular_color", 0.9f},
                        {"specular_roughness", 0},
                        {"thin_film_weight", 1},
                        {"thin_film_ior", 2.4f},
                        {"thin_film_thickness", micrometres},
                        {"coat_weight", coat}},
                       up())
            .sampled_albedo();
    };
    EXPECT_NEAR(titanium(0).y, 0.45, 0.01);
    EXPECT_GT(titanium(0.04f).z, 2 * titanium(0.04f).x);
    EXPECT_GT(titanium(0.04f, 1).z, 1.1 * titanium(0.04f, 1).x);
}

TEST(OpenPbrByHand, GlassBendsBySnellsLaw) {
    const Surface glass({{"transmission_weight", 1}, {"specular_roughness", 0}}, tilted(45));
    const Vec3 l = glass->sample({0.1f, 0.3f}, 0).direction;
    EXPECT_NEAR(first_lane(l.x), -std::sqrt(0.5) / 1.5, 1e-3);
    EXPECT_LT(first_lane(l.z), 0);
}

TEST(OpenPbrByHand, MediaScatterAsHenyeyAndGreensteinSay) {
    for (const float g : {-0.6f, 0.0f, 0.8f}) {
        const Medium medium{{}, {}, g};
        EXPECT_TRUE(follows_density([&](Vec2 u) { return medium.deflect(up(), u); },
                                    [&](const Vec3& l) {
                                        return (1 - g * g) /
                                               (4 * pi * pow(1 + g * g - 2 * g * l.z, 1.5f));
                                    }))
            << g;
    }
}

}  // namespace
}  // namespace matprev
