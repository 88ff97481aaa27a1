// Paths, `extends` and edits of JSON text.

#include "fixture.h"
#include "json/edit.h"
#include "json/override.h"

namespace matprev {
namespace {

using Paths = Workspace;

/// An empty `value` takes the key away.
std::string edited(std::string text, const std::string& path, const std::string& value) {
    const Node node = parse_option_value(value, Place::named("test"));
    edit_json(text, split_path(path), value.empty() ? nullptr : &node);
    return text;
}

TEST(JsonEdit, ChangesNothingButTheValue) {
    EXPECT_EQ(
        edited("\xEF\xBB\xBF// \"b\": 0 }\r\n{\"a\": \"}\\\"\", /* , */ \"\\u0062\" : 1.50/* x */}",
               "b", "2"),
        "\xEF\xBB\xBF// \"b\": 0 }\r\n{\"a\": \"}\\\"\", /* , */ \"\\u0062\" : 2/* x */}");
    EXPECT_EQ(edited(R"({"a": [{"b": 1}, {"b": 1}]})", "a.1.b", "1,2,3"),
              R"({"a": [{"b": 1}, {"b": [1, 2, 3]}]})");
    EXPECT_EQ(edited(R"({"a": {"x": 1.0, /* why */ "y": 2, "z": 3}})", "a", R"({"y": 5, "x": 1})"),
              R"({"a": {"x": 1.0, /* why */ "y": 5}})");
}

TEST(JsonEdit, AddsAKeyInTheMannerOfItsNeighbours) {
    EXPECT_EQ(edited("{\r\n\t\"a\": 1 // one\r\n}\r\n", "b", "2"),
              "{\r\n\t\"a\": 1, // one\r\n\t\"b\": 2\r\n}\r\n");
    EXPECT_EQ(edited(R"({"a": 1})", "b.c", "2"), R"({"a": 1, "b": {"c": 2}})");
    EXPECT_EQ(edited("{ // none\n}", "b", "2"), "{\"b\": 2 // none\n}");
    EXPECT_TRUE(mentions(error_of([] { edited(R"({"a": 1})", "a.b", "2"); }), {"no place"}));
}

TEST(JsonEdit, RemovesAKeyAndKeepsItsComment) {
    const std::string text = "{\n  \"a\": 1,\n  \"b\": 2, // two\n  \"c\": 3\n}";
    EXPECT_EQ(edited(text, "a", ""), "{\n  \"b\": 2, // two\n  \"c\": 3\n}");
    EXPECT_EQ(edited(text, "b", ""), "{\n  \"a\": 1,\n  // two\n  \"c\": 3\n}");
    EXPECT_EQ(edited(text, "c", ""), "{\n  \"a\": 1,\n  \"b\": 2 // two\n}");
    EXPECT_EQ(edited(text, "d", ""), text);
    EXPECT_EQ(edited(R"({"a": 1})", "a", ""), "{}");
}

TEST_F(Paths, APointerReachesKeysWithDotsAndSlashes) {
    const Words steps{"materials", "Paint.001", "a/b~c"};
    EXPECT_EQ(to_pointer(steps), "/materials/Paint.001/a~1b~0c");
    EXPECT_EQ(split_path(to_pointer(steps)), steps);
    EXPECT_EQ(split_path("a.b/c"), (Words{"a", "b", "c"}));
}

TEST_F(Paths, NullTakesAKeyAway) {
    write("base.json", R"({"model": "phong", "gloss": 7, "gain": 2})");
    write("in.json", R"({"extends": "base.json", "model": "lambert", "gloss": null})");
    EXPECT_TRUE(load("in.json").values.contains("gain"));
    const InputValues values =
        load("in.json", {{"", "gain", "null"}, {"", "camera.fov", "null"}}).values;
    EXPECT_FALSE(values.contains("gain") || values.contains("gloss") ||
                 values.contains("camera.fov"));
}

TEST_F(Paths, AFileThatExtendsAnotherMayReplacePartOfAValue) {
    write("lib/base.json", R"({"model": "lambert", "color": {"texture": "a.png", "tiling": 2}})");
    write("in.json", R"({"extends": "lib/base.json", "color.tiling": 3})");
    MaterialSpec material =
        load("in.json").scene.objects.at(0).material.value_or(MaterialSpec(models(), "unlit"));
    const TextureSpec texture = material["color"].texture.value_or(TextureSpec());
    EXPECT_EQ(texture.file, "lib/a.png");
    EXPECT_EQ(texture.tiling.x, 3);
}

TEST_F(Paths, AllLightsTurnAboutTheTarget) {
    write("in.json", R"({"objects": [], "light_rotation": 90,
        "camera": {"position": [1, 0, 9], "target": [1, 0, 0]},
        "lights": [{"type": "point", "position": [1, 5, 2]}, {"type": "directional", "from": [0, 0, 1]}]})");
    const std::vector<LightSpec> lights = load("in.json").scene.lights;
    EXPECT_LT(length(lights.at(0).frame.origin - Double3(3, 5, 0)), 1e-9);
    EXPECT_LT(length(lights.at(1).frame.z - Double3(1, 0, 0)), 1e-9);
}

}  // namespace
}  // namespace matprev
