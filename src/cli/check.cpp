#include "cli/console.h"
#include "cli/options.h"
#include "cli/report.h"
#include "render/kernel.h"
#include "scene/assets.h"

namespace matprev {
namespace {

/// Loads everything that rendering would, and returns a line that describes it.
std::string check_file(const std::string& file, Models models, Console& console, Report& report) {
    const Document document = load_document(file, {}, {}, models);
    const Assets assets = load_assets(document.scene, models);
    for (const std::string& warning : assets.warnings) console.warn(warning);
    report["warnings"] = assets.warnings;
    if (extension_of(file) != ".obj") return "ok";

    const Mesh& mesh = assets.objects.front().mesh->mesh;
    report["triangles"] = mesh.triangles.size();
    report["area"] = mesh.area();
    report["materials"] = mesh.slot_names;
    return fmt::format("ok, {} triangles, area {:.6g}", mesh.triangles.size(), mesh.area());
}

/// Reports each file by itself, and says whether all were valid.
bool run_check(const CommonOptions& options, const std::vector<std::string>& files) {
    const Models models = load_kernel().api->models;
    Console console(options.quiet);
    std::vector<Report> reports;
    bool all_valid = true;
    for (const std::string& file : files) {
        Report& report = reports.emplace_back(Report{{"file", file}, {"valid", true}});
        try {
            const std::string summary = check_file(file, models, console, report);
            if (!options.quiet && !options.json) fmt::print("{}: {}\n", file, summary);
        } catch (const Error& error) {
            fmt::print(stderr, "{}\n", error.what());
            report["valid"] = all_valid = false;
            report["error"] = error.what();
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
        commands.add("check", "Validate files without rendering", "materials/*.json teapot.obj");
    auto& common = command.make<CommonOptions>();
    auto& files = command.make<std::vector<std::string>>();
    command.texts("files", "FILE", files, "Scenes, materials or OBJ meshes").required();
    add_output_options(command, common);
    command.runs(
        [&] { return run_check(common, files) ? ExitStatus::success : ExitStatus::bad_input; });
}

}  // namespace matprev
