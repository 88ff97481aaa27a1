#include <fmt/format.h>

#include "cli/command.h"
#include "render/kernel.h"
#include "spec/material.h"
#include "spec/reference.h"
#include "spec/schema.h"

namespace matprev {
namespace {

struct ModelsOptions {
    std::string name;
    bool schema = false, markdown = false;
};

void run_models(const ModelsOptions& options) {
    Models models = load_kernel().api->models;
    if (!options.name.empty())
        models = models.subspan(MaterialSpec(models, options.name).model_index, 1);
    if (options.schema) {
        fmt::print("{}", material_schema(models));
    } else {
        fmt::print("{}", options.markdown ? models_as_markdown(models) : models_as_text(models));
    }
}

}  // namespace

void add_models_command(Commands& commands) {
    Command command =
        commands.add("models", "Show the lighting models' formulas and parameters", "blinn_phong");
    auto& options = command.make<ModelsOptions>();
    command.text("name", "NAME", options.name, "Show only this model");
    const Option schema =
        command.flag("--schema", options.schema, "Print the JSON Schema of a material");
    command.flag("--markdown", options.markdown, "Print the reference page").excludes(schema);
    command.runs([&] {
        run_models(options);
        return ExitStatus::success;
    });
}

void add_schema_command(Commands& commands) {
    Command command = commands.add("schema", "Print a JSON Schema, for completion in editors",
                                   "scene > scene.schema.json");
    auto& kind = command.make<std::string>();
    command.text("kind", "material|scene|manifest", kind, "The kind of file").required();
    command.runs([&] {
        constexpr std::array<std::string_view, 3> kinds{"material", "scene", "manifest"};
        const Models models = load_kernel().api->models;
        const std::array schemas{material_schema(models), scene_schema(models), manifest_schema()};
        fmt::print("{}", schemas.at(to_choice(typed("schema", kind), kinds)));
        return ExitStatus::success;
    });
}

}  // namespace matprev
