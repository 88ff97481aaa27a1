#include "post/ocio.h"

#include <OpenColorIO/OpenColorIO.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "base/lists.h"

namespace matprev {

namespace ocio = OCIO_NAMESPACE;

struct OcioTransform {
    static size_t bytes() { return 1 << 20; }

    ocio::ConstCPUProcessorRcPtr processor;
    std::string display;
};

namespace {

constexpr size_t max_config_megabytes = 64;

template <class NameAt>
Words names_of(int count, NameAt name_at) {
    Words names;
    for (int i = 0; i < count; ++i) names.emplace_back(name_at(i));
    return names;
}

Words color_spaces_of(const ocio::Config& config) {
    Words names;
    for (int i = 0; i < config.getNumColorSpaces(); ++i) {
        const auto space = config.getColorSpace(config.getColorSpaceNameByIndex(i));
        names.emplace_back(space->getName());
        append(names, names_of(int(space->getNumAliases()),
                               [&](int k) { return space->getAlias(size_t(k)); }));
    }
    return names;
}

/// The first that the config has of the names that ACES's and Blender's configs use. The role
/// scene_linear will not do, since it is often ACEScg.
std::string find_linear_rec709(const Words& spaces) {
    for (const char* name : {"lin_rec709_scene", "Linear Rec.709 (sRGB)", "Linear Rec.709",
                             "lin_rec709", "lin_srgb", "Utility - Linear - sRGB"}) {
        if (contains(spaces, name)) return name;
    }
    return {};
}

/// Records the environment variables that a config can name: $NAME, ${NAME} and %NAME%.
void record_variables(std::string_view text, Disk& disk) {
    constexpr const char* letters =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    for (size_t at = 0; (at = text.find_first_of("$%", at)) != std::string::npos;) {
        at += text.substr(at).starts_with("${") ? 2 : 1;
        disk.variable(std::string(text.substr(at, text.find_first_not_of(letters, at) - at)));
    }
}

ocio::ConstConfigRcPtr read_config(const std::string& name, Disk& disk) {
    for (const char* variable :
         {"OCIO_ACTIVE_DISPLAYS", "OCIO_ACTIVE_VIEWS", "OCIO_INACTIVE_COLORSPACES"})
        disk.variable(variable);
    if (!name.empty() && !name.starts_with("ocio://")) {
        disk.open(name);
        if (extension_of(name) != ".ocioz")
            record_variables(disk.read_text(name, max_config_megabytes), disk);
    }
    try {
        return ocio::Config::CreateFromFile(name.empty() ? "ocio://default" : name.c_str());
    } catch (const ocio::Exception& error) {
        throw Error(
            fmt::format("{}: found no config with a display\n  name one with --ocio-config ({})",
                        name.empty() ? "OpenColorIO" : name, error.what()));
    }
}

/// The folders in which the config looks for LUTs.
std::vector<fs::path> search_folders(const ocio::Config& config) {
    const fs::path home = config.getWorkingDir();
    std::vector<fs::path> folders{home};
    for (int i = 0; i < config.getNumSearchPaths(); ++i)
        folders.push_back(home /
                          config.getCurrentContext()->resolveStringVar(config.getSearchPath(i)));
    return folders;
}

/// Records each LUT, and the other places where one of its name could take over.
void record_luts(const ocio::ProcessorMetadata& used, const std::vector<fs::path>& folders,
                 Disk& disk) {
    for (int i = 0; i < used.getNumFiles(); ++i) {
        const fs::path lut = used.getFile(i);
        disk.has_file(lut);
        for (const fs::path& home : folders) {
            if (!is_within(lut, home)) continue;
            for (const fs::path& other : folders) disk.exists(other / lut.lexically_relative(home));
        }
    }
}

OcioTransform load(const OcioView& wanted, Disk& disk) {
    const std::string source = wanted.config.empty() ? "OpenColorIO" : wanted.config;
    const auto choose = [&](std::string_view kind, const std::string& name, const Words& names,
                            const std::string& usual) {
        if (name.empty()) return usual;
        if (contains(names, name)) return name;
        throw Error(fmt::format("{}: there is no {} \"{}\"\n  {}", source, kind, excerpt(name),
                                suggest(name, names)));
    };
    ocio::ClearAllCaches();  // The library would keep an edited LUT as it first read it.
    const auto config = read_config(wanted.config, disk);
    const std::string display =
        choose("display", wanted.display,
               names_of(config->getNumDisplays(), [&](int i) { return config->getDisplay(i); }),
               config->getDefaultDisplay());
    const char* shown = display.c_str();
    const std::string view = choose(
        "view", wanted.view,
        names_of(config->getNumViews(shown), [&](int i) { return config->getView(shown, i); }),
        config->getDefaultView(shown));
    const Words spaces = color_spaces_of(*config);
    const std::string input =
        choose("colour space", wanted.input, spaces, find_linear_rec709(spaces));
    if (input.empty()) {
        throw Error(
            fmt::format("{}: no colour space is known to be linear Rec. 709\n  name it with "
                        "--set render.ocio.input=NAME",
                        source));
    }

    const std::vector<fs::path> folders = search_folders(*config);
    try {
        const auto processor =
            config->getProcessor(input.c_str(), shown, view.c_str(), ocio::TRANSFORM_DIR_FORWARD);
        record_luts(*processor->getProcessorMetadata(), folders, disk);
        return {processor->getDefaultCPUProcessor(), display};
    } catch (const ocio::Exception& error) {
        // The library does not say which LUT is missing or broken, so any may mend it.
        for (const fs::path& folder : folders) {
            for (const fs::path& entry : disk.list(folder)) disk.has_file(entry);
        }
        throw Error(fmt::format("{}: {}", source, error.what()));
    }
}

}  // namespace

std::shared_ptr<const OcioTransform> load_ocio(const OcioView& view, const LoadContext& context) {
    return context.cache.get(
        fmt::format("view {}\n{}\n{}\n{}", view.config, view.display, view.view, view.input),
        context.disk, [&](Disk& disk) { return load(view, disk); });
}

void apply_ocio(const OcioView& view, Image& image) {
    tbb::parallel_for(0, image.height, [&](int y) {
        // NOLINTNEXTLINE(misc-const-correctness): version 2.1 takes no constant.
        ocio::PackedImageDesc row(&image.at(0, y), image.width, 1, 3, ocio::BIT_DEPTH_F32,
                                  sizeof(float), sizeof(Rgba), ocio::AutoStride);
        view.transform->processor->apply(row);
    });
}

std::string ocio_display_name(const OcioView& view) { return view.transform->display; }

std::string ocio_fingerprint(const OcioView& view) {
    return view.transform ? view.transform->display + view.transform->processor->getCacheID() : "";
}

}  // namespace matprev
