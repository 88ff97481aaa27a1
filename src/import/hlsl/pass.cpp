#include "import/hlsl/pass.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <stand_ins.h>
#include <universal_stand_in.h>

#include <mutex>
#include <set>
#include <sstream>
#include <utility>

#include "base/lists.h"
#include "import/hlsl/compiler.h"
#include "import/hlsl/macro_guard.h"
#include "import/hlsl/spirv.h"
#include "import/unity/project.h"

namespace matprev {
namespace {

constexpr size_t max_include_depth = 32, max_includes = 1000;

const ShaderCompiler& compiler() {
    static const ShaderCompiler* const loaded =
        reinterpret_cast<decltype(&matprev_shader_compiler)>(
            load_module("shader_compiler", "matprev_shader_compiler"))();
    return *loaded;
}

/// The stand-ins are always in place, so including one of Unity's files adds nothing.
bool is_unity_include(const std::string& written) {
    static constexpr std::array<std::string_view, 17> names{"autolight",
                                                            "tessellation",
                                                            "hlslsupport",
                                                            "lighting",
                                                            "unitycg",
                                                            "unityglobalillumination",
                                                            "unityimagebasedlighting",
                                                            "unityinstancing",
                                                            "unitylightingcommon",
                                                            "unitypbslighting",
                                                            "unityshaderutilities",
                                                            "unityshadervariables",
                                                            "unityshadowlibrary",
                                                            "unitystandardbrdf",
                                                            "unitystandardconfig",
                                                            "unitystandardutils",
                                                            "unitymetapass"};
    const fs::path file = lowercase(written);
    return file.extension() == ".cginc" && !file.has_parent_path() &&
           contains(names, file.stem().string());
}

bool is_pipeline_include(const std::string& written) {
    return written.find("com.unity.render-pipelines") != std::string::npos ||
           written.find("com.unity.shadergraph") != std::string::npos;
}

/// glslang knows only the plain directive.
std::string for_preprocessor(std::string text) {
    constexpr std::string_view directive = "include_with_pragmas";
    for (size_t at = 0; (at = text.find(directive, at)) != std::string::npos;)
        text.replace(at, directive.size(), "include");
    return text;
}

/// The files of one pass. The compiler knows them by their index.
class Includes {
public:
    Includes(const fs::path& shader, Disk& disk) : files{"", shader.string()}, disk_(disk) {}

    /// An exception must not pass through the compiler, so the first problem is kept instead.
    IncludedFile find(const std::string& written, const std::string& includer, size_t depth) {
        try {
            if (problem.empty()) return open(written, file_of(includer), depth);
        } catch (const Error& error) {
            problem = error.what();
        }
        return {};
    }

    const std::string& file_of(const std::string& index) const {
        return files[std::strtoul(index.c_str(), nullptr, 10) % files.size()];
    }

    std::vector<std::string> files;
    std::string problem;
    MacroGuard guard;
    bool universal = false;  ///< The stand-in for URP has been included.

    /// Beside the includer, beside the shader, or from the project's folder, as in "Assets/...".
    std::optional<fs::path> locate(const std::string& written, const fs::path& includer) const {
        std::vector<fs::path> folders{includer.parent_path(), fs::path(files[1]).parent_path()};
        if (written.starts_with("Assets") || written.starts_with("Packages")) {
            for (fs::path above = fs::absolute(includer).lexically_normal();
                 above.has_relative_path();)
                folders.push_back(above = above.parent_path());
        }
        for (const fs::path& folder : folders) {
            fs::path file = disk_.resolve(folder, written);
            if (disk_.exists(file) && !disk_.is_folder(file)) return file;
        }
        return find_in_package(written, includer, disk_);
    }

private:
    IncludedFile open(const std::string& written, const fs::path& includer, size_t depth) {
        if (written.find("com.unity.render-pipelines.high-definition") != std::string::npos)
            throw Error(std::string(hdrp_refusal));
        if (is_pipeline_include(written))
            return {"0", std::exchange(universal, true) ? "\n" : universal_stand_in};
        if (depth > max_include_depth) {
            throw Error(
                fmt::format("\"{}\" includes itself, directly or through other files\n"
                            "  guard it with #ifndef, #define and #endif",
                            excerpt(written)));
        }
        if (files.size() > max_includes)
            throw Error(fmt::format("more than {} files are included", max_includes));
        const auto file = locate(written, includer);
        if (!file && is_unity_include(written)) return {"0", "\n"};
        if (!file && written == "UnityUI.cginc")
            throw Error("this shader is meant for the interface, not for objects");
        if (!file) {
            throw Error(fmt::format("cannot find the include \"{}\"\n  its path is relative to {}",
                                    excerpt(written), includer.string()));
        }
        std::string text = for_preprocessor(read_shader_source(*file, disk_)) + "\n";
        require_ascii(text, file->string(), 1);
        if (const size_t once = text.find("#pragma once"); once != std::string::npos) {
            text.erase(once, std::string_view("#pragma once").size());
            if (!once_.insert(fs::canonical(*file)).second) return {"0", "\n"};
        }
        at_place(file->string(), [&] { guard.add(text); });
        files.push_back(file->lexically_normal().string());
        return {std::to_string(files.size() - 1), text};
    }

    Disk& disk_;
    std::set<fs::path> once_;
};

/// The first error of a log, whose line reads "ERROR: file:line: message".
struct LoggedError {
    explicit LoggedError(const std::string& log) : message(log.substr(0, log.find('\n'))) {
        const size_t start = log.find("ERROR: ");
        if (start == std::string::npos) return;
        if (log.find("Recursion detected") != std::string::npos)
            message = "a function calls itself, which HLSL forbids";
        std::istringstream text(log.substr(start + 7));
        if (!(std::getline(text, file, ':') >> line)) return;
        std::getline(text.ignore(2), message);
        if (message.starts_with("'' : ")) message.erase(0, 5);
        message.erase(message.find_last_not_of(' ') + 1);
        for (size_t at = 0; (at = message.find("matprev_")) != std::string::npos;)
            message.erase(at, 8);
        // The parser says "'x' : Expected".
        if (const size_t end = message.find(" : Expected"); end != std::string::npos)
            message = fmt::format("syntax error: expected {}", message.substr(0, end));
    }

    std::string file, message;
    size_t line = 0;
};

TranslationUnit preprocess(const fs::path& file, const Pass& pass, const PassOptions& options,
                           const LoadContext& context) {
    std::string source;
    for (const std::string& macro : options.defined) source += fmt::format("#define {}\n", macro);
    source += stand_ins;
    for (const CodeBlock& block : pass.code) {
        require_ascii(block.text, file.string(), block.line);
        source += fmt::format("#line {} \"1\"\n{}\n", block.line, for_preprocessor(block.text));
    }
    Includes includes(file, context.disk);
    at_place(file.string(), [&] { includes.guard.add(source); });
    const Compiled result =
        compiler().preprocess(source, std::bind_front(&Includes::find, &includes));
    if (result.succeeded && includes.problem.empty()) return {result.text, includes.files};
    const LoggedError error(result.log);
    const std::string& name = includes.file_of(error.file);
    throw Error(fmt::format("{}:{}: {}", name.empty() ? file.string() : name, error.line,
                            includes.problem.empty() ? error.message : includes.problem));
}

std::shared_ptr<const Spirv> compile(const TranslationUnit& unit, const std::string& text,
                                     const std::string& place) {
    Compiled result = compiler().compile(text);
    if (!result.succeeded && !result.spirv.empty()) {
        throw Error(fmt::format(
            "{}: the HLSL compiler cannot translate this program\n  look for an operation on "
            "mismatched types ({})",
            place, result.log.substr(0, result.log.find('\n'))));
    }
    if (!result.succeeded) {
        const LoggedError error(result.log);
        const std::string line = unit.place_of(error.line);
        if (error.line == 0) throw Error(fmt::format("{}: {}", place, error.message));
        throw Error(line.empty()
                        ? fmt::format("{}: cannot call the program's functions as Unity does: {}",
                                      place, error.message)
                        : fmt::format("{}: {}", line, error.message));
    }
    return at_place(place, [&] { return std::make_shared<const Spirv>(std::move(result.spirv)); });
}

CompiledPass translate(const fs::path& file, const Pass& pass, const PassOptions& options,
                       const LoadContext& context) {
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    const TranslationUnit unit = preprocess(file, pass, options, context);
    const std::string place = pass.place();
    const Harness harness = at_place(place, [&] {
        return options.surface ? surface_harness(unit, *options.surface)
                               : fragment_harness(unit, options.vertex, options.fragment);
    });
    CompiledPass result{compile(unit, unit.text() + harness.text, place), harness, unit.uniforms,
                        unit.text().size()};
    append(result.uniforms, harness.uniforms);
    return result;
}

}  // namespace

Pragmas pragmas_of(const Pass& pass) {
    Pragmas pragmas;
    for (const CodeBlock& block : pass.code) {
        const std::vector<Token> tokens = tokenize(block.text);
        for (size_t i = 0; i + 2 < tokens.size(); ++i) {
            if (tokens[i + 1].text == "include_with_pragmas")
                pragmas.push_back({tokens[i + 1].text, tokens[i + 2].content()});
            if (tokens[i].text != "#" || tokens[i + 1].text != "pragma") continue;
            std::vector<std::string> words{tokens[i + 2].text};
            for (size_t k = i + 3; k < tokens.size() && tokens[k].line == tokens[i].line; ++k) {
                if (tokens[k].text == ":" || words.back().ends_with(':')) {
                    words.back() += tokens[k].text;
                } else if (tokens[k].is_word()) {
                    words.push_back(tokens[k].text);
                }
            }
            pragmas.push_back(std::move(words));
        }
    }
    return pragmas;
}

Pragmas included_pragmas(const fs::path& file, const Pragmas& pragmas, Disk& disk) {
    Pass included;
    for (const Words& words : pragmas) {
        if (words[0] != "include_with_pragmas" || is_pipeline_include(words.back())) continue;
        if (const auto found = Includes(file, disk).locate(words.back(), file))
            included.code.push_back({read_shader_source(*found, disk), 1});
    }
    return pragmas_of(included);
}

CompiledPass compile_pass(const fs::path& file, const Pass& pass, const PassOptions& options,
                          const LoadContext& context) {
    // The other options follow from the code.
    std::string key =
        fmt::format("pass of {} with {} lit by {}", file.string(), fmt::join(options.defined, ","),
                    options.surface ? options.surface->lighting : "");
    for (const CodeBlock& block : pass.code) key += fmt::format("\n{} {}", block.line, block.text);
    return *context.cache.get(key, context.disk, [&](Disk& disk) {
        return translate(file, pass, options,
                         {context.models, disk, context.cache, context.warnings});
    });
}

}  // namespace matprev
