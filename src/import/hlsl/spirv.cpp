#include "import/hlsl/spirv.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostics.h"

namespace matprev {
namespace {

constexpr size_t header_words = 5;
constexpr uint64_t max_scalars = 1 << 14;

}  // namespace

Spirv::Spirv(std::vector<uint32_t> words) : words_(std::move(words)) {
    Function* function = nullptr;
    for (auto rest = std::span<const uint32_t>(words_).subspan(header_words); !rest.empty();) {
        const size_t length = rest[0] >> spv::WordCountShift;
        Statement statement{spv::Op(rest[0] & spv::OpCodeMask)};
        bool has_id = false, has_type = false;
        spv::HasResultAndType(statement.op, &has_id, &has_type);
        size_t next = 1;
        if (has_type) statement.type = rest[next++];
        if (has_id) statement.id = rest[next++];
        statement.operands = rest.subspan(next, length - next);
        rest = rest.subspan(length);

        if (statement.op == spv::Op::OpFunction) {
            function = &functions[statement.id];
            function->return_type = statement.type;
        } else if (function == nullptr) {
            read(statement);
        } else if (statement.op == spv::Op::OpFunctionParameter) {
            function->parameters.push_back(statement);
        } else if (statement.op == spv::Op::OpLabel) {
            function->blocks.emplace_back().label = statement.id;
        } else if (statement.op == spv::Op::OpLoopMerge) {
            function->blocks.back().loop_exit = statement.operands[0];
        } else if (statement.op != spv::Op::OpFunctionEnd &&
                   statement.op != spv::Op::OpSelectionMerge) {
            function->blocks.back().statements.push_back(statement);
        }
    }
}

std::string_view Spirv::name(uint32_t id) const {
    const auto found = names_.find(id);
    return found != names_.end() ? found->second : "";
}

void Spirv::read(const Statement& statement) {
    if (statement.op == spv::Op::OpName) {
        // A function's name goes on with its parameters' types.
        const std::string_view text(reinterpret_cast<const char*>(&statement.operands[1]));
        names_[statement.operands[0]] = text.substr(0, text.find('('));
    } else if (statement.op == spv::Op::OpEntryPoint) {
        entry = statement.operands[1];
    } else if (!read_type(statement) && statement.type != 0) {
        globals.push_back(statement);
    }
}

bool Spirv::read_type(const Statement& statement) {
    const auto& operands = statement.operands;
    Type type;
    uint64_t size = 1;
    switch (statement.op) {
        case spv::Op::OpTypeVoid: size = 0; break;
        case spv::Op::OpTypeBool: break;
        case spv::Op::OpTypeInt: type.is_signed = operands[1] != 0; break;
        case spv::Op::OpTypeFloat: type.is_float = true; break;
        case spv::Op::OpTypePointer: type.element = operands[1]; break;
        case spv::Op::OpTypeVector:
        case spv::Op::OpTypeMatrix:
            type.element = operands[0];
            size = uint64_t{types.at(type.element).size} * operands[1];
            break;
        case spv::Op::OpTypeArray: {
            const auto length = std::ranges::find(globals, operands[1], &Statement::id);
            type.element = operands[0];
            size = uint64_t{types.at(type.element).size} * length->operands[0];
            break;
        }
        case spv::Op::OpTypeStruct:
            type.members.assign(operands.begin(), operands.end());
            size = 0;
            for (const uint32_t member : operands) size += types.at(member).size;
            break;
        case spv::Op::OpTypeImage:
        case spv::Op::OpTypeSampler:
        case spv::Op::OpTypeRuntimeArray:
            throw Error("buffers, writable textures and arrays of no size are not supported");
        default: return false;
    }
    if (size > max_scalars)
        throw Error(fmt::format("an array is past the limit of {} numbers", max_scalars));
    type.size = uint32_t(size);
    types[statement.id] = std::move(type);
    return true;
}

}  // namespace matprev
