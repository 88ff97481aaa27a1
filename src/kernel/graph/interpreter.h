#pragma once

#include <functional>
#include <vector>

#include "contract/program.h"
#include "kernel/simd/memory.h"

namespace matprev {

/// Runs a graph's bytecode on up to 64 points, which spreads the cost of decoding it.
class Interpreter {
public:
    static constexpr size_t max_vectors = 64 / lanes;

    /// Carries out an instruction that fetches, for one vector.
    using Fetch = std::function<Row(const Instruction&, const Vec3& operands)>;

    /// Makes room for a program and sets its constants, for the first `vectors` vectors.
    void load(const ShaderProgram& program, ProgramFaults& faults, const float* table, Fetch fetch,
              size_t vectors);
    void run(Section section, size_t vectors);

    void set(size_t input, size_t vector, Float value) { registers_[input][vector] = value; }
    void set(size_t input, size_t vector, const Vec3& value) {
        Column* const columns = &registers_[input];
        columns[0][vector] = value.x;
        columns[1][vector] = value.y;
        columns[2][vector] = value.z;
    }
    void set(size_t input, size_t vector, Vec2 value) {
        set(input, vector, value.x);
        set(input + 1, vector, value.y);
    }
    void set(size_t input, size_t vector, const Row& value) {
        set(input, vector, value.xyz);
        set(input + 3, vector, value.w);
    }

    size_t output_count(Section section) const { return outputs(section).size(); }
    Float number(Section section, size_t output, size_t vector) const {
        return registers_[outputs(section)[output]][vector];
    }
    Vec3 triple(Section section, size_t output, size_t vector) const {
        return {number(section, output, vector), number(section, output + 1, vector),
                number(section, output + 2, vector)};
    }

private:
    using Column = std::array<Float, max_vectors>;

    std::span<const Register> outputs(Section section) const {
        return program_->sections[size_t(section)].outputs;
    }
    template <class Count>
    void interpret(std::span<const Instruction> code, Count vectors);
    void look_up(const Instruction& step, size_t vectors);
    bool repeats(const Instruction& step, size_t vectors, uint32_t& iterations) const;

    const ShaderProgram* program_ = nullptr;
    ProgramFaults* faults_ = nullptr;
    const float* table_ = nullptr;
    Fetch fetch_;
    std::vector<Column> registers_;
};

}  // namespace matprev
