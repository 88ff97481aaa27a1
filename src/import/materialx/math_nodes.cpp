// Arithmetic, conditions, channels and matrices.

#include <fmt/format.h>

#include <cmath>

#include "import/materialx/formulas.h"

namespace matprev::materialx {
namespace {

using Function = NodeTable::mapped_type;

Function unary(Value (*formula)(Value), float fallback = 0) {
    return [=](Call& call) { return componentwise(formula, call.get("in", fallback)); };
}

Function unary(Op op, float fallback = 0) {
    return [=](Call& call) { return each(op, call.get("in", fallback)); };
}

/// A node of `in1` and `in2`, the second of which defaults to `neutral`.
Function binary(Value (*formula)(Value, Value), float neutral) {
    return [=](Call& call) {
        return componentwise(formula, call.get("in1"), call.get("in2", neutral));
    };
}

/// A minimum or maximum. One that cannot change an 8-bit or 16-bit image is left out, so that the
/// image can stay a plain texture.
Value limited(const MaterialGraph& owner, Op op, Value x, Value bound) {
    const Linear line = as_linear(x);
    const std::optional<float> limit = bound.constant();
    const Graph::Node& channel = owner.graph.nodes()[line.variable.id];
    const Graph::Node& fetch = owner.graph.nodes()[channel.operands[0]];
    if (!limit || channel.op != Op::channel || fetch.op != Op::texture) return apply(op, x, bound);
    const TextureSpec& image = owner.textures[fetch.immediate].spec;
    const std::string kind = extension_of(image.file);
    const bool is_bounded = image.encoding != Encoding::acescg &&
                            (kind == ".png" || kind == ".jpg" || kind == ".jpeg" || kind == ".tga");
    const bool is_idle = op == Op::minimum ? line.bias + max(line.scale, 0.0) <= *limit
                                           : line.bias + min(line.scale, 0.0) >= *limit;
    return is_bounded && is_idle ? x : apply(op, x, bound);
}

Values limited(Call& call, Op op, const Values& values, const Values& bounds) {
    return componentwise([&](Value x, Value bound) { return limited(call.graph, op, x, bound); },
                         values, bounds);
}

Values remap(Call& call, const Values& gamma) {
    const Values from = call.get("inlow"), to = call.get("outlow");
    const Values share = (call.get("in") - from) / (call.get("inhigh", 1) - from);
    return to + componentwise(signed_power, share, call.graph.constant({1}) / gamma) *
                    (call.get("outhigh", 1) - to);
}

Values range(Call& call) {
    const Values result = remap(call, call.get("gamma", 1));
    return choose(call.number("doclamp"),
                  componentwise(clamped, result, call.get("outlow"), call.get("outhigh", 1)),
                  result);
}

Values blend(Call& call) {
    const Values share = call.get("mix");
    // The side that does not show need not be understood.
    if (share.size() == 1 && (share[0].is(0) || share[0].is(1))) {
        call.input(share[0].is(0) ? "fg" : "bg");
        return call.get(share[0].is(0) ? "bg" : "fg");
    }
    return mix(call.get("bg"), call.get("fg"), share);
}

/// `test` is given `value2` first.
Function conditional(Op test, float fallback) {
    return [=](Call& call) {
        const Value holds = apply(test, call.number("value2"), call.number("value1", fallback));
        if (text_of(call.node.element, "type") == "boolean") return Values{holds};
        return choose(holds, call.get("in1"), call.get("in2"));
    };
}

Values select_input(Call& call) {
    const Value which = call.number("which");
    Values result = call.graph.constant({0});
    for (int i = 10; i > 0; --i)
        result =
            choose(less(which, which.like(float(i))), call.get(fmt::format("in{}", i)), result);
    return result;
}

Values convert(Call& call) {
    Values values = call.get("in");
    if (text_of(call.node.element, "type") == "boolean") return {negation(negation(values[0]))};
    while (values.size() > 1 && values.size() < call.size)
        values.push_back(call.graph.graph.constant(values.size() == 3 ? 1 : 0));
    return values;
}

Function combine(int count) {
    return [=](Call& call) {
        Values joined;
        for (int i = 1; i <= count; ++i)
            std::ranges::copy(call.get(fmt::format("in{}", i)), std::back_inserter(joined));
        return joined;
    };
}

/// The outputs are "outr", "outx" and so on.
Values separate(Call& call) {
    return swizzled(call.get("in"), call.output.size() == 4 ? call.output.substr(3) : "x");
}

Values extract(Call& call) {
    const Values values = call.get("in");
    const auto index = size_t(max(call.integer("index"), 0));
    Values row;
    for (size_t i = 0; i < call.size; ++i) row.push_back(component(values, index * call.size + i));
    return row;
}

Function over_components(Op op) {
    return [=](Call& call) {
        const Values values = call.get("in");
        Value result = values[0];
        for (const Value& value : values) result = apply(op, result, value);
        return Values{result};
    };
}

/// Row by row. Vectors are rows too, and multiply from the left.
struct Matrix {
    size_t side;
    Values entries;

    static Matrix read(Call& call, std::string_view name, size_t usual_side) {
        const Values given = call.get(name, 1);
        const size_t order =
            given.size() == 16 || given.size() == 9 ? size_t(std::sqrt(given.size())) : usual_side;
        return given.size() == order * order
                   ? Matrix{order, given}
                   : make(order, [&](size_t row, size_t column) {
                         return row == column ? given[0] : given[0].like(0);
                     });
    }

    template <class Entry>
    static Matrix make(size_t order, Entry entry) {
        Matrix result{order, {}};
        for (size_t i = 0; i < order * order; ++i)
            result.entries.push_back(entry(i / order, i % order));
        return result;
    }

    Value at(size_t row, size_t column) const { return entries[row * side + column]; }

    Value cofactor(size_t row, size_t column) const {
        if (side == 1) return entries[0].like(1);
        const Matrix minor = make(side - 1, [&](size_t i, size_t j) {
            return at(i + size_t(i >= row), j + size_t(j >= column));
        });
        return minor.determinant() * ((row + column) % 2 == 0 ? 1.0f : -1.0f);
    }

    Value determinant() const {
        Value sum = entries[0].like(0);
        for (size_t column = 0; column < side; ++column)
            sum = sum + at(0, column) * cofactor(0, column);
        return sum;
    }

    Matrix inverse() const {
        const Value divisor = determinant();
        return make(side, [&](size_t i, size_t j) { return cofactor(j, i) / divisor; });
    }

    /// `rows` times this matrix.
    Values transform(const Values& rows) const {
        Values result(rows.size(), entries[0].like(0));
        for (size_t i = 0; i < rows.size(); ++i) {
            for (size_t k = 0; k < side; ++k)
                result[i] = result[i] + component(rows, i - i % side + k) * at(k, i % side);
        }
        return result;
    }
};

Matrix matrix_input(Call& call, std::string_view name = "in") {
    return Matrix::read(call, name, call.size == 16 ? 4 : 3);
}

Function product(Op op) {
    return [=](Call& call) {
        if (call.size < 9) return each(op, call.get("in1"), call.get("in2", 1));
        const Matrix right = matrix_input(call, "in2");
        return (op == Op::divide ? right.inverse() : right)
            .transform(matrix_input(call, "in1").entries);
    };
}

Values transform_by_matrix(Call& call) {
    const Matrix matrix = Matrix::read(call, "mat", max(call.size, size_t{3}));
    Values point = first(call.get("in"), call.size);
    point.resize(matrix.side, point[0].like(1));
    return matrix.transform(point);
}

Values create_matrix(Call& call) {
    const size_t side = call.size == 16 ? 4 : 3;
    return Matrix::make(side,
                        [&](size_t row, size_t column) {
                            const Values given = call.get(fmt::format("in{}", row + 1));
                            return given.size() > 1 && column < given.size()
                                       ? given[column]
                                       : given[0].like(row == column ? 1 : 0);
                        })
        .entries;
}

Values pass_on(Call& call) {
    call.input("note");
    return call.get("in");
}

}  // namespace

NodeTable math_nodes() {
    return {
        {"constant", [](Call& call) { return call.get("value"); }},
        {"dot", pass_on},
        {"add", binary([](Value a, Value b) { return a + b; }, 0)},
        {"subtract", binary([](Value a, Value b) { return a - b; }, 0)},
        {"multiply", product(Op::multiply)},
        {"divide", product(Op::divide)},
        {"modulo", binary(modulo, 1)},
        {"power", binary(power, 1)},
        {"safepower", binary(signed_power, 1)},
        {"fract", unary(fraction_of)},
        {"invert", [](Call& call) { return call.get("amount", 1) - call.get("in"); }},
        {"absval", unary(Op::absolute)},
        {"sign", unary(sign_of)},
        {"floor", unary(Op::floor)},
        {"ceil", unary([](Value x) { return -rounded_down(-x); })},
        {"round", unary([](Value x) { return rounded_down(absolute(x) + 0.5f) * sign_of(x); })},
        {"sin", unary(Op::sin)},
        {"cos", unary(Op::cos)},
        {"tan", unary([](Value x) { return apply(Op::sin, x) / apply(Op::cos, x); })},
        {"asin", unary(arc_sine)},
        {"acos", unary([](Value x) { return pi / 2 - arc_sine(x); })},
        {"atan2",
         [](Call& call) {
             return each(Op::atan2, call.get("iny", call.get("in1")),
                         call.get("inx", call.get("in2", 1)));
         }},
        {"sqrt", unary(Op::sqrt)},
        {"ln", unary(Op::log, 1)},
        {"exp", unary(Op::exp)},
        {"trianglewave",
         unary([](Value x) { return 0.5f - absolute(fraction_of(absolute(x)) - 0.5f); })},
        {"min",
         [](Call& call) { return limited(call, Op::minimum, call.get("in1"), call.get("in2")); }},
        {"max",
         [](Call& call) { return limited(call, Op::maximum, call.get("in1"), call.get("in2")); }},
        {"clamp",
         [](Call& call) {
             return limited(call, Op::minimum,
                            limited(call, Op::maximum, call.get("in"), call.get("low")),
                            call.get("high", 1));
         }},
        {"mincomponent", over_components(Op::minimum)},
        {"maxcomponent", over_components(Op::maximum)},
        {"remap", [](Call& call) { return remap(call, call.graph.constant({1})); }},
        {"range", range},
        {"smoothstep",
         [](Call& call) {
             return componentwise(smooth_step, call.get("in"), call.get("low"),
                                  call.get("high", 1));
         }},
        {"mix", blend},

        {"ifgreater", conditional(Op::less, 1)},
        {"ifgreatereq", conditional(Op::less_equal, 1)},
        {"ifequal", conditional(Op::equal, 0)},
        {"switch", select_input},
        {"and", binary([](Value a, Value b) { return a * b; }, 0)},
        {"or", binary(maximum, 0)},
        {"xor", binary([](Value a, Value b) { return negation(equal(a, b)); }, 0)},
        {"not", unary(negation)},

        {"convert", convert},
        {"extract", extract},
        {"swizzle", [](Call& call) { return swizzled(call.get("in"), call.text("channels")); }},
        {"combine2", combine(2)},
        {"combine3", combine(3)},
        {"combine4", combine(4)},
        {"separate2", separate},
        {"separate3", separate},
        {"separate4", separate},

        {"creatematrix", create_matrix},
        {"transformmatrix", transform_by_matrix},
        {"determinant", [](Call& call) { return Values{matrix_input(call).determinant()}; }},
        {"invertmatrix", [](Call& call) { return matrix_input(call).inverse().entries; }},
        {"transpose", [](Call& call) {
             const Matrix matrix = matrix_input(call);
             return Matrix::make(matrix.side, [&](size_t i, size_t j) { return matrix.at(j, i); })
                 .entries;
         }}};
}

}  // namespace matprev::materialx
