#include <memory>

#include "integrator/integrator.h"
#include "models/registry.h"

namespace matprev {
namespace {

template <class... Models>
struct Descriptions {
    static constexpr std::array all{
        ModelInfo{Models::text, Models::per_vertex, parameter_infos<Models>}...};
};

void trace(const FrameView& frame, std::span<SampleRun> runs, uint32_t max_samples) noexcept {
    thread_local const auto integrator = std::make_unique<Integrator>();
    [[maybe_unused]] const FlushDenormals flush;
    integrator->trace(frame, runs, max_samples);
}

constexpr KernelApi api{MATPREV_BUILD_ID, AllModels<Descriptions>::all, trace};

}  // namespace
}  // namespace matprev

const matprev::KernelApi* matprev_kernel() { return &matprev::api; }
