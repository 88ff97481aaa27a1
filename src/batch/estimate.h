#pragma once

#include "render/renderer.h"

namespace matprev {

/// Predicts how long frames take on this machine.
class Estimator {
public:
    explicit Estimator(int threads) : threads_(threads) {}

    /// Times a small picture of the item, and scales that up to one of its frames.
    double frame_seconds(const Renderer& loaded);

private:
    double denoising_seconds(const Renderer& loaded);

    int threads_;
    std::map<std::pair<int, int>, double> denoising_by_size_;
};

}  // namespace matprev
