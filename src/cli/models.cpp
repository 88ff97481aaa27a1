#include <fmt/format.h>

#include "cli/commands.h"
#include "config/reference.h"
#include "render/kernel.h"

namespace matprev {

void run_models(const ModelsOptions& options) {
    Models models = load_kernel().api->models;
    if (!options.name.empty())
        models = models.subspan(MaterialSpec(models, options.name).model_index, 1);
    if (options.schema) {
        fmt::print("{}", models_as_schema(models));
    } else {
        fmt::print("{}", options.markdown ? models_as_markdown(models) : models_as_text(models));
    }
}

}  // namespace matprev
