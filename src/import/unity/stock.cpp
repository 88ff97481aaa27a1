#include "import/unity/stock.h"

#include <fmt/format.h>
#include <stock_hdrp_lit.h>
#include <stock_legacy.h>
#include <stock_simple_lit.h>
#include <stock_standard.h>
#include <stock_universal_lit.h>
#include <stock_unlit.h>

#include <algorithm>
#include <sstream>

#include "import/hlsl/source.h"

namespace matprev {
namespace {

struct StockShader {
    std::string_view id;  ///< The fileID of a built-in shader, or the GUID of a package's.
    std::string_view name;
    const char* source;
    std::string_view macros{};    ///< They choose among the stand-in's features.
    std::string_view left_out{};  ///< What the stand-in lacks.
};

constexpr std::string_view tessellation = "displacement by tessellation";
constexpr std::string_view layers = "every layer but the first";

// clang-format off
constexpr auto stock_shaders = std::to_array<StockShader>({
    {"46", "Standard", stock_standard},
    {"45", "Standard (Specular setup)", stock_standard, "SPECULAR_SETUP"},
    {"47", "Autodesk Interactive", stock_standard, "ROUGHNESS_SETUP"},
    {"210", "Particles/Standard Surface", stock_standard, "PARTICLES"},

    {"1", "Legacy Shaders/Diffuse Fast", stock_legacy},
    {"2", "Legacy Shaders/Bumped Diffuse", stock_legacy, "BUMPED"},
    {"3", "Legacy Shaders/Specular", stock_legacy, "SPECULAR"},
    {"4", "Legacy Shaders/Bumped Specular", stock_legacy, "BUMPED SPECULAR"},
    {"5", "Legacy Shaders/Diffuse Detail", stock_legacy, "DETAIL"},
    {"6", "Legacy Shaders/VertexLit", stock_legacy, "VERTEX_LIT"},
    {"7", "Legacy Shaders/Diffuse", stock_legacy},
    {"8", "Legacy Shaders/Parallax Diffuse", stock_legacy, "BUMPED PARALLAX"},
    {"9", "Legacy Shaders/Parallax Specular", stock_legacy, "BUMPED PARALLAX SPECULAR"},
    {"10", "Legacy Shaders/Self-Illumin/Diffuse", stock_legacy, "GLOWING"},
    {"11", "Legacy Shaders/Self-Illumin/Bumped Diffuse", stock_legacy, "GLOWING BUMPED"},
    {"12", "Legacy Shaders/Self-Illumin/Specular", stock_legacy, "GLOWING SPECULAR"},
    {"13", "Legacy Shaders/Self-Illumin/Bumped Specular", stock_legacy, "GLOWING BUMPED SPECULAR"},
    {"14", "Legacy Shaders/Self-Illumin/VertexLit", stock_legacy, "GLOWING"},
    {"15", "Legacy Shaders/Self-Illumin/Parallax Diffuse", stock_legacy, "GLOWING BUMPED PARALLAX"},
    {"16", "Legacy Shaders/Self-Illumin/Parallax Specular", stock_legacy, "GLOWING BUMPED PARALLAX SPECULAR"},
    {"20", "Legacy Shaders/Reflective/Diffuse", stock_legacy, "REFLECTIVE"},
    {"21", "Legacy Shaders/Reflective/Bumped Diffuse", stock_legacy, "REFLECTIVE BUMPED"},
    {"22", "Legacy Shaders/Reflective/Specular", stock_legacy, "REFLECTIVE SPECULAR"},
    {"23", "Legacy Shaders/Reflective/Bumped Specular", stock_legacy, "REFLECTIVE BUMPED SPECULAR"},
    {"24", "Legacy Shaders/Reflective/VertexLit", stock_legacy, "REFLECTIVE"},
    {"26", "Legacy Shaders/Reflective/Bumped VertexLit", stock_legacy, "REFLECTIVE BUMPED"},
    {"27", "Legacy Shaders/Reflective/Parallax Diffuse", stock_legacy, "REFLECTIVE BUMPED PARALLAX"},
    {"28", "Legacy Shaders/Reflective/Parallax Specular", stock_legacy, "REFLECTIVE BUMPED PARALLAX SPECULAR"},
    {"30", "Legacy Shaders/Transparent/Diffuse", stock_legacy, "TRANSPARENT"},
    {"31", "Legacy Shaders/Transparent/Bumped Diffuse", stock_legacy, "TRANSPARENT BUMPED"},
    {"32", "Legacy Shaders/Transparent/Specular", stock_legacy, "TRANSPARENT SPECULAR"},
    {"33", "Legacy Shaders/Transparent/Bumped Specular", stock_legacy, "TRANSPARENT BUMPED SPECULAR"},
    {"34", "Legacy Shaders/Transparent/VertexLit", stock_legacy, "TRANSPARENT VERTEX_LIT"},
    {"35", "Legacy Shaders/Transparent/Parallax Diffuse", stock_legacy, "TRANSPARENT BUMPED PARALLAX"},
    {"36", "Legacy Shaders/Transparent/Parallax Specular", stock_legacy, "TRANSPARENT BUMPED PARALLAX SPECULAR"},
    {"50", "Legacy Shaders/Transparent/Cutout/VertexLit", stock_legacy, "CUTOUT VERTEX_LIT"},
    {"51", "Legacy Shaders/Transparent/Cutout/Diffuse", stock_legacy, "CUTOUT"},
    {"52", "Legacy Shaders/Transparent/Cutout/Bumped Diffuse", stock_legacy, "CUTOUT BUMPED"},
    {"53", "Legacy Shaders/Transparent/Cutout/Specular", stock_legacy, "CUTOUT SPECULAR"},
    {"54", "Legacy Shaders/Transparent/Cutout/Bumped Specular", stock_legacy, "CUTOUT BUMPED SPECULAR"},
    {"100", "Legacy Shaders/Decal", stock_legacy, "DECAL"},
    {"10701", "Mobile/VertexLit", stock_legacy, "UNTINTED"},
    {"10703", "Mobile/Diffuse", stock_legacy, "UNTINTED"},
    {"10704", "Mobile/Bumped Diffuse", stock_legacy, "UNTINTED BUMPED"},
    {"10705", "Mobile/Bumped Specular", stock_legacy, "UNTINTED BUMPED SPECULAR"},
    {"10706", "Mobile/Bumped Specular (1 Directional Light)", stock_legacy, "UNTINTED BUMPED SPECULAR"},
    {"10707", "Mobile/VertexLit (Only Directional Lights)", stock_legacy, "UNTINTED"},
    {"10800", "Sprites/Diffuse", stock_legacy, "TRANSPARENT"},
    {"10509", "Nature/Tree Soft Occlusion Bark", stock_legacy},
    {"10511", "Nature/Tree Soft Occlusion Leaves", stock_legacy, "CUTOUT"},
    {"10600", "Nature/Tree Creator Bark", stock_legacy, "BUMPED"},
    {"10601", "Nature/Tree Creator Leaves", stock_legacy, "BUMPED CUTOUT", "translucency"},
    {"14000", "Nature/SpeedTree", stock_legacy, "BUMPED SPEEDTREE"},
    {"14001", "Nature/SpeedTree Billboard", stock_legacy, "BUMPED CUTOUT"},
    {"14002", "Nature/SpeedTree8", stock_legacy, "BUMPED CUTOUT", "gloss, with translucency,"},
    {"0f4122b9a743b744abe2fb6a0a88868b", "Universal Render Pipeline/Nature/SpeedTree7", stock_legacy, "BUMPED SPEEDTREE"},
    {"5ec81c81908db34429b4f6ddecadd3bd", "Universal Render Pipeline/Nature/SpeedTree7 Billboard", stock_legacy, "BUMPED CUTOUT"},

    {"10755", "Unlit/Color", stock_unlit, "TINTED UNTEXTURED"},
    {"10752", "Unlit/Texture", stock_unlit},
    {"10708", "Mobile/Unlit (Supports Lightmap)", stock_unlit},
    {"10750", "Unlit/Transparent", stock_unlit, "BLENDED"},
    {"10751", "Unlit/Transparent Cutout", stock_unlit, "CUTOUT"},
    {"10512", "Legacy Shaders/Transparent/Cutout/Soft Edge Unlit", stock_unlit, "TINTED CUTOUT"},
    {"10753", "Sprites/Default", stock_unlit, "TINTED BLENDED PARTICLES"},
    {"200", "Legacy Shaders/Particles/Additive", stock_unlit, "DOUBLED ADDITIVE PARTICLES"},
    {"202", "Legacy Shaders/Particles/Additive (Soft)", stock_unlit, "ADDITIVE PARTICLES"},
    {"203", "Legacy Shaders/Particles/Alpha Blended", stock_unlit, "DOUBLED BLENDED PARTICLES"},
    {"207", "Legacy Shaders/Particles/Alpha Blended Premultiply", stock_unlit, "PREMULTIPLIED PARTICLES"},
    {"205", "Legacy Shaders/Particles/Multiply", stock_unlit, "MULTIPLYING PARTICLES", "the tint of what is behind"},
    {"208", "Legacy Shaders/Particles/VertexLit Blended", stock_legacy, "TRANSPARENT UNTINTED"},
    {"211", "Particles/Standard Unlit", stock_unlit, "TINTED BY_MODE PARTICLES"},
    {"10720", "Mobile/Particles/Additive", stock_unlit, "ADDITIVE PARTICLES"},
    {"10721", "Mobile/Particles/Alpha Blended", stock_unlit, "BLENDED PARTICLES"},
    {"10722", "Mobile/Particles/VertexLit Blended", stock_legacy, "TRANSPARENT UNTINTED"},
    {"10723", "Mobile/Particles/Multiply", stock_unlit, "MULTIPLYING PARTICLES", "the tint of what is behind"},
    {"650dd9526735d5b46b79224bc6e94025", "Universal Render Pipeline/Unlit", stock_unlit, "UNIVERSAL"},
    {"0406db5a14f94604a8c57ccfbc9f3b46", "Universal Render Pipeline/Particles/Unlit", stock_unlit, "UNIVERSAL PARTICLES"},
    {"c4edd00ff2db5b24391a4fcb1762e459", "HDRP/Unlit", stock_unlit, "HDRP"},

    {"933532a4fcc9baf4fa0491de14d08ed7", "Universal Render Pipeline/Lit", stock_universal_lit},
    {"ee7e4c9a5f6364b688a332c67fc32cca", "Universal Render Pipeline/Complex Lit", stock_universal_lit, "COATED"},
    {"b7839dad95683814aa64166edc107ae2", "Universal Render Pipeline/Particles/Lit", stock_universal_lit},
    {"8d2bb70cbf9db8d4da26e15b26e74248", "Universal Render Pipeline/Simple Lit", stock_simple_lit},
    {"8516d7a69675844a7a0b7095af7c46af", "Universal Render Pipeline/Particles/Simple Lit", stock_simple_lit},
    {"0ca6dca7396eb48e5849247ffd444914", "Universal Render Pipeline/Baked Lit", stock_simple_lit, "BAKED"},

    {"6e4ae4064600d784cac1e41a9e6f2e59", "HDRP/Lit", stock_hdrp_lit},
    {"756bac9090102564582875f4c7e30202", "HDRP/LitTessellation", stock_hdrp_lit, "", tessellation},
    {"81d02e8644315b742b154842a3a2f98c", "HDRP/LayeredLit", stock_hdrp_lit, "", layers},
    {"eab0538d9d5746246806a9611c04ac4d", "HDRP/LayeredLitTessellation", stock_hdrp_lit, "", layers},
    {"1d64af84bdc970c4fae0c1e06dd95b73", "HDRP/Decal", stock_hdrp_lit, "DECAL"},
});
// clang-format on

struct OtherShader {
    std::string_view id, name, purpose;
};

constexpr std::string_view sky = "the sky", interface = "the interface", terrain = "terrain";

constexpr auto other_shaders = std::to_array<OtherShader>({
    {"101", "FX/Flare", "lens flares"},
    {"103", "Skybox/Cubemap", sky},
    {"104", "Skybox/6 Sided", sky},
    {"106", "Skybox/Procedural", sky},
    {"108", "Skybox/Panoramic", sky},
    {"10700", "Mobile/Skybox", sky},
    {"10101", "GUI/Text Shader", interface},
    {"10760", "UI/Unlit/Transparent", interface},
    {"10770", "UI/Default", interface},
    {"10782", "UI/Default Font", interface},
    {"10505", "Nature/Terrain/Diffuse", terrain},
    {"10620", "Nature/Terrain/Specular", terrain},
    {"10623", "Nature/Terrain/Standard", terrain},
    {"69c1f799e772cb6438f56c23efccb782", "Universal Render Pipeline/Terrain/Lit", terrain},
    {"eb607f5e8fc16e140b732f33d26c8c31", "HDRP/TerrainLit", terrain},
});

}  // namespace

NotForObjects::NotForObjects(const fs::path& file, std::string_view shader,
                             std::string_view purpose)
    : Error(
          fmt::format("{}: {} is meant for {}, not for objects", file.string(), shader, purpose)) {}

std::optional<std::string> stock_shader_name(const AssetReference& reference,
                                             const fs::path& material) {
    const std::string& id = reference.built_in() ? reference.file_id : reference.guid;
    if (const auto* other = std::ranges::find(other_shaders, id, &OtherShader::id);
        other != other_shaders.end())
        throw NotForObjects(material, other->name, other->purpose);
    const auto* found = std::ranges::find(stock_shaders, id, &StockShader::id);
    return found != stock_shaders.end() ? std::optional(std::string(found->name)) : std::nullopt;
}

std::vector<std::string_view> stock_shader_names() {
    std::vector<std::string_view> names(stock_shaders.size());
    std::ranges::transform(stock_shaders, names.begin(), &StockShader::name);
    return names;
}

ShaderLab read_stock_shader(std::string_view name) {
    const StockShader& stock = *std::ranges::find(stock_shaders, name, &StockShader::name);
    ShaderLab lab = parse_shaderlab(clean_shader_source(stock.source), name);
    lab.generated = true;
    std::istringstream macros{std::string(stock.macros)};
    std::vector<CodeBlock>& code = lab.passes.front().code;
    for (std::string macro; macros >> macro;)
        code.insert(code.begin(), {fmt::format("#define {} 1", macro), 1});
    if (!stock.left_out.empty())
        lab.warnings.push_back(fmt::format("{}: {} is left out", name, stock.left_out));
    return lab;
}

}  // namespace matprev
