#include <memory>

#include "kernel/flip/flip.h"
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

void render_tile(const FrameView& frame, const Tile& tile, Rgba* image) noexcept {
    thread_local const auto integrator = std::make_unique<Integrator>();
    [[maybe_unused]] const FlushDenormals flush;
    integrator->render_tile(frame, tile, image);
}

constexpr KernelApi api{
    MATPREV_BUILD_ID, AllModels<Descriptions>::all, render_tile, flip_tile, respond, albedo};

}  // namespace
}  // namespace matprev

const matprev::KernelApi* matprev_kernel() { return &matprev::api; }
