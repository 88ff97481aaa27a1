#pragma once

#include "kernel/path/model_shader.h"

namespace matprev {

/// Stands for whichever shader `MaterialView::shader` holds.
struct UserModel {};

template <>
struct ModelShader<UserModel> {
    static void shade(const Wavefront& wavefront, const SurfaceView& surface,
                      Batch<Arrival>& arrivals);
    static Float opacity(const FrameView& frame, const SurfaceView& surface, const Path& path,
                         const Hit& hit);
    static Color respond(const Probe& probe, const Vec3& l);
    static Albedo albedo(const Probe& probe);
};

}  // namespace matprev
