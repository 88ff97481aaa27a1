#include "render/adaptive.h"

#include <bit>

#include "render/prepared_frame.h"
#include "render/sample_plan.h"
#include "render/shader_faults.h"
#include "render/tiles.h"

namespace matprev {
namespace {

/// A pass that falls just short of the goal would cost another, so each aims a little below it.
constexpr double aim = 0.93;

/// Past this mean count the default goal rises with the count, as halving the error of glass takes
/// four times as long.
constexpr double patient_samples = 40, greatest_leniency = 1.6;

/// In a small picture more of the detail is lost between few samples, and more of them cost little.
int first_samples(const PictureSettings& settings) {
    const int for_size = (1 << 17) / (settings.width * settings.height);
    const int count = std::clamp(min(for_size, settings.samples_limit), PixelEstimate::groups, 32);
    return int(std::bit_floor(unsigned(count)));
}

class AdaptiveRender {
public:
    AdaptiveRender(const KernelApi& kernel, const FrameView& frame, const PictureSettings& settings)
        : kernel_(kernel),
          frame_(frame),
          settings_(settings),
          plan_(settings.width, settings.height, first_samples(settings)),
          estimates_(settings.width, settings.height),
          errors_(settings.width, settings.height),
          result_{{}, Image(settings.width, settings.height)} {
        // The denoiser spreads them, and by their variance.
        frame_.shortcuts.spread_fireflies = false;
        // It also hides most of the noise that roughening is for.
        frame_.shortcuts.regularization /= 3;
        // Neighbours share the error of a cell, so no variance would show it.
        frame_.shortcuts.bounce_cache = false;
    }

    Sampled run(const OnProgress& on_progress, const OnPass& on_pass) {
        // The first pass is the least part of the work, and the second most of it.
        double done = 0, share = 0.25;
        for (uint32_t pass = 0;; ++pass) {
            sample(pass, [&](double part) { on_progress(done + share * part); });
            reconstruct(settings_.denoiser != Denoiser::none);
            plan_.finish_pass(estimates_, errors_);
            result_.samples = int(std::lround(plan_.mean_samples()));
            result_.error_levels = plan_.error_levels();
            if (!plan_pass()) break;
            if (on_pass) on_pass(result_);
            done += share;
            share = 0.8 * (1 - done);
        }
        if (settings_.denoiser == Denoiser::open_image_denoise) reconstruct(false);
        return std::move(result_);
    }

private:
    /// False if the picture is finished.
    bool plan_pass() {
        const double spent = plan_.mean_samples(), left = settings_.samples_limit - spent;
        if (plan_.error_levels() <= error_goal(settings_, result_.samples) || left < 1)
            return false;
        plan_.plan_pass(aim * settings_.error_levels, left);
        // The error falls with the square root of the count, and the goal rises to meet it.
        const double meeting =
            std::cbrt(square(patient_samples) * (spent + plan_.mean_next_samples()));
        if (const double goal = error_goal(settings_, max(meeting, spent));
            goal > settings_.error_levels)
            plan_.plan_pass(aim * min(goal, plan_.error_levels()), left);
        return plan_.mean_next_samples() > 0;
    }

    void sample(uint32_t pass, const OnProgress& on_progress) {
        frame_.settings.seed = settings_.seed + pass * 0x9e3779b9;
        // Photons have an error of their own, which must fall as the noise does.
        const double mean = plan_.mean_next_samples();
        if (!prepared_ || mean > 2 * prepared_->view().settings.samples) {
            frame_.settings.samples = int(std::ceil(mean));
            prepared_.emplace(kernel_, frame_, on_progress);
        }
        FrameView frame = prepared_->view();
        frame.settings.seed = frame_.settings.seed;
        frame.estimates = estimates_.pixels.data();
        for_each_tile(
            settings_.width, settings_.height, 16, 16, on_progress, [&](const Tile& tile) {
                int count = 0;
                for (int y = tile.y; y < tile.y + tile.height; ++y) {
                    for (int x = tile.x; x < tile.x + tile.width; ++x)
                        count += estimates_.at(x, y).next_samples = plan_.next_samples(x, y);
                }
                if (count > 0) kernel_.render_tile(frame, tile, nullptr);
            });
        require_shaders_ended(frame);
    }

    void reconstruct(bool denoise) {
        const Reconstruction job{.estimates = estimates_.pixels.data(),
                                 .width = settings_.width,
                                 .height = settings_.height,
                                 .denoise = denoise && settings_.shading == Shading::path,
                                 .exposure = float(std::exp2(settings_.view.exposure_stops)),
                                 .image = result_.image.pixels.data(),
                                 .squared_errors = errors_.pixels.data()};
        for_each_tile(job.width, job.height, Reconstruction::tile_width,
                      Reconstruction::tile_height, {},
                      [&](const Tile& tile) { kernel_.reconstruct_tile(job, tile); });
    }

    const KernelApi& kernel_;
    FrameView frame_;
    const PictureSettings& settings_;
    std::optional<PreparedFrame> prepared_;
    SamplePlan plan_;
    Raster<PixelEstimate> estimates_;
    Raster<float> errors_;
    Sampled result_;
};

}  // namespace

double error_goal(const PictureSettings& settings, double samples) {
    const double leniency = std::clamp(samples / patient_samples, 1.0, greatest_leniency);
    return settings.error_levels * (settings.error_is_default ? leniency : 1);
}

Sampled render_adaptively(const KernelApi& kernel, const FrameView& frame,
                          const PictureSettings& settings, const OnProgress& on_progress,
                          const OnPass& on_pass) {
    return AdaptiveRender(kernel, frame, settings).run(on_progress, on_pass);
}

}  // namespace matprev
