#include "import/hlsl/translation_unit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/diagnostics.h"
#include "base/lists.h"

namespace matprev {
namespace {

// The compiler recurses through nested and chained expressions.
constexpr int max_nesting = 100;
constexpr size_t max_statement_tokens = 20000, max_operator_run = 1500, max_branches = 500;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return contains(words, word);
}

bool is_modifier(std::string_view word) {
    return is_one_of(
        word, {"in", "out", "inout", "const", "static", "inline", "precise", "linear", "centroid",
               "nointerpolation", "noperspective", "row_major", "column_major"});
}

int nesting_change(const std::string& text) {
    if (is_one_of(text, {"(", "[", "{"})) return 1;
    return is_one_of(text, {")", "]", "}"}) ? -1 : 0;
}

std::string plain_semantic(const std::string& written) {
    std::string name = lowercase(written);
    if (name.starts_with("sv_")) name.erase(0, 3);
    if (name.size() > 1 && name.back() == '0' && name[name.size() - 2] > '9') name.pop_back();
    return name;
}

}  // namespace

class TranslationUnit::Scanner {
public:
    explicit Scanner(TranslationUnit& unit) : unit_(unit) {}

    void scan(std::string_view preprocessed) {
        read_words(preprocessed);
        check_nesting();
        for (size_t first = 0; first < words_.size();) first = declaration(first);
        for (Word& word : words_) {
            if (word.origin.file == 0 && replaced_.contains(word.text))
                word.text.insert(0, "matprev_stock_");
        }
        find_required();
        truncate_arguments();
        write();
    }

private:
    struct Word : Token {
        Origin origin;
        bool dropped = false;
        std::string inserted{};  ///< Goes before it.
    };

    const std::string& at(size_t index) const {
        static const std::string nothing;
        return index < words_.size() ? words_[index].text : nothing;
    }

    void read_words(std::string_view text) {
        const std::vector<Token> tokens = tokenize(text);
        size_t file = 0;
        int shift = 0, directive_line = 0;
        for (size_t i = 0; i < tokens.size(); ++i) {
            const Token& token = tokens[i];
            if (token.text == "#") {
                directive_line = token.line;
                if (i + 3 < tokens.size() && tokens[i + 1].text == "line" &&
                    tokens[i + 3].is_string()) {
                    shift = int(std::strtol(tokens[i + 2].text.c_str(), nullptr, 10) % 10'000'000) -
                            token.line - 1;
                    file = std::strtoul(tokens[i + 3].content().c_str(), nullptr, 10) %
                           unit_.files_.size();
                }
            }
            if (token.line == directive_line || is_one_of(token.text, {"uniform", "extern"}))
                continue;
            words_.push_back({token, {file, token.line + shift}});
            // Direct3D's compiler lets these be names, and glslang does not.
            if (is_one_of(token.text, {"sample", "this", "layout"})) words_.back().text += '_';
            if (words_.size() > 3 && token.text == ">" && at(words_.size() - 3) == "<" &&
                is_one_of(at(words_.size() - 4), {"matprev_Texture", "matprev_Cube"})) {
                words_.resize(words_.size() - 3);
            }
            if (i + 2 < tokens.size() && (tokens[i + 1].text != "=" || tokens[i + 2].text == "="))
                expand_matrix_swizzle();
        }
    }

    /// The start of the name, member, element or call that ends before `end`.
    size_t operand_start(size_t end) const {
        for (int depth = 0; end > 1;) {
            depth -= nesting_change(at(--end));
            const bool goes_on =
                words_[end].is_word()
                    ? at(end - 1) == "."
                    : at(end) != "(" || (words_[end - 1].is_word() && at(end - 1) != "return");
            if (depth <= 0 && !goes_on) break;
        }
        return end;
    }

    /// glslang mistranslates `m._m03_m13`, so if that was just read it becomes `float2(m._m03,
    /// m._m13)`.
    void expand_matrix_swizzle() {
        const Word last = words_.back();
        const auto count = size_t(std::ranges::count(last.text, '_'));
        if (words_.size() < 3 || at(words_.size() - 2) != "." || last.text[0] != '_' || count < 2 ||
            count > 4 || last.text.size() % count != 0 ||
            last.text.find_first_not_of("_m01234") != std::string::npos) {
            return;
        }
        const size_t start = operand_start(words_.size() - 2), length = last.text.size() / count;
        if (words_.size() - start > max_operator_run) return;
        const std::vector<Word> matrix(words_.begin() + ptrdiff_t(start), words_.end() - 1);
        words_.resize(start);
        const auto add = [&](std::string text) {
            words_.emplace_back(last).text = std::move(text);
        };
        add(fmt::format("float{}", count));
        for (size_t i = 0; i < count; ++i) {
            add(i == 0 ? "(" : ",");
            append(words_, matrix);
            add(last.text.substr(i * length, length));
        }
        add(")");
    }

    void check_nesting() const {
        int depth = 0;
        size_t length = 0, run = 0, branches = 0;
        for (const Word& word : words_) {
            depth += nesting_change(word.text);
            length = word.text == ";" ? 0 : length + 1;
            run = is_one_of(word.text, {";", ","}) ? 0 : run + 1;
            if (depth == 0) branches = 0;
            if (word.text == "else") ++branches;
            if (branches > max_branches || depth > max_nesting || length > max_statement_tokens ||
                run > max_operator_run) {
                throw Error(fmt::format("{}: the code is too long or too deeply nested",
                                        unit_.describe(word.origin)));
            }
        }
    }

    /// The first of `stops` from `first` on that is outside any brackets, or else `end`.
    size_t find(size_t first, size_t end, std::initializer_list<std::string_view> stops) const {
        for (int depth = 0; first < end && (depth > 0 || !is_one_of(at(first), stops)); ++first)
            depth += nesting_change(at(first));
        return std::min(first, end);
    }

    void drop(size_t first, size_t end) {
        for (; first < std::min(end, words_.size()); ++first) words_[first].dropped = true;
    }

    /// `modifiers type name[size] : SEMANTIC = value, name ...`
    std::vector<Variable> variables(size_t first, size_t end) const {
        Variable shared;
        for (; first < end && is_modifier(at(first)); ++first) {
            shared.output = shared.output || at(first) == "out" || at(first) == "inout";
            shared.input = shared.input && at(first) != "out";
        }
        shared.type = at(first++);
        std::vector<Variable> found;
        while (first < end) {
            const size_t last = find(first, end, {","}), colon = find(first, last, {":", "="});
            Variable& variable = found.emplace_back(shared);
            variable.name = at(first);
            variable.array = at(first + 1) == "[";
            if (colon < last && at(colon) == ":") variable.semantic = plain_semantic(at(colon + 1));
            first = last + 1;
        }
        return found;
    }

    /// Reads one declaration at the top level, and returns where the next starts.
    size_t declaration(size_t first) {
        const size_t size = words_.size();
        if (at(first) == "[") return find(first + 1, size, {"]"}) + 1;
        if (at(first) == "cbuffer") {
            const size_t open = find(first, size, {"{"}), close = find(open + 1, size, {"}"});
            drop(first, open + 1);
            drop(close, close + 1);
            return open + 1;
        }
        const size_t stop = find(first, size, {";", "{", "}", "=", "(", ":"});
        if (at(first) == "struct" && at(stop) == "{") return structure(first, stop);
        if (at(stop) == "(") return function(first, stop);
        if (stop == first) return first + 1;
        const size_t end = find(first, size, {";"});
        if (at(first) != "typedef" && at(first) != "struct") global(first, end);
        return end + 1;
    }

    /// A name of the user's that a stand-in has too is left to the user.
    void declare(const std::string& name, const std::string& signature, size_t first) {
        if (words_[first].origin.file == 0) {
            stock_.emplace(name, signature);
            return;
        }
        const auto [from, to] = stock_.equal_range(name);
        if (std::any_of(from, to, [&](const auto& entry) {
                return entry.second == signature || entry.second.empty() || signature.empty();
            })) {
            replaced_.insert(name);
        }
    }

    size_t structure(size_t first, size_t open) {
        const size_t close = find(open + 1, words_.size(), {"}"});
        std::vector<Variable> members;
        for (size_t start = open + 1; start < close;) {
            const size_t end = find(start, close, {";"});
            // A macro that stands for nothing leaves its semicolon behind.
            if (end == start) drop(start, end + 1);
            for (const Variable& member : variables(start, end)) members.push_back(member);
            start = end + 1;
        }
        declare(at(first + 1), "", first);
        unit_.structs_[at(first + 1)] = members;
        return find(close + 1, words_.size(), {";"}) + 1;
    }

    bool is_assigned(size_t index) const {
        index += at(index + 1) == "." ? 3 : 1;
        if (is_one_of(at(index), {"+", "-", "*", "/"})) ++index;
        return at(index) == "=" && at(index + 1) != "=";
    }

    size_t function(size_t first, size_t open) {
        const size_t size = words_.size(), close = find(open + 1, size, {")"});
        const size_t body = find(close + 1, size, {"{", ";"});
        const std::vector<Variable> head = variables(first, open);
        if (at(body) != "{" || head.empty()) return body + 1;

        Function result{head[0], {}, words_[first].origin.file == 0};
        if (at(close + 1) == ":") result.result.semantic = plain_semantic(at(close + 2));
        std::string signature = "(";
        for (size_t start = open + 1; start < close;) {
            const size_t end = find(start, close, {","});
            for (const Variable& parameter : variables(start, end)) {
                result.parameters.push_back(parameter);
                const std::string& type = parameter.type;
                signature += (type.starts_with("half") ? "float" + type.substr(4) : type) + ",";
            }
            start = end + 1;
        }
        const size_t end = find(body + 1, size, {"}"});
        for (size_t i = body; i < end; ++i)
            result.writes_normal = result.writes_normal ||
                                   (at(i) == "." && at(i + 1) == "Normal" && is_assigned(i + 1));
        declare(result.result.name, signature, first);
        unit_.functions.push_back(std::move(result));
        return end + 1;
    }

    void global(size_t first, size_t end) {
        const std::vector<Variable> declared = variables(first, end);
        const bool stock = words_[first].origin.file == 0;
        // Shaders declare for themselves what they did not include, and glslang forbids repeats.
        if (declared.size() == 1 && globals_.contains(declared[0].name)) {
            drop(first, end + 1);
            return;
        }
        const bool settable = find(first, end, {"static"}) == end;
        // glslang counts a call in an initialiser as one by the last function before it, and drops
        // functions that nothing calls.
        if (std::any_of(&words_[first], &words_[first] + (end - first),
                        [&](const Word& word) { return unit_.function(word.text); })) {
            words_[first].inserted = fmt::format("void matprev_caller_{}() {{}} ", first);
            callers_ += fmt::format("matprev_caller_{}(); ", first);
        }
        if (settable) words_[first].inserted += "static ";
        if (const size_t colon = find(first, end, {":", "="}); at(colon) == ":")
            drop(colon, find(colon, end, {"=", ","}));
        for (const Variable& variable : declared) {
            globals_.insert(variable.name);
            declare(variable.name, "", first);
            if (settable && variable.type != "matprev_Sampler" &&
                (!stock || is_one_of(variable.name, {"_SpecColor", "unity_SpecCube0"}))) {
                unit_.uniforms.push_back({variable, unit_.describe(words_[first].origin)});
            }
        }
    }

    void find_required() {
        std::set<std::string> read, written;
        for (size_t i = 1; i < words_.size(); ++i) {
            if (words_[i].origin.file == 0 || !globals_.contains(at(i))) continue;
            if (is_assigned(i) ||
                (at(i + 1) == "[" && is_assigned(find(i + 2, words_.size(), {"]"})))) {
                written.insert(at(i));
            } else if (!words_[i - 1].is_word() || at(i - 1) == "return") {
                if (at(i - 1) != "," || !is_one_of(at(i + 1), {",", ";"}) || in_call(i))
                    read.insert(at(i));
            }
        }
        for (Uniform& uniform : unit_.uniforms)
            uniform.required =
                read.contains(uniform.variable.name) && !written.contains(uniform.variable.name);
    }

    bool in_call(size_t index) const { return at(find(index, words_.size(), {")", ";"})) == ")"; }

    /// HLSL cuts a vector that is passed for a scalar, and glslang finds no function to call.
    void truncate_arguments() {
        std::map<std::string, const Function*> unambiguous;
        for (const Function& function : unit_.functions) {
            const auto [entry, added] = unambiguous.emplace(function.result.name, &function);
            if (!added) entry->second = nullptr;
        }
        for (size_t i = 1; i < words_.size(); ++i) {
            const bool is_call = at(i + 1) == "(" && at(i - 1) != "." &&
                                 (!words_[i - 1].is_word() || at(i - 1) == "return");
            const auto found = unambiguous.find(at(i));
            if (!is_call || words_[i].origin.file == 0 || found == unambiguous.end() ||
                found->second == nullptr)
                continue;
            size_t start = i + 2;
            for (const Variable& parameter : found->second->parameters) {
                const size_t end = find(start, words_.size(), {",", ")"});
                if (end == start || end == words_.size()) break;
                if (is_one_of(parameter.type, {"float", "half"}) && !parameter.output &&
                    !parameter.array) {
                    words_[start].inserted += "(float)(";
                    words_[end].inserted += ")";
                }
                if (at(end) == ")") break;
                start = end + 1;
            }
        }
    }

    void write() {
        for (const Word& word : words_) {
            if (word.dropped) continue;
            const bool new_line = unit_.origins_.empty() || unit_.origins_.back() != word.origin;
            if (new_line && !unit_.origins_.empty()) unit_.text_ += '\n';
            if (new_line) unit_.origins_.push_back(word.origin);
            if (word.spaced || word.is_word()) unit_.text_ += ' ';
            unit_.text_ += word.inserted + word.text;
        }
        unit_.text_ +=
            fmt::format("\nvoid matprev_begin() {{ {}matprev_host_bind(); }}\n", callers_);
    }

    TranslationUnit& unit_;
    std::vector<Word> words_;
    std::multimap<std::string, std::string> stock_;  ///< Names, with a signature for functions.
    std::set<std::string> replaced_, globals_;
    std::string callers_;
};

TranslationUnit::TranslationUnit(std::string_view preprocessed, std::vector<std::string> files)
    : files_(std::move(files)) {
    Scanner(*this).scan(preprocessed);
}

std::string TranslationUnit::describe(const Origin& origin) const {
    return origin.file == 0 ? "" : fmt::format("{}:{}", files_[origin.file], origin.line);
}

std::string TranslationUnit::place_of(size_t line) const {
    return line >= 1 && line <= origins_.size() ? describe(origins_[line - 1]) : "";
}

const Function* TranslationUnit::function(std::string_view name) const {
    const Function* last = nullptr;
    for (const Function& other : functions) {
        if (other.result.name == name) last = &other;
    }
    return last;
}

std::span<const Variable> TranslationUnit::members(const std::string& type) const {
    const auto found = structs_.find(type);
    return found != structs_.end() ? found->second : std::span<const Variable>();
}

}  // namespace matprev
