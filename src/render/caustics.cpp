#include "render/caustics.h"

#include <numeric>
#include <utility>

#include "render/emitters.h"
#include "render/tiles.h"

namespace matprev {
namespace {

using Cell = CausticMap::Cell;

struct Sphere {
    Float3 center;
    float radius = 0;

    void include(const Sphere& other) {
        const float apart = length(other.center - center);
        if (radius == 0 || apart + radius <= other.radius) {
            *this = other;
        } else if (apart + other.radius > radius) {
            const float grown = (apart + radius + other.radius) / 2;
            center += (other.center - center) * ((grown - radius) / apart);
            radius = grown;
        }
    }
};

/// A sphere around each surface that focuses; the others have a radius of 0.
std::vector<Sphere> bound_surfaces(const FrameView& frame) {
    const auto focuses = [&](uint32_t surface) { return frame.optics[surface].focuses; };
    std::vector<Bounds> boxes(frame.surfaces.size());
    for_each_triangle(frame, focuses,
                      [&](uint32_t /*index*/, uint32_t surface, const auto& corners) {
                          for (const Float3& corner : corners)
                              boxes[surface].include(Double3(corner));
                      });
    std::vector<Sphere> spheres(frame.surfaces.size());
    for_each_triangle(frame, focuses,
                      [&](uint32_t /*index*/, uint32_t surface, const auto& corners) {
                          Sphere& sphere = spheres[surface];
                          sphere.center = Float3(boxes[surface].center());
                          for (const Float3& corner : corners)
                              sphere.radius = max(sphere.radius, length(corner - sphere.center));
                      });
    for (const ObjectView& object : frame.objects) {
        if (object.geometry == Geometry::mesh || !focuses(object.first_surface)) continue;
        const auto& [x, y, z, origin] = object.to_world;
        const bool round = object.geometry == Geometry::sphere;
        spheres[object.first_surface] = {
            origin, round ? max_component(Float3(length(x), length(y), length(z))) : length(x + z)};
    }
    return spheres;
}

/// Where to aim. Photons would be spread too thin over what is much larger than the view or far
/// from it, so that is left to camera paths.
Sphere choose_target(const FrameView& frame) {
    const Sphere view{frame.bounce_cache.focus, frame.bounce_cache.radius};
    Sphere target;
    for (const Sphere& sphere : bound_surfaces(frame)) {
        const float gap = length(sphere.center - view.center) - sphere.radius;
        if (sphere.radius <= 0.02f * gap || sphere.radius == 0 || gap > 12 * view.radius) continue;
        target.include(sphere.radius < 8 * view.radius ? sphere
                                                       : Sphere{view.center, 4 * view.radius});
    }
    return {target.center, 1.001f * target.radius};
}

/// Roughly, the irradiance that a light's photons bring to the target.
float strength_of(const FrameView& frame, const LightView& light, const Sphere& target) {
    if (light.kind == LightKind::environment)
        return frame.environment.sun * max_component(frame.environment.tint);
    const float color = max_component(light.color);
    if (light.kind == LightKind::directional) return pi * color;
    const float size =
        light.kind == LightKind::rect ? 4 * length(light.frame.x) * length(light.frame.y) : pi;
    return color * size / square(max(length(light.frame.origin - target.center), target.radius));
}

/// Adds the photons that land, of `batches` from one light, in an order that threads do not change.
void trace_light(const KernelApi& kernel, const FrameView& frame, uint32_t light, int batches,
                 std::vector<std::vector<Photon>>& landed, const OnProgress& on_progress) {
    const size_t start = landed.size();
    landed.resize(start + size_t(batches));
    for_each_tile(batches, 1, 1, 1, on_progress, [&](const Tile& tile) {
        std::vector<Photon> photons(PhotonBatch::size);
        FrameView own = frame;
        own.settings.seed = frame.settings.seed * 0x2545f491 + light + 0x632be5ab;
        own.photons = photons.data();
        kernel.trace_photons(own, {light, uint32_t(tile.x) * PhotonBatch::size});
        for (Photon& photon : photons) {
            if (max_component(photon.flux.rgb) <= 0) continue;
            photon.flux.rgb =
                photon.flux.rgb * (photon.flux.alpha / float(batches) / PhotonBatch::size);
            photon.position.rgb += -frame.caustics.center;
            landed[start + size_t(tile.x)].push_back(photon);
        }
    });
}

/// Open addressing with linear probing, as the kernel reads it.
class CellTable {
public:
    Cell& operator[](uint32_t key) {
        if (4 * used_ > cells.size()) grow();
        size_t index = key & (cells.size() - 1);
        while (cells[index].key != key && cells[index].key != 0)
            index = (index + 1) & (cells.size() - 1);
        if (std::exchange(cells[index].key, key) == 0) ++used_;
        return cells[index];
    }

    std::vector<Cell> cells = std::vector<Cell>(1024);

private:
    void grow() {
        CellTable larger;
        larger.cells.resize(4 * cells.size());
        for (const Cell& cell : cells) {
            if (cell.key != 0) larger[cell.key] = cell;
        }
        *this = std::move(larger);
    }

    size_t used_ = 0;
};

/// A photon as seen along one axis, in cells of one level.
class Projected {
public:
    Projected(const Photon& photon, uint32_t axis, uint32_t level, float side)
        : lean(abs(photon.normal.channel(axis))),
          face_(2 * axis + (photon.normal.channel(axis) < 0 ? 1 : 0)),
          level_(level),
          column_(whole(photon.position.channel((axis + 1) % 3) / side)),
          row_(whole(photon.position.channel((axis + 2) % 3) / side)),
          depth_(photon.position.channel(axis) / (side * CausticMap::depth_ratio)) {}

    uint32_t key(float deeper) const {
        return CausticMap::key_of(column_, row_, whole(depth_ + deeper), face_, level_);
    }

    float lean;  ///< The cosine between the axis and the normal.

private:
    static uint32_t whole(float place) {
        return uint32_t(std::clamp(floor(place) + CausticMap::reach, 0.0f, 2 * CausticMap::reach));
    }

    uint32_t face_, level_, column_, row_;
    float depth_;
};

/// Adds flux / area, where the surface has an area of side^2 / lean within a cell. The photon goes
/// into each cell that a point near it could look up: of two depths, and along any likely axis.
void deposit(const Photon& photon, uint32_t level, float side, CellTable& table) {
    const float least = 0.7f * max_component(abs_each(photon.normal.rgb));
    for (uint32_t axis = 0; axis < 3; ++axis) {
        if (abs(photon.normal.channel(axis)) < least) continue;
        const Projected seen(photon, axis, level, side);
        const Rgb irradiance = photon.flux.rgb * (seen.lean / square(side));
        for (const float deeper : {-0.5f, 0.5f}) {
            Cell& cell = table[seen.key(deeper)];
            cell.irradiance += irradiance;
            cell.direction += photon.direction.rgb * max_component(irradiance);
        }
    }
}

/// Each photon goes into the lowest level whose cells would hold several photons around there.
std::vector<Cell> tabulate(std::vector<std::vector<Photon>> batches, float side) {
    constexpr float enough = 8 * square(CausticMap::level_ratio);
    CellTable table;
    for (uint32_t level = 0; level < CausticMap::levels; ++level) {
        const float wider = side * CausticMap::level_ratio;
        CellTable counts;
        const auto count_around = [&](const Photon& photon) -> float& {
            const Float3 lean = abs_each(photon.normal.rgb);
            const uint32_t y_or_z = lean.y >= lean.z ? 1 : 2;
            const uint32_t axis = lean.x >= max(lean.y, lean.z) ? 0 : y_or_z;
            return counts[Projected(photon, axis, level, wider).key(0.37f)].count;
        };
        for (const auto& photons : batches) {
            for (const Photon& photon : photons) count_around(photon) += 1;
        }
        for (auto& photons : batches) {
            std::erase_if(photons, [&](const Photon& photon) {
                const bool stays =
                    level + 1 == CausticMap::levels || count_around(photon) >= enough;
                if (stays) deposit(photon, level, side, table);
                return stays;
            });
        }
        side = wider;
    }
    return std::move(table.cells);
}

}  // namespace

std::vector<Cell> trace_caustics(const KernelApi& kernel, FrameView frame, CausticMap& map,
                                 const OnProgress& on_progress) {
    const auto has_photons = [&](const LightView& light) {
        return light.kind != LightKind::environment || frame.environment.sun > 0;
    };
    if (std::ranges::none_of(frame.lights, has_photons)) return {};
    const Sphere target = choose_target(frame);
    if (target.radius == 0) return {};
    std::vector<double> strengths;
    for (const LightView& light : frame.lights)
        strengths.push_back(strength_of(frame, light, target));
    const double total = std::accumulate(strengths.begin(), strengths.end(), 0.0);
    if (total <= 0 || !std::isfinite(total)) return {};

    const double paths = double(frame.settings.width) * frame.settings.height * frame.samples();
    const double count = std::min({128 * sqrt(paths), paths / 2, 2e6});
    frame.pass = RenderPass::photons;
    frame.shortcuts = Shortcuts::none();
    frame.shortcuts.long_steps = !frame.settings.exact;
    frame.settings.seed += uint32_t(frame.range.first) * 0x10001;
    frame.caustics = {target.center, target.radius};
    std::vector<std::vector<Photon>> landed;
    for (uint32_t light = 0; light < strengths.size(); ++light) {
        const double share = count * strengths[light] / total;
        trace_light(kernel, frame, light, int(std::ceil(share / PhotonBatch::size)), landed,
                    on_progress);
    }

    // Light that is neither gathered nor spread then puts about 32 photons in a cell.
    const float pixel = length(frame.camera.x) * length(frame.bounce_cache.focus);
    const float side = max(target.radius * float(sqrt(32 * pi / count)), 0.7f * pixel);
    std::vector<Cell> cells = tabulate(std::move(landed), side);
    map = {target.center, target.radius, side, cells.data(), uint32_t(cells.size() - 1)};
    return cells;
}

}  // namespace matprev
