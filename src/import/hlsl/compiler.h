#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// All that the rest of the program knows of the HLSL front end. It is a module of its own, loaded
// when the first shader is.
namespace matprev {

/// `name` is what `#line` directives and messages call the file.
struct IncludedFile {
    std::string name, text;
};

/// Finds the file that `includer` names, `depth` includes down. No name means that there is none.
using FindInclude = std::function<IncludedFile(const std::string& written,
                                               const std::string& includer, size_t depth)>;

struct Compiled {
    bool succeeded = false;
    std::string log;
    std::string text;             ///< From `preprocess`.
    std::vector<uint32_t> spirv;  ///< From `compile`; it has been validated.
};

struct ShaderCompiler {
    Compiled (*preprocess)(const std::string& source, const FindInclude& find);
    /// The entry point is `void matprev_main()`.
    Compiled (*compile)(const std::string& source);
};

}  // namespace matprev

extern "C" [[gnu::visibility("default")]] const matprev::ShaderCompiler* matprev_shader_compiler();
