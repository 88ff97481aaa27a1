#include "import/unity/shader_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "import/unity/project.h"
#include "import/unity/shader_graph.h"
#include "import/unity/stock.h"

namespace matprev {
namespace {

constexpr int max_use_depth = 4;

/// The pass that "Shader/PASS" names, which may itself be a UsePass of the same name.
std::optional<Pass> find_pass(const Pass& user, const LoadContext& context, int depth = 0) {
    const size_t slash = user.used.rfind('/');
    const auto file = find_shader_named(user.used.substr(0, slash), user.file, context);
    if (!file || depth == max_use_depth) return {};
    const std::string name = lowercase(user.used.substr(slash + 1));
    for (const Pass& pass : read_shaderlab(*file, context.disk).passes) {
        // Unity names the passes that it generates for a surface shader.
        const bool generated =
            name == "forward" && pass.code.back().text.find("#pragma surface") != std::string::npos;
        if (pass.used.empty() && (pass.name == name || generated)) return pass;
        if (lowercase(pass.used).ends_with("/" + name)) return find_pass(pass, context, depth + 1);
    }
    return {};
}

/// Projects copy Standard to change a state or a default, and the copy runs Unity's own functions.
/// Returns the shader that such a pass is from.
std::optional<std::string_view> standard_shader_of(const Pass& pass) {
    std::string code = lowercase(pass.used);
    for (const CodeBlock& block : pass.code) code += block.text;
    const auto has = [&](std::string_view text) { return code.find(text) != std::string::npos; };
    if (code == "standard/forward") return "Standard";
    if (code == "standard (specular setup)/forward") return "Standard (Specular setup)";
    if (!has("\"UnityStandardCore") ||
        !(has("fragment fragBase") || has("fragment fragForwardBase")))
        return {};
    if (has("RoughnessSetup")) return "Autodesk Interactive";
    return has("SpecularSetup") ? "Standard (Specular setup)" : "Standard";
}

/// The stand-in's pass, with the culling of the copy. Adds the properties that the copy lacks.
Pass adopt_standard(std::string_view name, const Pass& copy, ShaderLab& lab) {
    const ShaderLab stock = read_stock_shader(name);
    for (const Property& property : stock.properties) {
        if (lab.find(property.name) == nullptr) lab.properties.push_back(property);
    }
    Pass pass = stock.passes.front();
    pass.cull = copy.cull;
    return pass;
}

ShaderLab read_with_used_passes(const fs::path& file, const LoadContext& context) {
    ShaderLab lab = read_shaderlab(file, context.disk);
    if (!lab.purpose.empty()) throw NotForObjects(file, "this shader", lab.purpose);
    for (const Pass& pass : std::exchange(lab.passes, {})) {
        if (const auto standard = standard_shader_of(pass)) {
            lab.passes.push_back(adopt_standard(*standard, pass, lab));
        } else if (const auto found = pass.used.empty() ? pass : find_pass(pass, context)) {
            lab.passes.push_back(*found);
        } else {
            lab.warnings.push_back(fmt::format(
                "{}: UsePass \"{}\" is left out, because no .shader file nearby has that pass",
                pass.place(), excerpt(pass.used)));
        }
    }
    if (lab.passes.empty()) throw Error(lab.warnings.back());
    return lab;
}

}  // namespace

ShaderLab read_shader_file(const fs::path& file, const LoadContext& context) {
    const auto read =
        extension_of(file) == ".shadergraph" ? read_shader_graph : read_with_used_passes;
    return *context.cache.get("shader in " + file.string(), context.disk, [&](Disk& disk) {
        return read(file, {context.models, disk, context.cache, context.warnings});
    });
}

}  // namespace matprev
