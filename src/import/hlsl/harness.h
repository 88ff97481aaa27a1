#pragma once

#include "import/hlsl/translation_unit.h"

// The code that Unity's pipeline puts around a shader: it feeds the user's functions from the
// stand-ins' `matprev_` variables, and leaves the results in them.
namespace matprev {

/// Under this prefix, a lone lighting function's surface gets its members from globals.
inline constexpr std::string_view surface_prefix = "matprev_surface_";

struct Harness {
    std::string text;  ///< It defines `matprev_main`.
    bool has_vertex_stage = false;
    bool reads_facing = false;
    bool standard = false;  ///< It sets OpenPBR's parameters, and outputs only emission and alpha.
    std::vector<Uniform> uniforms;  ///< Those that it adds.
};

/// The words of `#pragma surface`.
struct SurfacePragma {
    std::string surface;  ///< Empty for a lone lighting function.
    std::string lighting, vertex, final_color;
    bool ambient = true, half_as_view = false;
};

/// Errors name no place.
Harness surface_harness(const TranslationUnit& unit, const SurfacePragma& pragma);
Harness fragment_harness(const TranslationUnit& unit, const std::string& vertex,
                         const std::string& fragment);

}  // namespace matprev
