#include "kernel/path/user_shader.h"

#include <memory>
#include <optional>

#include "kernel/models/user_shader_lobes.h"
#include "kernel/path/control.h"
#include "kernel/path/openpbr_shader.h"
#include "kernel/path/user_shader_points.h"

namespace matprev {
namespace {

template <class T>
using PerVector = std::array<T, Interpreter::max_vectors>;

/// Shades the paths at one surface, as many at a time as the interpreter takes.
class Group {
public:
    Group(const Wavefront& wavefront, const SurfaceView& surface, size_t vectors)
        : wave_(wavefront),
          frame_(wavefront.frame),
          surface_(surface),
          shader_(*surface.material.shader),
          forward_(frame_.settings.shading == Shading::forward && frame_.layer == Layer::picture &&
                   !shader_.standard),
          fit_(forward_ ? shader_.state->fit : fit_of(surface.material)),
          points_(frame_, frame_.objects[surface.object], surface.material,
                  forward_ ? Purpose::forward : Purpose::path, vectors),
          interpreter_(points_.interpreter),
          scratch_(scratch()) {
        scratch_.candidates.resize(max(scratch_.candidates.size(), frame_.lights.size()));
    }

    [[gnu::flatten]] void add(const Arrival& arrival, Mask active) {
        const Arrival& kept = scratch_.arrivals[size_] = arrival;
        const PathVertex& vertex = scratch_.junctions[size_].emplace(wave_, surface_, kept, active);
        points_.set_point(size_, vertex.point, kept.path, kept.hit);
        if (++size_ == Interpreter::max_vectors) shade();
    }

    [[gnu::noinline]] void shade() {
        if (size_ == 0) return;
        interpreter_.run(Section::point, size_);
        if (shader_.standard) {
            shade_standard();
        } else if (forward_) {
            shade_forward();
        } else {
            shade_path();
        }
        size_ = 0;
    }

private:
    /// Too large to set up for each call.
    struct Scratch {
        PerVector<Arrival> arrivals;
        PerVector<std::optional<PathVertex>> junctions;
        PerVector<std::optional<Control>> controls;
        PerVector<Incident> incidents;
        PerVector<Color> colors, scales;
        std::vector<PerVector<Candidate>> candidates;  ///< For each light.
    };

    static Scratch& scratch() {
        thread_local const auto own = std::make_unique<Scratch>();
        return *own;
    }

    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): `add` has made the first `size_`.
    PathVertex& at(size_t vector) const { return *scratch_.junctions[vector]; }

    // NOLINTNEXTLINE(*-optional-access)
    Control& control(size_t vector) const { return *scratch_.controls[vector]; }

    /// The shader's own normal, on the side of the ray.
    Vec3 shading_normal(size_t vector) const {
        const Vec3 n = points_.normal(vector);
        const Vec3& plain = at(vector).point.normal;
        return select(dot(n, n) > 0.5f, n * copysign(1, dot(n, plain)), plain);
    }

    void shade_standard() {
        const MaterialView defaults{0, openpbr_defaults, {}};
        auto model = bind_parameters<OpenPbr>(MaterialSource{defaults, {}});
        model.emission_luminance = OpenPbr::nits_at_white;
        for (size_t i = 0; i < size_; ++i) {
            SurfaceInteraction& point = at(i).point;
            const Vec3 n = shading_normal(i);
            if (surface_.material.oriented) {
                model.geometry_normal = {
                    {dot(n, point.tangent), dot(n, point.bitangent), dot(n, point.smooth_normal)},
                    true};
            } else {
                point.normal = n;
            }
            model.base_color =
                min_each(points_.color(Section::point, PointOutput::color, i), Color(1));
            model.emission_color = points_.color(Section::point, PointOutput::emission, i);
            model.base_metalness = points_.share(PointOutput::metalness, i);
            model.specular_roughness = points_.share(PointOutput::roughness, i);
            ModelShader<OpenPbr>::shade(at(i), model, surface_.material);
        }
    }

    // Forward shading.

    /// The brightest directional light, which Unity gives to the base pass.
    const LightView* main_light() const {
        const LightView* best = nullptr;
        for (const LightView& light : frame_.lights) {
            if (light.kind == LightKind::directional &&
                (best == nullptr || luminance(light.color) > luminance(best->color)))
                best = &light;
        }
        return best;
    }

    /// Adds what a pass shows in shadow to `colors`, and keeps what the light adds to that.
    void run_pass(Section section, const LightView* light) {
        for (size_t i = 0; i < size_; ++i) {
            const SurfaceInteraction& point = at(i).point;
            const Incident incident = light != nullptr ? punctual_light(*light, point.position)
                                                       : Incident{-point.normal, 0, {}, {}};
            points_.set_light(i, incident.direction);
            interpreter_.set(InputRegister::light_color, i, incident.color);
        }
        const auto run = [&](float atten) {
            for (size_t i = 0; i < size_; ++i) interpreter_.set(InputRegister::atten, i, atten);
            interpreter_.run(section, size_);
        };
        const bool shadowed = frame_.settings.shadows && light != nullptr;
        run(shadowed ? 0 : 1);
        PerVector<Color>& dark = scratch_.scales;
        for (size_t i = 0; i < size_; ++i)
            scratch_.colors[i] += dark[i] = points_.color(section, 0, i);
        if (shadowed) run(1);
        for (size_t i = 0; i < size_; ++i) {
            if (light != nullptr)
                direct(*light, i) = max_each(points_.color(section, 0, i) - dark[i], Color());
            const Float last = interpreter_.number(section, 6, i);
            interpreter_.set(InputRegister::light_buffer, i, interpreter_.triple(section, 3, i));
            interpreter_.set(InputRegister::light_buffer + 3, i, last);
        }
    }

    Color& direct(const LightView& light, size_t vector) const {
        return scratch_.candidates[size_t(&light - frame_.lights.data())][vector].response.direct;
    }

    void shade_forward() {
        for (size_t i = 0; i < size_; ++i) {
            scratch_.colors[i] = {};
            interpreter_.set(InputRegister::light_buffer, i, Vec3());
            interpreter_.set(InputRegister::light_buffer + 3, i, 0);
        }
        const LightView* main = main_light();
        run_pass(Section::main_light, main);
        for (const LightView& light : frame_.lights) {
            if (&light != main) run_pass(Section::added_light, &light);
        }
        for (size_t i = 0; i < size_; ++i) {
            at(i).shade_forward(scratch_.colors[i],
                                [&](const LightView& light, const Incident& /*incident*/) {
                                    return direct(light, i);
                                });
        }
    }

    // Path shading.

    FittedLobes lobes(size_t vector) const {
        return {fit_, at(vector).point.normal, at(vector).v, points_.glossy_share(vector)};
    }

    /// After Section::reflection has run for `l`.
    Scatter scatter(size_t vector, const Vec3& l) const {
        const Color value = points_.color(Section::reflection, 0, vector) * scratch_.scales[vector];
        return {where(dot(at(vector).point.normal, l) > 0, value), lobes(vector).pdf(l)};
    }

    [[gnu::flatten]] void find_extended(size_t index) {
        for (size_t i = 0; i < size_; ++i)
            points_.set_light(i, (scratch_.incidents[i] = at(i).toward_extended(index)).direction);
        interpreter_.run(Section::reflection, size_);
        for (size_t i = 0; i < size_; ++i) {
            const Incident& incident = scratch_.incidents[i];
            const Scatter scattered = scatter(i, incident.direction);
            control(i).add_light(index, incident, scattered.pdf);
            scratch_.candidates[index][i] = PathVertex::from_extended(incident, scattered);
        }
    }

    /// On the lit side wrapped light keeps its value at the terminator, so self-shadows have no
    /// step.
    [[gnu::flatten]] void find_punctual(size_t index) {
        for (size_t i = 0; i < size_; ++i)
            points_.set_light(i, (scratch_.incidents[i] =
                                      punctual_light(frame_.lights[index], at(i).point.position))
                                     .direction);
        interpreter_.run(Section::response, size_);
        for (size_t i = 0; i < size_; ++i) {
            const Vec3 &n = at(i).point.normal, &l = scratch_.incidents[i].direction;
            const Color whole = points_.color(Section::response, 0, i);
            scratch_.colors[i] = whole;
            if (fit_.wraps) points_.set_light(i, normalize(l - n * max(dot(n, l), 0)));
        }
        if (fit_.wraps) interpreter_.run(Section::wrapped, size_);
        for (size_t i = 0; i < size_; ++i) {
            const PathVertex& here = at(i);
            const Color& whole = scratch_.colors[i];
            const Vec3& l = scratch_.incidents[i].direction;
            Color wrapped =
                fit_.wraps ? min_each(points_.color(Section::wrapped, 0, i), whole) : Color();
            // Per vertex, interpolation carries light past the terminator as well.
            if (shader_.per_vertex)
                wrapped = max_each(wrapped, where(dot(here.point.normal, l) <= 0,
                                                  points_.color(Section::response, 3, i)));
            const Float fade =
                surface_.material.oriented && !surface_.material.normal_map.textured()
                    ? here.point.bump_fade(here.point.normal, l)
                    : 1;
            scratch_.candidates[index][i] =
                here.from_punctual(index, [&](const Incident& incident) {
                    const Response parts =
                        here.split(l, whole * incident.color, wrapped * incident.color);
                    return Response{parts.direct * fade, parts.wrapped};
                });
        }
    }

    [[gnu::flatten]] void bounce() {
        for (size_t i = 0; i < size_; ++i) {
            const PathVertex& here = at(i);
            here.sample_lights([&](size_t index) { return scratch_.candidates[index][i]; });
            points_.set_light(i, scratch_.incidents[i].direction = lobes(i).sample(
                                     here.sequence.point(here.dimensions.direction())));
        }
        interpreter_.run(Section::reflection, size_);
        for (size_t i = 0; i < size_; ++i) {
            const Vec3& l = scratch_.incidents[i].direction;
            const Scatter scattered = scatter(i, l);
            const Color albedo = points_.color(Section::point, PointOutput::albedo, i);
            control(i).finish(min_each(albedo, Color(1)) * (1 - lobes(i).glossy_share), l,
                              scattered.pdf);
            const auto [path, alive] = at(i).bounce(l, scattered);
            wave_.continuing.push(path, alive);
        }
    }

    void shade_path() {
        bool goes_on = false;
        for (size_t i = 0; i < size_; ++i) {
            PathVertex& here = at(i);
            here.point.normal = shading_normal(i);
            scratch_.controls[i].emplace(here, here.point.normal);
            const Color emission = points_.color(Section::point, PointOutput::emission, i);
            const Color albedo = points_.color(Section::point, PointOutput::albedo, i);
            scratch_.scales[i] = Color(1 / pi) / max_each(albedo, Color(1));
            if (frame_.layer != Layer::picture) {
                here.describe(albedo + emission, here.point.normal);
                continue;
            }
            if (any(max_component(emission) > 0)) here.emit(emission);
            goes_on = goes_on || (shader_.lit && any(here.active));
        }
        if (!goes_on) return;
        for (size_t index = 0; index < frame_.lights.size(); ++index) {
            if (is_punctual(frame_.lights[index].kind)) {
                find_punctual(index);
            } else {
                find_extended(index);
            }
        }
        bounce();
    }

    const Wavefront& wave_;
    const FrameView& frame_;
    const SurfaceView& surface_;
    const ShaderView& shader_;
    bool forward_;
    const ShaderFit& fit_;
    ShaderPoints points_;
    Interpreter& interpreter_;
    Scratch& scratch_;
    size_t size_ = 0;
};

}  // namespace

void ModelShader<UserModel>::shade(const Wavefront& wavefront, const SurfaceView& surface,
                                   Batch<Arrival>& arrivals) {
    Group group(wavefront, surface,
                min((arrivals.size() + lanes - 1) / lanes, Interpreter::max_vectors));
    arrivals.for_each(
        [&](const Arrival& arrival, Mask active, size_t /*first*/) { group.add(arrival, active); });
    group.shade();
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
