#include "post/ocio.h"

#include <OpenImageIO/color.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <mutex>

#include "base/cache.h"
#include "base/lists.h"

namespace matprev {

struct OcioTransform {
    static size_t bytes() { return 1 << 20; }

    std::shared_ptr<OIIO::ColorConfig> config;
    OIIO::ColorProcessorHandle processor;
    std::string display;
};

namespace {

/// The first that the config has of the names that ACES's and Blender's configs use. The role
/// scene_linear will not do, since it is often ACEScg.
std::string find_linear_rec709(const Words& spaces) {
    for (const char* name : {"lin_rec709_scene", "Linear Rec.709 (sRGB)", "Linear Rec.709",
                             "lin_rec709", "lin_srgb", "Utility - Linear - sRGB"}) {
        if (contains(spaces, name)) return name;
    }
    return {};
}

OcioTransform load(const OcioView& wanted, Disk& disk) {
    if (!wanted.config.empty() && !wanted.config.starts_with("ocio://"))
        disk.has_file(wanted.config);
    const std::string source = wanted.config.empty() ? "OpenColorIO" : wanted.config;
    const auto config = std::make_shared<OIIO::ColorConfig>(wanted.config);
    if (config->has_error() || config->getNumDisplays() == 0) {
        throw Error(
            fmt::format("{}: found no config with a display\n  name one with --ocio-config {}",
                        source, config->geterror()));
    }
    const auto choose = [&](std::string_view kind, const std::string& name, const Words& names,
                            const char* usual) {
        if (name.empty() && usual != nullptr) return std::string(usual);
        if (contains(names, name)) return name;
        throw Error(fmt::format("{}: there is no {} \"{}\"\n  {}", source, kind, excerpt(name),
                                suggest(name, names)));
    };
    const std::string display = choose("display", wanted.display, config->getDisplayNames(),
                                       config->getDefaultDisplayName());
    const std::string view = choose("view", wanted.view, config->getViewNames(display),
                                    config->getDefaultViewName(display));

    Words spaces;
    for (const std::string& space : config->getColorSpaceNames()) {
        spaces.push_back(space);
        append(spaces, config->getAliases(space));
    }
    const std::string input =
        choose("colour space", wanted.input, spaces, find_linear_rec709(spaces).c_str());
    if (input.empty()) {
        throw Error(
            fmt::format("{}: no colour space is known to be linear Rec. 709\n  name it with "
                        "--set render.ocio.input=NAME",
                        source));
    }
    auto processor = config->createDisplayTransform(display, view, input);
    if (!processor) throw Error(fmt::format("{}: {}", source, config->geterror()));
    return {config, std::move(processor), display};
}

}  // namespace

std::shared_ptr<const OcioTransform> load_ocio(const OcioView& view, const LoadContext& context) {
    return context.cache.get(
        fmt::format("view {}\n{}\n{}\n{}", view.config, view.display, view.view, view.input),
        context.disk, [&](Disk& disk) { return load(view, disk); });
}

void apply_ocio(const OcioView& view, Image& image) {
    const OcioTransform& transform = *view.transform;
    constexpr OIIO::stride_t pixel_bytes = sizeof(Rgba);
    tbb::parallel_for(0, image.height, [&](int y) {
        transform.processor->apply(&image.at(0, y).rgb.x, image.width, 1, 3, sizeof(float),
                                   pixel_bytes, pixel_bytes * image.width);
    });
}

std::string ocio_display_name(const OcioView& view) { return view.transform->display; }

}  // namespace matprev
