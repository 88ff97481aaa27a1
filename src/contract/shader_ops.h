#pragma once

#include <cstdint>

#include "base/scalar.h"

namespace matprev {

/// The instructions of a user's shader. Every value is a float: integers are whole numbers, and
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
    table,        ///< Row `immediate` of the ShaderFit, at the cosine `a`.
    repeat,       ///< Goes to instruction `immediate` while `a` is true at any point.
    texture,      ///< Parameter `immediate` at (a, b), into InputRegister::fetched. `c` scales the
                  ///< footprint.
    environment,  ///< The radiance from direction (a, b, c), into InputRegister::fetched.
    ambient,      ///< The ambient light on normal (a, b, c), into InputRegister::fetched.
    // The rest occur only while compiling.
    constant,
    input,
    channel,
    variable,
    result
};

constexpr bool is_arithmetic(Op op) { return op < Op::table; }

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
