#pragma once

#include "contract/kernel_api.h"
#include "kernel/path/wavefront.h"

namespace matprev {

/// Shades paths that all arrived at `surface`.
void shade_surface(const Wavefront& wavefront, const SurfaceView& surface,
                   Batch<Arrival>& arrivals);

/// Makes camera paths as transparent as the ground that they met is lit.
void catch_shadows(const Wavefront& wavefront, const SurfaceView& surface,
                   Batch<Arrival>& arrivals);

/// The share of rays that a cut-out stops.
Float opacity(const FrameView& frame, const SurfaceView& surface, const Path& path, const Hit& hit);

/// What gets through a surface that is a pane, unless it is cut out.
Color pane_transmittance(const FrameView& frame, const SurfaceView& surface, const Path& path,
                         const Hit& hit);

/// As in KernelApi.
SurfaceOptics optics(const MaterialView& material) noexcept;
void respond(const Probe& probe, std::span<const Float3> directions, Rgb* response) noexcept;
Albedo albedo(const Probe& probe) noexcept;

}  // namespace matprev
