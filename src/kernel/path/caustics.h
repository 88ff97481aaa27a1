#pragma once

#include "kernel/lights/lights.h"
#include "kernel/path/wavefront.h"

// Photons carry the light of lamps and suns through one or more focusing surfaces, to the first
// surface that does not focus. Camera paths leave that same light out: see History::gathered.
namespace matprev {

class PathVertex;

/// The part of the environment's `radiance` that photons do not carry.
inline Color without_sun(const EnvironmentView& environment, const Color& radiance) {
    if (environment.sun == 0) return radiance;
    return min_each(radiance, Color(environment.tint * environment.open_sky.cap));
}

void emit_photons(const FrameView& frame, const PhotonBatch& batch, Batch<Path>& paths);

void land_photons(const PathVertex& at, Mask mask);

/// The photons around each vertex, as one light: `color` is their irradiance.
LightSample gather_photons(const PathVertex& at, Mask mask);

}  // namespace matprev
