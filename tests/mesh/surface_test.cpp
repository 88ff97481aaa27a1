// What is derived from a mesh: its displacement, tangents and shells.

#include <map>

#include "fixture.h"
#include "mesh/displace.h"
#include "mesh/primitive.h"
#include "mesh/shells.h"
#include "mesh/tangents.h"
#include "mesh/weld.h"

namespace matprev {
namespace {

/// From -1 to 1, with flat faces that point outward.
Primitive cube(const char* slot_name) {
    Primitive primitive;
    const auto side = [](int bit) { return bit != 0 ? 1.0f : -1.0f; };
    for (int i = 0; i < 8; ++i)
        primitive.positions.emplace_back(side(i & 4), side(i & 2), side(i & 1));
    primitive.indices = {0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1, 2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3};
    primitive.corner_counts.assign(6, 4);
    primitive.slot_name = slot_name;
    return primitive;
}

using Relief = Workspace;

TEST_F(Relief, DisplacementKeepsToItsBudgetAndOpensNoSeam) {
    const HeightField slope = [](std::span<const Float3> points, std::span<float> heights) {
        std::ranges::transform(points, heights.begin(), [](const Float3& p) { return 0.1f * p.x; });
    };
    const Mesh mesh = displace(merge(std::array{cube("")}, std::array{Instance()}, false),
                               std::array{slope}, 1000);
    EXPECT_GT(mesh.triangles.size(), 400);
    EXPECT_LE(mesh.triangles.size(), 1000);
    const auto welded =
        weld(mesh.vertices.size(), [&](size_t i) { return weld_key(mesh.vertices[i].position); });
    std::map<std::pair<uint32_t, uint32_t>, int> edges;
    for (const auto& [vertices, slot] : mesh.triangles) {
        for (size_t i = 0; i < 3; ++i)
            ++edges[std::minmax(welded[vertices[i]], welded[vertices[(i + 1) % 3]])];
    }
    for (const auto& [edge, count] : edges) ASSERT_EQ(count, 2);
}

TEST_F(Relief, DisplacementShowsInTheOutline) {
    // The plane is 2 wide, so its raised half stands 0.25 * 2 above the rest.
    write_texture("step.exr", 64, 1, [](int x, int) { return Rgb(x < 32 ? 0.5f : 1.0f); });
    const Image image = render(
        {.shape = R"("shape": "plane")",
         .material =
             R"({"model": "unlit", "color": 1, "height": {"texture": "step.exr", "scale": 0.5, "displace": true}})",
         .camera = R"({"position": [0, 500, 866], "target": [0, 0, 0], "fov": 0.1432394})",
         .render = R"("samples": 4)"});
    // From 30 degrees up, the far edge is at 0.5, and the raised one at 0.5 + 0.5 cos 30 = 0.93.
    EXPECT_EQ(at(image, -0.5, 0.55).x, 0);
    EXPECT_EQ(at(image, 0.5, 0.86).x, 1);
    EXPECT_EQ(at(image, 0.5, 0.96).x, 0);
}

TEST(Tangents, AreWeightedByAngleInThePlaneOfTheNormalAndSplitWhereUvsMirror) {
    // Seen along the normal, u grows along +X. The third triangle's UVs are mirrored.
    Primitive fan;
    fan.positions = {{0, 0, 0}, {1, 0, 0.7f}, {0, 1, 0}, {-1, 1, 0}, {0, -1, 0}};
    fan.normals.assign(5, {0, 0, 1});
    fan.uvs = {{0, 0}, {1, 0}, {0, 1}, {-1, 1}, {0, 1}};
    fan.indices = {0, 1, 2, 0, 2, 3, 0, 4, 1};
    const auto tangents_of = [&] {
        return compute_tangents(merge(std::array{fan}, std::array{Instance()}, false));
    };
    EXPECT_TRUE(near(tangents_of()[0].direction, {1, 0, 0}, 1e-6));
    EXPECT_EQ(tangents_of()[6].sign, -1);

    // Now u grows along (1, -1) in the second triangle, whose angle is half the first one's.
    fan.uvs[3] = {-1, 0};
    const Float3 mean_direction = normalize(Float3(2, 0, 0) + normalize(Float3(1, -1, 0)));
    EXPECT_TRUE(near(tangents_of()[0].direction, mean_direction, 1e-6));
    EXPECT_TRUE(near(tangents_of()[6].direction, {1, 0, 0}, 1e-6));

    fan.extras.tangents.assign(5, {{0, 1, 0}, -1});
    EXPECT_TRUE(near(tangents_of()[0].direction, {0, 1, 0}, 0));
}

TEST(Shells, EachDecidesItsOwnInsideUnlessItIsAHollow) {
    Primitive inward = cube("glass"), room = cube("wall"), pane = cube("glass");
    std::ranges::reverse(inward.indices);
    room.indices = inward.indices;
    pane.indices.resize(4);
    pane.corner_counts.resize(1);
    const std::array<Instance, 5> instances{{{0, {}},
                                             {1, scaling(Double3(0.5))},
                                             {1, translation({3, 0, 0})},
                                             {2, scaling(Double3(9))},
                                             {3, translation({-3, 0, 0})}}};
    const Mesh mesh = merge(std::array{cube("glass"), inward, room, pane}, instances, false);
    const std::vector<uint32_t> shells = find_shells(mesh, {true, false});
    const uint32_t block = shells[0], bubble = shells[12], reversed = shells[24],
                   sheet = shells[48];
    constexpr uint32_t flags = ShellBits::inward | ShellBits::open;
    EXPECT_EQ(block & flags, 0);
    EXPECT_EQ(bubble, block);
    EXPECT_EQ(reversed & flags, ShellBits::inward);
    EXPECT_NE(reversed >> ShellBits::number_shift, block >> ShellBits::number_shift);
    EXPECT_EQ(sheet & flags, ShellBits::open);
}

}  // namespace
}  // namespace matprev
