#include "import/hlsl/shaderlab.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "import/hlsl/fixed_function.h"
#include "import/hlsl/source.h"

namespace matprev {
namespace {

constexpr int max_depth = 16;
constexpr size_t max_properties = 1024, max_passes = 64;

std::string uppercase(std::string text) {
    for (char& c : text) c = c >= 'a' && c <= 'z' ? char(c - 'a' + 'A') : c;
    std::ranges::replace(text, ' ', '_');
    return text;
}

enum class Pipeline : uint8_t { built_in, universal, high_definition };

void mark_normal_map(Property& property) {
    property.data = true;
    property.layout = TexelLayout::normal_in_both;
}

/// Keeps what an attribute says about the inspector. `words` are its name and its arguments.
void describe_control(const Words& words, Property& property) {
    const std::string name = lowercase(words[0]);
    if (name == "header" && words.size() > 1) property.header = words[1];
    if (name == "tooltip" && words.size() > 1) property.tooltip = words[1];
    property.hidden = property.hidden || name == "hideininspector";
    property.toggle = property.toggle || name.find("toggle") != std::string::npos;
    property.integer = property.integer || name == "intrange";
    for (size_t i = 1; name == "keywordenum" && i < words.size(); ++i)
        property.options.emplace_back(words[i], float(i - 1));
    for (size_t i = 2; name == "enum" && i < words.size(); i += 2)
        property.options.emplace_back(words[i - 1], std::strtof(words[i].c_str(), nullptr));
}

/// What a SubShader holds.
struct SubShader {
    std::vector<Pass> passes;
    Warnings warnings;
    Pipeline pipeline = Pipeline::built_in;
    bool depth_pre_pass = false;
};

bool writes_only_depth(const Pass& pass) {
    return pass.color_mask == "0" && pass.depth_write == "on" &&
           (pass.light_mode.empty() || pass.light_mode == "forwardbase" ||
            pass.light_mode == "always" || pass.light_mode == "srpdefaultunlit");
}

/// The states with which an image effect copies one picture to another.
bool covers_screen(const Pass& pass) {
    return pass.depth_test == "always" && pass.depth_write == "off" && pass.cull == "off" &&
           pass.light_mode.empty();
}

class Reader {
public:
    Reader(std::string text, const fs::path& file)
        : text_(std::move(text)), tokens_(tokenize(text_)) {
        lab_.file = file;
        end_.line = tokens_.empty() ? 1 : tokens_.back().line;
    }

    ShaderLab read() {
        if (!accept("shader") || !peek().is_string()) {
            fail(fmt::format("found {} where the shader should start", describe(peek())),
                 R"(a .shader file starts with: Shader "Name" {)");
        }
        next();
        Pass state;
        state.file = lab_.file;
        read_block(state, {}, "shader", 0);
        std::erase_if(subshaders_,
                      [](const SubShader& subshader) { return subshader.passes.empty(); });
        const auto usable = std::ranges::min_element(subshaders_, {}, &SubShader::pipeline);
        if (usable == subshaders_.end())
            throw Error(fmt::format("{}: the shader has no pass", lab_.file.string()));
        if (usable->pipeline == Pipeline::high_definition)
            throw Error(fmt::format("{}: {}", lab_.file.string(), hdrp_refusal));
        lab_.passes = usable->passes;
        lab_.warnings = usable->warnings;
        lab_.depth_pre_pass = usable->depth_pre_pass;
        if (std::ranges::count(tokens_, "unity_Projector", &Token::text) > 0)
            lab_.purpose = "projectors";
        if (std::ranges::all_of(lab_.passes, covers_screen)) lab_.purpose = "post-processing";
        for (Pass& pass : lab_.passes)
            pass.code.insert(pass.code.begin(), state.code.begin(), state.code.end());
        return std::move(lab_);
    }

private:
    const Token& peek() const { return position_ < tokens_.size() ? tokens_[position_] : end_; }

    const Token& next() {
        if (position_ == tokens_.size()) {
            fail(
                "the file ends too early",
                "a } or ENDCG is missing; if the text has lost its line breaks, // hides the rest");
        }
        return tokens_[position_++];
    }

    /// ShaderLab ignores case.
    bool accept(std::string_view word) {
        if (lowercase(peek().text) != word) return false;
        ++position_;
        return true;
    }

    static std::string describe(const Token& token) {
        return token.text.empty() ? "the end of the file"
                                  : fmt::format("\"{}\"", excerpt(token.content()));
    }

    std::string located(std::string_view message) const {
        const int line = position_ > 0 ? tokens_[position_ - 1].line : peek().line;
        return fmt::format("{}:{}: {}", lab_.file.string(), line, message);
    }

    [[noreturn]] void fail(std::string_view problem, std::string_view advice) const {
        throw Error(located(fmt::format("{}\n  {}", problem, advice)));
    }

    void expect(std::string_view symbol) {
        if (const Token& token = next(); token.text != symbol)
            fail(fmt::format("found {}", describe(token)), fmt::format("expected {}", symbol));
    }

    float number() {
        const float sign = accept("-") ? -1 : 1;
        accept("+");
        const Token& token = next();
        float value = 0;
        const char* start = token.text.data();
        if (token.is_word() ||
            std::from_chars(start, start + token.text.size(), value).ec != std::errc())
            fail(fmt::format("found {}", describe(token)), "expected a number");
        return sign * value;
    }

    void skip_braces() {
        expect("{");
        for (int depth = 1; depth > 0;) {
            const std::string& text = next().text;
            depth += (text == "{" ? 1 : 0) - (text == "}" ? 1 : 0);
        }
    }

    // Properties.

    /// The words of `[Name(a, b)]`, after its bracket.
    std::vector<std::string> attribute() {
        std::vector<std::string> words(1);
        while (!accept("]")) {
            const Token& token = next();
            if (token.text == "(" || token.text == ",") {
                words.emplace_back();
            } else if (token.text != ")") {
                words.back() += (token.spaced && !words.back().empty() ? " " : "") + token.text;
            }
        }
        return words;
    }

    static void apply_attribute(const std::vector<std::string>& words, Property& property) {
        const std::string name = lowercase(words[0]), prefix = uppercase(property.name) + "_";
        const auto keyword = [&](const char* suffix) {
            return words.size() > 1 ? words[1] : prefix + suffix;
        };
        if (name == "gamma") property.gamma = true;
        if (name == "hdr") property.hdr = true;
        if (name == "normal") mark_normal_map(property);
        if (name == "formerly") property.former_name = keyword("");
        describe_control(words, property);
        if (name == "toggle" || name == "materialtoggle") property.keywords = {"", keyword("ON")};
        if (name == "toggleoff") property.keywords = {keyword("OFF"), ""};
        if (name != "keywordenum") return;
        for (const std::string& choice : std::span(words).subspan(1))
            property.keywords.push_back(prefix + uppercase(choice));
    }

    void read_type(Property& property) {
        using enum Property::Kind;
        static const std::map<std::string, Property::Kind> kinds{
            {"float", number},  {"int", number},      {"integer", number}, {"range", number},
            {"color", color},   {"vector", vector},   {"2d", texture},     {"rect", texture},
            {"3d", texture},    {"2darray", texture}, {"any", texture},    {"cube", cube},
            {"cubearray", cube}};
        const Token& type = next();
        const auto found = kinds.find(lowercase(type.text));
        if (found == kinds.end()) {
            fail(fmt::format("{} is not a type of property", describe(type)),
                 "use Color, Vector, Float, Int, Range(low, high), 2D or Cube");
        }
        property.kind = found->second;
        property.integer = found->first.starts_with("int");
        if (found->first != "range") return;
        expect("(");
        const float low = this->number();
        expect(",");
        const float high = this->number();
        expect(")");
        property.range = Range{min(low, high), max(low, high)};
    }

    void read_default(Property& property) {
        if (property.is_image()) {
            const std::string name = lowercase(next().content());
            property.value = default_texel(name);
            property.data = name.starts_with("lineargr") || names_normal_map(property.name);
            if (name == "bump") mark_normal_map(property);
            if (peek().text == "{") skip_braces();
        } else if (accept("(")) {
            property.value = {number()};
            while (property.value.size() < 4 && accept(",")) property.value.push_back(number());
            expect(")");
            property.value.resize(property.kind == Property::Kind::number ? 1 : 4, 1);
        } else {
            property.value.assign(property.kind == Property::Kind::number ? 1 : 4, number());
        }
    }

    void read_properties() {
        expect("{");
        while (!accept("}")) {
            std::vector<std::vector<std::string>> attributes;
            while (accept("[")) attributes.push_back(attribute());
            const Token& name = next();
            if (!name.is_word())
                fail(fmt::format("found {}", describe(name)), "expected a property's name");
            Property property;
            property.name = name.text;
            expect("(");
            if (peek().is_string()) property.label = peek().content();
            while (!accept(",")) next();
            read_type(property);
            expect(")");
            expect("=");
            read_default(property);
            accept(";");
            for (const auto& words : attributes) apply_attribute(words, property);
            if (lab_.properties.size() == max_properties)
                fail("there are too many properties",
                     fmt::format("the limit is {}", max_properties));
            if (lab_.find(property.name) == nullptr) lab_.properties.push_back(std::move(property));
        }
    }

    // SubShaders and passes.

    CodeBlock read_code() {
        const Token& start = tokens_[position_ - 1];
        while (peek().text != "ENDCG" && peek().text != "ENDHLSL") next();
        const size_t first = start.offset + start.text.size();
        return {text_.substr(first, next().offset - first), start.line};
    }

    std::string state_value() {
        if (!accept("[")) return lowercase(next().text);
        const std::string name = next().text;
        expect("]");
        return fmt::format("[{}]", name);
    }

    SubShader& subshader() {
        if (subshaders_.empty()) subshaders_.emplace_back();
        return subshaders_.back();
    }

    void read_tags(Pass& state) {
        expect("{");
        while (!accept("}")) {
            const std::string key = lowercase(next().content());
            if (!accept("=")) continue;
            const std::string value = lowercase(next().content());
            if (key == "lightmode") state.light_mode = value;
            if (key == "previewtype" && value == "skybox") lab_.purpose = "the sky";
            Pipeline& pipeline = subshader().pipeline;
            if (value.starts_with("hdrender") || value.starts_with("highdefinition")) {
                pipeline = Pipeline::high_definition;
            } else if ((key == "renderpipeline" && !value.empty()) ||
                       (key == "lightmode" && value.starts_with("universal"))) {
                pipeline = std::max(pipeline, Pipeline::universal);
            }
        }
    }

    void read_grab_pass() {
        expect("{");
        if (peek().is_string()) lab_.grab_textures.push_back(peek().content());
        --position_;
        skip_braces();
    }

    void read_stencil(Pass& state) {
        expect("{");
        while (!accept("}")) {
            if (lowercase(next().text) == "comp") state.stencil_test = state_value();
        }
    }

    void read_blend(Pass& state) {
        if (!peek().is_word() && peek().text != "[") next();  // The number of a render target.
        const bool off = accept("off");
        state.source_factor = off ? "one" : state_value();
        state.target_factor = off ? "zero" : state_value();
    }

    /// Words that neither this nor `read_block` knows are states that do not change a lone object.
    void read_state(const std::string& word, Pass& state) {
        if (word == "tags") {
            read_tags(state);
        } else if (word == "cull") {
            state.cull = state_value();
        } else if (word == "colormask") {
            state.color_mask = state_value();
        } else if (word == "blend") {
            read_blend(state);
        } else if (word == "grabpass") {
            read_grab_pass();
        } else if (word == "usepass") {
            Pass used = state;
            used.used = next().content();
            if (!lowercase(used.used).ends_with("shadowcaster"))
                add_pass(used, {{}, tokens_[position_ - 1].line});
        } else if (word == "name") {
            state.name = lowercase(next().content());
        } else if (word == "zwrite") {
            state.depth_write = state_value();
        } else if (word == "ztest") {
            state.depth_test = state_value();
            if (state.depth_test == "[unity_GUIZTestMode]") lab_.purpose = "the interface";
        } else if (word == "stencil") {
            read_stencil(state);
        } else if (word == "blendop") {
            if (const std::string value = state_value(); !value.starts_with('[') && value != "add")
                subshader().warnings.push_back(
                    located(fmt::format("BlendOp {} is ignored", excerpt(value))));
        }
    }

    bool read_fixed_function(FixedFunction& fixed) {
        const size_t taken = fixed.read(std::span(tokens_).subspan(position_ - 1));
        position_ += taken > 0 ? taken - 1 : 0;
        return taken > 0;
    }

    void read_block(Pass& state, FixedFunction fixed, std::string_view kind, int depth) {
        if (depth > max_depth) fail("blocks are nested too deeply", "look for a missing }");
        expect("{");
        const size_t first_pass = subshaders_.empty() ? 0 : subshader().passes.size();
        const int line = tokens_[position_ - 1].line;
        std::optional<CodeBlock> program;
        Pass before_program;  // States between two surface shaders belong to the second.
        for (std::string word; (word = lowercase(next().text)) != "}";) {
            if (word == "properties") {
                read_properties();
            } else if (word == "subshader" || word == "pass" || word == "category") {
                if (word == "subshader") subshaders_.emplace_back();
                Pass inner = state;
                inner.code.clear();
                read_block(inner, fixed, word, depth + 1);
            } else if (word == "cginclude" || word == "hlslinclude") {
                state.code.push_back(read_code());
            } else if (word == "cgprogram" || word == "hlslprogram") {
                if (program) add_pass(before_program, *program);
                before_program = state;
                program = read_code();
            } else if (word == "{") {
                --position_;
                skip_braces();
            } else if (!read_fixed_function(fixed)) {
                read_state(word, state);
            }
        }
        if (kind == "pass" && !program) program = {fixed.program(), line};
        if (program) add_pass(state, *program);
        if (depth > 0) add_includes(state.code, first_pass);
    }

    /// An include block applies to all the programs beside it, even to earlier ones.
    void add_includes(const std::vector<CodeBlock>& includes, size_t first_pass) {
        for (size_t i = first_pass; !subshaders_.empty() && i < subshader().passes.size(); ++i) {
            std::vector<CodeBlock>& code = subshader().passes[i].code;
            code.insert(code.begin(), includes.begin(), includes.end());
        }
    }

    void add_pass(Pass pass, const CodeBlock& program) {
        if (subshader().passes.size() == max_passes)
            fail("there are too many passes", fmt::format("the limit is {}", max_passes));
        if (writes_only_depth(pass)) subshader().depth_pre_pass = true;
        pass.code = {program};
        subshader().passes.push_back(std::move(pass));
    }

    std::string text_;
    std::vector<Token> tokens_;
    size_t position_ = 0;
    Token end_;
    ShaderLab lab_;
    std::vector<SubShader> subshaders_;
};

}  // namespace

Property* ShaderLab::find(std::string_view name) {
    const auto found = std::ranges::find(properties, name, &Property::name);
    return found != properties.end() ? &*found : nullptr;
}

std::optional<float> ShaderLab::number(std::string_view name) const {
    const auto found = std::ranges::find(properties, name, &Property::name);
    return found != properties.end() ? std::optional(found->value[0]) : std::nullopt;
}

ShaderLab parse_shaderlab(std::string text, const fs::path& file) {
    return Reader(std::move(text), file).read();
}

ShaderLab read_shaderlab(const fs::path& file, Disk& disk) {
    return parse_shaderlab(read_shader_source(file, disk), file);
}

std::string shader_name_in(std::string_view text) {
    const std::vector<Token> tokens = tokenize(text);
    return tokens.size() > 1 && lowercase(tokens[0].text) == "shader" ? tokens[1].content() : "";
}

bool names_normal_map(std::string_view name) {
    const std::string lower = lowercase(name);
    return lower.find("bump") != std::string::npos || lower.find("normal") != std::string::npos;
}

std::vector<float> default_texel(std::string_view name) {
    if (name == "white") return {1, 1, 1, 1};
    if (name == "black") return {0, 0, 0, 1};
    if (name == "red") return {1, 0, 0, 1};
    if (name == "bump") return {0.5f, 0.5f, 1, 1};
    return {0.5f, 0.5f, 0.5f, 1};
}

}  // namespace matprev
