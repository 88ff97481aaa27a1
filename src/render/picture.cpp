#include "render/picture.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "image/labelled_sheet.h"
#include "image/view.h"
#include "image/write.h"
#include "post/denoise.h"
#include "post/view_transform.h"
#include "render/adaptive.h"
#include "render/shader_faults.h"

namespace matprev {
namespace {

/// In the order of Layer.
constexpr std::array<std::string_view, 5> layer_channels{"RGBA", "RGB", "XYZ", "Z", "A"};

/// Layers are clean long before the picture is, and clean guides make the denoiser flicker less.
constexpr int min_layer_samples = 16, max_layer_samples = 64;

Image render_layer(const KernelApi& kernel, FrameView frame, Layer layer, int samples,
                   const OnProgress& on_progress) {
    frame.layer = layer;
    frame.range = {0, std::clamp(samples, min_layer_samples, max_layer_samples)};
    frame.settings.samples = max(frame.settings.samples, frame.range.count);
    Image image = render(kernel, frame, [&](double /*share*/) { on_progress(1); });
    if (layer == Layer::depth) {
        // Otherwise an outline would seem to lean toward the camera.
        for (Rgba& pixel : image.pixels) pixel.rgb = straight_color(pixel);
    }
    return image;
}

Picture describe(Sampled sampled, const SceneSpec& spec, const Kernel& kernel, int frame) {
    Picture picture{std::move(sampled), spec.render, metadata_of(spec, kernel, frame)};
    picture.caption = spec.caption;
    picture.metadata["matprev.samples"] = std::to_string(picture.samples);
    if (picture.noise_levels)
        picture.metadata["matprev.noise"] = fmt::format("{:.3g}", *picture.noise_levels);
    if (picture.error_levels)
        picture.metadata["matprev.error"] = fmt::format("{:.3g}", *picture.error_levels);
    return picture;
}

/// Says so if the samples ran out before a goal was reached.
void warn_if_short(Picture& picture, int frame) {
    const auto check = [&](std::string_view what, std::optional<double> levels, double goal) {
        if (goal == 0 || levels <= goal) return;
        picture.warnings.push_back(
            fmt::format("frame {} stopped at {} samples with {} {:.3g}, above the target of {}",
                        frame, picture.samples, what, levels.value_or(0), goal));
    };
    check("noise", picture.noise_levels, picture.settings.noise_levels);
    check("error", picture.error_levels, error_goal(picture.settings, picture.samples));
}

}  // namespace

Metadata metadata_of(const SceneSpec& spec, const Kernel& kernel, int frame) {
    return {{"Software", "matprev " MATPREV_VERSION},
            {"matprev.version", MATPREV_VERSION},
            {"matprev.stage", std::to_string(stage_version)},
            {"matprev.isa", kernel.isa},
            {"matprev.seed", std::to_string(spec.render.seed)},
            {"matprev.settings", to_json(spec.render)},
            {"matprev.frame", std::to_string(frame)},
            {"matprev.degrees", fmt::format("{}", spec.turntable.degrees_at(frame))}};
}

std::string describe_effort(const SamplingStats& effort) {
    std::string text = fmt::format("samples: {}", effort.samples);
    if (effort.noise_levels) text += fmt::format(", noise: {:.2f}", *effort.noise_levels);
    if (effort.error_levels) text += fmt::format(", error: {:.2f}", *effort.error_levels);
    return text;
}

Picture take_picture(const Scene& scene, const SceneSpec& spec, const Kernel& kernel, int frame,
                     const OnProgress& on_progress, const OnDraft& on_draft) {
    const PictureSettings& settings = spec.render;
    const Frame turned = scene.frame(spec.turntable.degrees_at(frame));
    const auto on_pass = [&](const Sampled& pass) {
        on_draft(describe(pass, spec, kernel, frame));
    };
    Picture picture =
        describe(render_progressively(*kernel.api, turned.view(), settings, on_progress,
                                      on_draft ? OnPass(on_pass) : OnPass()),
                 spec, kernel, frame);
    warn_if_short(picture, frame);
    append(picture.warnings, take_shader_warnings(turned.view()));

    std::set<Layer> needed = settings.layers;
    const bool needs_guides = settings.denoiser == Denoiser::open_image_denoise;
    if (needs_guides) needed.insert({Layer::albedo, Layer::normal});
    for (const Layer layer : needed)
        picture.layers[layer] =
            render_layer(*kernel.api, turned.view(), layer, picture.samples, on_progress);
    if (needs_guides) {
        if (on_draft) on_draft(describe(picture, spec, kernel, frame));
        picture.image = denoise(
            picture.image,
            {picture.layers[Layer::albedo], picture.layers[Layer::normal], spec.shadow_catcher},
            [&] { on_progress(1); });
    }
    std::erase_if(picture.layers,
                  [&](const auto& layer) { return !settings.layers.contains(layer.first); });
    return picture;
}

Image as_displayed(const Picture& picture) {
    return with_caption(as_png_values(picture.image, picture.settings.view, 8), picture.caption);
}

void write_picture(const fs::path& file, const Picture& picture) {
    const PictureSettings& settings = picture.settings;
    if (extension_of(file) != ".png") {
        Layers layers;
        for (const auto& [layer, image] : picture.layers)
            layers.push_back({layer_names[size_t(layer)], &image, layer_channels[size_t(layer)]});
        write_image(file, picture.image, picture.metadata, layers);
        return;
    }
    Metadata metadata = picture.metadata;
    if (settings.bits == 8) metadata[dither_key] = "bayer";
    write_png(
        file,
        with_caption(as_png_values(picture.image, settings.view, settings.bits), picture.caption),
        {settings.bits, is_srgb_display(settings.view)}, metadata);
}

}  // namespace matprev
