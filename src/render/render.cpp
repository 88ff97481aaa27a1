#include "render/render.h"

#include <tbb/parallel_for.h>

#include <atomic>
#include <utility>

#include "image/paint.h"
#include "render/sample_plan.h"

namespace matprev {
namespace {

constexpr uint32_t tile_side = 16;

class FrameRenderer {
public:
    FrameRenderer(const KernelApi& kernel, const FrameView& frame, const OnProgress& on_progress)
        : kernel_(kernel),
          frame_(frame),
          on_progress_(on_progress),
          width_(uint32_t(frame.settings.width)),
          height_(uint32_t(frame.settings.height)),
          plan_(frame.settings),
          pixels_(size_t{width_} * height_, {{}, {}, 0, plan_.min_samples()}) {}

    Image render() {
        run_pass(plan_.min_samples());
        if (plan_.max_samples() > plan_.min_samples()) {
            plan_.set_goals(pixels_);
            run_pass(frame_.settings.samples);
        }
        return generate(int(width_), int(height_),
                        [&](uint32_t x, uint32_t y) { return at(x, y).mean(); });
    }

private:
    PixelEstimate& at(uint32_t x, uint32_t y) { return pixels_[size_t{y} * width_ + x]; }

    /// Brings every pixel to its goal, and the progress to `budget` samples per pixel.
    void run_pass(double budget) {
        size_t total = 1;
        for (const PixelEstimate& pixel : pixels_) total += pixel.goal - pixel.count;
        const double start = std::exchange(progress_, budget / frame_.settings.samples);
        std::atomic<size_t> done = 1;

        const uint32_t columns = (width_ + tile_side - 1) / tile_side;
        const uint32_t rows = (height_ + tile_side - 1) / tile_side;
        const auto run_tile = [&](uint32_t tile) {
            const size_t samples = done +=
                refine_tile(tile % columns * tile_side, tile / columns * tile_side);
            if (on_progress_) on_progress_(mix(start, progress_, double(samples) / double(total)));
        };
        tbb::parallel_for(0U, columns * rows, run_tile, tbb::simple_partitioner());
    }

    /// Returns the number of samples that it took.
    size_t refine_tile(uint32_t left, uint32_t top) {
        std::vector<SampleRun> runs;
        runs.reserve(size_t{2} * tile_side * tile_side);
        for (uint32_t y = top; y < min(top + tile_side, height_); ++y) {
            for (uint32_t x = left; x < min(left + tile_side, width_); ++x) {
                const PixelEstimate& pixel = at(x, y);
                if (pixel.goal == pixel.count) continue;
                const uint32_t middle = pixel.goal / 2;
                runs.push_back({x, y, pixel.count, middle - pixel.count,
                                pixel.first_half + pixel.second_half});
                runs.push_back({x, y, middle, pixel.goal - middle, {}});
            }
        }
        kernel_.trace(frame_, runs, plan_.max_samples());

        size_t samples = 0;
        for (size_t i = 0; i < runs.size(); i += 2) {
            PixelEstimate& pixel = at(runs[i].x, runs[i].y);
            samples += pixel.goal - pixel.count;
            pixel = {runs[i].sum, runs[i + 1].sum, pixel.goal, pixel.goal};
        }
        return samples;
    }

    const KernelApi& kernel_;
    const FrameView& frame_;
    const OnProgress& on_progress_;
    uint32_t width_, height_;
    SamplePlan plan_;
    std::vector<PixelEstimate> pixels_;
    double progress_ = 0;
};

}  // namespace

Image render(const KernelApi& kernel, const FrameView& frame, const OnProgress& on_progress) {
    return FrameRenderer(kernel, frame, on_progress).render();
}

}  // namespace matprev
