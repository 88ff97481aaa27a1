#include "fit/fit.h"

#include <sstream>

#include "cli/console.h"
#include "cli/options.h"
#include "cli/report.h"
#include "export/export.h"
#include "json/print.h"
#include "render/threads.h"

namespace matprev {
namespace {

void require_extension(const fs::path& output, std::string_view extension) {
    if (extension_of(output) != extension) {
        throw Error(fmt::format("{}: cannot write this kind of file\n  end the name in {}",
                                output.string(), extension));
    }
}

Words as_words(const std::vector<fs::path>& files) { return {files.begin(), files.end()}; }

Report report_of(const Fit& fit) {
    Report report{{"verdict", fit_verdict_names.at(size_t(fit.verdict))},
                  {"error_levels", fit.mismatch.error},
                  {"worst", fit.mismatch.worst},
                  {"grain", fit.mismatch.grain},
                  {"values", Report::object()},
                  {"undetermined", Report::array()},
                  {"picture", fit.picture.string()}};
    for (const Unknown& value : fit.values)
        report["values"][value.path] = Report::parse(to_json_line(value.node()));
    for (const Undetermined& one : fit.undetermined) report["undetermined"].push_back(one.path);
    return report;
}

ExitStatus run_fit(const CommonOptions& common, const FitJob& job) {
    require_extension(job.output, ".json");
    Console console(common.quiet);
    Fit found;
    run_with_threads(common.threads,
                     [&] { found = fit(Renderer(common.isa), job, console.listener()); });
    const std::string json = write_material(found, job.output);
    for (const Unknown& value : found.values) {
        console.conclude(fmt::format("{} = {}{}", value.path, to_json_line(value.node()),
                                     value.of_scene ? " (of the scene, so not written)" : ""));
    }
    for (const fs::path& map : found.maps) console.conclude(fmt::format("baked {}", map.string()));
    console.conclude(fmt::format("wrote {} and {}; the fit is {}", job.output.string(),
                                 found.picture.string(), describe(found)));
    if (common.json) {
        Report report = report_of(found);
        report.update({{"material", Report::parse(json)},
                       {"maps", as_words(found.maps)},
                       {"warnings", console.warnings()}});
        print_report(report);
    }
    return found.verdict == FitVerdict::poor ? ExitStatus::some_failed : ExitStatus::success;
}

void run_export(const CommonOptions& common, const Request& material, const fs::path& output) {
    require_extension(output, ".mtlx");
    Console console(common.quiet);
    Exported exported;
    run_with_threads(common.threads, [&] {
        exported = export_material(Renderer(common.isa), material, output, console.listener());
    });
    for (const fs::path& map : exported.maps)
        console.conclude(fmt::format("baked {}", map.string()));
    console.conclude(fmt::format("wrote {}", output.string()));
    if (!common.json) return;
    print_report({{"file", output.string()},
                  {"maps", as_words(exported.maps)},
                  {"fit", exported.fit ? report_of(*exported.fit) : Report()},
                  {"error_levels", exported.error},
                  {"warnings", console.warnings()}});
}

}  // namespace

void add_fit_command(Commands& commands) {
    Command command = commands.add("fit", "Find the material that looks like another, or a picture",
                                   "openpbr --to example:blinn_phong -o converted.json");
    auto& common = command.make<CommonOptions>();
    auto& scene = command.make<SceneOptions>();
    auto& job = command.make<FitJob>();
    command.path("start", "START", job.start.file, "A model's name, a material or a scene")
        .required();
    command
        .handled("--to", "FILE", "The material or the picture to match",
                 [&](Command::Text target) { job.target.file = expand_example(target); })
        .required();
    command.repeated("--free", "PATH,PATH", "What may change, as for --set (default: the usual)",
                     [&](Command::Text paths) {
                         std::istringstream list(replace_all(paths, ',', " "));
                         for (std::string path; list >> path;) job.free.push_back(path);
                         if (job.free.empty()) throw Error("--free: the list is empty");
                     });
    command.path("--mask", "FILE", job.mask, "An image that is white where the picture counts");
    command.path("-o,--output", "FILE", job.output, "The material to write").required();
    add_scene_options(command, scene);
    add_view_options(command, scene);
    add_processor_options(command, common);
    command.runs([&] {
        job.start.stage = scene.stage;
        job.start.overrides = scene.overrides;
        return run_fit(common, job);
    });
}

void add_export_command(Commands& commands) {
    Command command =
        commands.add("export", "Write a material as MaterialX", "example:gold -o gold.mtlx");
    auto& common = command.make<CommonOptions>();
    auto& material = command.make<Request>();
    auto& output = command.make<fs::path>();
    command.path("material", "MATERIAL", material.file, "Any but OpenPBR is fitted first")
        .required();
    command.path("-o,--output", "FILE", output, "The .mtlx file to write").required();
    add_set_option(command, material.overrides);
    add_processor_options(command, common);
    command.runs([&] {
        run_export(common, material, output);
        return ExitStatus::success;
    });
}

}  // namespace matprev
