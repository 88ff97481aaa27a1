#pragma once

#include "contract/frame_view.h"
#include "contract/model_info.h"

namespace matprev {

/// The pixels x <= column < x + width and y <= row < y + height.
struct Tile {
    int x = 0, y = 0, width = 0, height = 0;
};

/// FLIP between two images at one exposure.
struct FlipPass {
    static constexpr int max_tile_width = 128;
    /// HDR-FLIP tone-maps with x (a x + b) / (x (c x + d) + e): Narkowicz's fit of ACES.
    static constexpr std::array tone_curve{0.36f * 2.51f, 0.6f * 0.03f, 0.36f * 2.43f, 0.6f * 0.59f,
                                           0.14f};

    const Rgba *reference, *test;
    int width, height;
    float exposure;  ///< Multiplies linear pixels. 0 means that they are sRGB with straight alpha.
    float* errors;   ///< Each pixel keeps the larger of this and its new error.
};

/// A material on a flat surface that faces +Z, with u along +X.
struct Probe {
    const MaterialView& material;
    Float2 uv;
    Float3 view;  ///< Toward the eye.
};

struct Albedo {
    Rgb formula;   ///< The integral of R / pi above the horizon, which may pass 1.
    Rgb rendered;  ///< What path shading reflects and transmits, after the energy rule.
};

/// What a kernel module offers. Only plain data crosses: no vectors, ownership or exceptions.
struct KernelApi {
    const char* build_id;  ///< First, so that a module of any other build can be told apart.
    Models models;
    /// Writes the tile's linear, premultiplied pixels into the whole frame's `image`.
    void (*render_tile)(const FrameView& frame, const Tile& tile, Rgba* image) noexcept;
    void (*reconstruct_tile)(const Reconstruction& job, const Tile& tile) noexcept;
    /// Writes the first channel of `texture` at each of the `points`: u, v and an area in UV space.
    void (*sample_texture)(const TextureView& texture, std::span<const Float3> points,
                           std::span<float> values) noexcept;
    void (*flip_tile)(const FlipPass& pass, const Tile& tile) noexcept;
    /// Writes R for a light in each of the unit `directions`.
    void (*respond)(const Probe& probe, std::span<const Float3> directions, Rgb* response) noexcept;
    Albedo (*albedo)(const Probe& probe) noexcept;
    /// The members that depend on the material alone.
    SurfaceOptics (*optics)(const MaterialView& material) noexcept;
    /// Adds to `frame.photons`, which holds a batch of zeros.
    void (*trace_photons)(const FrameView& frame, const PhotonBatch& batch) noexcept;
    /// Runs `program` on the triangles of one slot. It gives the shifts of their three corners,
    /// which are written by vertex.
    void (*shift_vertices)(const FrameView& frame, const ObjectView& object, uint32_t slot,
                           const GraphView& program, Float3* shifts) noexcept;
};

}  // namespace matprev

/// The one symbol that a kernel module exports.
extern "C" [[gnu::visibility("default")]] const matprev::KernelApi* matprev_kernel();
