#pragma once

#include "batch/loader.h"
#include "render/kernel.h"

namespace matprev {

/// Predicts how long frames take on this machine.
class Estimator {
public:
    Estimator(const Kernel& kernel, int threads) : kernel_(kernel), threads_(threads) {}

    /// Times a small picture of the item, and scales that up to one of its frames.
    double frame_seconds(const LoadedItem& item);

private:
    double time_picture(const SceneSpec& spec, const Assets& assets) const;
    double denoising_seconds(const LoadedItem& item);

    const Kernel& kernel_;
    int threads_;
    std::map<std::pair<int, int>, double> denoising_by_size_;
};

}  // namespace matprev
