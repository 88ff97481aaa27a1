#include "regression/reference.h"

#include <fmt/format.h>

#include <sstream>

#include "image/write.h"

namespace matprev {
namespace {

constexpr const char* format_key = "matprev.reference";
constexpr std::string_view format_version = "1";
constexpr const char* inputs_key = "matprev.inputs";
constexpr const char* error_layer = "noise";

}  // namespace

Reference read_reference(const fs::path& file) {
    Reference reference{read_image(file), {}, {}};
    Metadata& metadata = reference.picture.metadata;
    // Converting a reference with another tool can keep its tags and drop its noise.
    if (!metadata.contains(format_key) || !reference.picture.layers.contains(error_layer))
        return reference;
    if (metadata[format_key] != format_version) {
        throw Error(
            fmt::format("{}: this reference has format {}\n  use the newer matprev that wrote it",
                        file.string(), excerpt(metadata[format_key])));
    }
    reference.estimate = {reference.picture.image, read_image(file, error_layer).image};

    std::istringstream lines(metadata[inputs_key]);
    for (std::string key; std::getline(lines, key, '\t');)
        std::getline(lines, reference.inputs[key]);
    return reference;
}

void write_reference(const fs::path& file, const Estimate& estimate, const InputValues& inputs,
                     Metadata metadata) {
    metadata.insert_or_assign(format_key, std::string(format_version));
    for (const auto& [key, value] : inputs)
        metadata[inputs_key] += fmt::format("{}\t{}\n", key, value);
    write_image(file, estimate.mean, metadata, {{error_layer, &estimate.error}});
}

std::vector<Change> changes_between(const InputValues& before, const InputValues& after) {
    std::map<std::string, Change> all;
    for (const auto& [key, value] : before) all[key] = {key, value, ""};
    for (const auto& [key, value] : after) all[key] = {key, all[key].before, value};
    std::vector<Change> changes;
    for (const auto& [key, change] : all) {
        if (change.before != change.after) changes.push_back(change);
    }
    return changes;
}

}  // namespace matprev
