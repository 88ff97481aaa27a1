#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/transform.h"
#include "contract/caustics.h"
#include "contract/material_view.h"
#include "contract/mesh_view.h"
#include "contract/pixel_estimate.h"
#include "contract/settings.h"

// One frame of a scene as the kernel reads it. The host owns everything that is pointed to.
// World space is centred on the camera and scaled to the scene, to make the most of floats.
namespace matprev {

/// The analytic shapes have radius 1; `plane` and `disc` face +Y.
enum class Geometry : uint8_t { sphere, plane, disc, mesh };

struct ObjectView {
    Geometry geometry = Geometry::sphere;
    MeshView mesh;
    Affine<float> to_world, to_object;
    Affine<float> to_original;  ///< From its own space here to that of its file.
    Float3 magnitude;           ///< The largest world coordinates involved; they bound rounding.

    uint32_t first_surface = 0;  ///< One surface per material slot follows.
    bool cutout = false;         ///< One of its materials is.
    bool has_panes = false;      ///< See SurfaceOptics::pane.
    bool subject = false;        ///< It shows in the mask layer.
    bool catches_shadows = false;
    bool is_core =
        false;  ///< It is part of the object before it, whose wrapped light it lets pass.
    // These two are for cut-outs.
    bool camera_only = false;  ///< It is a shader's further pass over another object.
    bool nearest_only =
        false;  ///< The camera sees only its first front face, as after a depth pass.
};

/// Objects that lie near one another, and the box around them in world space.
struct Cluster {
    static constexpr size_t max_objects = 5;

    Float3 center, half_size;
    /// Unless this is 0, its objects are those of the next cluster and of this one.
    uint32_t second_half = 0;
    uint32_t object_count = 0;
    std::array<uint32_t, max_objects> objects{};
};

/// One material on one object: the unit of shading.
struct SurfaceView {
    uint32_t object = 0;
    MaterialView material;
};

/// What light transport needs to know of a surface before it is shaded. It is one row.
struct alignas(16) SurfaceOptics {
    float cache_share = 1;      ///< Of the paths that arrive, how many may use the BounceCache.
    float emission = 0;         ///< The greatest radiance that it gives off, where that is known.
    float emitter_density = 0;  ///< Per unit of area, with which Emitters picks a point of it.
    bool pane = false;          ///< A smooth, thin wall: light goes through it in a straight line.
    bool focuses = false;  ///< Some of it is metal or glass that is smooth enough for caustics.
};

/// A glowing triangle or sphere in world space, as three rows.
struct alignas(16) Emitter {
    static constexpr uint32_t any_triangle = 0xffffffff;

    Float3 origin;
    uint32_t surface = 0;
    Float3 first_edge;
    float radius = 0;  ///< 0 for a triangle.
    Float3 second_edge;
    uint32_t triangle = any_triangle;
};

struct Emitters {
    std::span<const Emitter> shapes;
    const float* chance_before = nullptr;  ///< For each shape, that an earlier one is picked.
};

enum class LightKind : uint8_t { directional, point, spot, rect, environment };

constexpr bool is_punctual(LightKind kind) { return kind <= LightKind::spot; }

struct LightView {
    LightKind kind = LightKind::directional;
    Rgb color;            ///< Intensity included.
    Affine<float> frame;  ///< Light travels along -Z. A rect spans -1..1 in X and Y.
    float cos_outer = -1, cos_inner = -1;
    float shadow_spread = 0;  ///< Tangent of the angle by which shadow rays may stray.
};

/// A square of the light grid: column, row and log2 of its side, from the low bits up.
struct PackedSquare {
    static constexpr int column_bits = 14, row_bits = 13;
};

/// The mean radiance above each normal, weighted by the cosine, with nothing in the way.
struct OpenSky {
    static constexpr uint32_t side = 25;
    /// Two grids over X and Z, for +Y and for -Y. Entries are for normals whose absolute
    /// coordinates add up to 1, and grow with their length, which makes interpolation accurate.
    const Rgba* irradiance = nullptr;
    float cap = 0;  ///< Radiance counts up to this, as a sun would put creases in the grids.
};

/// The mean radiance that bounced rays find in each cell of space. A pilot pass fills it.
struct BounceCache {
    static constexpr uint32_t first_label = 2;
    /// Typical of a first bounce, so that roulette treats pilots as usual.
    static constexpr float pilot_throughput = 0.5f;
    static constexpr float fewest_paths = 2;  ///< A cell with fewer is not used.

    const Rgba* cells = nullptr;  ///< `alpha` counts the paths.
    uint32_t side = 0;            ///< Cells along each axis.
    Float3 focus;                 ///< Cells are smallest within `radius` of here.
    float radius = 1;
    float min_distance = 0.35f;  ///< In cells. Rays that are shorter would show them.
};

struct EnvironmentView {
    TextureView image;       ///< What the camera sees. Absent when there is no image.
    TextureView irradiance;  ///< For forward shading: cosine-weighted mean radiance per normal.
    /// Latitude-longitude cells of constant radiance, twice as wide as high. `alpha` is the
    /// density, per unit of image area, with which `squares` picks the cell.
    const Rgba* grid = nullptr;
    uint32_t grid_height = 0;
    std::span<const uint32_t> squares;  ///< Equally likely PackedSquares along a Hilbert curve.
    OpenSky open_sky;
    /// The irradiance from radiance above `open_sky.cap`, before `tint`; 0 if that is slight.
    float sun = 0;
    Affine<float> to_world;
    Rgb tint;     ///< Multiplies the image.
    Rgb sky;      ///< Uniform light that the camera sees.
    Rgb ambient;  ///< All uniform light, `sky` included.
};

/// What a render shows. All but `picture` describe the first surface that the camera sees, and are
/// premultiplied by its coverage, which alpha holds.
enum class Layer : uint8_t {
    picture,
    albedo,
    normal,  ///< In world space, with normal maps.
    depth,   ///< Along the camera's axis, in the scene's units.
    mask     ///< 1 on what the turntable shows; 0 on the pedestal, reference balls and backdrops.
};

/// Part of each pixel's samples. Unless samples are shared, parts add up to the whole exactly.
struct SampleRange {
    int first = 0;
    int count = 0;  ///< 0 takes all of `settings.samples`.
};

/// Every way in which the default estimator departs from plain path tracing. `settings.exact`
/// turns them all off.
struct Shortcuts {
    // These act on each path alone.
    float regularization = 0.35f;  ///< The least alpha of microfacets after the widest bounce.
    bool long_steps = true;        ///< Deep random walks take ever longer steps.
    // These need many samples in one pass, so passes of few samples cannot be averaged over them.
    bool spread_fireflies = true;
    bool control_variate = true;
    bool bounce_cache = true;
    bool shadow_roulette = true;

    static constexpr Shortcuts none() { return {0, false, false, false, false, false}; }
    /// Only those that leave the samples independent of one another.
    static constexpr Shortcuts per_path() {
        return {.spread_fireflies = false,
                .control_variate = false,
                .bounce_cache = false,
                .shadow_roulette = false};
    }
};

enum class RenderPass : uint8_t {
    image,
    /// Each pixel is one path. Its colour is the radiance that the path found beyond a cell of the
    /// BounceCache, and its alpha is `first_label` plus that cell's index.
    pilot,
    photons  ///< Paths start at a light, and end in `FrameView::photons`.
};

struct FrameView {
    RenderSettings settings;
    RenderPass pass = RenderPass::image;
    Layer layer = Layer::picture;
    SampleRange range;
    Affine<float> camera;          ///< X and Y are one pixel long on a film at distance 1 along -Z.
    Float3 origin;                 ///< The scene's own position of the origin here.
    float unit = 1;                ///< The scene's own length of one unit here.
    float material_unit = 1;       ///< The same, in the units of materials.
    float sample_solid_angle = 0;  ///< What one sample filters textures over.
    float turn = 0;                ///< The share of the turntable's turn that has passed.
    std::span<const ObjectView> objects;
    std::span<const Cluster> clusters;  ///< The first holds all the objects.
    std::span<const SurfaceView> surfaces;
    std::span<const LightView> lights;
    EnvironmentView environment;
    Shortcuts shortcuts;
    BounceCache bounce_cache;

    // The rest is filled in by PreparedFrame, and for each pass.
    std::span<const SurfaceOptics> optics;  ///< One for each surface.
    Emitters emitters;
    CausticMap caustics;
    Photon* photons = nullptr;
    /// With `spread_fireflies`, this receives each pixel's sum over its samples of the brightest
    /// channel of the light that came by way of a rough bounce.
    float* indirect = nullptr;
    /// If given, these take the place of the image, and each gets its own `next_samples`.
    PixelEstimate* estimates = nullptr;

    int samples() const { return range.count > 0 ? range.count : settings.samples; }
};

}  // namespace matprev
