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

class PassChooser {
public:
    PassChooser(const UserShader& shader, const LoadContext& context)
        : shader_(shader), lab_(shader.lab), context_(context) {
        result_.warnings = lab_.warnings;
    }

    CompiledShader compile() {
        const Pass& base = *std::ranges::max_element(lab_.passes, {},
                                                     [&](const Pass& pass) { return rank(pass); });
        result_.place = place_of(base);
        if (rank(base) == 0) {
            throw Error(
                fmt::format("{}: no pass draws the object in forward rendering\n  add one with "
                            "Tags {{ \"LightMode\" = \"ForwardBase\" }}",
                            result_.place));
        }
        read_states(base);
        result_.universal = base.light_mode.starts_with("universal");
        result_.base = compile(base, "UNITY_PASS_FORWARDBASE");
        for (const Pass& pass : lab_.passes) {
            if (pass.light_mode == "forwardadd" && !result_.is_surface && !result_.add) {
                result_.add = compile(pass, "UNITY_PASS_FORWARDADD");
            } else if (&pass != &base && rank(pass) > 0 && !take_as_outline(pass)) {
                warn(pass, fmt::format("this pass is not drawn; only the one at line {} is",
                                       base.line()));
            }
        }
        return std::move(result_);
    }

private:
    /// The material shows without its outline, so one that cannot be compiled is only reported.
    bool take_as_outline(const Pass& pass) {
        if (result_.outline || cull_of(pass) != "front" ||
            find_pragma(pragmas_of(pass), "surface") != nullptr)
            return false;
        try {
            result_.outline = compile(pass, "UNITY_PASS_FORWARDBASE");
        } catch (const Error&) {
            return false;
        }
        result_.outline_place = place_of(pass);
        return true;
    }

    std::string place_of(const Pass& pass) const {
        return fmt::format("{}:{}", lab_.file.string(), pass.line());
    }

    void warn(const Pass& pass, std::string_view message) {
        result_.warnings.push_back(fmt::format("{}: {}", place_of(pass), message));
    }

    std::optional<float> number_of(std::string_view property) const {
        const auto found = std::ranges::find(lab_.properties, property, &Property::name);
        return found != lab_.properties.end() ? std::optional(found->value[0]) : std::nullopt;
    }

    /// A state written as `[_Property]` is an index into `names`, as in Unity's enumerations.
    std::string state(const std::string& written, std::initializer_list<std::string_view> names,
                      std::string_view fallback) const {
        if (!written.starts_with('[')) return written;
        const float index = number_of(written.substr(1, written.size() - 2)).value_or(-1);
        return std::string(index >= 0 && index < float(names.size()) ? names.begin()[size_t(index)]
                                                                     : fallback);
    }

    std::string cull_of(const Pass& pass) const {
        return state(pass.cull, {"off", "front", "back"}, "back");
    }

    /// How likely a pass is to be the one that shows the material. 0 if it draws no colour.
    int rank(const Pass& pass) const {
        static const std::set<std::string> drawn{"",
                                                 "always",
                                                 "forwardbase",
                                                 "vertex",
                                                 "universalforward",
                                                 "universalforwardonly",
                                                 "lightweightforward",
                                                 "srpdefaultunlit"};
        if (!drawn.contains(pass.light_mode) || pass.color_mask == "0" || pass.color_mask == "a")
            return 0;
        const bool lit = pass.light_mode.find("forward") != std::string::npos ||
                         find_pragma(pragmas_of(pass), "surface") != nullptr;
        // Passes for back faces draw outlines, or the far side of something transparent.
        return 1 + (cull_of(pass) == "front" ? 0 : 4) + (lit ? 2 : 0) +
               (pass.target_factor == "zero" ? 1 : 0);
    }

    void read_states(const Pass& pass) {
        const auto factor = [&](const std::string& written, std::string_view fallback) {
            return state(written,
                         {"zero", "one", "dstcolor", "srccolor", "oneminusdstcolor", "srcalpha",
                          "oneminussrccolor", "dstalpha", "oneminusdstalpha", "srcalphasaturate",
                          "oneminussrcalpha"},
                         fallback);
        };
        static const std::map<std::string, BlendFactor> factors{
            {"zero", BlendFactor::zero},
            {"one", BlendFactor::one},
            {"srcalpha", BlendFactor::alpha},
            {"oneminussrcalpha", BlendFactor::one_minus_alpha}};
        std::string source = factor(pass.source_factor, "one"),
                    target = factor(pass.target_factor, "zero");
        // These two are soft additive blends.
        if (source == "oneminusdstcolor" && target == "one") source = "one";
        if (target == "oneminussrccolor") target = "one";
        if (factors.contains(source) && factors.contains(target)) {
            result_.source = factors.at(source);
            result_.target = factors.at(target);
            if (target == "one")
                warn(pass,
                     "additive blending is approximated: bright parts hide what is behind them");
        } else {
            warn(pass, fmt::format("Blend {} {} is ignored", excerpt(source), excerpt(target)));
        }
        if (pass.color_mask.find("rgb") == std::string::npos && !pass.color_mask.starts_with('['))
            warn(pass, "ColorMask is ignored");
        const std::string stencil =
            state(pass.stencil_test,
                  {"always", "never", "less", "equal", "lequal", "greater", "notequal", "gequal"},
                  "always");
        if (stencil != "always") warn(pass, "Stencil is ignored");
        result_.cull = cull_of(pass);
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

    SurfacePragma read_surface(const Pass& pass, const std::vector<std::string>& words) {
        if (words.size() < 3)
            throw Error(fmt::format("{}: #pragma surface needs a function and a lighting model",
                                    place_of(pass)));
        SurfacePragma pragma{words[1], words[2], {}, {}};

        for (const std::string& option : std::span(words).subspan(3)) {
            const std::string name = option.substr(0, option.find(':')),
                              value = option.substr(option.find(':') + 1);
            if (name == "vertex") pragma.vertex = value;
            if (name == "finalcolor") pragma.final_color = value;
            if (name == "noambient") pragma.ambient = false;

            if (name == "halfasview") pragma.half_as_view = true;
            if (name == "alphatest") result_.alpha_cutoff = number_of(value).value_or(0);
            if (name == "tessellate") warn(pass, "tessellation is left out");
            if (name != "alpha" && name != "decal") continue;
            result_.source = BlendFactor::alpha;
            result_.target = value == "add" ? BlendFactor::one : BlendFactor::one_minus_alpha;
            if (pragma.lighting.starts_with("Standard") && value != "fade" && value != "blend") {
                warn(pass, "reflections fade with alpha, as with alpha:fade");
            } else if (value == "premul") {
                result_.source = BlendFactor::one;
            }
        }
        return pragma;
    }

    CompiledPass compile(const Pass& pass, const std::string& macro) {
        Pragmas pragmas = pragmas_of(pass);
        append(pragmas, included_pragmas(lab_.file, pragmas, context_.disk));
        if (find_pragma(pragmas, "hull") != nullptr || find_pragma(pragmas, "domain") != nullptr)
            throw Error(fmt::format("{}: tessellation is not supported", place_of(pass)));
        if (find_pragma(pragmas, "geometry") != nullptr)
            throw Error(fmt::format("{}: geometry shaders are not supported", place_of(pass)));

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
            options.surface = read_surface(pass, *surface);
        } else if (vertex != nullptr && fragment != nullptr) {
            options.vertex = (*vertex)[1];
            options.fragment = (*fragment)[1];
        } else {
            throw Error(fmt::format(
                "{}: the program names no functions to run\n  add #pragma surface, or #pragma "
                "vertex and #pragma fragment, each on a line of its own",
                place_of(pass)));
        }
        result_.is_surface = result_.is_surface || options.surface.has_value();
        return compile_pass(lab_.file, pass, options, context_);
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
    shader.lab.passes.emplace_back().code = {{read_shader_source(file, disk), 1}};
    shader.lighting = lighting;
    return shader;
}

CompiledShader compile_shader(const UserShader& shader, const LoadContext& context) {
    return PassChooser(shader, context).compile();
}

}  // namespace matprev
