#pragma once

#include <array>
#include <cstdint>

#include "base/color.h"

struct RTCSceneTy;

namespace matprev {

/// Two 16-byte rows, which is how the kernel fetches it.
struct alignas(16) Vertex {
    Float3 position;
    float u = 0;
    Float3 normal;
    float v = 0;

    bool operator==(const Vertex&) const = default;
};

struct alignas(16) Triangle {
    std::array<uint32_t, 3> vertices{};
    uint32_t slot = 0;  ///< Which of the mesh's materials it takes.
};

/// The direction of growing u at a triangle's corner; v grows along `sign * (normal x direction)`.
struct alignas(16) Tangent {
    Float3 direction;
    float sign = 1;
};

/// A vertex's place in the second UV set, as one row.
struct alignas(16) SecondUv {
    float u = 0, v = 0;
};

/// What a triangle knows of the connected shell that it belongs to.
struct ShellBits {
    static constexpr uint32_t inward = 1;  ///< Its normals point into the solid.
    static constexpr uint32_t open = 2;    ///< It is more of a sheet than a vessel.
    static constexpr int number_shift = 2;
};

struct MeshView {
    RTCSceneTy* bvh = nullptr;
    const Vertex* vertices = nullptr;
    const Triangle* triangles = nullptr;
    const Tangent* tangents = nullptr;  ///< Three per triangle, where a normal map needs them.

    Float3 half_size;  ///< The mesh is centred on its origin.
    bool single_slot = true;

    uint32_t triangle_count = 0;
    const Rgba* colors = nullptr;          ///< One per vertex, linear. Null stands for white.
    const SecondUv* second_uvs = nullptr;  ///< One per vertex. Null stands for the first set.
    const uint32_t* shells = nullptr;  ///< ShellBits for each triangle, where a material is solid.
    const Vertex* unmoved = nullptr;   ///< Where a shader has moved `vertices`, what it was given.
};

}  // namespace matprev
