#include "import/hlsl/user_shader.h"

#include <fmt/format.h>

#include <set>

#include "base/lists.h"

namespace matprev {
namespace {

const std::vector<std::string>* find_pragma(const Pragmas& pragmas, std::string_view name) {
    const auto found =
        std::ranges::find_if(pragmas, [&](const auto& words) { return words[0] == name; });
    return found != pragmas.end() && found->size() > 1 ? &*found : nullptr;
}

/// A shader for several pipelines may leave such a keyword to an editor script. Its SubShader for
/// the built-in pipeline is the one that runs here, whichever the material was saved for.
bool names_built_in_pipeline(std::string_view keyword) {
    return keyword.ends_with("RP_BUILTIN") || keyword.ends_with("BUILTIN_RP");
}

/// Puts the material's values in place of each `[_Property]`.
void fill_in_states(Pass& pass, const ShaderLab& lab) {
    // A value is an index into `names`, as in Unity's enumerations.
    const auto resolve = [&](std::string& state, const Words& names, std::string_view fallback) {
        if (!state.starts_with('[')) return;
        const float index = lab.number(state.substr(1, state.size() - 2)).value_or(-1);
        state = index >= 0 && index < float(names.size()) ? names[size_t(index)] : fallback;
    };
    const Words factors{"zero",
                        "one",
                        "dstcolor",
                        "srccolor",
                        "oneminusdstcolor",
                        "srcalpha",
                        "oneminussrccolor",
                        "dstalpha",
                        "oneminusdstalpha",
                        "srcalphasaturate",
                        "oneminussrcalpha"};
    const Words tests{"always", "never",   "less",     "equal",
                      "lequal", "greater", "notequal", "gequal"};
    resolve(pass.cull, {"off", "front", "back"}, "back");
    resolve(pass.color_mask, {"0", "a"}, "rgba");
    resolve(pass.source_factor, factors, "one");
    resolve(pass.target_factor, factors, "zero");
    resolve(pass.stencil_test, tests, "always");
    resolve(pass.depth_test, tests, "always");
}

/// How likely a pass is to be the one that shows the material. 0 if it draws no colour on an object
/// that nothing hides.
int rank(const Pass& pass) {
    static const std::set<std::string> drawn{"",
                                             "always",
                                             "forwardbase",
                                             "vertex",
                                             "universalforward",
                                             "universalforwardonly",
                                             "lightweightforward",
                                             "srpdefaultunlit"};
    if (!drawn.contains(pass.light_mode) || pass.color_mask == "0" || pass.color_mask == "a" ||
        pass.depth_test == "greater" || pass.depth_test == "never")
        return 0;
    const bool lit = pass.light_mode.find("forward") != std::string::npos ||
                     find_pragma(pragmas_of(pass), "surface") != nullptr;
    // Passes for back faces draw outlines, or the far side of something transparent.
    return 1 + (pass.cull == "front" ? 0 : 8) + (lit ? 4 : 0) +
           (pass.target_factor == "zero" ? 2 : 0) + (pass.depth_write == "off" ? 0 : 1);
}

/// Compiles one pass that draws the object, and reads its states.
class PassCompiler {
public:
    PassCompiler(const UserShader& shader, const LoadContext& context)
        : shader_(shader), lab_(shader.lab), context_(context) {}

    CompiledShader compile(const Pass& pass, const Pass* add) {
        result_.place = pass.place();
        result_.universal = pass.light_mode.starts_with("universal");
        read_states(pass);
        result_.base = compile_program(pass, "UNITY_PASS_FORWARDBASE");
        if (add != nullptr && !result_.is_surface)
            result_.add = compile_program(*add, "UNITY_PASS_FORWARDADD");
        return std::move(result_);
    }

private:
    void warn(const Pass& pass, std::string_view message) {
        result_.warnings.push_back(fmt::format("{}: {}", pass.place(), message));
    }

    void read_states(const Pass& pass) {
        static const std::map<std::string, BlendFactor> factors{
            {"zero", BlendFactor::zero},
            {"one", BlendFactor::one},
            {"srcalpha", BlendFactor::alpha},
            {"oneminussrcalpha", BlendFactor::one_minus_alpha}};
        std::string source = pass.source_factor, target = pass.target_factor;
        // These two are soft additive blends.
        if (source == "oneminusdstcolor" && target == "one") source = "one";
        if (target == "oneminussrccolor") target = "one";
        if ((source == "dstcolor" && (target == "zero" || target == "srccolor")) ||
            (source == "zero" && target == "srccolor")) {
            result_.source = BlendFactor::zero;
            result_.target = source == "dstcolor" && target == "srccolor" ? BlendFactor::twice_color
                                                                          : BlendFactor::color;
            warn(pass, "multiplying is approximated: it darkens what is behind, without a tint");
        } else if (factors.contains(source) && factors.contains(target)) {
            result_.source = factors.at(source);
            result_.target = factors.at(target);
            if (target == "one")
                warn(pass,
                     "additive blending is approximated: bright parts hide what is behind them");
        } else {
            warn(pass, fmt::format("Blend {} {} is ignored", excerpt(source), excerpt(target)));
        }
        if (pass.color_mask.find("rgb") == std::string::npos) warn(pass, "ColorMask is ignored");
        if (pass.stencil_test != "always") warn(pass, "Stencil is ignored");
        result_.cull = pass.cull;
    }

    /// Of each line of keywords, the one that is turned on, or else the line's default.
    std::vector<std::string> keywords_for(const Pragmas& pragmas) const {
        std::set<std::string> wanted(shader_.keywords.begin(), shader_.keywords.end());
        for (const Property& property : lab_.properties) {
            const float index =
                property.keywords.size() == 2 && property.value[0] != 0 ? 1 : property.value[0];
            if (index >= 0 && index < float(property.keywords.size()))
                wanted.insert(property.keywords[size_t(index)]);
        }
        std::vector<std::string> defined;
        for (const auto& words : pragmas) {
            const bool feature = words[0].starts_with("shader_feature");
            const bool multiple =
                words[0] == "multi_compile" || words[0].starts_with("multi_compile_local") ||
                words[0] == "multi_compile_fragment" || words[0] == "multi_compile_vertex";
            if ((!feature && !multiple) || words.size() < 2) continue;
            auto chosen = std::find_if(words.begin() + 1, words.end(), [&](const auto& word) {
                return wanted.contains(word) || names_built_in_pipeline(word);
            });
            if (chosen == words.end() && (multiple || words.size() > 2)) chosen = words.begin() + 1;
            if (chosen != words.end() && chosen->find_first_not_of('_') != std::string::npos)
                defined.push_back(*chosen + " 1");
        }
        return defined;
    }

    SurfacePragma read_surface(const Pass& pass, const Words& words, Words& defined) {
        if (words.size() < 3)
            throw Error(fmt::format("{}: #pragma surface needs a function and a lighting model",
                                    pass.place()));
        SurfacePragma pragma{words[1], words[2], {}, {}};

        for (const std::string& option : std::span(words).subspan(3)) {
            const std::string name = option.substr(0, option.find(':')),
                              value = option.substr(option.find(':') + 1);
            if (name == "vertex") pragma.vertex = value;
            if (name == "finalcolor") pragma.final_color = value;
            if (name == "noambient") pragma.ambient = false;

            if (name == "halfasview") pragma.half_as_view = true;
            if (name == "alphatest") result_.alpha_cutoff = lab_.number(value).value_or(0);
            if (name == "tessellate") warn(pass, "tessellation is left out");
            if (name != "alpha" && name != "decal") continue;
            result_.source = BlendFactor::alpha;
            result_.target = value == "add" ? BlendFactor::one : BlendFactor::one_minus_alpha;
            if (pragma.lighting.starts_with("Standard") && name == "alpha" && value != "fade" &&
                value != "blend") {
                defined.emplace_back("MATPREV_PREMULTIPLIED");
            } else if (value == "premul") {
                result_.source = BlendFactor::one;
            }
        }
        return pragma;
    }

    CompiledPass compile_program(const Pass& pass, const std::string& macro) {
        Pragmas pragmas = pragmas_of(pass);
        append(pragmas, included_pragmas(pass.file, pragmas, context_.disk));
        if (find_pragma(pragmas, "hull") != nullptr || find_pragma(pragmas, "domain") != nullptr)
            throw Error(fmt::format("{}: tessellation is not supported", pass.place()));
        if (find_pragma(pragmas, "geometry") != nullptr)
            throw Error(fmt::format("{}: geometry shaders are not supported", pass.place()));

        PassOptions options;
        options.defined = keywords_for(pragmas);
        options.defined.push_back(macro);
        if (shader_.as_openpbr) options.defined.emplace_back("MATPREV_OPENPBR");
        if (shader_.color_space == ColorSpace::gamma)
            options.defined.emplace_back("UNITY_COLORSPACE_GAMMA 1");
        const auto *vertex = find_pragma(pragmas, "vertex"),
                   *fragment = find_pragma(pragmas, "fragment");
        if (!shader_.lighting.empty()) {
            options.surface = {{}, shader_.lighting, {}, {}};
        } else if (const auto* surface = find_pragma(pragmas, "surface")) {
            options.surface = read_surface(pass, *surface, options.defined);
        } else if (vertex != nullptr && fragment != nullptr) {
            options.vertex = (*vertex)[1];
            options.fragment = (*fragment)[1];
        } else {
            throw Error(fmt::format(
                "{}: the program names no functions to run\n  add #pragma surface, or #pragma "
                "vertex and #pragma fragment, each on a line of its own",
                pass.place()));
        }
        result_.is_surface = result_.is_surface || options.surface.has_value();
        return compile_pass(pass.file, pass, options, context_);
    }

    const UserShader& shader_;
    const ShaderLab& lab_;

    const LoadContext& context_;
    CompiledShader result_;
};

}  // namespace

UserShader UserShader::around_lighting(const fs::path& file, const std::string& lighting,
                                       Disk& disk) {
    UserShader shader;
    shader.lab.file = file;
    Pass& pass = shader.lab.passes.emplace_back();
    pass.file = file;
    pass.code = {{read_shader_source(file, disk), 1}};
    shader.lighting = lighting;
    return shader;
}

CompiledShader compile_shader(const UserShader& shader, const LoadContext& context) {
    std::vector<Pass> passes = shader.lab.passes;
    for (Pass& pass : passes) fill_in_states(pass, shader.lab);
    const auto base = std::ranges::max_element(passes, {}, rank);
    if (rank(*base) == 0) {
        throw Error(
            fmt::format("{}: no pass draws the object in forward rendering\n  add one with "
                        "Tags {{ \"LightMode\" = \"ForwardBase\" }}",
                        base->place()));
    }
    const auto add = std::ranges::find(base, passes.end(), "forwardadd", &Pass::light_mode);
    CompiledShader result =
        PassCompiler(shader, context).compile(*base, add != passes.end() ? &*add : nullptr);
    append(result.warnings, shader.lab.warnings);

    for (auto pass = passes.begin(); pass != passes.end(); ++pass) {
        if (pass == base || rank(*pass) == 0) continue;
        // What the base pass paints over, or keeps out by its stencil, shows only around it. So do
        // the back faces of a swollen mesh.
        if ((pass < base && result.target == BlendFactor::zero) ||
            pass->stencil_test == "notequal") {
            pass->cull = "front";
            pass->stencil_test = "always";
        }
        try {
            CompiledShader& further =
                result.further.emplace_back(PassCompiler(shader, context).compile(*pass, nullptr));
            further.is_further = true;
            append(result.warnings, further.warnings);
        } catch (const Error& error) {
            result.warnings.push_back(fmt::format("{}: this pass is left out, because of\n  {}",
                                                  pass->place(), error.what()));
        }
    }
    return result;
}

}  // namespace matprev
