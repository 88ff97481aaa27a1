#include "import/hlsl/compiler.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <deque>
#include <spirv-tools/libspirv.hpp>
#include <sstream>

namespace matprev {
namespace {

constexpr auto messages = EShMessages(EShMsgReadHlsl | EShMsgSpvRules | EShMsgVulkanRules);
constexpr int version = 100;

class Includer : public glslang::TShader::Includer {
public:
    explicit Includer(const FindInclude& find) : find_(find) {}

    IncludeResult* includeSystem(const char* written, const char* includer, size_t depth) override {
        const IncludedFile& file = files_.emplace_back(find_(written, includer, depth));
        return &results_.emplace_back(file.name, file.text.data(), file.text.size(), nullptr);
    }

    void releaseInclude(IncludeResult* /*result*/) override {}

private:
    const FindInclude& find_;
    std::deque<IncludedFile> files_;
    std::deque<IncludeResult> results_;
};

class HlslShader : public glslang::TShader {
public:
    explicit HlslShader(const std::string& source)
        : TShader(EShLangFragment), text_(source.c_str()) {
        setStrings(&text_, 1);
        setEntryPoint("matprev_main");
        setEnvInput(glslang::EShSourceHlsl, EShLangFragment, glslang::EShClientVulkan, version);
        setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
        setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    }

private:
    const char* text_;
};

Compiled preprocess(const std::string& source, const FindInclude& find) {
    HlslShader shader(source);
    Includer includer(find);
    Compiled result;
    constexpr auto all_errors = EShMessages(messages | EShMsgCascadingErrors);  // NOLINT: flags.
    shader.preprocess(GetDefaultResources(), version, ENoProfile, false, false, all_errors,
                      &result.text, includer);
    // Direct3D's compiler lets a macro be defined again.
    std::istringstream log(shader.getInfoLog());
    for (std::string line; std::getline(log, line);) {
        if (line.starts_with("ERROR") && line.find("Macro redefined") == std::string::npos &&
            line.find("compilation errors") == std::string::npos) {
            result.log += line + "\n";
        }
    }
    result.succeeded = result.log.empty();
    return result;
}

void validate(Compiled& result) {
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_0);
    tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                 const char* message) { result.log = message; });
    spvtools::ValidatorOptions options;
    options.SetBeforeHlslLegalization(true);
    options.SetSkipBlockLayout(true);
    result.succeeded = tools.Validate(result.spirv.data(), result.spirv.size(), options);
}

Compiled compile(const std::string& source) {
    HlslShader shader(source);
    glslang::TProgram program;
    program.addShader(&shader);
    Compiled result;
    if (!shader.parse(GetDefaultResources(), version, false, messages)) {
        result.log = shader.getInfoLog();
    } else if (!program.link(messages)) {
        result.log = program.getInfoLog();
    } else {
        glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), result.spirv);
        validate(result);
    }
    return result;
}

}  // namespace
}  // namespace matprev

const matprev::ShaderCompiler* matprev_shader_compiler() {
    static constexpr matprev::ShaderCompiler compiler{matprev::preprocess, matprev::compile};
    glslang::InitializeProcess();
    return &compiler;
}
