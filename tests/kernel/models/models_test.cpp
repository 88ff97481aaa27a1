// Every model in the registry is tested by being there.

#include "kernel/models/model_maker.h"
#include "kernel/models/reflection.h"
#include "kernel/models/registry.h"
#include "kernel/sampling/sequence.h"

namespace matprev {
namespace {

/// The defaults, and each flag and choice in turn.
template <class Model>
std::vector<Values> modes() {
    std::vector<Values> all{{}};
    for (const ParamInfo& info : parameter_infos<Model>) {
        if (info.kind == ParamKind::flag) all.push_back({{info.name, 1.0f}});
        for (size_t i = 1; i < info.choices.size(); ++i) all.push_back({{info.name, float(i)}});
    }
    return all;
}

/// Each mode, alone and with each colour or number at each value of `settings_of(parameter)`.
template <class Model, class Settings>
std::vector<Values> variants(Settings settings_of) {
    std::vector<Values> all = modes<Model>();
    for (const Values& mode : modes<Model>()) {
        for (const ParamInfo& info : parameter_infos<Model>) {
            if (info.kind != ParamKind::color && info.kind != ParamKind::number) continue;
            for (const double value : settings_of(info))
                all.emplace_back(mode)[info.name] = float(value);
        }
    }
    return all;
}

template <class Model>
std::vector<Values> usual_variants() {
    return variants<Model>([](const ParamInfo& info) {
        return std::array{max(info.fallback.x * 0.25, info.range.low),
                          min(info.fallback.x * 4.0, info.range.high)};
    });
}

template <class... Models>
struct OnlyLit {
    template <class... Kept>
    static testing::Types<Kept...> as_types(std::tuple<Kept...>);
    using Types = decltype(as_types(
        std::tuple_cat(std::conditional_t<Lit<Models>, std::tuple<Models>, std::tuple<>>()...)));
};

struct ModelName {
    template <class Model>
    static std::string GetName(int /*index*/) {  // NOLINT(readability-identifier-naming)
        return std::string(Model::text.name);
    }
};

template <class Model>
class LitModel : public testing::Test {};
TYPED_TEST_SUITE(LitModel, AllModels<OnlyLit>::Types, ModelName);

/// Calls `check(model, v)` for each variant, seen from each of some angles.
template <class Model, class Check>
void for_each_view(const std::vector<Values>& all, std::initializer_list<double> angles,
                   Check check) {
    for (const Values& values : all) {
        for (const double degrees : angles) {
            SCOPED_TRACE(testing::PrintToString(values) + " at " + std::to_string(degrees));
            check(make<Model>(values), tilted(degrees));
        }
    }
}

TYPED_TEST(LitModel, SamplesPassChiSquare) {
    for_each_view<TypeParam>(
        usual_variants<TypeParam>(), {0, 60}, [](const TypeParam& model, const Vec3& v) {
            const Reflection reflection(model, up(), v);
            EXPECT_TRUE(follows_density([&](Vec2 u) { return reflection.sample(u); },
                                        [&](const Vec3& l) { return reflection.pdf(l); }));
        });
}

TYPED_TEST(LitModel, SampledAlbedoIsTheFormulasIntegralCappedAtOne) {
    for_each_view<TypeParam>(
        usual_variants<TypeParam>(), {0, 50, 85}, [](const TypeParam& model, const Vec3& v) {
            const double formula = integral(
                [&](const Vec3& l) { return where(l.z > 0, model.eval(up(), v, l).x / pi); });
            const Reflection reflection(model, up(), v);
            constexpr size_t count = 16384;
            double sampled = 0;
            for (size_t first = 0; first < count; first += lanes) {
                const Vec3 l = reflection.sample(Sequence(UInt::counting_from(first), 1).point(0));
                sampled +=
                    sum_of_lanes(where(l.z > 0, reflection.eval(l).value.x / reflection.pdf(l))) /
                    count;
            }
            EXPECT_NEAR(sampled, min(formula, 1.0), 0.005);
        });
}

TYPED_TEST(LitModel, StaysFiniteAtGrazingAnglesAndParameterLimits) {
    const auto limits = variants<TypeParam>(
        [](const ParamInfo& info) { return std::array{info.range.low, info.range.high}; });
    for_each_view<TypeParam>(
        limits, {0, 89.99, 90, 120, 180}, [](const TypeParam& model, const Vec3& v) {
            const Reflection reflection(model, up(), v);
            std::vector<Vec3> directions{up(), -up(), v, -v, reflect(v, up()), tilted(90)};
            for (const float u : {0.0f, 0.5f, 1 - 0x1p-24f})
                directions.push_back(reflection.sample({u, u}));
            for (const Vec3& l : directions) {
                EXPECT_NEAR(first_lane(length(l)), 1, 1e-3);
                for (const Float value :
                     {model.eval(up(), v, l).x, reflection.eval(l).value.x, reflection.pdf(l)}) {
                    EXPECT_TRUE(std::isfinite(first_lane(value)) && first_lane(value) >= 0)
                        << first_lane(value);
                }
            }
        });
}

TYPED_TEST(LitModel, IsReciprocalExactlyWhenItSaysSo) {
    for_each_view<TypeParam>(modes<TypeParam>(), {20}, [](const TypeParam& model, const Vec3& v) {
        const Vec3 l = tilted(-45);
        const float ratio =
            first_lane((model.eval(up(), v, l).x / l.z) / (model.eval(up(), l, v).x / v.z));
        EXPECT_EQ(abs(ratio - 1) < 1e-4, model.reciprocal()) << ratio;
    });
}

template <class Model>
float response(const Values& values, double view_degrees, double light_degrees) {
    return first_lane(
        make<Model>(values).eval(up(), tilted(view_degrees), tilted(light_degrees)).x);
}

TEST(HandComputed, Lambert) {
    EXPECT_NEAR(response<Lambert>({}, 10, 60), 0.4, 1e-6);
    EXPECT_EQ(response<Lambert>({}, 10, 100), 0);
}

TEST(HandComputed, HalfLambert) {
    const auto weight = [](float curve, double degrees) {
        return 8 * response<HalfLambert>({{"color", 0.5f}, {"tint", 0.25f}, {"curve", curve}}, 0,
                                         degrees);
    };
    EXPECT_NEAR(weight(0, 0), 0.75, 1e-6);
    EXPECT_NEAR(weight(0, 60), 0.5, 1e-6);
    EXPECT_NEAR(weight(0, 120), 0.25, 1e-6);
    EXPECT_NEAR(weight(1, 60), 0.75, 1e-6);
    EXPECT_NEAR(weight(1, 120), 0.25, 1e-6);
    EXPECT_NEAR(weight(2, 60), 0.5625, 1e-6);
    EXPECT_NEAR(weight(2, 120), 0.0625, 1e-6);
}

// With the eye on the normal and the light at 60 degrees, r.v is 1/2 and (n.h)^2 is 3/4.
TEST(HandComputed, PhongModels) {
    const Values values{{"color", 0.4f}, {"specular", 0.5f}, {"gloss", 2.0f}};
    EXPECT_NEAR(response<Phong>(values, 0, 60), 0.2 + 0.5 * 0.25, 1e-6);
    EXPECT_NEAR(response<VertexPhong>(values, 0, 60), 0.2 + 0.5 * 0.25, 1e-6);
    EXPECT_NEAR(response<BlinnPhong>(values, 0, 60), 0.2 + 0.5 * 0.75, 1e-6);

    Values normalized = values;
    normalized["normalized"] = 1;
    EXPECT_NEAR(response<Phong>(normalized, 0, 60), 0.2 + 0.5 * 0.25 * 2 * 0.5, 1e-6);
    EXPECT_NEAR(response<BlinnPhong>(normalized, 0, 60), 0.2 + 0.5 * 0.75 * 1.2 * 0.5, 1e-6);
}

template <class Model>
double head_on_albedo(float gloss) {
    const auto model = make<Model>({{"color", 0.0f}, {"gloss", gloss}, {"normalized", 1.0f}});
    return integral([&](const Vec3& l) { return model.eval(up(), up(), l).x / pi; });
}

TEST(HandComputed, NormalizedHighlightsReflectEverythingHeadOn) {
    for (const float gloss : {1.0f, 8.0f, 200.0f}) {
        EXPECT_NEAR(head_on_albedo<Phong>(gloss), 1, 1e-3);
        EXPECT_NEAR(head_on_albedo<BlinnPhong>(gloss), 1, 1e-3);
    }
}

}  // namespace
}  // namespace matprev
