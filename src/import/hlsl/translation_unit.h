#pragma once

#include <map>
#include <span>

#include "import/hlsl/source.h"

namespace matprev {

/// A global, a struct's member, a parameter, or a function's result.
struct Variable {
    std::string type, name;
    std::string semantic;  ///< In lower case, without "sv_" or a final index of 0.
    bool array = false, input = true, output = false;
};

struct Function {
    Variable result;  ///< Its name is the function's.
    std::vector<Variable> parameters;
    bool stock = false;  ///< It is one of the stand-ins.
    bool writes_normal = false;
};

/// A global that a material may set.
struct Uniform {
    Variable variable;
    std::string place;      ///< Where it is declared.
    bool required = false;  ///< The user's code reads it and never gives it a value.
};

/// One program's preprocessed code: what it declares, and its text as the compiler should see it.
/// Every global becomes static, so that it can be written to and keeps its initial value.
/// The text ends with `matprev_begin`, which an entry point must call first.
class TranslationUnit {
public:
    /// `#line` directives in `preprocessed` give indices into `files`. File 0 is the stand-ins.
    TranslationUnit(std::string_view preprocessed, std::vector<std::string> files);

    const std::string& text() const { return text_; }
    /// "toon.shader:12" for a line of `text`, or empty if the user did not write it.
    std::string place_of(size_t line) const;

    /// The last function of that name, which is the user's if there is one.
    const Function* function(std::string_view name) const;
    /// Empty unless `type` is a struct.
    std::span<const Variable> members(const std::string& type) const;

    std::vector<Function> functions;
    std::vector<Uniform> uniforms;

private:
    class Scanner;
    struct Origin {
        size_t file = 0;
        int line = 0;

        bool operator==(const Origin&) const = default;
    };

    std::string describe(const Origin& origin) const;

    std::vector<std::string> files_;
    std::map<std::string, std::vector<Variable>> structs_;
    std::string text_;
    std::vector<Origin> origins_;
};

}  // namespace matprev
