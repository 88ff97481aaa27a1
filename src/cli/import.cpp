#include "base/lists.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/report.h"
#include "import/hlsl/shader_material.h"
#include "import/importers.h"
#include "import/rebase.h"
#include "json/print.h"
#include "render/kernel.h"

namespace matprev {
namespace {

struct ImportOptions : CommonOptions {
    fs::path input, output;
};

void run_import(const ImportOptions& options) {
    if (!is_imported(options.input)) {
        throw Error(
            fmt::format("{}: cannot import this kind of file\n  expected .mtlx, .mat or .shader",
                        options.input.string()));
    }
    if (!options.output.empty() && extension_of(options.output) != ".json")
        throw Error(fmt::format("{}: a material is JSON\n  end the name in .json",
                                options.output.string()));

    Disk disk;
    Cache cache;
    Warnings warnings;
    const LoadContext context{load_kernel().api->models, disk, cache, warnings};
    Node material = load_input(options.input, context);
    Console console(options.quiet);
    Problems problems;
    const MaterialSpec parsed = parse_material(material, context, problems);
    append(warnings,
           (parsed.shader_node ? read_shader_material(material, {}, context, problems) : parsed)
               .warnings);
    for (const std::string& warning : warnings) console.warn(warning);
    problems.throw_if_any();

    for (const fs::path& file : rebase_paths(material, options.output, disk)) {
        if (std::error_code reason; !fs::exists(file, reason))
            console.warn(
                warnings.emplace_back(fmt::format("{}: this file is missing", file.string())));
    }
    const std::string json = fmt::format("{}\n", to_json(material));
    if (!options.output.empty()) {
        prepare_output(options.output, disk.files());
        write_atomically(options.output, json);
        console.conclude(fmt::format("wrote {}", options.output.string()));
    }
    if (options.json) {
        print_report({{"material", Report::parse(json)}, {"warnings", warnings}});
    } else if (options.output.empty()) {
        fmt::print("{}", json);
    }
}

}  // namespace

void add_import_command(Commands& commands) {
    Command command = commands.add("import", "Convert a MaterialX or Unity material to JSON",
                                   "gold.mtlx -o gold.json");
    auto& options = command.make<ImportOptions>();
    command.path("input", "FILE", options.input, "A .mtlx, .mat or .shader file").required();
    command.path("-o,--output", "FILE", options.output,
                 "The material to write (default: print it)");
    add_output_options(command, options);
    command.runs([&] {
        run_import(options);
        return ExitStatus::success;
    });
}

}  // namespace matprev
