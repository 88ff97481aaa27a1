// Measures a user's shader for plots and energy checks.
#include "kernel/models/user_shader_lobes.h"
#include "kernel/path/user_shader.h"
#include "kernel/path/user_shader_points.h"

namespace matprev {
namespace {

/// A shader at the one point of a Probe.
class Probed {
public:
    explicit Probed(const Probe& probe)
        : fit(fit_of(probe.material)), points(frame, object, probe.material, Purpose::path, 1) {
        points.set_probe(0, {probe.uv.x, probe.uv.y}, Vec3(probe.view));
        points.interpreter.run(Section::point, 1);
    }

    Color respond(Section section, const Vec3& l) {
        points.set_light(0, l);
        points.interpreter.run(section, 1);
        return points.color(section, 0, 0);
    }

    const ShaderFit& fit;
    const FrameView frame{};
    const ObjectView object{};
    ShaderPoints points;
};

}  // namespace

Color ModelShader<UserModel>::respond(const Probe& probe, const Vec3& l) {
    return Probed(probe).respond(Section::response, l);
}

Albedo ModelShader<UserModel>::albedo(const Probe& probe) {
    Probed probed(probe);
    const FittedLobes lobes{probed.fit, {0, 0, 1}, Vec3(probe.view), probed.points.glossy_share(0)};
    const Rgb formula = mean_of([&](Vec2 u, Float /*spare*/) {
        const Vec3 l = lobes.sample(u);
        const Float pdf = lobes.pdf(l);
        return where((l.z > 0) & (pdf > 0), probed.respond(Section::reflection, l) / (pi * pdf));
    });
    const Color excess =
        max_each(probed.points.color(Section::point, PointOutput::albedo, 0), Color(1));
    return {formula,
            formula / Rgb(first_lane(excess.x), first_lane(excess.y), first_lane(excess.z))};
}

}  // namespace matprev
