#pragma once

#include <string>
#include <vector>

#include "contract/kernel_api.h"

namespace matprev {

/// The kernel module for one instruction set. It stays loaded until the process ends.
struct Kernel {
    std::string isa;
    const KernelApi* api = nullptr;
};

/// The instruction sets that were built and that this processor can run, best first.
std::vector<std::string> supported_isas();

/// An empty `isa` picks the best.
Kernel load_kernel(const std::string& isa = {});

}  // namespace matprev
