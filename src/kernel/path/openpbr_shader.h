#pragma once

#include "kernel/models/openpbr.h"
#include "kernel/path/model_shader.h"

namespace matprev {

inline constexpr auto openpbr_defaults = [] {
    std::array<ParamValue, parameter_infos<OpenPbr>.size()> values;
    for (size_t i = 0; i < values.size(); ++i)
        values[i].constant = parameter_infos<OpenPbr>[i].fallback;
    return values;
}();

template <>
struct ModelShader<OpenPbr> {
    static void shade(const Wavefront& wavefront, const SurfaceView& surface,
                      Batch<Arrival>& arrivals);
    static Float opacity(const FrameView& frame, const SurfaceView& surface, const Path& path,
                         const Hit& hit);
    static SurfaceOptics optics(const MaterialView& material);
    static Color respond(const Probe& probe, const Vec3& l);
    static Albedo albedo(const Probe& probe);

    /// Shades one vector. Paths that it sends into a medium wait there for `wavefront.walk`.
    static void shade(const PathVertex& at, const OpenPbr& model, const MaterialView& material);
};

}  // namespace matprev
