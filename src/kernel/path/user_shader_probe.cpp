// Measures a user's shader for plots and energy checks.
#include "kernel/models/user_shader_lobes.h"
#include "kernel/path/openpbr_shader.h"
#include "kernel/path/user_shader.h"
#include "kernel/path/user_shader_points.h"

namespace matprev {
namespace {

/// A shader at the one point of a Probe.
class Probed {
public:
    explicit Probed(const Probe& probe)
        : fit(fit_of(probe.material)),
          points(frame, object, probe.material, Purpose::path, 1),
          probe_(probe) {
        points.set_probe(0, {probe.uv.x, probe.uv.y}, Vec3(probe.view));
        points.interpreter.run(Section::point, 1);
    }

    Color respond(Section section, const Vec3& l) {
        points.set_light(0, l);
        points.interpreter.run(section, 1);
        return points.color(section, 0, 0);
    }

    /// Calls `use` with the OpenPBR material that a Standard shader is at this point.
    template <class Use>
    auto as_openpbr(Use use) const {
        auto values = openpbr_defaults;
        const auto set = [&](std::string_view name, const Color& value) {
            values[index_of_parameter<OpenPbr>(name)].constant = {
                first_lane(value.x), first_lane(value.y), first_lane(value.z)};
        };
        set("base_color", min_each(points.color(Section::point, PointOutput::color, 0), Color(1)));
        set("base_metalness", Color(points.share(PointOutput::metalness, 0)));
        set("specular_roughness", Color(points.share(PointOutput::roughness, 0)));
        return use(Probe{{0, values, {}}, probe_.uv, probe_.view});
    }

    const ShaderFit& fit;
    const FrameView frame{};
    const ObjectView object{};
    ShaderPoints points;

private:
    const Probe& probe_;
};

}  // namespace

Color ModelShader<UserModel>::respond(const Probe& probe, const Vec3& l) {
    Probed probed(probe);
    if (!probe.material.shader->standard) return probed.respond(Section::response, l);
    return probed.as_openpbr(
        [&](const Probe& standard) { return ModelShader<OpenPbr>::respond(standard, l); });
}

Albedo ModelShader<UserModel>::albedo(const Probe& probe) {
    Probed probed(probe);
    if (probe.material.shader->standard) return probed.as_openpbr(ModelShader<OpenPbr>::albedo);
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
