#include "import/hlsl/evaluator.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <bit>

#include "base/diagnostics.h"
#include "base/lists.h"
#include "import/hlsl/operations.h"

namespace matprev {

constexpr size_t max_work = 40'000'000;

size_t Evaluator::size_of(uint32_t type) const { return module_.types.at(type).size; }

void Evaluator::spend(size_t work) {
    work_ += work;
    if (work_ > max_work) throw Error("the shader's calls and loops are too many to compile");
}

Values Evaluator::load(const Object& pointer) const {
    Values result(size_of(pointer.type));
    for (const Target& target : pointer.targets) {
        for (size_t i = 0; i < result.size(); ++i) {
            const Value cell = now_.memory[target.offset + i];
            result[i] = result[i].graph != nullptr ? choose(target.chosen, cell, result[i]) : cell;
        }
    }
    return result;
}

void Evaluator::store(const Object& pointer, const Values& stored) {
    for (const Target& target : pointer.targets) {
        for (size_t i = 0; i < stored.size(); ++i) {
            Value& cell = now_.memory[target.offset + i];
            cell = choose(target.chosen, stored[i], cell);
        }
    }
}

Evaluator::Object Evaluator::allocate(uint32_t type) {
    spend(size_of(type));
    const size_t offset = now_.memory.size();
    now_.memory.resize(offset + size_of(type), zero_);
    return {type, {}, {{offset, one_}}};
}

size_t Evaluator::descend(uint32_t& type, size_t index) const {
    const Spirv::Type& outer = module_.types.at(type);
    if (outer.members.empty()) {
        type = outer.element;
        return min(index * size_of(type), outer.size - size_of(type));
    }
    size_t offset = 0;
    for (size_t i = 0; i < index; ++i) offset += size_of(outer.members[i]);
    type = outer.members[index];
    return offset;
}

Evaluator::Object Evaluator::index_into(const Object& pointer, Value index) {
    Object result{pointer.type, {}, {}};
    const auto add = [&](size_t position, Value chosen) {
        result.type = pointer.type;
        const size_t offset = descend(result.type, position);
        for (const Target& target : pointer.targets)
            result.targets.push_back({target.offset + offset, target.chosen * chosen});
    };
    if (const auto known = index.constant()) {
        add(*known > 0 ? size_t(min(*known, 1e6f)) : 0, one_);
    } else {
        const Spirv::Type& outer = module_.types.at(pointer.type);
        spend(outer.size * pointer.targets.size());
        for (size_t i = 0; i * size_of(outer.element) < outer.size; ++i)
            add(i, equal(index, index.like(float(i))));
    }
    return result;
}

Values Evaluator::values(uint32_t id) const {
    const Object& object = objects_[id];
    return object.targets.empty() ? object.values : load(object);
}

std::vector<Values> Evaluator::values(std::span<const uint32_t> ids) const {
    std::vector<Values> all;
    for (const uint32_t id : ids) all.push_back(values(id));
    return all;
}

Values Evaluator::concatenate(std::span<const uint32_t> ids) const {
    Values all;
    for (const Values& part : values(ids)) append(all, part);
    return all;
}

ptrdiff_t Evaluator::offset_in(uint32_t composite, std::span<const uint32_t> indices) const {
    uint32_t type = objects_[composite].type;
    size_t offset = 0;
    for (const uint32_t index : indices) offset += descend(type, index);
    return ptrdiff_t(offset);
}

void Evaluator::evaluate(const Statement& statement) {
    const auto& operands = statement.operands;
    Object& object = objects_[statement.id];
    if (statement.op == spv::Op::OpVariable) {
        object = allocate(module_.types.at(statement.type).element);
        if (operands.size() > 1) store(object, values(operands[1]));
    } else if (statement.op == spv::Op::OpStore) {
        store(objects_[operands[0]], values(operands[1]));
    } else if (statement.op == spv::Op::OpAccessChain) {
        object = objects_[operands[0]];
        for (const uint32_t index : operands.subspan(1))
            object = index_into(object, values(index)[0]);
    } else if (statement.type != 0) {
        object = {statement.type, compute_values(statement), {}};
        spend(object.values.size());
    }
}

Value Evaluator::literal(const Statement& statement) const {
    const Spirv::Type& type = module_.types.at(statement.type);
    const uint32_t word = statement.operands[0];
    if (statement.operands.size() > 1)
        return one_.like(
            float(std::bit_cast<double>(uint64_t{statement.operands[1]} << 32 | word)));
    if (type.is_float) return one_.like(std::bit_cast<float>(word));
    return one_.like(type.is_signed ? float(int32_t(word)) : float(word));
}

bool Evaluator::is_float(uint32_t type) const {
    const Spirv::Type& found = module_.types.at(type);
    return found.element != 0 ? is_float(found.element) : found.is_float;
}

Values Evaluator::compute_values(const Statement& statement) {
    using enum spv::Op;
    const auto& operands = statement.operands;
    const size_t size = size_of(statement.type);
    switch (statement.op) {
        case OpConstant: return {literal(statement)};
        case OpConstantTrue: return {one_};
        case OpConstantFalse:
        case OpConstantNull:
        case OpUndef: return Values(size, zero_);
        case OpLoad: return values(operands[0]);
        case OpConstantComposite:
        case OpCompositeConstruct: return concatenate(operands);
        case OpCompositeExtract:
        case OpCompositeInsert:
        case OpVectorShuffle:
        case OpVectorExtractDynamic:
        case OpTranspose: return rearrange(statement);
        case OpBitcast:
            if (is_float(statement.type) || is_float(objects_[operands[0]].type))
                throw Error("asfloat, asint and asuint are not supported");
            return values(operands[0]);
        case OpDPdx:
        case OpDPdxFine:
        case OpDPdxCoarse: return host_("ddx", values(operands));
        case OpDPdy:
        case OpDPdyFine:
        case OpDPdyCoarse: return host_("ddy", values(operands));
        case OpFwidth: {
            const auto change = [&](std::string_view axis) {
                return library_operation(GLSLstd450FAbs, {host_(axis, values(operands))});
            };
            return core_operation(OpFAdd, size, {change("ddx"), change("ddy")});
        }
        case OpExtInst: return call_library(operands[1], operands.subspan(2));
        default: return core_operation(statement.op, size, values(operands));
    }
}

Values Evaluator::call_library(uint32_t number, std::span<const uint32_t> arguments) {
    if (number != GLSLstd450Modf && number != GLSLstd450ModfStruct)
        return library_operation(number, values(arguments));
    const Values whole = library_operation(GLSLstd450Trunc, {values(arguments[0])});
    Values result = core_operation(spv::Op::OpFSub, 0, {values(arguments[0]), whole});
    if (number == GLSLstd450Modf) {
        store(objects_[arguments[1]], whole);
    } else {
        append(result, whole);
    }
    return result;
}

Values Evaluator::rearrange(const Statement& statement) const {
    const auto& operands = statement.operands;
    const Values first = values(operands[0]);
    Values result;
    if (statement.op == spv::Op::OpCompositeExtract) {
        const auto start = first.begin() + offset_in(operands[0], operands.subspan(1));
        result.assign(start, start + ptrdiff_t(size_of(statement.type)));
    } else if (statement.op == spv::Op::OpCompositeInsert) {
        result = values(operands[1]);
        std::ranges::copy(first, result.begin() + offset_in(operands[1], operands.subspan(2)));
    } else if (statement.op == spv::Op::OpVectorShuffle) {
        const Values both = concatenate(operands.first(2));
        for (const uint32_t index : operands.subspan(2))
            result.push_back(index < both.size() ? both[index] : zero_);
    } else if (statement.op == spv::Op::OpVectorExtractDynamic) {
        result = {first[0]};
        for (size_t i = 1; i < first.size(); ++i) {
            const Value chosen = equal(values(operands[1])[0], one_.like(float(i)));
            result[0] = choose(chosen, first[i], result[0]);
        }
    } else {
        const size_t columns = size_of(module_.types.at(statement.type).element);
        for (size_t i = 0; i < first.size(); ++i)
            result.push_back(first[i % columns * (first.size() / columns) + i / columns]);
    }
    return result;
}

}  // namespace matprev
