#include "analysis/probe.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/report.h"
#include "import/hlsl/shader_material.h"
#include "import/importers.h"
#include "inputs/plan.h"
#include "inputs/search.h"
#include "render/renderer.h"

namespace matprev {
namespace {

/// Warns of each material whose formula creates energy, and returns the highest albedo.
float check_energy(const std::string& file, const SceneSpec& scene, const KernelApi& kernel,
                   const Assets& assets, Warnings& warnings) {
    float highest = 0;
    for (size_t i = 0; i < assets.objects.size(); ++i) {
        const ObjectAssets& object = assets.objects[i];
        for (size_t slot = 0; slot < object.materials.size(); ++slot) {
            const MaterialSpec& material = object.materials[slot];
            const MaterialProbe::Peak peak =
                MaterialProbe(kernel, material, assets).highest_albedo();
            highest = max(highest, peak.albedo);
            if (!peak.is_scaled_down) continue;
            const std::string name =
                object.materials.size() > 1
                    ? fmt::format("\"{}\"", excerpt(object.model->slot_names[slot]))
                    : std::string(material.model->text.name);
            warnings.push_back(fmt::format(
                "{}: {} reflects more than it receives: {:.2f} times as much, seen {} degrees from "
                "the normal\n"
                "  path shading scales it down, except under directional, point and spot lights",
                assets.objects.size() > 1 ? scene.objects[i].place : file, name, peak.albedo,
                peak.eye_degrees));
        }
    }
    return highest;
}

/// Loads everything that rendering would, and returns a line that describes it.
std::string check_item(const Item& item, Renderer& renderer, Console& console, Report& report) {
    const std::string& file = item.file;
    renderer.load(item.request());
    Warnings warnings = renderer.warnings();
    check_other_color_space(renderer.spec(), renderer.kernel().api->models);
    // Energy has no meaning in gamma.
    if (renderer.spec().render.color_space == ColorSpace::gamma)
        renderer.set({"check", "render.color_space", "linear"});
    const Assets& assets = renderer.assets();
    report["albedo"] =
        check_energy(file, renderer.spec(), *renderer.kernel().api, assets, warnings);
    for (const std::string& warning : warnings) console.warn(warning);
    report["warnings"] = warnings;
    if (!is_model(file)) return "ok";

    const TracedModel& model = *assets.objects.front().model;
    report["triangles"] = model.triangle_count();
    report["area"] = model.area();
    report["materials"] = model.slot_names;
    return fmt::format("ok, {} triangles, area {:.6g}", model.triangle_count(), model.area());
}

/// A folder or a manifest stands for all that `batch` would render of it.
std::vector<Item> items_of(const std::string& path, Models models) {
    if (fs::is_directory(path) || is_imported(path) || kind_of(path, models) == FileKind::manifest)
        return find_inputs({{path}}, models).items;
    return {{path, path, std::make_shared<Variant>()}};
}

/// Reports each file by itself, and says whether all were valid.
bool run_check(const CommonOptions& options, const Words& paths) {
    Renderer renderer;
    Console console(options.quiet);
    std::vector<Report> reports;
    bool all_valid = true;
    const auto attempt = [&](const std::string& file, auto step) {
        try {
            step();
        } catch (const Error& error) {
            console.fail(error.what());
            reports.push_back(
                {{"file", file}, {"valid", all_valid = false}, {"error", error.what()}});
        }
    };
    for (const std::string& path : paths) {
        std::vector<Item> items;
        attempt(path, [&] { items = items_of(path, renderer.models()); });
        for (const Item& item : items) {
            attempt(item.file, [&] {
                Report report{{"file", item.file}, {"valid", true}};
                const std::string summary = check_item(item, renderer, console, report);
                const std::string& variant = item.variant->name;
                if (!variant.empty()) report["variant"] = variant;
                reports.push_back(report);
                if (!options.quiet && !options.json)
                    print_line(fmt::format("{}{}{}: {}", item.file, variant.empty() ? "" : " as ",
                                           variant, summary));
            });
        }
    }
    if (options.json) {
        Report summary = reports.size() == 1 ? reports.front() : Report{{"valid", all_valid}};
        summary["files"] = reports;
        print_report(summary);
    }
    return all_valid;
}

}  // namespace

void add_check_command(Commands& commands) {
    Command command =
        commands.add("check", "Validate files without rendering", "materials teapot.obj");
    auto& common = command.make<CommonOptions>();
    auto& files = command.make<std::vector<std::string>>();
    command.texts("files", "PATH", files, "Scenes, materials, models, folders or manifests")
        .required();
    add_output_options(command, common);
    command.runs(
        [&] { return run_check(common, files) ? ExitStatus::success : ExitStatus::bad_input; });
}

}  // namespace matprev
