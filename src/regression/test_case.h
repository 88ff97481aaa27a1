#pragma once

#include "regression/reference.h"
#include "regression/results.h"
#include "render/renderer.h"

namespace matprev {

/// What testing one frame found. The images are for the report.
struct FrameTest {
    Verdict verdict;
    std::vector<Change> changes{};
    Image reference_shown{}, test_shown{};  ///< Each through its own view.
};

/// One input of `test`: it renders its frames, and judges them against references.
class TestCase {
public:
    /// Loads the input, and throws its faults. `on_progress` hears how far each render is.
    TestCase(Renderer& renderer, Request request, OnProgress on_progress);

    int frames() const { return frames_; }

    /// The frame, counted from 1, with the seed and samples that the input asks for.
    const Reference& render(int frame);
    /// What a file of that render records.
    Metadata metadata(int frame);
    /// That render through the input's view.
    Image show(int frame);
    /// That render, to compare with a file of integers or one of floats.
    StoredImage as_stored(int frame, bool integer);
    /// See `render_object_mask`.
    std::optional<Image> object_mask(int frame);

    /// Renders the frame with the reference's own seed and samples, so that the two differ only if
    /// the inputs or the renderer do. docs/regression-testing.md lists the steps.
    FrameTest judge(int frame, const Reference& reference);

    /// By FLIP over the objects, since another renderer's background says nothing of the material.
    FrameTest judge_plain(int frame, const StoredImage& reference, std::optional<double> threshold);

private:
    struct Sampling {
        uint32_t seed = 0;
        int samples = 0;

        bool operator==(const Sampling&) const = default;
    };

    Request request_with(const Sampling& sampling) const;
    Frame prepare(int frame, const Sampling& sampling);
    Reference complete(const FrameView& frame, const Image& first_pass) const;
    std::vector<Change> changes_since(const Reference& reference) const;
    Verdict compare_views(const Reference& reference, const std::vector<Change>& changes) const;
    Verdict compare(int frame, const Reference& reference, const Estimate& rendered,
                    const std::vector<Change>& changes) const;
    std::optional<Image> render_undone(int frame, const Reference& reference,
                                       const std::vector<Change>& changes) const;

    Renderer& renderer_;
    Request request_;
    OnProgress on_progress_;
    InputValues inputs_;
    int frames_ = 1;
    Sampling requested_, loaded_;
    std::map<int, Reference> latest_;  ///< The last frame that was rendered as requested.
};

}  // namespace matprev
