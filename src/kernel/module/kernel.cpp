#include <memory>

#include "kernel/denoise/reconstruct.h"
#include "kernel/flip/flip.h"
#include "kernel/geometry/texture.h"
#include "kernel/graph/vertices.h"
#include "kernel/models/registry.h"
#include "kernel/path/integrator.h"
#include "kernel/path/shade.h"

namespace matprev {
namespace {

/// Gives each parameter its two extremes, in different lanes.
struct Extremes {
    std::span<const ParamSpan> values;

    Color varying(size_t index) const {
        return select(first_lanes(1), Color(values[index].high), Color(values[index].low));
    }
    Direction direction(size_t index) const { return {{}, values[index].textured}; }
    int uniform(size_t index) const { return int(values[index].high.x); }
};

template <class Model>
MaterialTraits traits_of(std::span<const ParamSpan> values) noexcept {
    if constexpr (requires(Model model) { model.traits(); }) {
        return bind_parameters<Model>(Extremes{values}).traits();
    } else {
        return {};
    }
}

template <class... Models>
struct Descriptions {
    static constexpr std::array all{
        ModelInfo{Models::text, Models::per_vertex, parameter_infos<Models>, traits_of<Models>}...};
};

Integrator& own_integrator() {
    thread_local const auto integrator = std::make_unique<Integrator>();
    return *integrator;
}

void sample_texture_at(const TextureView& texture, std::span<const Float3> points,
                       std::span<float> values) noexcept {
    for (size_t first = 0; first < points.size(); first += lanes) {
        const size_t count = min(points.size() - first, lanes);
        const UInt index = min(UInt::counting_from(0), uint32_t(count - 1)) * 3;
        const auto part = [&](uint32_t which) { return gather(&points[first].x, index + which); };
        std::array<float, lanes> texels;
        sample_texture(texture, {{part(0), part(1)}, part(2)}).xyz.x.store(texels.data());
        std::copy_n(texels.begin(), count, &values[first]);
    }
}

void render_tile(const FrameView& frame, const Tile& tile, Rgba* image) noexcept {
    [[maybe_unused]] const FlushDenormals flush;
    own_integrator().render_tile(frame, tile, image);
}

void trace_photons(const FrameView& frame, const PhotonBatch& batch) noexcept {
    [[maybe_unused]] const FlushDenormals flush;
    own_integrator().trace_photons(frame, batch);
}

constexpr KernelApi api{MATPREV_BUILD_ID,
                        AllModels<Descriptions>::all,
                        render_tile,
                        reconstruct_tile,
                        sample_texture_at,
                        flip_tile,
                        respond,
                        albedo,
                        optics,
                        trace_photons,
                        shift_vertices};

}  // namespace
}  // namespace matprev

const matprev::KernelApi* matprev_kernel() { return &matprev::api; }
