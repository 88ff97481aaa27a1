#include "import/hlsl/macro_guard.h"

#include <algorithm>
#include <utility>

#include "base/diagnostics.h"
#include "base/lists.h"

namespace matprev {
namespace {

constexpr size_t max_tokens = 2'000'000;
constexpr int max_depth = 200;

}  // namespace

void MacroGuard::add(std::string_view source) {
    const std::vector<Token>& tokens = files_.emplace_back(tokenize(source));
    size_t start = code_.size();
    for (size_t i = 0; i < tokens.size();) {
        if (tokens[i].text != "#" || i + 2 >= tokens.size() || tokens[i + 1].text != "define") {
            code_.push_back(tokens[i++].text);
            continue;
        }
        size_t end = i + 3;
        while (end < tokens.size() &&
               (tokens[end].line == tokens[end - 1].line || tokens[end - 1].text == "\\"))
            ++end;
        define(std::span(tokens).subspan(i + 2, end - i - 2));
        i = end;
        start = 0;  // Earlier files may use it after their #include.
    }
    spent_ = 0;
    expand(std::span(code_).subspan(start), 0);
}

void MacroGuard::define(std::span<const Token> line) {
    Macro macro;
    macro.takes_arguments = line.size() > 1 && line[1].text == "(" && !line[1].spaced;
    bool in_parameters = macro.takes_arguments;
    for (const Token& token : line.subspan(1)) {
        if (in_parameters && token.is_word()) macro.parameters.push_back(token.text);
        if (!in_parameters && token.text != "\\") macro.body.push_back(token.text);
        in_parameters = in_parameters && token.text != ")";
    }
    if (Macro& known = macros_[line[0].text]; macro.body.size() >= known.body.size())
        known = std::move(macro);
}

void MacroGuard::spend(size_t tokens) {
    spent_ += tokens;
    if (spent_ > max_tokens)
        throw Error(
            "its macros expand to too much code\n  look for macros that repeat their arguments or "
            "one another");
}

MacroGuard::Text MacroGuard::expand(std::span<const std::string_view> text, int depth) {
    if (depth > max_depth) spend(max_tokens + 1);
    Text result;
    for (size_t i = 0; i < text.size(); ++i) {
        const auto found = macros_.find(text[i]);
        if (found == macros_.end() || found->second.expanding ||
            (found->second.takes_arguments && (i + 1 == text.size() || text[i + 1] != "("))) {
            result.push_back(text[i]);
            continue;
        }
        Macro& macro = found->second;
        std::vector<Text> arguments;
        size_t start = i + 2;
        for (int open = 0; macro.takes_arguments && ++i < text.size();) {
            spend(1);
            open += (text[i] == "(" ? 1 : 0) - (text[i] == ")" ? 1 : 0);
            if (open > 1 || (open == 1 && text[i] != ",")) continue;
            arguments.push_back(expand(text.subspan(start, i - start), depth + 1));
            start = i + 1;
            if (open == 0) break;
        }
        macro.expanding = true;
        append(result, expand(substitute(macro, arguments), depth + 1));
        macro.expanding = false;
    }
    return result;
}

MacroGuard::Text MacroGuard::substitute(const Macro& macro, const std::vector<Text>& arguments) {
    Text result;
    bool paste = false;
    for (const std::string_view token : macro.body) {
        const auto index =
            size_t(std::ranges::find(macro.parameters, token) - macro.parameters.begin());
        const bool is_parameter = index < std::min(arguments.size(), macro.parameters.size());
        std::span<const std::string_view> part =
            is_parameter ? std::span(arguments[index]) : std::span(&token, 1);
        spend(part.size() + 1);
        if (token == "#") {
            paste = true;
            continue;
        }
        if (std::exchange(paste, false) && !result.empty() && !part.empty()) {
            spend(result.back().size() + part[0].size());
            result.back() = pasted_.emplace_back(std::string(result.back()).append(part[0]));
            part = part.subspan(1);
        }
        result.insert(result.end(), part.begin(), part.end());
    }
    return result;
}

}  // namespace matprev
