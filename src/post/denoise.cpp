#include "post/denoise.h"

#include <fmt/format.h>

#include "base/diagnostics.h"

#ifdef MATPREV_DENOISER

#include <OpenImageDenoise/oidn.h>
#include <dlfcn.h>
#include <tbb/task_arena.h>

#include <memory>

#include "image/paint.h"

namespace matprev {
namespace {

void* find_symbol(const char* name) {
    static void* const library = dlopen(MATPREV_DENOISER, RTLD_NOW);
    void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
    if (symbol == nullptr) {
        throw Error("cannot load " MATPREV_DENOISER
                    "\n  install Open Image Denoise 2, or render without --denoise");
    }
    return symbol;
}

// NOLINTNEXTLINE(cppcoreguidelines-macro-usage): takes both the name and the type of a function.
#define LOADED(function) reinterpret_cast<decltype(&(function))>(find_symbol(#function))

void throw_if_failed(OIDNDevice device) {
    const char* message = nullptr;
    if (LOADED(oidnGetDeviceError)(device, &message) != OIDN_ERROR_NONE)
        throw Error(fmt::format("Open Image Denoise: {}", message != nullptr ? message : "failed"));
}

/// Made once, with the threads of the first caller.
OIDNDevice cpu_device() {
    static OIDNDevice device = [] {
        OIDNDevice made = LOADED(oidnNewDevice)(OIDN_DEVICE_TYPE_CPU);
        throw_if_failed(made);
        LOADED(oidnSetDeviceInt)(made, "numThreads", tbb::this_task_arena::max_concurrency());
        LOADED(oidnSetDeviceBool)(made, "setAffinity", false);
        LOADED(oidnCommitDevice)(made);
        throw_if_failed(made);
        return made;
    }();
    return device;
}

/// Carries an exception past the library's C interface.
struct Monitor {
    static bool goes_on(void* self, double /*share*/) {
        Monitor& monitor = *static_cast<Monitor*>(self);
        try {
            monitor.checkpoint();
            return true;
        } catch (...) {
            monitor.thrown = std::current_exception();
            return false;
        }
    }

    const Checkpoint& checkpoint;
    std::exception_ptr thrown{};
};

/// Filters the colour, and leaves alpha as it is.
Image filtered(const Image& noisy, const Image& albedo, const Image& normal,
               const Checkpoint& checkpoint) {
    const std::shared_ptr<OIDNFilterImpl> filter(LOADED(oidnNewFilter)(cpu_device(), "RT"),
                                                 LOADED(oidnReleaseFilter));
    const auto share = [&](const char* role, const Image& image) {
        LOADED(oidnSetSharedFilterImage)(filter.get(), role, const_cast<Rgba*>(image.pixels.data()),
                                         OIDN_FORMAT_FLOAT3, size_t(image.width),
                                         size_t(image.height), 0, sizeof(Rgba), 0);
    };
    Image clean = noisy;
    share("color", noisy);
    share("albedo", albedo);
    share("normal", normal);
    share("output", clean);
    LOADED(oidnSetFilterBool)(filter.get(), "hdr", true);
    Monitor monitor{checkpoint};
    LOADED(oidnSetFilterProgressMonitorFunction)(filter.get(), Monitor::goes_on, &monitor);
    LOADED(oidnCommitFilter)(filter.get());
    LOADED(oidnExecuteFilter)(filter.get());
    if (monitor.thrown) {
        LOADED(oidnGetDeviceError)(cpu_device(), nullptr);  // Clears "cancelled".
        std::rethrow_exception(monitor.thrown);
    }
    throw_if_failed(cpu_device());
    return clean;
}

/// Among the pixel and its eight neighbours.
bool alpha_varies(const Image& image, int x, int y) {
    for (int row = max(y - 1, 0); row <= min(y + 1, image.height - 1); ++row) {
        for (int column = max(x - 1, 0); column <= min(x + 1, image.width - 1); ++column) {
            if (image.at(column, row).alpha != image.at(x, y).alpha) return true;
        }
    }
    return false;
}

}  // namespace

void require_denoiser() { cpu_device(); }

Image denoise(const Image& noisy, const Guides& guides, const Checkpoint& checkpoint) {
    const auto each_pixel = [&](auto pixel_at) {
        return generate(noisy.width, noisy.height, pixel_at);
    };
    // The filter keeps the edges that it finds in the albedo, so a clean background goes there too.
    const Image albedo = each_pixel([&](int x, int y) {
        const Rgba& surface = guides.albedo.at(x, y);
        const float background = guides.catches_shadows ? 0 : 1 - surface.alpha;
        return Rgba{min_each(surface.rgb + noisy.at(x, y).rgb * background, Rgb(1)), 1};
    });
    const Image color = filtered(noisy, albedo, guides.normal, checkpoint);
    const auto alpha_as_grey = [&](int x, int y) { return Rgba{Rgb(noisy.at(x, y).alpha), 1}; };
    const bool transparent =
        std::ranges::any_of(noisy.pixels, [](const Rgba& pixel) { return pixel.alpha < 1; });
    const Image alpha = transparent
                            ? filtered(each_pixel(alpha_as_grey), albedo, guides.normal, checkpoint)
                            : Image();

    // What has no noise to lose is kept, since the filter could only blur it or make it flicker.
    return each_pixel([&](int x, int y) {
        Rgba pixel = noisy.at(x, y);
        if (guides.albedo.at(x, y).alpha > 0 || (guides.catches_shadows && pixel.rgb != Rgb()))
            pixel.rgb = color.at(x, y).rgb;
        if (transparent && guides.albedo.at(x, y).alpha < 1 && alpha_varies(noisy, x, y))
            pixel.alpha = saturate(alpha.at(x, y).rgb.y);
        return pixel;
    });
}

}  // namespace matprev

#else

namespace matprev {

void require_denoiser() {
    throw Error(
        "this matprev was built without Open Image Denoise\n  render without --denoise, or build "
        "it with version 2: see docs/building.md");
}

Image denoise(const Image& noisy, const Guides& /*guides*/, const Checkpoint& /*checkpoint*/) {
    require_denoiser();
    return noisy;
}

}  // namespace matprev

#endif
