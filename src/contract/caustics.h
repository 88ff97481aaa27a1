#pragma once

#include <cstdint>

#include "base/color.h"

// Photon mapping (Jensen 1996) for the light of lamps and suns that smooth metal and glass send on.
namespace matprev {

/// Where a path from a light ended. Each member is one row.
struct Photon {
    Rgba position, normal;
    Rgba direction;  ///< Toward where it came from.
    Rgba flux;       ///< `rgb` times `alpha`, as if it were the light's only photon.
};

/// Consecutive photons of one light.
struct PhotonBatch {
    static constexpr uint32_t size = 1024;

    uint32_t light = 0, first = 0;
};

/// The irradiance of photons, in a hash table of square cells. A cell is seen along the axis that
/// is nearest to the surface's normal, so that the area of surface within it is known. Sparse
/// photons go into the larger cells of a higher level, and the levels add up.
struct CausticMap {
    static constexpr uint32_t levels = 3;
    static constexpr float level_ratio = 3;
    static constexpr float depth_ratio = 5;  ///< Of a cell's depth to its side.
    static constexpr float reach = 1 << 20;  ///< In cells, from `center`.

    /// Two rows.
    struct alignas(16) Cell {
        Rgb irradiance;
        uint32_t key = 0;  ///< 0 where the table is empty.
        Float3 direction;  ///< The photons' sum, weighted by their irradiance.
        float count = 0;
    };

    /// `face` is twice the axis, plus 1 if the normal points against it.
    template <class Whole>
    static Whole key_of(Whole column, Whole row, Whole depth, Whole face, uint32_t level) {
        Whole key = face + (6 * level + 1);
        for (const Whole& part : {column, row, depth}) {
            key = (key * 0x9e3779b1U + part) * 0x85ebca6bU;
            key = key ^ key >> 15;
        }
        return key | 0x80000000U;
    }

    /// Photons are aimed at this sphere, and only surfaces within it focus them.
    Float3 center;
    float radius = 0;  ///< 0 when there are no photons.
    float cell_side = 0;
    const Cell* cells = nullptr;
    uint32_t index_mask = 0;  ///< A cell is at or after its key's low bits.
};

}  // namespace matprev
