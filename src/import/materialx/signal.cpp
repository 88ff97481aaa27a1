#include "import/materialx/signal.h"

namespace matprev::materialx {
namespace {

Term times(Term term, double factor) {
    term.bias *= factor;
    term.scale *= factor;
    return term;
}

}  // namespace

double Term::constant() const {
    if (!is_constant()) throw NotUnderstood("needs a constant where it has an image or geometry");
    return bias;
}

bool is_same_lookup(const TextureSpec& a, const TextureSpec& b) {
    return a.file == b.file && a.encoding == b.encoding && a.tiling == b.tiling &&
           a.offset == b.offset;
}

Term operator+(const Term& a, const Term& b) {
    if (!a.is_constant() && !b.is_constant() &&
        (a.follows != b.follows || a.channel != b.channel || !is_same_lookup(a.image, b.image)))
        throw NotUnderstood("combines two varying inputs");
    Term sum = a.is_constant() ? b : a;
    sum.bias = a.bias + b.bias;
    sum.scale = a.scale + b.scale;
    return sum;
}

Term operator-(const Term& a, const Term& b) { return a + times(b, -1); }

Term operator*(const Term& a, const Term& b) {
    if (!a.is_constant() && !b.is_constant()) throw NotUnderstood("combines two varying inputs");
    return a.is_constant() ? times(b, a.bias) : times(a, b.bias);
}

Term operator/(const Term& a, const Term& b) {
    if (b.constant() == 0) throw NotUnderstood("divides by 0");
    return times(a, 1 / b.bias);
}

const Term& Signal::operator[](size_t channel) const {
    if (normal_strength) throw NotUnderstood("computes with a mapped normal");
    if (terms.size() == 1) return terms.front();
    if (channel >= terms.size()) throw NotUnderstood("gets too few channels");
    return terms[channel];
}

Signal Signal::following(Term::Follows source, size_t count, const TextureSpec& image) {
    Signal signal;
    for (size_t channel = 0; channel < count; ++channel)
        signal.terms.push_back({0, 1, source, channel, image});
    return signal;
}

Signal swizzle(const Signal& signal, std::string_view letters) {
    Signal result;
    for (const char letter : letters) {
        const size_t index = std::string_view("rgbaxyzw01").find(letter);
        if (index == std::string_view::npos) throw NotUnderstood("names an unknown channel");
        result.terms.push_back(index < 8 ? signal[index % 4] : Term{double(index - 8)});
    }
    return result;
}

}  // namespace matprev::materialx
