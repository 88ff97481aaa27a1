#include "fit/assessment.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>

#include "image/labelled_sheet.h"

namespace matprev {
namespace {

constexpr Mismatch most_for_match{.error = 2, .grain = 12, .worst = 24};
constexpr Mismatch most_for_approximation{.error = 12, .grain = 24, .worst = 255};
constexpr float difference_gain = 4;

bool is_within(const Mismatch& mismatch, const Mismatch& most) {
    return mismatch.error <= most.error && mismatch.grain <= most.grain &&
           mismatch.worst <= most.worst;
}

Image opaque(Image image) {
    for (Rgba& pixel : image.pixels) pixel = {min_each(pixel.rgb, Rgb(1)), 1};
    return image;
}

Image difference_of(const Image& result, const Image& target) {
    constexpr Rgb left_out(0.05f, 0.1f, 0.2f);
    Image image = opaque(result);
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        const Rgba& wanted = target.pixels[i];
        Rgb& color = image.pixels[i].rgb;
        color = mix(left_out, abs_each(color - min_each(wanted.rgb, Rgb(1))) * difference_gain,
                    wanted.alpha);
    }
    return opaque(image);
}

}  // namespace

void assess(std::span<const Comparison::Outcome> outcomes, Fit& fit) {
    const auto count = double(outcomes.size());
    Mismatch& all = fit.mismatch;
    for (const Comparison::Outcome& outcome : outcomes) {
        const Mismatch& one = outcome.mismatch;
        all = {std::hypot(all.error, one.error / sqrt(count)),
               std::hypot(all.grain, one.grain / sqrt(count)), max(all.worst, one.worst)};
    }
    fit.verdict =
        is_within(all, most_for_approximation) ? FitVerdict::approximate : FitVerdict::poor;
    if (is_within(all, most_for_match)) fit.verdict = FitVerdict::match;
}

std::string describe(const Fit& fit) {
    return fmt::format(
        "{}, with an error of {:.1f} levels of 255 and {:.0f} at worst",
        fit.verdict == FitVerdict::match ? "a match" : fit_verdict_names.at(size_t(fit.verdict)),
        fit.mismatch.error, fit.mismatch.worst);
}

Warnings reservations(const Fit& fit, bool is_to_image) {
    Warnings warnings;
    if (fit.verdict != FitVerdict::match) {
        const bool is_grainy = fit.mismatch.grain > most_for_match.grain;
        warnings.push_back(fmt::format(
            "the fit is {}\n  {} cannot reach this look with the free parameters{}{}; see {}",
            describe(fit), fit.material.find("model")->text,
            is_to_image ? ", or the picture has another scene or view" : "",
            is_grainy ? ", or noise hides it" : "", fit.picture.string()));
    }
    for (const auto& [path, traded_with] : fit.undetermined) {
        warnings.push_back(fmt::format(
            "the target does not determine {}: {}", path,
            traded_with.empty()
                ? "it hardly shows"
                : fmt::format("{} can make up for it", fmt::join(traded_with, " and "))));
    }
    return warnings;
}

void write_fit_picture(std::span<const Comparison::Outcome> outcomes, const Fit& fit) {
    const Image& first = outcomes.front().result;
    const double zoom = min(512.0 / max(first.width, first.height), 1.0);
    LabelledSheet sheet{.title = fmt::format("The fit is {}", describe(fit)),
                        .columns = outcomes.size() > 1 ? 6 : 3,
                        .cell_width = int(std::ceil(first.width * zoom)),
                        .cell_height = int(std::ceil(first.height * zoom)),
                        .cells = {}};
    std::deque<Image> images;
    const auto add = [&](Image image, const std::string& title, const std::string& note) {
        sheet.cells.push_back(
            {.labels = {title, note}, .image = &images.emplace_back(std::move(image))});
    };
    for (const auto& [seen, result, mismatch] : outcomes) {
        add(opaque(seen->target), "Target", seen->label);
        add(opaque(result), "Result", "");
        add(difference_of(result, seen->target), fmt::format("Difference x{}", difference_gain),
            fmt::format("error {:.1f}", mismatch.error));
    }
    write_sheet(fit.picture, sheet);
}

}  // namespace matprev
