#pragma once

#include "contract/kernel_api.h"
#include "image/image.h"

namespace matprev {

/// The FLIP error of each pixel, from 0 to 1. With `hdr` the images are linear and premultiplied;
/// otherwise they are sRGB with straight alpha. They have one size and finite values.
std::vector<float> flip_errors(const KernelApi& kernel, const Image& reference, const Image& test,
                               bool hdr);

}  // namespace matprev
