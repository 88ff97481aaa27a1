// What must not change the picture: threads, instruction sets and shortcuts.

#include <random>

#include "base/transform.h"
#include "fixture.h"
#include "render/kernel.h"
#include "render/threads.h"

namespace matprev {
namespace {

struct Render : Workspace {
    /// Uses every kind of shape, light and texture.
    static TestScene busy_scene(std::string_view model, const std::string& settings) {
        write_texture("waves.exr", 32, 32, [](int x, int y) {
            return Rgb(0.5f + 0.3f * sin(float(x)), 0.5f + 0.3f * sin(float(y)), 0.9f);
        });
        const std::string material = fmt::format(
            R"({{"model": "{}", "{}": {{"texture": "waves.exr", "tiling": 4}}, "normal": "waves.exr"}})",
            model, model == "openpbr" ? "base_color" : "color");
        return {
            .objects = fmt::format(
                R"({{"shape": "ball", "material": {0}}}, {{"shape": "sphere", "position": [1.5, -0.5, 0], "scale": 0.5, "material": {0}}})",
                material),
            .lights =
                R"({"type": "environment", "preset": "studio"}, {"type": "spot", "position": [2, 3, 3], "intensity": 5},
                             {"type": "rect", "position": [-3, 1, 2], "size": 2})",
            .camera = "{}",
            .render = settings,
            .other = R"("pedestal": true)"};
    }
};

TEST_F(Render, InstructionSetsAgreeOnEveryModel) {
    for (const ModelInfo& model : models()) {
        for (const char* settings :
             {R"("exact": true)",
              R"("exact": true, "shading": "forward", "color_space": "gamma")"}) {
            const TestScene scene = busy_scene(model.text.name, settings);
            const Image baseline = render(scene, 0, "baseline");
            for (const std::string& isa : supported_isas()) {
                EXPECT_LT(levels_between(baseline, render(scene, 0, isa)), 0.1)
                    << model.text.name << " on " << isa;
            }
        }
    }
}

TEST_F(Render, InstructionSetsAgreeOnGlassSubsurfaceAndShaders) {
    write("toon.shader", R"(Shader "Toon" { SubShader {
        CGPROGRAM
        #pragma surface surf Steps
        struct Input { float2 uv_MainTex; };
        half4 LightingSteps(SurfaceOutput s, half3 lightDir, half atten) {
            half lit = smoothstep(0, 0.5, dot(s.Normal, lightDir));
            return half4(s.Albedo * _LightColor0.rgb * lit * atten, 1);
        }
        void surf(Input IN, inout SurfaceOutput o) { o.Albedo = half3(0.7, 0.4, 0.2); }
        ENDCG
    } })");
    for (
        const char* material :
        {R"({"model": "openpbr", "transmission_weight": 1, "transmission_color": 0.5, "transmission_depth": 1})",
         R"({"model": "openpbr", "subsurface_weight": 1, "subsurface_radius": 0.3})",
         R"("toon.shader")"}) {
        const TestScene scene{.material = material,
                              .lights = R"({"type": "environment", "preset": "overcast"},
                                           {"type": "point", "position": [2, 3, 3]})",
                              .camera = "{}",
                              .render = R"("samples": 4)",
                              .other = R"("pedestal": true)"};
        const Image usual = render(scene);
        // Rounding sends a few paths another way, so blocks of pixels are compared.
        for (const std::string& isa : supported_isas())
            EXPECT_LT(levels_between(usual, render(scene, 0, isa), 5), 0.3) << material << isa;
    }
}

TEST_F(Render, TheThreadCountChangesNoPixel) {
    const TestScene scene = busy_scene("blinn_phong", R"("samples": 101)");
    const Image usual = render(scene);
    for (const int threads : {1, 2, 7}) {
        run_with_threads(threads,
                         [&] { EXPECT_TRUE(render(scene).pixels == usual.pixels) << threads; });
    }
}

TEST_F(Render, NoiseKeepsFallingWithMoreSamples) {
    double previous = 255;
    for (const int samples : {1, 4, 16, 64, 256}) {
        const auto with_seed = [&](int seed) {
            return render(
                busy_scene("phong", fmt::format(R"("samples": {}, "seed": {})", samples, seed)));
        };
        const double noise = levels_between(with_seed(1), with_seed(2));
        EXPECT_GT(noise, 0);
        EXPECT_LT(noise, 0.6 * previous) << samples;
        previous = noise;
    }
}

TEST_F(Render, ShortcutsConvergeToTheExactPicture) {
    const Image exact = render(busy_scene("blinn_phong", R"("samples": 1024, "exact": true)"));
    EXPECT_LT(
        levels_between(exact, render(busy_scene("blinn_phong", R"("samples": 256, "seed": 1)")), 5),
        0.6);
}

/// A matte unit sphere before a matte wall at z = -1, traced with nothing but random bounces.
class PlainEstimator {
public:
    static constexpr Rgb sphere_color{0.8f, 0.5f, 0.2f}, wall_color{0.6f};

    static Rgb sky(const Float3& direction) {
        return Rgb(0.1f) +
               Rgb(1, 2, 3) * pow(saturate(dot(direction, Float3(0.6f, 0.8f, 0))), 4.0f);
    }

    Rgb pixel(int x, int y) {
        constexpr int samples = 600;
        Rgb sum;
        for (int i = 0; i < samples; ++i)
            sum += radiance({(float(x) + uniform() - 25) / 20, (25 - float(y) - uniform()) / 20, 2},
                            {0, 0, -1});
        return sum / samples;
    }

private:
    float uniform() { return std::uniform_real_distribution<float>()(engine_); }

    Rgb radiance(const Float3& origin, const Float3& direction) {
        const float middle = -dot(origin, direction),
                    depth = 1 + square(middle) - dot(origin, origin);
        const bool on_sphere = middle > 0 && depth > 0;
        const Float3 point =
            origin + direction * (on_sphere ? middle - sqrt(depth) : (-1 - origin.z) / direction.z);
        if (!on_sphere && (direction.z >= 0 || max(abs(point.x), abs(point.y)) > 2))
            return sky(direction);
        const Float3 normal = on_sphere ? normalize(point) : Float3(0, 0, 1);
        const Float3 anywhere = lat_long_direction(uniform(), std::acos(2 * uniform() - 1) / pi);
        return (on_sphere ? sphere_color : wall_color) *
               radiance(point + normal * 1e-5f, normalize(normal + anywhere));
    }

    std::mt19937 engine_{1};
};

TEST_F(Render, ExactConvergesToAPlainEstimatorsPicture) {
    write_texture("sky.exr", 256, 128, [](int x, int y) {
        return PlainEstimator::sky(
            lat_long_direction((float(x) + 0.5f) / 256, (float(y) + 0.5f) / 128));
    });
    const Image exact = render(
        {.objects =
             R"({"shape": "sphere", "material": {"model": "lambert", "color": [0.8, 0.5, 0.2]}},
                       {"shape": "plane", "rotation": [90, 0, 0], "position": [0, 0, -1], "scale": 2,
                        "material": {"model": "lambert", "color": 0.6}})",
         .lights = R"({"type": "environment", "image": "sky.exr"})",
         .render = R"("samples": 256, "max_bounces": 64, "exact": true)"});
    PlainEstimator estimator;
    Image plain(50, 50);
    for (int y = 0; y < 50; ++y) {
        for (int x = 0; x < 50; ++x) plain.at(x, y) = {estimator.pixel(x, y), 1};
    }
    EXPECT_LT(levels_between(exact, plain, 10), 0.6);
    EXPECT_TRUE(near(mean(exact), mean(plain), 0.002));
}

TEST_F(Render, ShortcutsKeepMetalAndGlassCloseToExact) {
    const auto error_of_shortcuts = [](const char* members) {
        const auto with = [&](const char* settings) {
            return render({.material = fmt::format(R"({{"model": "openpbr", {}}})", members),
                           .lights = R"({"type": "environment", "preset": "overcast"})",
                           .camera = "{}",
                           .render = settings,
                           .other = R"("pedestal": true)"});
        };
        return levels_between(with(R"("samples": 512, "exact": true)"), with(R"("samples": 256)"),
                              5);
    };
    EXPECT_LT(error_of_shortcuts(R"("base_metalness": 1)"), 1);
    EXPECT_LT(error_of_shortcuts(R"("transmission_weight": 1)"), 2);
}

TEST_F(Render, SparingShadowRaysKeepsTheMeanAtAnyIntensity) {
    for (const float intensity : {1.0f, 1e-3f}) {
        const auto with = [&](const char* settings) {
            return render(
                {.material = R"({"model": "openpbr", "base_color": 0.01, "specular_weight": 0})",
                 .lights = fmt::format(
                     R"({{"type": "directional", "from": [0, 0, 1], "shadow_angle": 5, "intensity": {}}})",
                     intensity),
                 .render = settings});
        };
        EXPECT_TRUE(
            near(mean(with(R"("exact": false)")) / mean(with(R"("exact": true)")), Rgb(1), 0.005));
    }
}

TEST(Threads, AContainersQuotaIsRoundedUp) {
    EXPECT_EQ(cores_in_quota("150000 100000"), 2);
    EXPECT_EQ(cores_in_quota("max 100000"), 0);
    EXPECT_EQ(cores_in_quota("-1 100000"), 0);
    EXPECT_EQ(cores_in_quota(""), 0);
}

}  // namespace
}  // namespace matprev
