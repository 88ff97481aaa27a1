#include <memory>

#include "flip/flip.h"
#include "integrator/integrator.h"
#include "models/registry.h"

namespace matprev {
namespace {

template <class... Models>
struct Descriptions {
    static constexpr std::array all{
        ModelInfo{Models::text, Models::per_vertex, parameter_infos<Models>}...};
};

void render_tile(const FrameView& frame, const Tile& tile, Rgba* image) noexcept {
    thread_local const auto integrator = std::make_unique<Integrator>();
    [[maybe_unused]] const FlushDenormals flush;
    integrator->render_tile(frame, tile, image);
}

constexpr KernelApi api{
    MATPREV_BUILD_ID, AllModels<Descriptions>::all, render_tile, flip_tile, nullptr, nullptr};

}  // namespace
}  // namespace matprev

const matprev::KernelApi* matprev_kernel() { return &matprev::api; }
