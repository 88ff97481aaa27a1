#include "inputs/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/lists.h"
#include "import/importers.h"
#include "inputs/search.h"

namespace matprev {
namespace {

using Variants = std::vector<Variant>;
using SharedVariants = std::vector<std::shared_ptr<const Variant>>;

constexpr size_t max_items = 100000;

void check_count(size_t items) {
    if (items > max_items) {
        throw Error(fmt::format("this batch has more than {} turntables\n  split it into several",
                                max_items));
    }
}

/// Every pair, with `inner` changing fastest. `separator` joins their names.
Variants cross(const Variants& outer, const Variants& inner, char separator) {
    if (inner.empty()) return outer;
    check_count(outer.size() * inner.size());
    Variants pairs;
    for (const Variant& first : outer) {
        for (const Variant& second : inner) {
            Variant& pair = pairs.emplace_back(first);
            if (!pair.name.empty()) pair.name += separator;
            pair.name += as_folder_name(second.name);
            for (const auto part : {&Stage::shape, &Stage::mesh, &Stage::environment}) {
                if (!(second.stage.*part).empty()) pair.stage.*part = second.stage.*part;
            }
            append(pair.overrides, second.overrides);
        }
    }
    return pairs;
}

Variants wedge_of(const std::vector<Sweep>& sweeps) {
    if (sweeps.size() > 2) throw Error("--sweep: at most two parameters can be swept");
    if (sweeps.size() == 2 && sweeps[0].path == sweeps[1].path)
        throw Error(fmt::format("--sweep: {} is swept twice", excerpt(sweeps[0].path)));
    Variants points;
    if (sweeps.empty()) return points;
    const auto add = [](Variant& point, const Sweep& sweep, const std::string& value) {
        const std::string name = fmt::format("{}={}", sweep.path, value);
        point.name = point.name.empty() ? name : fmt::format("{},{}", point.name, name);
        point.overrides.push_back({fmt::format("--sweep {}", excerpt(name)), sweep.path, value});
    };
    for (size_t row = 0; row < (sweeps.size() == 2 ? sweeps[1].values.size() : 1); ++row) {
        for (const std::string& value : sweeps[0].values) {
            add(points.emplace_back(), sweeps[0], value);
            if (sweeps.size() == 2) add(points.back(), sweeps[1], sweeps[1].values[row]);
        }
    }
    return points;
}

/// The command line wins over the manifest. Scenes and meshes keep their own shapes.
SharedVariants variants_of(const Manifest& manifest, const InputPaths& request, FileKind kind) {
    const Stage& stage = request.stage;
    Variants variants{{"", stage, manifest.overrides}};
    if (kind == FileKind::scene || kind == FileKind::mesh) {
        variants[0].stage.shape.clear();
        variants[0].stage.mesh.clear();
    } else if (stage.shape.empty() && stage.mesh.empty()) {
        variants = cross(variants, manifest.shapes, ',');
    }
    if (stage.environment.empty()) variants = cross(variants, manifest.environments, ',');
    variants = cross(variants, manifest.settings, ',');
    for (Variant& variant : variants) append(variant.overrides, request.overrides);

    SharedVariants shared;
    for (Variant& variant : cross(variants, wedge_of(request.sweeps), '/'))
        shared.push_back(std::make_shared<const Variant>(std::move(variant)));
    return shared;
}

void require_distinct_names(const std::vector<Item>& items) {
    std::map<std::string, const Item*> by_name;
    for (const Item& item : items) {
        const auto [entry, added] = by_name.emplace(item.name(), &item);
        if (added) continue;
        throw Error(
            fmt::format("{} and {} would both be rendered into {}\n  give each material, mesh and "
                        "environment a name of its own",
                        entry->second->file, item.file, item.name()));
    }
}

}  // namespace

Plan find_inputs(const InputPaths& request, Models models) {
    // A fault that all items share is bad usage, and not a list of failures.
    if (!request.stage.mesh.empty()) {
        Disk disk;
        require_file(split_name(request.stage.mesh, disk).file);
    }
    if (fs::path(request.stage.environment).has_extension())
        require_file(request.stage.environment);

    Plan plan{{}, request.sweeps, {}, {}};
    std::vector<Manifest> manifests(1);
    std::vector<Input> inputs;
    const auto add = [&](const fs::path& path, size_t source) {
        std::vector<Input> found = search_path(path, models, request.bare_shaders, plan.ignored);
        // As in `batch library/*`, which names textures and notes too.
        if (found.empty())
            plan.warnings.push_back(
                fmt::format("{}: there are no materials, models or scenes here", path.string()));
        for (Input& input : found) {
            input.source = source;
            inputs.push_back(std::move(input));
        }
    };
    for (const std::string& path : request.paths) {
        if (fs::is_regular_file(path) && kind_of(path, models) == FileKind::manifest) {
            manifests.push_back(read_manifest(path));
            for (const fs::path& listed : manifests.back().materials)
                add(listed, manifests.size() - 1);
        } else {
            add(path, 0);
        }
    }
    if (inputs.empty()) {
        throw Error(plan.warnings.empty()
                        ? fmt::format("{}: this lists no materials", request.paths.at(0))
                        : plan.warnings.front());
    }
    settle_names(inputs);

    std::map<std::pair<size_t, FileKind>, SharedVariants> variants;
    for (const Input& input : split_into_parts(std::move(inputs))) {
        SharedVariants& shown = variants[{input.source, input.kind}];
        if (shown.empty()) shown = variants_of(manifests[input.source], request, input.kind);
        check_count(plan.items.size() + shown.size());
        for (const auto& variant : shown) plan.items.push_back({input.name, input.file, variant});
    }
    require_distinct_names(plan.items);
    return plan;
}

}  // namespace matprev
