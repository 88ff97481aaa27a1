#include "kernel/graph/interpreter.h"

#include <utility>

#include "kernel/simd/math.h"

namespace matprev {
namespace {

/// One instruction for every vector. `Count` is a number, or a constant so that the loop unrolls.
template <Op Operation, class Count>
[[gnu::flatten]] void compute_all(Float* target, const Float* a, const Float* b, const Float* c,
                                  Count vectors) {
    const size_t count = vectors;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; ++i) target[i] = compute(Operation, a[i], b[i], c[i]);
}

template <class Count, size_t... Index>
constexpr auto arithmetic_table(std::index_sequence<Index...> /*operations*/) {
    return std::array{&compute_all<Op(Index), Count>...};
}

template <class Count>
constexpr auto arithmetic = arithmetic_table<Count>(std::make_index_sequence<size_t(Op::table)>());

Float read_table(const float* table, uint32_t row, Float cosine) {
    const Float column =
        min(sqrt(where(cosine > 0, cosine)) * float(table_columns - 1), table_columns - 1.001f);
    const float* entries = table + size_t{row} * table_columns;
    return mix(gather(entries, to_uint(column)), gather(entries + 1, to_uint(column)),
               fraction(column));
}

}  // namespace

void Interpreter::load(const ShaderProgram& program, ProgramFaults& faults, const float* table,
                       Fetch fetch, size_t vectors) {
    program_ = &program;
    faults_ = &faults;
    table_ = table;
    fetch_ = std::move(fetch);
    if (registers_.size() < program.registers) registers_.resize(program.registers);
    for (size_t i = 0; i < program.constants.size(); ++i)
        std::fill_n(registers_[InputRegister::count + i].begin(), vectors,
                    Float(program.constants[i]));
}

template <class Count>
void Interpreter::interpret(std::span<const Instruction> code, Count vectors) {
    Column* const registers = registers_.data();
    uint32_t iterations = 0;
    for (size_t next = 0; next < code.size();) {
        const Instruction& step = code[next++];
        if (is_arithmetic(step.op)) {
            arithmetic<Count>[size_t(step.op)](registers[step.target].data(),
                                               registers[step.a].data(), registers[step.b].data(),
                                               registers[step.c].data(), vectors);
        } else if (step.op != Op::repeat) {
            look_up(step, vectors);
        } else if (repeats(step, vectors, iterations)) {
            next = step.immediate;
        }
    }
}

void Interpreter::run(Section section, size_t vectors) {
    const std::span<const Instruction> code = program_->sections[size_t(section)].code;
    if (vectors == max_vectors) {
        interpret(code, std::integral_constant<size_t, max_vectors>());
    } else {
        interpret(code, vectors);
    }
}

void Interpreter::look_up(const Instruction& step, size_t vectors) {
    for (size_t i = 0; i < vectors; ++i) {
        if (step.op == Op::table) {
            registers_[step.target][i] = read_table(table_, step.immediate, registers_[step.a][i]);
            continue;
        }
        // Coordinates become indices, so they must be finite.
        const auto finite = [&](Register source) {
            return where(abs(registers_[source][i]) < 1e18f, registers_[source][i]);
        };
        set(InputRegister::fetched, i,
            fetch_(step, {finite(step.a), finite(step.b), finite(step.c)}));
    }
}

/// Once one loop has been endless, the render has failed, and no loop repeats any more.
bool Interpreter::repeats(const Instruction& step, size_t vectors, uint32_t& iterations) const {
    if (++iterations > ProgramFaults::max_iterations) faults_->endless = true;
    const Column& running = registers_[step.a];
    return !faults_->endless.load(std::memory_order_relaxed) &&
           std::any_of(running.begin(), running.begin() + ptrdiff_t(vectors),
                       [](Float value) { return any(value > 0); });
}

}  // namespace matprev
