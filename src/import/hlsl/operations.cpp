#include "import/hlsl/operations.h"

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <bit>

#include "base/diagnostics.h"

namespace matprev {
namespace {

using Arguments = std::vector<Values>;

constexpr float ln2 = std::numbers::ln2_v<float>;

Value rounded_down(Value x) { return apply(Op::floor, x); }
Value root(Value x) { return apply(Op::sqrt, x); }
Value natural_exp(Value x) { return apply(Op::exp, x); }
Value is_negative(Value x) { return less(x, x.like(0)); }
Value dot_of(const Values& a, const Values& b) { return a[0].graph->dot(a, b); }

/// Applies `function` to each component. A scalar argument stands for all of them.
template <class Function>
Values each(const Arguments& arguments, Function function) {
    size_t size = 0;
    for (const Values& argument : arguments) size = max(size, argument.size());
    Values result;
    for (size_t i = 0; i < size; ++i) {
        const auto at = [&](size_t index) {
            const Values& argument = arguments[min(index, arguments.size() - 1)];
            return argument[min(i, argument.size() - 1)];
        };
        result.push_back(function(at(0), at(1), at(2)));
    }
    return result;
}

/// `a + b * scale`
Values add_scaled(const Values& a, const Values& b, Value scale) {
    return each({a, b, {scale}}, [](Value x, Value y, Value z) { return x + y * z; });
}

Values scaled(const Values& a, Value scale) { return add_scaled({scale.like(0)}, a, scale); }

/// Bit operations that arithmetic on floats can do exactly.
Value bit_operation(spv::Op op, Value a, Value b) {
    const auto whole = [](Value x) -> std::optional<uint32_t> {
        const float number = x.constant().value_or(-1);
        return number >= 0 && number < 0x1p24f ? std::optional(uint32_t(number)) : std::nullopt;
    };
    const auto x = whole(a), y = whole(b);
    if (op == spv::Op::OpBitwiseOr && x && y) return a.like(float(*x | *y));
    if (op == spv::Op::OpBitwiseXor && x && y) return a.like(float(*x ^ *y));
    if (op == spv::Op::OpBitwiseAnd && y) {
        Value sum = a.like(0);
        for (uint32_t bits = *y; bits != 0; bits &= bits - 1) {
            const auto bit = float(1U << std::countr_zero(bits));
            sum = sum + (rounded_down(a * (1 / bit)) - rounded_down(a * (0.5f / bit)) * 2) * bit;
        }
        return sum;
    }
    if (y && *y < 32 && op != spv::Op::OpBitwiseOr && op != spv::Op::OpBitwiseXor) {
        const auto factor = float(1U << *y);
        return op == spv::Op::OpShiftLeftLogical ? a * factor : rounded_down(a * (1 / factor));
    }
    throw Error("bit operations are supported only as &, << and >> with a constant on the right");
}

Value core_scalar(spv::Op op, Value a, Value b, Value c) {
    using enum spv::Op;
    switch (op) {
        case OpCopyObject:
        case OpFConvert:
        case OpConvertSToF:
        case OpConvertUToF: return a;
        case OpConvertFToS:
        case OpConvertFToU: return truncated(a);
        case OpFNegate:
        case OpSNegate: return -a;
        case OpFAdd:
        case OpIAdd: return a + b;
        case OpFSub:
        case OpISub: return a - b;
        case OpFMul:
        case OpIMul:
        case OpLogicalAnd:
        case OpVectorTimesScalar:
        case OpMatrixTimesScalar: return a * b;
        case OpFDiv: return a / b;
        case OpSDiv:
        case OpUDiv: return truncated(a / b);
        // glslang asks for the divisor's sign, but HLSL's fmod and % keep the dividend's.
        case OpFMod:
        case OpFRem:
        case OpSMod:
        case OpSRem:
        case OpUMod: return a - b * truncated(a / b);
        case OpLogicalOr: return either(a, b);
        case OpLogicalNot: return negation(a);
        case OpSelect: return choose(a, b, c);
        case OpIsNan: return negation(equal(a, a));
        case OpIsInf: return equal(apply(Op::absolute, a), a.like(infinity));
        case OpFOrdEqual:
        case OpIEqual:
        case OpLogicalEqual: return equal(a, b);
        case OpFOrdNotEqual:
        case OpFUnordNotEqual:
        case OpINotEqual:
        case OpLogicalNotEqual: return negation(equal(a, b));
        case OpFOrdLessThan:
        case OpSLessThan:
        case OpULessThan: return less(a, b);
        case OpFOrdGreaterThan:
        case OpSGreaterThan:
        case OpUGreaterThan: return less(b, a);
        case OpFOrdLessThanEqual:
        case OpSLessThanEqual:
        case OpULessThanEqual: return apply(Op::less_equal, a, b);
        case OpFOrdGreaterThanEqual:
        case OpSGreaterThanEqual:
        case OpUGreaterThanEqual: return apply(Op::less_equal, b, a);
        case OpNot: return -1 - a;
        case OpBitwiseAnd:
        case OpBitwiseOr:
        case OpBitwiseXor:
        case OpShiftLeftLogical:
        case OpShiftRightLogical:
        case OpShiftRightArithmetic: return bit_operation(op, a, b);
        default: throw Error(fmt::format("SPIR-V instruction {} is not supported", uint32_t(op)));
    }
}

Value round_to_even(Value x) {
    const Value up = rounded_down(x + 0.5f);
    const Value odd = up - rounded_down(up * 0.5f) * 2;
    return up - equal(up - x, x.like(0.5f)) * odd;
}

Value library_scalar(uint32_t number, Value a, Value b, Value c) {
    switch (number) {
        case GLSLstd450Round:
        case GLSLstd450RoundEven: return round_to_even(a);
        case GLSLstd450Trunc: return truncated(a);
        case GLSLstd450FAbs:
        case GLSLstd450SAbs: return apply(Op::absolute, a);
        case GLSLstd450FSign:
        case GLSLstd450SSign: return is_negative(-a) - is_negative(a);
        case GLSLstd450Floor: return rounded_down(a);
        case GLSLstd450Ceil: return -rounded_down(-a);
        case GLSLstd450Fract: return a - rounded_down(a);
        case GLSLstd450Radians: return a * (pi / 180);
        case GLSLstd450Degrees: return a * (180 / pi);
        case GLSLstd450Sin: return apply(Op::sin, a);
        case GLSLstd450Cos: return apply(Op::cos, a);
        case GLSLstd450Tan: return apply(Op::sin, a) / apply(Op::cos, a);
        // Rounding often takes a cosine just past 1.
        case GLSLstd450Asin: return apply(Op::atan2, a, root(maximum(1 - a * a, a.like(0))));
        case GLSLstd450Acos: return apply(Op::atan2, root(maximum(1 - a * a, a.like(0))), a);
        case GLSLstd450Atan: return apply(Op::atan2, a, a.like(1));
        case GLSLstd450Atan2: return apply(Op::atan2, a, b);
        case GLSLstd450Sinh: return (natural_exp(a) - natural_exp(-a)) * 0.5f;
        case GLSLstd450Cosh: return (natural_exp(a) + natural_exp(-a)) * 0.5f;
        case GLSLstd450Tanh: return 1 - a.like(2) / (natural_exp(a * 2) + 1);
        case GLSLstd450Pow: return apply(Op::pow, a, b);
        case GLSLstd450Exp: return natural_exp(a);
        case GLSLstd450Exp2: return natural_exp(a * ln2);
        case GLSLstd450Ldexp: return a * natural_exp(b * ln2);
        case GLSLstd450Log: return apply(Op::log, a);
        case GLSLstd450Log2: return apply(Op::log, a) * (1 / ln2);
        case GLSLstd450Sqrt: return root(a);
        case GLSLstd450InverseSqrt: return apply(Op::inverse_sqrt, a);
        case GLSLstd450FMin:
        case GLSLstd450NMin:
        case GLSLstd450SMin:
        case GLSLstd450UMin: return minimum(a, b);
        case GLSLstd450FMax:
        case GLSLstd450NMax:
        case GLSLstd450SMax:
        case GLSLstd450UMax: return maximum(a, b);
        case GLSLstd450FClamp:
        case GLSLstd450NClamp:
        case GLSLstd450SClamp:
        case GLSLstd450UClamp:
            return b.is(0) && c.is(1) ? apply(Op::saturate, a) : minimum(maximum(a, b), c);
        case GLSLstd450FMix: return c.is(1) ? b : a + (b - a) * c;
        case GLSLstd450Step: return apply(Op::less_equal, a, b);
        case GLSLstd450SmoothStep: {
            const Value t = apply(Op::saturate, (c - a) / (b - a));
            return t * t * (3 - t * 2);
        }
        case GLSLstd450Fma: return a * b + c;
        default: throw Error(fmt::format("GLSL.std.450 instruction {} is not supported", number));
    }
}

/// `count` values of `matrix`, `stride` apart.
Values slice(const Values& matrix, size_t first, size_t stride, size_t count) {
    Values values;
    for (size_t i = 0; i < count; ++i) values.push_back(matrix[first + i * stride]);
    return values;
}

/// Matrices are stored column after column, and `inner` is the size that their shapes share.
Values product(const Values& left, const Values& right, size_t inner) {
    const size_t rows = left.size() / inner;
    Values result;
    for (size_t first = 0; first < right.size(); first += inner) {
        for (size_t row = 0; row < rows; ++row)
            result.push_back(dot_of(slice(left, row, rows, inner), slice(right, first, 1, inner)));
    }
    return result;
}

/// By expansion along the first column.
Value determinant(const Values& matrix) {
    if (matrix.size() == 1) return matrix[0];
    const auto side = size_t(std::lround(sqrt(double(matrix.size()))));
    Value sum = matrix[0].like(0);
    for (size_t row = 0; row < side; ++row) {
        Values minor;
        for (size_t i = side; i < matrix.size(); ++i) {
            if (i % side != row) minor.push_back(matrix[i]);
        }
        sum = sum + matrix[row] * determinant(minor) * (row % 2 == 0 ? 1.0f : -1.0f);
    }
    return sum;
}

Values refracted(const Values& incident, const Values& normal, Value eta) {
    const Value cosine = dot_of(normal, incident);
    const Value k = 1 - eta * eta * (1 - cosine * cosine);
    const Values bent = add_scaled(scaled(incident, eta), normal, -(eta * cosine + root(k)));
    return each({{is_negative(k)}, {k.like(0)}, bent}, choose);
}

}  // namespace

Value truncated(Value x) { return choose(is_negative(x), -rounded_down(-x), rounded_down(x)); }

Values core_operation(spv::Op op, size_t size, const Arguments& arguments) {
    using enum spv::Op;
    const Values &a = arguments.front(), &b = arguments.back();
    switch (op) {
        case OpDot: return {dot_of(a, b)};
        case OpOuterProduct: return product(a, b, 1);
        case OpVectorTimesMatrix:
        case OpMatrixTimesVector:
        case OpMatrixTimesMatrix:
            return product(a, b,
                           size_t(std::lround(sqrt(double(a.size() * b.size()) / double(size)))));
        case OpAny:
        case OpAll: {
            Value result = a[0];
            for (const Value& next : std::span(a).subspan(1))
                result = op == OpAny ? either(result, next) : result * next;
            return {result};
        }
        default:
            return each(arguments,
                        [&](Value x, Value y, Value z) { return core_scalar(op, x, y, z); });
    }
}

Values library_operation(uint32_t number, const Arguments& arguments) {
    const Values &a = arguments.front(), &b = arguments[min(size_t{1}, arguments.size() - 1)];
    switch (number) {
        case GLSLstd450Length: return {root(dot_of(a, a))};
        case GLSLstd450Distance:
            return library_operation(GLSLstd450Length,
                                     {core_operation(spv::Op::OpFSub, 0, {a, b})});
        case GLSLstd450Normalize: return a[0].graph->normalize(a);
        case GLSLstd450Cross:
            return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                    a[0] * b[1] - a[1] * b[0]};
        case GLSLstd450Reflect: return add_scaled(a, b, dot_of(b, a) * -2);
        case GLSLstd450Refract: return refracted(a, b, arguments[2][0]);
        case GLSLstd450FaceForward: return scaled(a, is_negative(dot_of(arguments[2], b)) * 2 + -1);
        case GLSLstd450Determinant: return {determinant(a)};
        default:
            return each(arguments,
                        [&](Value x, Value y, Value z) { return library_scalar(number, x, y, z); });
    }
}

}  // namespace matprev
