#include "spec/reference.h"

#include <fmt/format.h>

#include "json/values.h"

namespace matprev {
namespace {

constexpr std::string_view notation =
    "R is what a surface shows under one white light of intensity 1. n, l and v are the unit\n"
    "normal and the directions to the light and the eye; r = reflect(-l, n), h = normalize(l + v)\n"
    "and x+ = max(0, x). Any colour or number may be a texture, and every model takes a normal "
    "map.\n";

}  // namespace

std::string models_as_text(Models models) {
    std::string text;
    for (const ModelInfo& model : models) {
        text += fmt::format("{}: {}\n  R = {}\n  ambient term: {}\n", model.text.name,
                            model.text.summary, model.text.formula, model.text.ambient);
        for (const ParamInfo& parameter : model.parameters) {
            text += fmt::format("    {:<11} {}, default {}\n    {:<11} {}\n", parameter.name,
                                describe_type(parameter), describe_default(parameter), "",
                                parameter.help);
        }
        text += '\n';
    }
    return text.append(notation);
}

std::string models_as_markdown(Models models) {
    std::string text = fmt::format(
        "# Models\n\n<!-- Written by: matprev models --markdown -->\n\n{}\n"
        "[Materials](materials.md) shows how to write these values, and [Lighting](lighting.md) "
        "how R\n"
        "is used under each kind of shading.\n",
        notation);
    for (const ModelInfo& model : models) {
        text += fmt::format(
            "\n## {}\n\n{}\n\n- R: `{}`\n- Ambient term: `{}`\n\n"
            "| Parameter | Takes | Default | Meaning |\n|---|---|---|---|\n",
            model.text.name, model.text.summary, model.text.formula, model.text.ambient);
        for (const ParamInfo& parameter : model.parameters) {
            text +=
                fmt::format("| `{}` | {} | {} | {} |\n", parameter.name, describe_type(parameter),
                            describe_default(parameter), parameter.help);
        }
    }
    return text;
}

}  // namespace matprev
