#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <vector>

namespace matprev {

/// A valid SPIR-V module, indexed for execution.
class Spirv {
public:
    struct Statement {
        spv::Op op = spv::Op::OpNop;
        uint32_t type = 0, id = 0;  ///< 0 where the instruction has none.
        std::span<const uint32_t> operands{};
    };

    struct Type {
        uint32_t size = 0;              ///< In scalars.
        uint32_t element = 0;           ///< Of a vector, matrix, array or pointer.
        std::vector<uint32_t> members;  ///< Of a struct.
        bool is_float = false, is_signed = false;
    };

    struct Block {
        uint32_t label = 0;
        uint32_t loop_exit = 0;  ///< The label that follows the loop, if this block heads one.
        std::vector<Statement> statements;
    };

    struct Function {
        uint32_t return_type = 0;
        std::vector<Statement> parameters;
        std::vector<Block> blocks;  ///< A construct's blocks lie between its head and its exit.
    };

    explicit Spirv(std::vector<uint32_t> words);
    Spirv(const Spirv&) = delete;
    Spirv& operator=(const Spirv&) = delete;

    uint32_t id_count() const { return words_[3]; }
    /// As in the source, or empty.
    std::string_view name(uint32_t id) const;

    std::map<uint32_t, Type> types;
    std::vector<Statement> globals;  ///< Constants and variables.
    std::map<uint32_t, Function> functions;
    uint32_t entry = 0;

private:
    bool read_type(const Statement& statement);
    void read(const Statement& statement);

    std::vector<uint32_t> words_;
    std::map<uint32_t, std::string_view> names_;
};

}  // namespace matprev
