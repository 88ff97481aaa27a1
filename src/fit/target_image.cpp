#include "fit/target_image.h"

#include <fmt/format.h>

#include "image/view.h"
#include "json/print.h"

namespace matprev {

TargetImage::TargetImage(const fs::path& file, const fs::path& mask, Disk& disk)
    : stored_(read_image(disk.open(file))) {
    if (const auto text = stored_.metadata.find("matprev.settings"); text != stored_.metadata.end())
        settings_ = parse_option_value(text->second, Place::named(file));
    Image& image = stored_.image;
    // Engines leave all sorts of things in a screenshot's alpha. Only one that is opaque in places
    // tells coverage.
    const auto is_opaque = [](const Rgba& pixel) { return pixel.alpha > 0.99f; };
    const bool has_coverage = std::ranges::any_of(image.pixels, is_opaque);
    for (Rgba& pixel : image.pixels) {
        const bool is_finite = std::isfinite(dot(pixel.rgb, Rgb(1)));
        pixel = is_finite && (!has_coverage || is_opaque(pixel)) ? Rgba{pixel.rgb, 1} : Rgba();
    }
    if (mask.empty()) return;
    const Image weights = read_image(disk.open(mask)).image;
    if (weights.width != width() || weights.height != height()) {
        throw Error(fmt::format("{}: the mask is {}x{}, and the target {}x{}\n  make them one size",
                                mask.string(), weights.width, weights.height, width(), height()));
    }
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        const float weight = luminance(weights.pixels[i].rgb) * weights.pixels[i].alpha;
        image.pixels[i].alpha *= weight > 0 ? min(weight, 1.0f) : 0;
    }
}

void TargetImage::adopt_view(const Node& scene, Setting& setting) const {
    if (!stored_.integer()) return;
    const auto is_given = [&](const std::string& key) {
        return find_at(scene, Words{"render", key}) != nullptr;
    };
    const bool has_view = is_given("view") || is_given("ocio");
    for (const std::string key : {"view", "ocio", "exposure"}) {
        const Node* value = settings_.find(key);
        if (value != nullptr && !(key == "exposure" ? is_given(key) : has_view))
            setting.set(fmt::format("render.{}", key), to_json_line(*value));
    }
}

bool TargetImage::has_shortcuts() const {
    const Node* exact = settings_.find("exact");
    return exact != nullptr && exact->number == 0;
}

void TargetImage::add_to(Comparison& comparison, Setting setting, int width, int height) const {
    Image light = stored_.image;
    for (Rgba& pixel : light.pixels)
        pixel =
            stored_.integer() ? from_display(pixel) : Rgba{pixel.rgb * pixel.alpha, pixel.alpha};
    // The standard view gives a PNG's own values back.
    Image values = to_compared_values(resample(light, width, height), View());
    if (!stored_.integer()) {
        for (const char* key : {"render.view", "render.ocio", "render.exposure"})
            setting.set(key, "null");
    }
    comparison.add_image(std::move(setting), std::move(values), stored_.integer());
}

}  // namespace matprev
