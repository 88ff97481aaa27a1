#include "fit/comparison.h"

#include <fmt/format.h>

#include "post/view_transform.h"
#include "render/render.h"

namespace matprev {
namespace {

constexpr float levels = 255;

Image render_view(Renderer& renderer, double degrees, Effort effort,
                  const TileFilter& is_wanted = {}) {
    const Frame frame = renderer.scene().frame(degrees);
    FrameView view = frame.view();
    view.settings.samples = effort.samples;
    view.settings.seed += effort.seed;
    if (!effort.all_shortcuts) view.shortcuts = Shortcuts::per_path();
    return to_compared_values(render(*renderer.kernel().api, view, {}, is_wanted),
                              renderer.spec().render.view);
}

bool counts_in(const Image& target, const Tile& tile) {
    for (int y = tile.y; y < tile.y + tile.height; ++y) {
        for (int x = tile.x; x < tile.x + tile.width; ++x) {
            if (target.at(x, y).alpha > 0) return true;
        }
    }
    return false;
}

/// Nothing is too bright for a clipped target.
Rgb clipped_like(const Rgb& target, const Rgb& result) {
    const auto one = [](float wanted, float shown) {
        return wanted > 1 - 0.5f / levels ? min(shown, wanted) : shown;
    };
    return {one(target.x, result.x), one(target.y, result.y), one(target.z, result.z)};
}

Rgb sqrt_each(const Rgb& x) { return {sqrt(x.x), sqrt(x.y), sqrt(x.z)}; }

/// The weighted sums of `at(x, y)` over squares of pixels, with the sums of the weights in alpha.
template <class At>
Image sum_cells(const Image& weights, int side, At at) {
    Image cells((weights.width + side - 1) / side, (weights.height + side - 1) / side);
    for (int y = 0; y < weights.height; ++y) {
        for (int x = 0; x < weights.width; ++x) {
            if (const float weight = weights.at(x, y).alpha; weight > 0)
                cells.at(x / side, y / side) += {at(x, y) * weight, weight};
        }
    }
    return cells;
}

/// Noise is independent in neighbouring pixels, so it drops out of their products. Blue noise takes
/// a little more with it, which the patches make up for.
Mismatch measure(const Image& result, const Image& target) {
    const auto at = [&](int x, int y) {
        return (min_each(result.at(x, y).rgb, Rgb(1)) - min_each(target.at(x, y).rgb, Rgb(1))) *
               levels;
    };
    const auto mean_of = [](const Rgba& sum) { return dot(sum.rgb, Rgb(1)) / (3.0 * sum.alpha); };
    const int whole = max(target.width, target.height), patch = max(whole / 32, 2);
    const Rgba squares =
        sum_cells(target, whole, [&](int x, int y) { return at(x, y) * at(x, y); }).pixels[0];
    const Rgba products = sum_cells(target, whole, [&](int x, int y) {
                              const bool has_next =
                                  x + 1 < target.width && target.at(x + 1, y).alpha > 0;
                              return has_next ? at(x, y) * at(x + 1, y) : Rgb();
                          }).pixels[0];
    Mismatch mismatch;
    Rgba patches{{}, squares.alpha};
    for (const Rgba& sum : sum_cells(target, patch, at).pixels) {
        if (sum.alpha <= 0) continue;
        patches.rgb += sum.rgb * sum.rgb / sum.alpha;
        mismatch.worst = std::max<double>(mismatch.worst,
                                          max_component(abs_each(sum.rgb)) / float(square(patch)));
    }
    mismatch.error = sqrt(max(mean_of(products), mean_of(patches)));
    mismatch.grain = sqrt(max(mean_of(squares) - square(mismatch.error), 0.0));
    return mismatch;
}

/// Keeps the pixels whose coverage is above `least`. If there are none, the material may still show
/// in a mirror or behind glass, and all are kept.
void restrict_to(const Image& coverage, float least, Image& target) {
    const auto is_covered = [&](const Rgba& pixel) { return pixel.rgb.x > least; };
    if (std::ranges::none_of(coverage.pixels, is_covered)) return;
    for (size_t i = 0; i < target.pixels.size(); ++i) {
        if (!is_covered(coverage.pixels[i])) target.pixels[i].alpha = 0;
    }
}

}  // namespace

Image to_compared_values(const Image& linear, const View& view) {
    const auto compress = [](float x) {
        if (x > 1) return 1 + std::log(x) / 4;
        return x > 0 ? x : 0;
    };
    Image shown = apply_view(linear, view);
    for (Rgba& pixel : shown.pixels)
        pixel.rgb = {compress(pixel.rgb.x), compress(pixel.rgb.y), compress(pixel.rgb.z)};
    return shown;
}

Comparison::Group& Comparison::add_group(Setting setting, int width, int height) {
    setting.set("render.width", std::to_string(width));
    setting.set("render.height", std::to_string(height));
    setting.set("render.samples", std::to_string(effort.samples));
    setting.set("render.denoise", "false");
    return groups_.emplace_back(Group{std::move(setting), renderer_.sibling()});
}

Image Comparison::coverage(const Setting& setting, double degrees) const {
    Renderer renderer = renderer_.sibling();
    const auto albedo_with = [&](int color) {
        renderer.load(
            setting.with(literal(fmt::format(R"({{"model": "unlit", "color": {}}})", color))));
        const Frame frame = renderer.scene().frame(degrees);
        FrameView view = frame.view();
        view.layer = Layer::albedo;
        view.settings.samples = 4;
        return render(*renderer.kernel().api, view);
    };
    Image white = albedo_with(1);
    const Image black = albedo_with(0);
    std::ranges::transform(white.pixels, black.pixels, white.pixels.begin(), std::minus());
    return white;
}

void Comparison::add_image(Setting setting, Image target, bool is_clipped) {
    Group& group = add_group(std::move(setting), target.width, target.height);
    // An outline blends with a background that may be another.
    restrict_to(coverage(group.setting, 0), 0.99f, target);
    group.observations.push_back({"", 0, std::move(target), is_clipped});
}

void Comparison::add_material(Viewpoints views, const Node& target, int width, int height) {
    Group& group = add_group(std::move(views.setting), width, height);
    Renderer renderer = renderer_.sibling();
    renderer.load(group.setting.with(target));
    Image covered;
    for (const double degrees : views.degrees) {
        if (covered.pixels.empty() || renderer.spec().turntable.spin != Spin::lights)
            covered = coverage(group.setting, degrees);
        Image image = render_view(renderer, degrees, effort);
        for (Rgba& pixel : image.pixels) pixel.alpha = 1;
        restrict_to(covered, 0.5f, image);
        group.observations.push_back(
            {degrees == 0 ? views.label : fmt::format("{}, {}°", views.label, degrees), degrees,
             std::move(image)});
    }
}

std::vector<double> Comparison::residuals(const Guess& guess, Effort spent) {
    std::vector<double> all;
    double total_weight = 0;
    for (Group& group : groups_) {
        group.renderer.load(guess.request(group.setting));
        for (const Observation& seen : group.observations) {
            const Image& target = seen.target;
            const Image result =
                render_view(group.renderer, seen.degrees, spent,
                            [&](const Tile& tile) { return counts_in(target, tile); });
            // Squares are about linear in light. A mean of display values would fall with noise.
            const Image wanted =
                sum_cells(target, cell_, [&](int x, int y) { return square(target.at(x, y).rgb); });
            const Image shown = sum_cells(target, cell_, [&](int x, int y) {
                const Rgb& value = result.at(x, y).rgb;
                return square(seen.is_clipped ? clipped_like(target.at(x, y).rgb, value) : value);
            });
            for (size_t i = 0; i < shown.pixels.size(); ++i) {
                const Rgba& sum = shown.pixels[i];
                if (sum.alpha <= 0) continue;
                const Rgb weighted = sqrt_each(sum.rgb) - sqrt_each(wanted.pixels[i].rgb);
                all.insert(all.end(), {weighted.x, weighted.y, weighted.z});
                total_weight += 3 * sum.alpha;
            }
        }
    }
    if (all.empty()) {
        throw Error(
            "no pixel of the material is left to compare\n"
            "  the mask must be white there, and the target opaque");
    }
    for (double& residual : all) residual *= levels / sqrt(total_weight);
    return all;
}

std::vector<Comparison::Outcome> Comparison::outcomes(const Guess& guess) {
    std::vector<Outcome> all;
    for (Group& group : groups_) {
        group.renderer.load(guess.request(group.setting));
        for (const Observation& seen : group.observations) {
            Image result = render_view(group.renderer, seen.degrees, effort);
            const Mismatch mismatch = measure(result, seen.target);
            all.push_back({&seen, std::move(result), mismatch});
        }
    }
    return all;
}

}  // namespace matprev
