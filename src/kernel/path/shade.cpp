// Chooses a model's code, once for each queue of paths.

#include "kernel/path/shade.h"

#include "kernel/models/registry.h"
#include "kernel/path/classic_shader.h"
#include "kernel/path/openpbr_shader.h"
#include "kernel/path/user_shader.h"

namespace matprev {
namespace {

template <class Model>
Float opacity_as(const FrameView& frame, const SurfaceView& surface, const Path& path,
                 const Hit& hit) {
    if constexpr (requires { ModelShader<Model>::opacity; }) {
        return ModelShader<Model>::opacity(frame, surface, path, hit);
    } else {
        return 1;
    }
}

template <class Model>
SurfaceOptics optics_as(const MaterialView& material) {
    if constexpr (requires { ModelShader<Model>::optics; }) {
        return ModelShader<Model>::optics(material);
    } else {
        return {};
    }
}

struct Functions {
    void (*shade)(const Wavefront&, const SurfaceView&, Batch<Arrival>&);
    Float (*opacity)(const FrameView&, const SurfaceView&, const Path&, const Hit&);
    Color (*respond)(const Probe&, const Vec3&);
    Albedo (*albedo)(const Probe&);
    SurfaceOptics (*optics)(const MaterialView&);
};

template <class... Models>
struct Shaders {
    static constexpr std::array<Functions, sizeof...(Models)> by_model{
        Functions{ModelShader<Models>::shade, opacity_as<Models>, ModelShader<Models>::respond,
                  ModelShader<Models>::albedo, optics_as<Models>}...};
};

const Functions& functions_of(const MaterialView& material) {
    return material.shader != nullptr ? Shaders<UserModel>::by_model[0]
                                      : AllModels<Shaders>::by_model[material.model];
}

}  // namespace

void shade_surface(const Wavefront& wavefront, const SurfaceView& surface,
                   Batch<Arrival>& arrivals) {
    if (wavefront.bounce == 0 && wavefront.frame.pass == RenderPass::image &&
        wavefront.frame.objects[surface.object].catches_shadows) {
        catch_shadows(wavefront, surface, arrivals);
    } else {
        functions_of(surface.material).shade(wavefront, surface, arrivals);
    }
}

Float opacity(const FrameView& frame, const SurfaceView& surface, const Path& path,
              const Hit& hit) {
    return saturate(functions_of(surface.material).opacity(frame, surface, path, hit));
}

SurfaceOptics optics(const MaterialView& material) noexcept {
    return functions_of(material).optics(material);
}

void respond(const Probe& probe, std::span<const Float3> directions, Rgb* response) noexcept {
    for (const Float3& l : directions) {
        const Color value = functions_of(probe.material).respond(probe, Vec3(l));
        *response++ = {first_lane(value.x), first_lane(value.y), first_lane(value.z)};
    }
}

Albedo albedo(const Probe& probe) noexcept { return functions_of(probe.material).albedo(probe); }

}  // namespace matprev
