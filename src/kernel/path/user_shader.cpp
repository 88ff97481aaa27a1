#include "kernel/path/user_shader.h"

#include <memory>
#include <optional>

#include "kernel/models/user_shader_lobes.h"
#include "kernel/path/model_binding.h"
#include "kernel/path/scattering.h"
#include "kernel/path/user_shader_points.h"

namespace matprev {
namespace {

template <class T>
using PerVector = std::array<T, Interpreter::max_vectors>;

/// Too large to set up for each call.
struct Scratch {
    PerVector<Arrival> arrivals;
    PerVector<std::optional<PathVertex>> vertices;
    PerVector<Color> colors, scales;
    std::vector<PerVector<Color>> direct;  ///< What each light adds under forward shading.
};

/// The paths at one surface, as many at a time as the interpreter takes.
struct Group {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the first `size` have been made.
    PathVertex& at(size_t vector) const { return *scratch.vertices[vector]; }
    void run(Section section) { points.interpreter.run(section, size); }

    const SurfaceView& surface;
    const ShaderFit& fit;
    ShaderPoints points;
    Scratch& scratch;
    size_t size = 0;
};

/// One vector of a Group, under path shading.
struct UserBsdf {
    static constexpr size_t group_size = Interpreter::max_vectors;

    const PathVertex& vertex() const { return group->at(vector); }
    const Vec3& normal() const { return vertex().point.normal; }
    bool scatters() const { return group->surface.material.shader->lit; }
    Color emission() const { return output(Section::point, PointOutput::emission); }
    Color albedo() const { return reflectance() + emission(); }
    Color diffuse_albedo() const {
        return min_each(reflectance(), Color(1)) * (1 - lobes().glossy_share);
    }
    BsdfSample sample(Vec2 u) const { return {lobes().sample(u)}; }

    static void prepare_eval(std::span<const UserBsdf> all, std::span<const LightSample> samples) {
        Group& shared = *all[0].group;
        for (size_t i = 0; i < all.size(); ++i) shared.points.set_light(i, samples[i].direction);
        shared.run(Section::reflection);
    }

    BsdfEval eval(const Vec3& l) const {
        return {where(dot(normal(), l) > 0,
                      output(Section::reflection) * group->scratch.scales[vector]),
                lobes().pdf(l)};
    }

    /// On the lit side wrapped light keeps its value at the terminator, so self-shadows have no
    /// step.
    static void prepare_punctual(std::span<const UserBsdf> all,
                                 std::span<const LightSample> samples) {
        Group& shared = *all[0].group;
        for (size_t i = 0; i < all.size(); ++i) shared.points.set_light(i, samples[i].direction);
        shared.run(Section::response);
        for (size_t i = 0; i < all.size(); ++i) {
            const Vec3 &n = all[i].normal(), &l = samples[i].direction;
            shared.scratch.colors[i] = all[i].output(Section::response);
            if (shared.fit.wraps) shared.points.set_light(i, normalize(l - n * max(dot(n, l), 0)));
        }
        if (shared.fit.wraps) shared.run(Section::wrapped);
    }

    Response eval_punctual(const LightView& /*light*/, const LightSample& sample) const {
        const MaterialView& material = group->surface.material;
        const Vec3& l = sample.direction;
        const Color& whole = group->scratch.colors[vector];
        Color wrapped = group->fit.wraps ? min_each(output(Section::wrapped), whole) : Color();
        // Per vertex, interpolation carries light past the terminator as well.
        if (material.shader->per_vertex)
            wrapped = max_each(wrapped, where(dot(normal(), l) <= 0, output(Section::response, 3)));
        const Float fade =
            material.oriented && !material.bumpy() ? vertex().point.bump_fade(normal(), l) : 1;
        const Response parts = vertex().split(l, whole * sample.color, wrapped * sample.color);
        return {parts.direct * fade, parts.wrapped};
    }

    Color output(Section section, size_t first = 0) const {
        return group->points.color(section, first, vector);
    }
    Color reflectance() const { return output(Section::point, PointOutput::albedo); }
    FittedLobes lobes() const {
        return {group->fit, normal(), vertex().v, group->points.glossy_share(vector)};
    }

    Group* group = nullptr;
    size_t vector = 0;
};

[[gnu::noinline, gnu::flatten]] void shade_path(Group& group) {
    PerVector<UserBsdf> bsdfs;
    for (size_t i = 0; i < group.size; ++i) {
        bsdfs[i] = {&group, i};
        // The shader's own normal, on the side of the ray.
        const Vec3 n = group.points.normal(i);
        Vec3& plain = group.at(i).point.normal;
        plain = select(dot(n, n) > 0.5f, n * copysign(1, dot(n, plain)), plain);
        // f cos = R / pi, scaled down where that would create energy.
        group.scratch.scales[i] = Color(1 / pi) / max_each(bsdfs[i].reflectance(), Color(1));
    }
    shade(std::span<const UserBsdf>(bsdfs.data(), group.size));
}

/// The brightest directional light, which Unity gives to the base pass.
const LightView* main_light(const FrameView& frame) {
    const LightView* best = nullptr;
    for (const LightView& light : frame.lights) {
        if (light.kind == LightKind::directional &&
            (best == nullptr || luminance(light.color) > luminance(best->color)))
            best = &light;
    }
    return best;
}

/// Adds what a pass shows in shadow to `colors`, and keeps what the light adds to that.
void run_pass(Group& group, const FrameView& frame, Section section, const LightView* light) {
    Interpreter& interpreter = group.points.interpreter;
    for (size_t i = 0; i < group.size; ++i) {
        const SurfaceInteraction& point = group.at(i).point;
        LightSample sample;
        sample.direction = -point.normal;
        if (light != nullptr) sample = punctual_light(*light, point.position);
        group.points.set_light(i, sample.direction);
        interpreter.set(InputRegister::light_color, i, sample.color);
    }
    const auto run = [&](float atten) {
        for (size_t i = 0; i < group.size; ++i) interpreter.set(InputRegister::atten, i, atten);
        group.run(section);
    };
    const bool shadowed = frame.settings.shadows && light != nullptr;
    run(shadowed ? 0 : 1);
    PerVector<Color>& dark = group.scratch.scales;
    for (size_t i = 0; i < group.size; ++i) {
        dark[i] = group.points.color(section, 0, i);
        group.scratch.colors[i] += dark[i];
    }
    if (shadowed) run(1);
    for (size_t i = 0; i < group.size; ++i) {
        if (light != nullptr) {
            group.scratch.direct[size_t(light - frame.lights.data())][i] =
                max_each(group.points.color(section, 0, i) - dark[i], Color());
        }
        const Row light_buffer{interpreter.triple(section, 3, i),
                               interpreter.number(section, 6, i)};
        interpreter.set(InputRegister::light_buffer, i, light_buffer);
    }
}

[[gnu::noinline]] void shade_forward(Group& group, const FrameView& frame) {
    Scratch& scratch = group.scratch;
    scratch.direct.resize(max(scratch.direct.size(), frame.lights.size()));
    for (size_t i = 0; i < group.size; ++i) {
        scratch.colors[i] = {};
        group.points.interpreter.set(InputRegister::light_buffer, i, Row());
    }
    const LightView* main = main_light(frame);
    run_pass(group, frame, Section::main_light, main);
    for (const LightView& light : frame.lights) {
        if (&light != main) run_pass(group, frame, Section::added_light, &light);
    }
    for (size_t i = 0; i < group.size; ++i) {
        group.at(i).shade_forward(
            scratch.colors[i], [&](const LightView& light, const LightSample& /*sample*/) {
                return scratch.direct[size_t(&light - frame.lights.data())][i];
            });
    }
}

}  // namespace

[[gnu::flatten]] void ModelShader<UserModel>::shade(const Wavefront& wavefront,
                                                    const SurfaceView& surface,
                                                    Batch<Arrival>& arrivals) {
    thread_local const auto scratch = std::make_unique<Scratch>();
    const FrameView& frame = wavefront.frame;
    const MaterialView& material = surface.material;
    const bool forward =
        frame.settings.shading == Shading::forward && frame.layer == Layer::picture;
    Group group{
        surface,
        forward ? material.shader->state->fit : fit_of(material),
        {frame, frame.objects[surface.object], material, forward ? Purpose::forward : Purpose::path,
         min((arrivals.size() + lanes - 1) / lanes, Interpreter::max_vectors)},
        *scratch};
    std::optional<MaterialInputs> bumps;
    if (material.graph != nullptr) bumps.emplace(frame, surface, arrivals);
    arrivals.for_each([&](const Arrival& arrival, Mask active, size_t first) {
        const Arrival& kept = group.scratch.arrivals[group.size] = arrival;
        PathVertex& vertex =
            group.scratch.vertices[group.size].emplace(wavefront, surface, kept, active);
        if (bumps) bumps->advance(first, vertex.point);
        group.points.set_point(group.size++, vertex.point, kept.path, kept.hit);
        if (group.size < Interpreter::max_vectors && first + lanes < arrivals.size()) return;
        group.run(Section::point);
        if (forward) {
            shade_forward(group, frame);
        } else {
            shade_path(group);
        }
        group.size = 0;
    });
}

Float ModelShader<UserModel>::opacity(const FrameView& frame, const SurfaceView& surface,
                                      const Path& path, const Hit& hit) {
    ShaderPoints points(frame, frame.objects[surface.object], surface.material, Purpose::opacity,
                        1);
    points.set_point(0, locate(frame, surface, path, hit), path, hit);
    points.interpreter.run(Section::point, 1);
    const Mask from_camera =
        max_component(abs_each(path.ray.origin - Vec3(frame.camera.origin))) <= 0;
    return select(from_camera, points.share(PointOutput::opacity_to_camera, 0),
                  points.share(PointOutput::opacity, 0));
}

}  // namespace matprev
