#include "scene/lighting.h"

#include <fmt/format.h>

#include "scene/irradiance.h"
#include "scene/studio.h"

namespace matprev {
namespace {

bool has_image(const LightSpec& light) { return light.image || light.preset != nullptr; }

/// The rotation within a transform that scales uniformly.
Transform rotation_of(const Transform& transform) {
    return {normalize(transform.x), normalize(transform.y), normalize(transform.z), {}};
}

float cos_half(double degrees) { return float(cos(radians(degrees / 2))); }

}  // namespace

Lighting::Lighting(const SceneSpec& scene, const Assets& assets, Cache& cache)
    : specs_(scene.lights),
      gamma_(scene.render.color_space == ColorSpace::gamma),
      image_(assets.environment) {
    const auto environment = std::ranges::find_if(specs_, has_image);
    if (environment == specs_.end()) return;

    std::string key = assets.environment_key;
    if (const Preset* preset = environment->preset) {
        key = fmt::format("preset {}", preset->name);
        image_ = cache.get(
            key, [&] { return Texture(paint_environment(*preset), Texture::Mips::none); });
    }

    if (scene.render.shading == Shading::forward) {
        irradiance_ = cache.get(fmt::format("irradiance of {}", key), [&] {
            return Texture(convolve_irradiance(image_->finest()), Texture::Mips::none);
        });
    } else {
        // A preset has no sun that a small grid would blur, and a small one stays in the CPU's
        // cache.
        const int usual = environment->preset != nullptr ? 256 : 512;
        const int height = scene.render.exact ? 4096 : usual;
        grid_ = cache.get(fmt::format("grid {} of {}", height, key),
                          [&] { return build_light_grid(image_->finest(), height); });
    }
}

Rgb Lighting::power_of(const LightSpec& light) const {
    return (gamma_ ? encode_srgb(light.color) : light.color) * float(light.intensity);
}

std::vector<LightView> Lighting::lights(const Transform& to_kernel) const {
    const double scale = length(to_kernel.x);
    std::vector<LightView> views;
    for (const LightSpec& light : specs_) {
        Transform frame = rotation_of(to_kernel * light.frame);
        frame.origin = to_kernel.point(light.frame.origin);
        LightView view{.color = power_of(light), .frame = frame.rounded()};
        if (view.color == Rgb()) continue;

        if (light.type == LightType::directional) {
            view.shadow_spread = float(std::tan(radians(light.shadow_angle_degrees / 2)));
        } else if (light.type == LightType::point || light.type == LightType::spot) {
            view.kind = light.type == LightType::point ? LightKind::point : LightKind::spot;
            view.color =
                Rgb(min_each(Double3(view.color) * square(scale), Double3(any_number.high)));
            view.cos_outer = cos_half(light.angle_degrees);
            view.cos_inner = cos_half(light.inner_angle_degrees);
        } else if (light.type == LightType::rect) {
            view.kind = LightKind::rect;
            view.frame = (frame * scaling({light.size.x * scale / 2, light.size.y * scale / 2, 1}))
                             .rounded();
        } else if (has_image(light) && grid_ && !grid_->squares.empty()) {
            view.kind = LightKind::environment;
        } else {
            continue;  // Even light is best found by reflected rays alone.
        }
        views.push_back(view);
    }
    return views;
}

EnvironmentView Lighting::environment(const Transform& to_kernel) const {
    EnvironmentView view;
    if (image_) view.image = image_->view();
    if (irradiance_) view.irradiance = irradiance_->view();
    if (grid_) {
        view.grid = grid_->cells.pixels.data();
        view.grid_height = uint32_t(grid_->cells.height);
        view.open_sky = {grid_->open_sky.data(), grid_->cap};
        view.sun = grid_->sun;
        view.squares = grid_->squares;
    }
    for (const LightSpec& light : specs_) {
        const Rgb linear = light.color * float(light.intensity);
        if (has_image(light)) {
            view.tint = linear;
            view.to_world = rotation_of(to_kernel * light.frame).rounded();
        } else if (light.type == LightType::environment || light.type == LightType::ambient) {
            view.ambient += power_of(light);
            if (light.type == LightType::environment) view.sky += linear;
        }
    }
    return view;
}

}  // namespace matprev
