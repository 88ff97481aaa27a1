#include "regression/test_case.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "post/view_transform.h"
#include "regression/estimate.h"
#include "regression/metrics.h"
#include "regression/recorded_inputs.h"

namespace matprev {
namespace {

/// A bound on the chance that an unchanged case fails, whatever its size and number of frames.
constexpr double false_alarm_rate = 1e-4;
constexpr int shown_bits = 16, shown_max_code = 65535;

std::string identify(const Kernel& kernel) {
    return fmt::format("{} {}", renderer_version(), kernel.isa);
}

bool is_content_change(const Change& change) { return is_content(change.key); }

/// The reference as it looked when it was approved.
Image show_reference(const Reference& reference, const View& current) {
    if (reference.display) return *reference.display;
    const View& view = reference.settings.view;
    return as_png_values(reference.estimate.mean, view.tone_map == ToneMap::ocio ? current : view,
                         shown_bits);
}

Verdict passed_as(Verdict verdict, std::string message) {
    verdict.message = std::move(message);
    return verdict;
}

}  // namespace

TestCase::TestCase(Renderer& renderer, Request request, OnProgress on_progress)
    : renderer_(renderer), request_(std::move(request)), on_progress_(std::move(on_progress)) {
    Document document = renderer_.read(request_);
    PictureSettings& settings = document.scene.render;
    // A count that is given beside a noise target or a time limit still holds.
    if (const auto given = document.values.find("render.samples"); given != document.values.end()) {
        settings.samples = min(settings.samples, std::stoi(given->second));
        settings.noise_levels = settings.time_limit_seconds = 0;
    }
    requested_ = loaded_ = {settings.seed, samples_for_estimate(settings)};
    renderer_.load(request_with(loaded_));
    inputs_ = record_inputs(std::move(document.values), renderer_.dependencies());
    const TurntableSpec& turntable = renderer_.spec().turntable;
    frames_ = turntable.frames_given ? turntable.frames : 1;
}

Request TestCase::request_with(const Sampling& sampling) const {
    Request request = request_;
    const std::vector<Override> effort{{"test", "render.seed", std::to_string(sampling.seed)},
                                       {"test", "render.samples", std::to_string(sampling.samples)},
                                       {"test", "render.error", "0"},
                                       {"test", "render.noise", "0"},
                                       {"test", "render.time_limit", "0"},
                                       {"test", "render.denoise", "false"}};
    append(request.overrides, effort);
    return request;
}

Frame TestCase::prepare(int frame, const Sampling& sampling) {
    if (sampling != loaded_) renderer_.load(request_with(sampling));
    loaded_ = sampling;
    return renderer_.scene().frame(renderer_.spec().turntable.degrees_at(frame));
}

Reference TestCase::complete(const FrameView& frame, const Image& first_pass) const {
    const Kernel& kernel = renderer_.kernel();
    Reference made{complete_estimate(*kernel.api, frame, first_pass, on_progress_),
                   inputs_,
                   renderer_.spec().render,
                   identify(kernel),
                   {}};
    made.fingerprint = fingerprint_of(first_pass, made.estimate.mean);
    if (const View& view = made.settings.view; view.tone_map == ToneMap::ocio)
        made.display = as_png_values(made.estimate.mean, view, shown_bits);
    return made;
}

const Reference& TestCase::render(int frame) {
    if (!latest_.contains(frame)) {
        const Frame turned = prepare(frame, requested_);
        const Image first_pass = render_pass(*renderer_.kernel().api, turned.view(), 0);
        latest_ = {{frame, complete(turned.view(), first_pass)}};
    }
    return latest_.at(frame);
}

Metadata TestCase::metadata(int frame) {
    SceneSpec spec = renderer_.spec();
    spec.render = render(frame).settings;
    return metadata_of(spec, renderer_.kernel(), frame);
}

Image TestCase::show(int frame) {
    const Reference& rendered = render(frame);
    return show_reference(rendered, rendered.settings.view);
}

StoredImage TestCase::as_stored(int frame, bool integer) {
    const Reference& rendered = render(frame);
    const View& view = rendered.settings.view;
    // `compare_images` applies the standard view itself, and rounds as the other file does.
    const bool standard = view.tone_map == ToneMap::standard && view.exposure_stops == 0;
    return integer && !standard ? StoredImage{show(frame), shown_max_code}
                                : StoredImage{rendered.estimate.mean};
}

std::optional<Image> TestCase::object_mask(int frame) {
    return render_object_mask(*renderer_.kernel().api, prepare(frame, requested_).view());
}

std::vector<Change> TestCase::changes_since(const Reference& reference) const {
    std::vector<Change> changes = changes_between(reference.inputs, inputs_);
    if (!reference.fingerprint.empty()) return changes;
    // Version 0.2 recorded only some of the files, and only one of those that share a name.
    std::erase_if(changes, [](const Change& change) {
        return is_content(change.key) && change.after.find(change.before) != std::string::npos;
    });
    return changes;
}

FrameTest TestCase::judge(int frame, const Reference& reference) {
    const Sampling sampling{reference.settings.seed, samples_for_estimate(reference.settings)};
    const Frame turned = prepare(frame, sampling);
    const View& view = renderer_.spec().render.view;
    FrameTest test{{}, changes_since(reference), show_reference(reference, view)};
    const Verdict views = compare_views(reference, test.changes);

    const Image first_pass = render_pass(*renderer_.kernel().api, turned.view(), 0);
    if (views.passed && test.changes.empty() &&
        fingerprint_of(first_pass, reference.estimate.mean) == reference.fingerprint) {
        test.verdict = {true, "the same as the reference", 0, {{"excess", 0}}};
        return test;
    }
    Reference rendered = complete(turned.view(), first_pass);
    test.test_shown = show_reference(rendered, view);
    test.verdict =
        views.passed ? compare(frame, reference, rendered.estimate, test.changes) : views;
    if (sampling == requested_) latest_ = {{frame, std::move(rendered)}};
    return test;
}

/// Both views are applied to the reference's own pixels, so noise has no part in it.
Verdict TestCase::compare_views(const Reference& reference,
                                const std::vector<Change>& changes) const {
    const View &before = reference.settings.view, &after = renderer_.spec().render.view;
    bool same = before.tone_map == after.tone_map && before.exposure_stops == after.exposure_stops;
    if (same && after.tone_map != ToneMap::ocio) return {true, {}, 0};

    Verdict verdict = compare_paired(show_reference(reference, after),
                                     as_png_values(reference.estimate.mean, after, shown_bits));
    if (!reference.display) {
        same = same && std::ranges::none_of(changes, [](const Change& change) {
                   return change.key.starts_with("render.ocio");
               });
    }
    verdict.passed = verdict.passed && same;
    verdict.message = "the exposure or the view is not that of the reference";
    return verdict;
}

Verdict TestCase::compare(int frame, const Reference& reference, const Estimate& rendered,
                          const std::vector<Change>& changes) const {
    Verdict noise = compare_estimates(reference.estimate, rendered, false_alarm_rate / frames_);
    if (!noise.passed) return noise;
    Verdict paired = compare_paired(reference.estimate.mean, rendered.mean);
    if (paired.passed) return passed_as(noise, "the same as the reference");
    if (changes.empty()) return passed_as(noise, "the same inputs, and " + noise.message);

    // Noise could hide what the changes did. Only one renderer's two renders can tell.
    if (const std::optional<Image> undone = render_undone(frame, reference, changes)) {
        Verdict effect = compare_paired(*undone, rendered.mean);
        if (!effect.passed) return effect;
        if (std::ranges::none_of(changes, is_content_change))
            return passed_as(noise, "the changes do not show, and the rest is " + noise.message);
    }
    if (reference.renderer == identify(renderer_.kernel())) return paired;
    paired.conclusive = false;
    paired.message =
        "the inputs have changed, and as another build or processor made the reference, noise "
        "could hide what that did";
    return paired;
}

/// The frame with the values that the reference was made from, if they can be had again.
std::optional<Image> TestCase::render_undone(int frame, const Reference& reference,
                                             const std::vector<Change>& changes) const {
    const std::vector<Override> overrides = undo(changes, request_.file.parent_path());
    if (overrides.empty()) return {};
    Request earlier = request_, sampled = request_with(loaded_);
    append(earlier.overrides, overrides);
    sampled.overrides.insert(sampled.overrides.begin() + std::ssize(request_.overrides),
                             overrides.begin(), overrides.end());
    try {
        Renderer renderer = renderer_.sibling();
        if (!std::ranges::all_of(changes_between(reference.inputs, renderer.read(earlier).values),
                                 is_content_change))
            return {};
        renderer.load(sampled);
        const KernelApi& kernel = *renderer.kernel().api;
        const Frame turned = renderer.scene().frame(renderer.spec().turntable.degrees_at(frame));
        const Image first_pass = render_pass(kernel, turned.view(), 0);
        return complete_estimate(kernel, turned.view(), first_pass, on_progress_).mean;
    } catch (const Error&) {
        return {};  // Such as a texture that is gone. The case is then inconclusive.
    }
}

FrameTest TestCase::judge_plain(int frame, const StoredImage& reference,
                                std::optional<double> threshold) {
    const std::optional<Image> mask = object_mask(frame);
    const View& view = render(frame).settings.view;
    return {
        compare_images(*renderer_.kernel().api, reference, as_stored(frame, reference.integer()),
                       {.threshold = threshold, .mask = mask ? &*mask : nullptr}),
        {},
        reference.integer() ? reference.image : as_png_values(reference.image, view, shown_bits),
        show(frame)};
}

}  // namespace matprev
