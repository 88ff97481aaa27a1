#pragma once

#include <deque>
#include <map>
#include <span>

#include "import/hlsl/source.h"

namespace matprev {

/// glslang expands macros without limit, and a few lines can ask for gigabytes. This expands them
/// first, on a budget. It ignores `#if`, and takes the longest definition of each name.
class MacroGuard {
public:
    /// Takes a further file of one program. Throws if the files so far expand too far; the error
    /// names no place.
    void add(std::string_view source);

private:
    using Text = std::vector<std::string_view>;

    struct Macro {
        bool takes_arguments = false, expanding = false;
        Text parameters, body;
    };

    void define(std::span<const Token> line);
    Text expand(std::span<const std::string_view> text, int depth);
    Text substitute(const Macro& macro, const std::vector<Text>& arguments);
    void spend(size_t tokens);

    std::deque<std::vector<Token>> files_;
    std::deque<std::string> pasted_;
    Text code_;  ///< All but the definitions.
    std::map<std::string_view, Macro> macros_;
    size_t spent_ = 0;
};

}  // namespace matprev
