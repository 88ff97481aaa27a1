#pragma once

#include "import/document.h"
#include "regression/significance.h"

namespace matprev {

/// What `approve` stores in one EXR: a render, its noise and what it was made from.
struct Reference {
    Estimate estimate;
    InputValues inputs;
    PictureSettings settings;
    std::string renderer;     ///< The same wherever the same inputs give the same pixels.
    std::string fingerprint;  ///< See `fingerprint_of`. Version 0.2 wrote none.
    /// The render through an OpenColorIO view, which `settings` are not enough to make again.
    std::optional<Image> display{};
};

/// Ties the first pass of a render to its mean. Whatever repeats the one would repeat the other.
std::string fingerprint_of(const Image& first_pass, const Image& mean);

/// `stored` is the file as `read_image` gave it. There is no result for a plain image.
std::optional<Reference> read_reference(const fs::path& file, const StoredImage& stored);

/// `metadata` is that of any render, and so has the settings.
void write_reference(const fs::path& file, const Reference& reference, Metadata metadata);

}  // namespace matprev
