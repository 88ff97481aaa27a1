#pragma once

#include <span>

#include "import/hlsl/source.h"

namespace matprev {

/// ShaderLab's fixed-function commands, as the program that a pass without one stands for.
class FixedFunction {
public:
    /// Takes the command at the start of `tokens`, if it is one of these. Returns how many it took.
    size_t read(std::span<const Token> tokens);

    std::string program() const;

private:
    // Each of these takes tokens from `rest_`.
    std::string next();
    bool accept(std::string_view word);
    std::string value();
    std::string source();
    std::string combination();
    void read_material();
    void read_texture();
    void read_alpha_test();

    std::span<const Token> rest_;
    std::string uniforms_, settings_, stages_, alpha_test_;
};

}  // namespace matprev
