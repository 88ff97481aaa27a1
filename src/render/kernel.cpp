#include "render/kernel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/diagnostics.h"
#include "base/files.h"
#include "base/lists.h"

namespace matprev {

namespace {

std::vector<std::string> processor_isas() {
#ifdef __x86_64__
    std::vector<std::string> isas;
    if (__builtin_cpu_supports("x86-64-v4")) isas.emplace_back("avx512");
    if (__builtin_cpu_supports("x86-64-v3")) isas.emplace_back("avx2");
    if (__builtin_cpu_supports("x86-64-v2")) isas.emplace_back("baseline");
    return isas;
#else
    return {"baseline"};
#endif
}

}  // namespace

std::vector<std::string> supported_isas() {
    std::vector<std::string> isas = processor_isas();
    std::erase_if(isas, [](const std::string& isa) {
        return std::string_view(MATPREV_KERNELS).find(isa) == std::string::npos;
    });
    return isas;
}

Kernel load_kernel(const std::string& isa) {
    // Loading runs a module's initialisers, so the processor is checked first.
    const std::vector<std::string> isas = supported_isas();
    if (isas.empty()) throw Error("this processor lacks SSE4.2, which matprev needs");
    const std::string& chosen = isa.empty() ? isas.front() : isa;
    if (!contains(isas, chosen)) {
        throw Error(fmt::format("--isa: this processor cannot run \"{}\"\n  use one of: {}",
                                excerpt(chosen), fmt::join(isas, ", ")));
    }

    void* entry = load_module("kernel_" + chosen, "matprev_kernel");

    const KernelApi* api = reinterpret_cast<decltype(&matprev_kernel)>(entry)();
    if (std::string_view(api->build_id) != MATPREV_BUILD_ID) {
        throw Error(fmt::format(
            "the {} kernel is from another build\n  build or install matprev again", chosen));
    }
    return {chosen, api};
}

}  // namespace matprev
