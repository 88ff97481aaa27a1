#include "import/hlsl/fixed_function.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"

namespace matprev {

size_t FixedFunction::read(std::span<const Token> tokens) {
    rest_ = tokens;
    if (accept("color")) {
        settings_ += fmt::format("color = {};", value());
    } else if (accept("lighting")) {
        settings_ += fmt::format("is_lit = {};", lowercase(next()) != "off");
    } else if (accept("colormaterial")) {
        settings_ += lowercase(next()) == "emission" ? "emission = v.color;"
                                                     : "ambient = diffuse = v.color;";
    } else if (accept("material")) {
        read_material();
    } else if (accept("settexture")) {
        read_texture();
    } else if (accept("alphatest")) {
        read_alpha_test();
    }
    return tokens.size() - rest_.size();
}

std::string FixedFunction::next() {
    if (rest_.empty()) return {};
    const Token& token = rest_.front();
    rest_ = rest_.subspan(1);
    return token.text;
}

bool FixedFunction::accept(std::string_view word) {
    const bool found = !rest_.empty() && lowercase(rest_.front().text) == word;
    if (found) next();
    return found;
}

/// `[_Property]`, `(r, g, b, a)` or a number.
std::string FixedFunction::value() {
    if (accept("[")) {
        const std::string name = next();
        accept("]");
        uniforms_ += fmt::format("float4 {};", name);
        return name;
    }
    if (!accept("(")) return fmt::format("((float4){})", next());
    std::string numbers;
    while (!rest_.empty() && !accept(")")) numbers += next();
    return fmt::format("matprev_fixed_color({})", numbers);
}

void FixedFunction::read_material() {
    accept("{");
    while (!rest_.empty() && !accept("}")) {
        const std::string member = lowercase(next());
        settings_ += fmt::format("{} = {};", member, value());
    }
}

std::string FixedFunction::source() {
    const bool inverted = accept("one") && accept("-");
    const std::string name = lowercase(next());
    return fmt::format("({}from_{}{})", inverted ? "1 - " : "", name,
                       accept("alpha") ? ".aaaa" : "");
}

std::string FixedFunction::combination() {
    std::string text = source();
    if (accept("lerp") && accept("(")) {
        const std::string share = source();
        accept(")");
        text = fmt::format("lerp({}, {}, {}.a)", source(), text, share);
    }
    if (accept("*")) text += " * " + source();
    if (accept("+")) text += accept("-") ? " - 0.5 + " + source() : " + " + source();
    if (accept("-")) text += " - " + source();
    if (accept("double")) return fmt::format("2 * ({})", text);
    return fmt::format("{} * ({})", accept("quad") ? 4 : 1, text);
}

void FixedFunction::read_texture() {
    accept("[");
    const std::string name = next();
    accept("]");
    uniforms_ += fmt::format("sampler2D {0}; float4 {0}_ST;", name);
    stages_ += fmt::format("from_texture = tex2D({0}, TRANSFORM_TEX(i.uv, {0}));", name);
    std::string color = "from_texture * from_previous", alpha = color;
    for (const bool has_block = accept("{"); has_block && !rest_.empty() && !accept("}");) {
        const std::string word = lowercase(next());
        if (word == "constantcolor") stages_ += fmt::format("from_constant = {};", value());
        if (word != "combine") continue;
        alpha = color = combination();
        if (accept(",")) alpha = combination();
    }
    stages_ += fmt::format("from_previous = float4(({}).rgb, ({}).a);", color, alpha);
}

void FixedFunction::read_alpha_test() {
    static const std::map<std::string, std::string_view> comparisons{
        {"greater", ">"}, {"gequal", ">="}, {"less", "<"},
        {"lequal", "<="}, {"equal", "=="},  {"notequal", "!="}};
    const auto found = comparisons.find(lowercase(next()));
    alpha_test_ =
        found == comparisons.end()
            ? ""
            : fmt::format("if (!(from_previous.a {} {}.x)) discard;", found->second, value());
}

/// Light counts half, as these shaders combine it with DOUBLE.
std::string FixedFunction::program() const {
    return fmt::format(R"(#pragma vertex vert
#pragma fragment frag
{}
struct Varyings {{ float4 position : SV_Position; float2 uv : TEXCOORD0; float4 color : COLOR0; float3 shine : COLOR1; }};
float4 matprev_fixed_color(float r, float g, float b, float a = 1) {{ return float4(r, g, b, a); }}
Varyings vert(appdata_full v) {{
    float4 color = v.color, diffuse = 0, ambient = 0, specular = 0, emission = 0, shininess = 0;
    bool is_lit = false;
    {}
    Varyings o = {{UnityObjectToClipPos(v.vertex), v.texcoord.xy, color, (float3)0}};
    if (!is_lit) return o;
    float3 n = UnityObjectToWorldNormal(v.normal), l = _WorldSpaceLightPos0.xyz;
    float4 terms = lit(dot(n, l), dot(n, normalize(l + normalize(WorldSpaceViewDir(v.vertex)))), 128 * shininess.x);
    o.color = float4(emission.rgb + (ambient.rgb * matprev_irradiance(n) + diffuse.rgb * _LightColor0.rgb * terms.y) / 2, diffuse.a);
    o.shine = specular.rgb * _LightColor0.rgb * terms.z / 2;
    return o;
}}
float4 frag(Varyings i) : SV_Target {{
    float4 from_primary = i.color, from_previous = i.color, from_texture, from_constant;
    {}{}
    return from_previous + float4(i.shine, 0);
}})",
                       uniforms_, settings_, stages_, alpha_test_);
}

}  // namespace matprev
