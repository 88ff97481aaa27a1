// Any valid material in any valid scene gives finite pixels that are not negative.

#include <fmt/ranges.h>

#include "fixture.h"
#include "random.h"

namespace matprev {
namespace {

/// Writes JSON that favours the ends of each range, where formulas divide by zero.
class SceneWriter {
public:
    SceneWriter(uint32_t seed, Models models) : random_(seed), models_(models) {}

    std::string scene() {
        scale_ = random_.pick({1.0, 1.0, 1e-6, 1e6});
        Members members{member("objects", list(3, &SceneWriter::object))};
        if (!random_.one_in(8)) members.push_back(member("lights", list(4, &SceneWriter::light)));
        if (random_.one_in(2)) members.push_back(member("camera", camera()));
        for (const char* flag : {"pedestal", "reference_balls", "shadow_catcher"}) {
            if (random_.one_in(8)) members.push_back(member(flag, "true"));
        }
        members.push_back(member("render", settings()));
        return braced(members);
    }

private:
    using Members = std::vector<std::string>;

    static std::string member(std::string_view key, std::string_view value) {
        return fmt::format(R"("{}": {})", key, value);
    }
    static std::string braced(const Members& members) {
        return fmt::format("{{{}}}", fmt::join(members, ", "));
    }
    static std::string quoted(std::string_view text) { return fmt::format(R"("{}")", text); }
    std::string one_of(std::initializer_list<const char*> names) {
        return quoted(random_.pick(names));
    }

    std::string list(size_t most, std::string (SceneWriter::*item)()) {
        Members items(1 + random_.below(most));
        for (std::string& one : items) one = (this->*item)();
        return fmt::format("[{}]", fmt::join(items, ", "));
    }

    std::string number(Range range) {
        const double share =
            random_.pick({0.0, 1.0, 1e-7, 1e-3, random_.between(0, 1), random_.between(0, 1)});
        return fmt::format("{}",
                           std::clamp(mix(range.low, range.high, share), range.low, range.high));
    }

    std::string triple(Range range) {
        return fmt::format("[{}]",
                           fmt::join(Members{number(range), number(range), number(range)}, ", "));
    }

    std::string point(double reach) {
        const auto one = [&] { return scale_ * random_.between(-reach, reach); };
        return fmt::format("[{}]", fmt::join(std::array{one(), one(), one()}, ", "));
    }

    std::string texture(Members members) {
        members.push_back(member("texture", one_of({"noise.png", "wild.exr"})));
        members.push_back(member("tiling", number({-1e6, 1e6})));
        if (random_.one_in(2)) members.back() = member("tiling", number({0, 4}));
        return braced(members);
    }

    std::string normal_map() {
        return texture({member("strength", number(normal_strength_range))});
    }

    std::string value(const ParamInfo& info) {
        if (info.kind == ParamKind::flag) return random_.pick({"true", "false"});
        if (info.kind == ParamKind::choice) return quoted(random_.pick(info.choices));
        if (info.kind == ParamKind::direction) return normal_map();
        const std::string constant =
            info.kind == ParamKind::color ? triple(info.range) : number(info.range);
        return random_.one_in(6) ? texture({member("tint", constant)}) : constant;
    }

    std::string material() {
        const ModelInfo* model = &models_[random_.below(models_.size())];
        // The model with the most parameters has the most ways to go wrong.
        if (random_.one_in(2))
            model = &*std::ranges::max_element(
                models_, {}, [](const ModelInfo& one) { return one.parameters.size(); });
        Members members{member("model", quoted(model->text.name))};
        for (const ParamInfo& info : model->parameters) {
            if (random_.one_in(2)) members.push_back(member(info.name, value(info)));
        }
        if (random_.one_in(5)) members.push_back(member("normal", normal_map()));
        return braced(members);
    }

    std::string object() {
        const auto stretch = [&] {
            return scale_ * random_.pick({1.0, 1.0, 1.0, -1.0, 1e-4, 5.0});
        };
        return braced(
            {random_.pick({R"("shape": "sphere")", R"("shape": "plane")",
                           R"("shape": "ball", "segments": 6)", R"("mesh": "odd.obj")",
                           R"("mesh": "odd.obj", "smooth": true)"}),
             member("position", point(random_.pick({0.0, 1.5}))),
             member("rotation", triple({0, 90})),
             member(
                 "scale",
                 fmt::format("[{}]", fmt::join(std::array{stretch(), stretch(), stretch()}, ", "))),
             member("material", material())});
    }

    std::string light() {
        const std::string_view type =
            random_.pick({"environment", "ambient", "directional", "point", "spot", "rect"});
        Members members{member("type", quoted(type)), member("color", triple({0, 100})),
                        member("intensity", random_.pick({"1", "1", "0", "1e-15", "1e15"}))};
        if (type == "environment" && !std::exchange(has_image_, true))
            members.push_back(member("image", one_of({"noise.png", "wild.exr"})));
        if (type == "directional") {
            members.push_back(member("from", random_.one_in(3) ? "[0, 1, 0]" : point(1)));
            members.push_back(member("shadow_angle", number({0, 90})));
        }
        if (type == "point" || type == "spot" || type == "rect")
            members.push_back(member("position", point(4)));
        if (type == "spot") members.push_back(member("angle", number({0.5, 179})));
        if (type == "rect") members.push_back(member("size", number({1e-12, 20 * scale_})));
        return braced(members);
    }

    std::string camera() {
        return braced({member("position", point(random_.pick({0.5, 6.0}))),
                       member("target", "[0, 0, 0]"), member("fov", number({0.01, 170}))});
    }

    std::string settings() {
        return braced({R"("width": 12, "height": 9, "samples": 8)",
                       member("error", random_.pick({"0", "1"})),
                       member("max_bounces", random_.pick({"0", "6", "40"})),
                       member("filter", one_of({"gaussian", "tent", "box"})),
                       member("background", one_of({"environment", "transparent"})),
                       random_.pick({R"("exact": false)", R"("exact": true)", R"("exact": false)",
                                     R"("shading": "forward", "shadows": true)",
                                     R"("shading": "forward", "color_space": "gamma")"})});
    }

    Random random_;
    Models models_;
    double scale_ = 1;
    bool has_image_ = false;
};

bool is_sound(const Rgba& pixel) {
    const auto in_range = [&](size_t channel) {
        return pixel.channel(channel) >= 0 && pixel.channel(channel) < infinity;
    };
    return in_range(0) && in_range(1) && in_range(2) && in_range(3) && pixel.alpha < 1.001f;
}

using Property = Workspace;

TEST_F(Property, AnyValidSceneGivesFinitePixelsThatAreNotNegative) {
    write_texture("noise.png", 8, 4, [](int x, int y) {
        return Rgb(float(x % 2), float(y % 3) / 2, float(x * y % 5) / 4);
    });
    write_texture("wild.exr", 4, 2, [](int x, int y) {
        return Rgb(std::array{0.0f, 0.5f, 1e-20f, 6e4f}.at(size_t(x)), 0.5f, 0.5f * float(y));
    });
    // A tetrahedron with a sliver, a point, coincident UVs, and normals that oppose their faces.
    write(
        "odd.obj",
        "v -1 -1 -1\nv 1 -1 1\nv 1 1 -1\nv -1 1 1\nv 1 1 -0.9999999\nvt 0 0\nvn 1 0 0\nvn -1 0 0\n"
        "f 1 2 3\nf 1/1 4/1 2/1\nf 2//1 4//2 3//1\nf 3 4 1\nf 3 5 1\nf 2 2 2\n");

    const uint32_t seeds = seed_count(200);
    uint32_t lit = 0;
    for (uint32_t seed = 0; seed < seeds; ++seed) {
        const std::string scene = SceneWriter(seed, models()).scene();
        write("scene.json", scene);
        const Image image = render_file("scene.json", {}, 37.0 * seed);
        EXPECT_TRUE(std::ranges::all_of(image.pixels, is_sound))
            << "seed " << seed << ": " << scene;
        lit += mean(image) != Rgb() ? 1 : 0;
    }
    EXPECT_GT(lit, seeds / 3);
}

}  // namespace
}  // namespace matprev
