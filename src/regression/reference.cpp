#include "regression/reference.h"

#include <fmt/format.h>

#include <sstream>

#include "image/write.h"

namespace matprev {
namespace {

constexpr const char* format_key = "matprev.reference";
constexpr std::string_view format_version = "1";
constexpr const char* inputs_key = "matprev.inputs";
constexpr const char* settings_key = "matprev.settings";
constexpr const char* renderer_key = "matprev.renderer";
constexpr const char* fingerprint_key = "matprev.fingerprint";
constexpr const char* error_layer = "noise";
constexpr const char* display_layer = "display";

std::string checksum_of_pixels(const Image& image) {
    return checksum_of(
        {reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size() * sizeof(Rgba)});
}

}  // namespace

std::string fingerprint_of(const Image& first_pass, const Image& mean) {
    return checksum_of_pixels(first_pass) + checksum_of_pixels(mean);
}

std::optional<Reference> read_reference(const fs::path& file, const StoredImage& stored) {
    Metadata metadata = stored.metadata;
    // Converting a reference with another tool can keep its tags and drop its noise.
    if (!metadata.contains(format_key) || !stored.layers.contains(error_layer)) return {};
    if (metadata[format_key] != format_version) {
        throw Error(
            fmt::format("{}: this reference has format {}\n  use the newer matprev that wrote it",
                        file.string(), excerpt(metadata[format_key])));
    }
    Disk disk;
    Problems problems;
    Reference reference{.estimate = {stored.image, read_image(file, error_layer).image},
                        .inputs = {},
                        .settings = parse_render_settings(
                            parse_option_value(metadata[settings_key], Place::named(file.string())),
                            disk, problems),
                        .renderer = metadata[renderer_key],
                        .fingerprint = metadata[fingerprint_key]};
    problems.throw_if_any();
    if (stored.layers.contains(display_layer))
        reference.display = read_image(file, display_layer).image;

    std::istringstream lines(metadata[inputs_key]);
    for (std::string key; std::getline(lines, key, '\t');)
        std::getline(lines, reference.inputs[key]);
    return reference;
}

void write_reference(const fs::path& file, const Reference& reference, Metadata metadata) {
    metadata.insert_or_assign(format_key, std::string(format_version));
    metadata[renderer_key] = reference.renderer;
    metadata[fingerprint_key] = reference.fingerprint;
    for (const auto& [key, value] : reference.inputs)
        metadata[inputs_key] += fmt::format("{}\t{}\n", key, value);
    Layers layers{{error_layer, &reference.estimate.error}};
    if (reference.display) layers.push_back({display_layer, &*reference.display});
    write_image(file, reference.estimate.mean, metadata, layers);
}

}  // namespace matprev
