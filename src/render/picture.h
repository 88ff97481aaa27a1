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
};

/// What an image file records of how it was made.
Metadata metadata_of(const SceneSpec& spec, const Kernel& kernel, int frame);

/// Loads the view and the denoiser that the scene asks for, so that a fault costs no render.
void prepare_picture(const SceneSpec& spec);

/// Renders a frame, counted from 1, of the `scene` that was built from `spec`. `on_progress` may
/// throw to abandon it. `on_draft` gets ever better pictures on the way, without layers or
/// denoising.
Picture take_picture(
    const Scene& scene, const SceneSpec& spec, const Kernel& kernel, int frame,
    const OnProgress& on_progress = [](double /*share*/) {},
    const std::function<void(const Picture&)>& on_draft = {});

/// The picture through its view, as an 8-bit PNG holds it: 0 to 1, with straight alpha.
Image as_displayed(const Picture& picture);

/// Writes a PNG or an EXR, atomically.
void write_picture(const fs::path& file, const Picture& picture);

}  // namespace matprev
