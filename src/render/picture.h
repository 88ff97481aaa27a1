#pragma once

#include "render/kernel.h"
#include "render/progressive.h"
#include "scene/scene.h"

namespace matprev {

/// One finished frame. It owns all that writing needs, so another thread may write it.
struct Picture : Sampled {
    PictureSettings settings;
    Metadata metadata;
    std::map<Layer, Image> layers{};
    Warnings warnings{};
    std::string caption{};
};

/// What an image file records of how it was made.
Metadata metadata_of(const SceneSpec& spec, const Kernel& kernel, int frame);

using OnDraft = std::function<void(const Picture&)>;

/// "samples: 16, noise: 1.20"
std::string describe_effort(const SamplingStats& effort);

/// Renders a frame, counted from 1, of the `scene` that was built from `spec`. `on_progress` may
/// throw to abandon it.
Picture take_picture(const Scene& scene, const SceneSpec& spec, const Kernel& kernel, int frame,
                     const OnProgress& on_progress, const OnDraft& on_draft);

/// The picture through its view, as an 8-bit PNG holds it: 0 to 1, with straight alpha.
Image as_displayed(const Picture& picture);

/// Writes a PNG or an EXR, atomically.
void write_picture(const fs::path& file, const Picture& picture);

}  // namespace matprev
