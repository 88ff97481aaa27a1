#include "import/texture_set/texture_set.h"

#include "image/read.h"
#include "image/store_image.h"

namespace matprev {
namespace {

struct TextureSets : Workspace {
    static void write_maps(const fs::path& folder, const Words& names) {
        for (const std::string& name : names)
            write_texture(folder / name, 2, 2, [](int, int) { return Rgb(0.5f, 0.5f, 1); });
    }

    /// Each map as "parameter=file", with the channel and convention, and "!" if it is inverted.
    Words matched(const fs::path& folder, const std::string& name = {}) {
        Words found;
        for (const Node& member : import_texture_set(folder, name, context()).children) {
            if (!member.is(Node::Kind::object)) continue;
            std::string line = member.key + "=" + member.find("texture")->text;
            for (const char* key : {"channel", "convention", "color_space"}) {
                if (const Node* value = member.find(key)) line += " " + value->text;
            }
            found.push_back(line + (member.find("low") != nullptr ? "!" : ""));
        }
        return found;
    }
};

TEST_F(TextureSets, AmbientCg) {
    write_maps("a", {"Metal049A.png", "Metal049A_1K-JPG_Color.jpg", "Metal049A_1K-JPG_Opacity.jpg",
                     "Metal049A_1K-JPG_NormalDX.jpg", "Metal049A_1K-JPG_NormalGL.jpg",
                     "Metal049A_1K-JPG_Displacement.jpg", "Metal049A_1K-JPG_Metalness.jpg",
                     "Metal049A_1K-JPG_Roughness.jpg", "._Metal049A_1K-JPG_Color.jpg"});
    EXPECT_EQ(matched("a"), (Words{"base_color=Metal049A_1K-JPG_Color.jpg",
                                   "specular_roughness=Metal049A_1K-JPG_Roughness.jpg",
                                   "base_metalness=Metal049A_1K-JPG_Metalness.jpg",
                                   "normal=Metal049A_1K-JPG_NormalGL.jpg",
                                   "geometry_opacity=Metal049A_1K-JPG_Opacity.jpg"}));
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_TRUE(mentions(warnings[0], {"base_color = Metal049A_1K-JPG_Color.jpg",
                                       "not used: Metal049A.png", "Displacement", "NormalDX"}));
}

TEST_F(TextureSets, PolyHavenWhoseNamesHoldTheWordsForMaps) {
    write_maps("a/textures", {"rough_metal_diff_4k.jpg", "rough_metal_nor_dx_4k.exr",
                              "rough_metal_roughness_4k.exr", "rough_metal_arm_4k.jpg",
                              "rough_metal_rough_ao_4k.jpg"});
    EXPECT_EQ(matched("a"), (Words{"base_color=textures/rough_metal_diff_4k.jpg",
                                   "specular_roughness=textures/rough_metal_roughness_4k.exr",
                                   "base_metalness=textures/rough_metal_arm_4k.jpg b",
                                   "normal=textures/rough_metal_nor_dx_4k.exr directx"}));
}

TEST_F(TextureSets, SubstanceWithSeveralSets) {
    write_maps("a", {"Body_Base_Color_ACES - ACEScg.1001.exr",
                     "Body_Base_Color_ACES - ACEScg.1002.exr", "Body_Glossiness_Non-Color.1001.png",
                     "Body_Height.png", "Body_Trim_AlbedoTransparency.png"});
    store_flat("a/Body_Trim_MetallicSmoothness.png", straight_spec(1, 1), {1, 1, 1, 0.5f});
    EXPECT_EQ(texture_set_names("a", disk), (Words{"Body", "Body_Trim"}));
    EXPECT_EQ(matched("a", "Body"),
              (Words{"base_color=Body_Base_Color_ACES - ACEScg.<UDIM>.exr acescg",
                     "specular_roughness=Body_Glossiness_Non-Color.1001.png!",
                     "height=Body_Height.png"}));
    EXPECT_EQ(matched("a", "Body_Trim"),
              (Words{"base_color=Body_Trim_AlbedoTransparency.png",
                     "specular_roughness=Body_Trim_MetallicSmoothness.png a!",
                     "base_metalness=Body_Trim_MetallicSmoothness.png"}));
    EXPECT_TRUE(mentions(error_of([&] { matched("a"); }), {"several", "a#Body_Trim"}));
    EXPECT_TRUE(mentions(error_of([&] { matched("a", "Bodi"); }), {"did you mean \"Body\""}));
}

TEST_F(TextureSets, WhatIsAmbiguousOrNoSetIsRefused) {
    write_maps("a", {"oak_color.png", "oak_albedo.png", "oak_rough.png"});
    EXPECT_TRUE(mentions(error_of([&] { matched("a"); }),
                         {"oak_albedo.png", "oak_color.png", "base_color"}));
    write_maps("b", {"0001.png", "0002.png", "rusty_metal.png", "tiles_normal.png"});
    EXPECT_TRUE(texture_set_names("b", disk).empty());
    EXPECT_TRUE(mentions(error_of([&] { matched("b"); }), {"no set of texture maps"}));
}

TEST_F(TextureSets, TheSlopesOfANormalMapTellItsConvention) {
    write_maps("a", {"color.png"});
    for (const float green : {1.0f, -1.0f}) {
        // The normals of the height sin(u) sin(v) / 2, with v up the image.
        write_texture("a/normal.png", 32, 32, [&](int x, int y) {
            const float u = float(x) / 3, v = -float(y) / 3;
            return normalize(
                       Rgb(-std::cos(u) * std::sin(v), -std::sin(u) * std::cos(v) * green, 2)) *
                       0.5f +
                   Rgb(0.5f);
        });
        EXPECT_EQ(matched("a").back(),
                  green > 0 ? "normal=normal.png" : "normal=normal.png directx");
        EXPECT_TRUE(mentions(warnings.back(), {"by its slopes"}));
    }
}

TEST_F(TextureSets, AFolderRendersAsTheSameMaterialInJson) {
    write_texture("oak/oak_color.png", 1, 1, [](int, int) { return Rgb(0.8f, 0.4f, 0.2f); });
    write_texture("oak/oak_orm.png", 1, 1, [](int, int) { return Rgb(0, 0.2f, 0.8f); });
    write("oak.json", R"({"model": "openpbr", "base_color": "#cc6633",
                          "specular_roughness": 0.2, "base_metalness": 0.8})");
    const std::string options = " --size 16 --samples 4 --set render.denoise=false -o ";
    EXPECT_TRUE(mentions(matprev("render oak/" + options + "folder.exr").err, {"matched"}));
    ASSERT_EQ(matprev("render oak.json" + options + "json.exr").status, 0);
    EXPECT_LT(levels_between(read_image("folder.exr").image, read_image("json.exr").image), 0.5);
}

}  // namespace
}  // namespace matprev
