#pragma once

#include <cstdint>

#include "base/scalar.h"

namespace matprev {

/// The instructions of an expression graph. Every value is a float: integers are whole numbers, and
/// truth is 0 or 1.
enum class Op : uint8_t {
    copy,
    add,
    subtract,
    multiply,
    multiply_add,
    divide,
    minimum,
    maximum,
    saturate,
    less,
    less_equal,
    equal,
    choose,
    absolute,
    floor,
    sqrt,
    inverse_sqrt,
    exp,
    log,
    pow,
    sin,
    cos,
    atan2,
    // The rest are not arithmetic.
    table,   ///< Row `immediate` of the program's table, at the cosine `a`.
    repeat,  ///< Goes to instruction `immediate` while `a` is true at any point.
    // These fetch four channels into InputRegister::fetched.
    texture,      ///< Texture `immediate` at (a, b), filtered over the area `c`.
    texel_size,   ///< Of that texture: a texel's extent in u and v, and then width and height.
    environment,  ///< The radiance from direction (a, b, c).
    ambient,      ///< The ambient light on normal (a, b, c).
    perlin,       ///< Gradient noise in about -1..1 at (a, b, c). `immediate` holds Noise bits.
    cell_noise,   ///< Likewise, a random number in 0..1 for each unit cell.
    // The rest occur only while compiling.
    constant,
    input,
    channel,
    variable,
    result
};

constexpr bool is_arithmetic(Op op) { return op < Op::table; }
constexpr bool is_fetch(Op op) { return op >= Op::texture && op < Op::constant; }

/// The variants of a noise, as bits. Without them, it has two dimensions and one channel.
struct Noise {
    static constexpr uint32_t solid = 1, three_channels = 2;
};

/// What an arithmetic instruction computes: on the host for constants, and in the kernel for lanes.
template <class T>
[[gnu::always_inline]] inline T compute(Op op, T a, T b, T c) {
    using std::atan2, std::exp, std::log;
    const T zero(0), one(1);
    const auto bounded_exp = [](T x) { return exp(min(max(x, T(-100)), T(88))); };
    const auto bounded_log = [](T x) { return log(max(x, T(1e-37f))); };
    switch (op) {
        case Op::add: return a + b;
        case Op::subtract: return a - b;
        case Op::multiply: return a * b;
        case Op::multiply_add: return a * b + c;
        case Op::divide: return a / b;
        case Op::minimum: return min(a, b);
        case Op::maximum: return max(a, b);
        case Op::saturate: return select(a > zero, min(a, one), zero);
        case Op::less: return select(a < b, one, zero);
        case Op::less_equal: return select(a <= b, one, zero);
        case Op::equal: return select(a <= b, select(b <= a, one, zero), zero);
        case Op::choose: return select(a > zero, b, c);
        case Op::absolute: return abs(a);
        case Op::floor: return floor(a);
        case Op::sqrt: return sqrt(a);
        case Op::inverse_sqrt: return one / sqrt(max(a, T(1e-36f)));
        case Op::exp: return bounded_exp(a);
        case Op::log: return bounded_log(a);
        case Op::pow: return select(a > zero, bounded_exp(b * bounded_log(a)), zero);
        case Op::sin: return sin(a);
        case Op::cos: return cos(a);
        case Op::atan2: return atan2(a, b);
        default: return a;
    }
}

}  // namespace matprev
