#pragma once

#include "spec/material.h"

// What flows through a MaterialX graph, as far as a matprev material can hold it: constants, and
// images that are tiled, scaled and shifted.
namespace matprev::materialx {

/// A graph does something that no material can hold. The message continues a node's name.
class NotUnderstood : public Error {
public:
    using Error::Error;
};

/// One channel: `bias`, plus `scale` times a channel of whatever it follows.
struct Term {
    enum class Follows : uint8_t { nothing, uv, image, geometry };

    double bias = 0, scale = 0;
    Follows follows = Follows::nothing;
    size_t channel = 0;
    TextureSpec image{};

    bool is_constant() const { return scale == 0; }
    /// Throws unless it is a constant.
    double constant() const;
};

bool is_same_lookup(const TextureSpec& a, const TextureSpec& b);

// These throw where the result would be no Term.
Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a, const Term& b);
Term operator*(const Term& a, const Term& b);
Term operator/(const Term& a, const Term& b);

struct Signal {
    std::vector<Term> terms;
    /// Set by `normalmap`, whose input the terms are.
    std::optional<double> normal_strength{};

    /// One value stands for every channel.
    const Term& operator[](size_t channel) const;

    /// The first `count` channels of `source`.
    static Signal following(Term::Follows source, size_t count, const TextureSpec& image = {});
};

/// `letters` is as in "gb" or "xxx1".
Signal swizzle(const Signal& signal, std::string_view letters);

}  // namespace matprev::materialx
