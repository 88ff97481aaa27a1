#include "kernel/path/caustics.h"

#include "kernel/path/path_vertex.h"

namespace matprev {
namespace {

enum PhotonRow : uint8_t { position_row, normal_row, direction_row, flux_row, row_count };

struct Emission {
    Ray ray;
    Color flux;
};

/// From outside the scene, through the disc that the target shows to the light.
Emission from_afar(const FrameView& frame, const LightView& light, Vec2 u_light, Vec2 u) {
    Vec3 direction = stray_direction(light, u_light);
    Color irradiance = Color(light.color) * pi;
    if (light.kind == LightKind::environment) {
        const auto [toward_sky, sky] = sample_environment(frame.environment, u_light);
        direction = toward_sky;
        irradiance =
            where(sky.pdf > 0, (sky.color - without_sun(frame.environment, sky.color)) / sky.pdf);
    }
    const CausticMap& target = frame.caustics;
    const Cluster& scene = frame.clusters.front();
    const float far = 1.01f * (length(scene.center - target.center) + length(scene.half_size));
    const Vec2 offset = in_disc(u) * target.radius;
    return {{Vec3(target.center) + Basis::around(direction).to_world({offset.x, offset.y, far}),
             -direction},
            irradiance * (pi * square(target.radius))};
}

/// Within the cone around the target, or a spot's own if that is narrower.
Emission from_lamp(const CausticMap& target, const LightView& light, Vec2 u_light, Vec2 u) {
    const bool rect = light.kind == LightKind::rect;
    const Vec3 origin = rect ? light.frame.point(Vec3(2 * u_light.x - 1, 2 * u_light.y - 1, 0))
                             : Vec3(light.frame.origin);
    const LightSample center = toward(Vec3(target.center), origin);
    const Float sine_squared = square(target.radius / center.distance);
    // 1 less the cosine of the cone's half angle.
    Float height = select(sine_squared < 1, sine_squared / (1 + safe_sqrt(1 - sine_squared)), 2);
    const Vec3 forward = -Vec3(light.frame.z);
    const Mask own_cone = (height > 1 - light.cos_outer) | (height >= 2);
    height = min(height, 1 - light.cos_outer);
    const Vec3 direction =
        around(select(own_cone, forward, center.direction), 1 - height * u.x, u.y);

    const float area = 4 * length(light.frame.x) * length(light.frame.y);
    const Color intensity = rect ? Color(light.color) * (area * max(dot(direction, forward), 0))
                                 : punctual_light(light, origin + direction).color * pi;
    return {{origin, direction}, intensity * (2 * pi * height)};
}

}  // namespace

[[gnu::flatten]] void emit_photons(const FrameView& frame, const PhotonBatch& batch,
                                   Batch<Path>& paths) {
    const LightView& light = frame.lights[batch.light];
    const bool distant =
        light.kind == LightKind::directional || light.kind == LightKind::environment;
    for (size_t first = 0; first < batch_size; first += lanes) {
        const UInt slot = UInt::counting_from(first), sample = slot + batch.first;
        const Sequence sequence(sample, frame.settings.seed);
        const Vec2 u_light = sequence.point(Dimensions::photon),
                   u = sequence.point(Dimensions::pixel);
        const auto [ray, flux] = distant ? from_afar(frame, light, u_light, u)
                                         : from_lamp(frame.caustics, light, u_light, u);
        const Float scale = max_component(flux);
        const Mask alive = (scale > 1e-30f) & (scale < 1e30f);
        store_rows(frame.photons, slot * row_count + flux_row, {{}, scale}, alive);
        // Textures are then filtered as if the photon came from the camera.
        const Vec3 center(frame.caustics.center);
        const Float travelled = length(center) - length(center - ray.origin);
        paths.push({ray, flux / scale, certain_pdf, travelled, 0, sample, slot, History::gathered},
                   alive);
    }
}

[[gnu::flatten]] void land_photons(const PathVertex& at, Mask mask) {
    mask = mask & at.path.has(History::focused);
    if (!any(mask)) return;
    const auto add = [&](PhotonRow row, const Vec3& value) {
        add_rows(at.frame.photons, at.path.slot * row_count + row, {value, 0}, mask);
    };
    add(position_row, at.point.position);
    add(normal_row, at.point.face_normal);
    add(direction_row, at.v);
    add(flux_row, at.path.throughput);
}

[[gnu::flatten]] LightSample gather_photons(const PathVertex& at, Mask mask) {
    const CausticMap& map = at.frame.caustics;
    const Vec3 p = at.point.position - Vec3(map.center), &n = at.point.face_normal;
    const Vec3 lean = abs_each(n);
    const Mask x = lean.x >= max(lean.y, lean.z), y = (lean.y >= lean.z) & !x;
    const auto axis_last = [&](const Vec3& w) {
        return select(x, Vec3(w.y, w.z, w.x), select(y, Vec3(w.z, w.x, w.y), w));
    };
    const Vec3 local = axis_last(p);
    const UInt face =
        select(x, UInt(0), select(y, UInt(2), UInt(4))) + bits_where(axis_last(n).z < 0, 1);
    // Jitter makes the cells' box filter a tent.
    const Vec2 jitter = at.sequence.point(at.dimensions.caustic()) - Vec2{0.5f, 0.5f};
    const auto whole = [](Float place) {
        return to_uint(clamp(floor(place) + CausticMap::reach, 0, 2 * CausticMap::reach));
    };

    LightSample sum;
    float scale = 1 / map.cell_side;
    for (uint32_t level = 0; level < CausticMap::levels; ++level) {
        const UInt key =
            CausticMap::key_of(whole(local.x * scale + jitter.x), whole(local.y * scale + jitter.y),
                               whole(local.z * (scale / CausticMap::depth_ratio)), face, level);
        UInt index = key;
        for (Mask open = mask; any(open); index = index + 1) {
            const UInt row = select(open, (index & map.index_mask) << 1, UInt());
            const Row cell = gather_rows(map.cells, row);
            if (const Mask found = open & (as_bits(cell.w) == key); any(found)) {
                sum.color += where(found, cell.xyz);
                sum.direction += where(found, gather_rows(map.cells, row + 1).xyz);
            }
            open = open & (as_bits(cell.w) != key) & (as_bits(cell.w) != 0);
        }
        scale /= CausticMap::level_ratio;
    }
    const Float size = max_component(abs_each(sum.direction));
    sum.direction = select(size > 1e-30f, normalize(sum.direction / size), n);
    return sum;
}

}  // namespace matprev
