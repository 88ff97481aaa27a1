#include "shader/execute.h"

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <bit>
#include <utility>

#include "base/diagnostics.h"
#include "shader/operations.h"

namespace matprev {
namespace {

using Statement = Spirv::Statement;

constexpr size_t max_call_depth = 64;
constexpr size_t max_work = 40'000'000;
/// A loop is unrolled if it ends within these limits. One that some points leave early has the
/// lower limit on rounds, because a real loop can stop when all have left.
constexpr size_t max_unrolled_rounds = 256, max_uneven_rounds = 8, max_unrolled_nodes = 8192;
constexpr uint32_t return_label = 0;
constexpr size_t discard_cell = 0;
constexpr std::string_view host_prefix = "matprev_host_";

/// A way into a block: where it is taken, and the variables as it leaves them.
struct Edge {
    Value taken;
    Values memory;
};

/// A place in memory, and where an index that varies points to it.
struct Target {
    size_t offset = 0;
    Value chosen;
};

/// What an id stands for: a value, or a pointer to something of `type`.
struct Object {
    uint32_t type = 0;
    Values values;
    std::vector<Target> targets;
};

struct Call {
    const Spirv::Function& function;
    size_t result_offset = 0;
    Value reached;  ///< Where the call, or the innermost real loop in it, runs.
    std::map<uint32_t, Edge> waiting;
};

class Executor {
public:
    Executor(const Spirv& module, Graph& graph, const Globals& bound, const HostFunctions& host)
        : module_(module),
          graph_(graph),
          bound_(bound),
          host_(host),
          objects_(module.id_count()),
          zero_(graph.constant(0)),
          one_(graph.constant(1)),
          now_{one_, {zero_}} {}

    Globals run() {
        for (const Statement& statement : module_.globals) evaluate(statement);
        bind();
        call(module_.functions.at(module_.entry), one_);
        Globals globals{{"discard", {now_.memory[discard_cell]}}};
        for (const Statement& statement : module_.globals) {
            if (statement.op == spv::Op::OpVariable)
                globals.emplace(module_.name(statement.id), load(objects_[statement.id]));
        }
        return globals;
    }

private:
    size_t size_of(uint32_t type) const { return module_.types.at(type).size; }

    void spend(size_t work) {
        work_ += work;
        if (work_ > max_work) throw Error("the shader's calls and loops are too many to compile");
    }

    void bind() {
        for (const Statement& statement : module_.globals) {
            const auto found = bound_.find(module_.name(statement.id));
            if (statement.op != spv::Op::OpVariable || found == bound_.end()) continue;
            Values values = found->second;
            values.resize(size_of(objects_[statement.id].type), zero_);
            store(objects_[statement.id], values);
        }
    }

    // Control flow. Both sides of a branch run, and their variables are merged where they meet.

    Values call(const Spirv::Function& function, Value reached) {
        if (++depth_ > max_call_depth) throw Error("a function calls itself, which HLSL forbids");
        const Value taken = now_.taken;
        const size_t base = now_.memory.size(), size = size_of(function.return_type);
        now_.memory.resize(base + size, zero_);
        Call frame{function, base, reached, {}};
        go_to(frame, function.blocks.front().label, one_, one_);
        run_blocks(frame, 0, function.blocks.size());
        if (!enter(frame, return_label)) throw Error("a loop never ends");

        Values result(now_.memory.begin() + ptrdiff_t(base),
                      now_.memory.begin() + ptrdiff_t(base + size));
        now_.memory.resize(base);
        now_.taken = taken;
        --depth_;
        return result;
    }

    void join(std::map<uint32_t, Edge>& waiting, uint32_t label, const Edge& edge) {
        if (edge.taken.is(0)) return;
        spend(edge.memory.size() / 16);
        const auto [entry, added] = waiting.try_emplace(label, edge);
        if (added) return;
        Edge& joined = entry->second;
        for (size_t i = 0; i < edge.memory.size(); ++i) {
            if (joined.memory[i] != edge.memory[i])
                joined.memory[i] = choose(edge.taken, edge.memory[i], joined.memory[i]);
        }
        joined.taken = either(joined.taken, edge.taken);
    }

    void go_to(Call& frame, uint32_t label, Value from, Value condition) {
        now_.taken = from * condition;
        join(frame.waiting, label, now_);
    }

    /// False if nothing leads to the block.
    bool enter(Call& frame, uint32_t label) {
        auto entry = frame.waiting.extract(label);
        if (entry) now_ = std::move(entry.mapped());
        return !entry.empty();
    }

    void run_blocks(Call& frame, size_t first, size_t end) {
        const auto& blocks = frame.function.blocks;
        while (first < end) {
            const Spirv::Block& block = blocks[first];
            if (block.loop_exit == 0) {
                run_block(frame, blocks[first++]);
                continue;
            }
            const auto exit = size_t(
                std::ranges::find(blocks, block.loop_exit, &Spirv::Block::label) - blocks.begin());
            if (frame.waiting.contains(block.label) && !unroll(frame, first, exit))
                record_loop(frame, first, exit);
            first = max(exit, first + 1);
        }
    }

    void run_round(Call& frame, size_t head, size_t exit) {
        run_block(frame, frame.function.blocks[head]);
        run_blocks(frame, head + 1, exit);
    }

    bool unroll(Call& frame, size_t head, size_t exit) {
        const uint32_t label = frame.function.blocks[head].label;
        if (real_loops_.contains(label)) return false;
        const auto before = frame.waiting;
        const size_t node_limit = graph_.nodes().size() + max_unrolled_nodes;
        for (size_t round = 0; frame.waiting.contains(label); ++round) {
            const bool even = frame.waiting.at(label).taken == before.at(label).taken;
            if (round > (even ? max_unrolled_rounds : max_uneven_rounds) ||
                graph_.nodes().size() > node_limit) {
                frame.waiting = before;
                real_loops_.insert(label);
                return false;
            }
            run_round(frame, head, exit);
        }
        return true;
    }

    /// Records the body once, with a variable for each cell that it changes. Those are found by
    /// trying until no more turn up. A point that has left the loop keeps its values.
    void record_loop(Call& frame, size_t head, size_t exit) {
        const Spirv::Block& header = frame.function.blocks[head];
        const Edge entry = std::move(frame.waiting.extract(header.label).mapped());
        std::set<size_t> carried;
        for (;;) {
            Edge start{one_, entry.memory};
            Values variables;
            for (const size_t cell : carried)
                variables.push_back(start.memory[cell] = graph_.variable(entry.memory[cell]));
            const Value returned = variables.emplace_back(graph_.variable(zero_));
            const Value running = variables.emplace_back(graph_.variable(
                frame.reached * entry.taken * negation(entry.memory[discard_cell])));

            Call body{frame.function, frame.result_offset, running, {{header.label, start}}};
            run_round(body, head, exit);
            const auto taken = [&](uint32_t label) {
                return body.waiting.contains(label) ? body.waiting.at(label).taken : zero_;
            };
            std::map<uint32_t, Edge> all;
            for (const auto& [label, edge] : body.waiting) join(all, 0, edge);
            const Values& after = all.at(0).memory;

            const size_t known = carried.size();
            for (size_t cell = 0; cell < after.size(); ++cell) {
                if (after[cell] != start.memory[cell]) carried.insert(cell);
            }
            if (carried.size() > known) continue;

            Values next;
            for (const size_t cell : carried)
                next.push_back(choose(running, after[cell], start.memory[cell]));
            next.push_back(either(returned, running * taken(return_label)));
            next.push_back(running * taken(header.label));
            const Values results = graph_.close_loop(variables, next);

            now_.memory = entry.memory;
            auto result = results.begin();
            for (const size_t cell : carried) now_.memory[cell] = *result++;
            const Value has_returned = taken(return_label).is(0) ? zero_ : *result;
            go_to(frame, return_label, entry.taken, has_returned);
            go_to(frame, header.loop_exit, entry.taken, negation(has_returned));
            return;
        }
    }

    void run_block(Call& frame, const Spirv::Block& block) {
        if (!enter(frame, block.label)) return;
        spend(block.statements.size() * 8);
        for (const Statement& statement :
             std::span(block.statements).first(block.statements.size() - 1)) {
            if (statement.op == spv::Op::OpFunctionCall) {
                objects_[statement.id] = {statement.type, call(frame, statement), {}};
            } else {
                evaluate(statement);
            }
        }
        leave(frame, block.statements.back());
    }

    void leave(Call& frame, const Statement& last) {
        const auto& operands = last.operands;
        const Value here = now_.taken;
        if (last.op == spv::Op::OpBranch) {
            go_to(frame, operands[0], here, one_);
        } else if (last.op == spv::Op::OpBranchConditional) {
            const Value condition = values(operands[0])[0];
            go_to(frame, operands[2], here, negation(condition));
            go_to(frame, operands[1], here, condition);
        } else if (last.op == spv::Op::OpSwitch) {
            Value unmatched = one_;
            for (size_t i = 2; i + 1 < operands.size(); i += 2) {
                const Value match =
                    equal(values(operands[0])[0], one_.like(float(int32_t(operands[i]))));
                go_to(frame, operands[i + 1], here, match);
                unmatched = unmatched * negation(match);
            }
            go_to(frame, operands[1], here, unmatched);
        } else {
            if (last.op == spv::Op::OpReturnValue) {
                store({0, {}, {{frame.result_offset, one_}}}, values(operands[0]));
            } else if (last.op != spv::Op::OpReturn && last.op != spv::Op::OpUnreachable) {
                now_.memory[discard_cell] = one_;
            }
            go_to(frame, return_label, here, one_);
        }
    }

    Values call(const Call& caller, const Statement& statement) {
        const std::string_view name = module_.name(statement.operands[0]);
        const auto arguments = statement.operands.subspan(1);
        if (name.starts_with(host_prefix)) {
            if (!arguments.empty())
                return host_(name.substr(host_prefix.size()), values(arguments));
            bind();
            return {};
        }
        const Spirv::Function& function = module_.functions.at(statement.operands[0]);
        for (size_t i = 0; i < arguments.size(); ++i)
            objects_[function.parameters[i].id] = objects_[arguments[i]];
        return call(function, caller.reached * now_.taken);
    }

    // Memory.

    Values load(const Object& pointer) const {
        Values result(size_of(pointer.type));
        for (const Target& target : pointer.targets) {
            for (size_t i = 0; i < result.size(); ++i) {
                const Value cell = now_.memory[target.offset + i];
                result[i] =
                    result[i].graph != nullptr ? choose(target.chosen, cell, result[i]) : cell;
            }
        }
        return result;
    }

    void store(const Object& pointer, const Values& stored) {
        for (const Target& target : pointer.targets) {
            for (size_t i = 0; i < stored.size(); ++i) {
                Value& cell = now_.memory[target.offset + i];
                cell = choose(target.chosen, stored[i], cell);
            }
        }
    }

    Object allocate(uint32_t type) {
        spend(size_of(type));
        const size_t offset = now_.memory.size();
        now_.memory.resize(offset + size_of(type), zero_);
        return {type, {}, {{offset, one_}}};
    }

    /// The offset of a member or element. `type` becomes its type.
    size_t descend(uint32_t& type, size_t index) const {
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

    Object index_into(const Object& pointer, Value index) {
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

    // Values.

    Values values(uint32_t id) const {
        const Object& object = objects_[id];
        return object.targets.empty() ? object.values : load(object);
    }

    std::vector<Values> values(std::span<const uint32_t> ids) const {
        std::vector<Values> all;
        for (const uint32_t id : ids) all.push_back(values(id));
        return all;
    }

    Values concatenate(std::span<const uint32_t> ids) const {
        Values all;
        for (const Values& part : values(ids)) all.insert(all.end(), part.begin(), part.end());
        return all;
    }

    ptrdiff_t offset_in(uint32_t composite, std::span<const uint32_t> indices) const {
        uint32_t type = objects_[composite].type;
        size_t offset = 0;
        for (const uint32_t index : indices) offset += descend(type, index);
        return ptrdiff_t(offset);
    }

    void evaluate(const Statement& statement) {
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

    Value literal(const Statement& statement) const {
        const Spirv::Type& type = module_.types.at(statement.type);
        const uint32_t word = statement.operands[0];
        if (statement.operands.size() > 1)
            return one_.like(
                float(std::bit_cast<double>(uint64_t{statement.operands[1]} << 32 | word)));
        if (type.is_float) return one_.like(std::bit_cast<float>(word));
        return one_.like(type.is_signed ? float(int32_t(word)) : float(word));
    }

    bool is_float(uint32_t type) const {
        const Spirv::Type& found = module_.types.at(type);
        return found.element != 0 ? is_float(found.element) : found.is_float;
    }

    Values compute_values(const Statement& statement) {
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

    Values call_library(uint32_t number, std::span<const uint32_t> arguments) {
        if (number != GLSLstd450Modf && number != GLSLstd450ModfStruct)
            return library_operation(number, values(arguments));
        const Values whole = library_operation(GLSLstd450Trunc, {values(arguments[0])});
        Values result = core_operation(spv::Op::OpFSub, 0, {values(arguments[0]), whole});
        if (number == GLSLstd450Modf) {
            store(objects_[arguments[1]], whole);
        } else {
            result.insert(result.end(), whole.begin(), whole.end());
        }
        return result;
    }

    Values rearrange(const Statement& statement) const {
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

    const Spirv& module_;
    Graph& graph_;
    const Globals& bound_;
    const HostFunctions& host_;
    std::vector<Object> objects_;
    Value zero_, one_;
    Edge now_;
    std::set<uint32_t> real_loops_;
    size_t depth_ = 0, work_ = 0;
};

}  // namespace

Globals execute(const Spirv& module, Graph& graph, const Globals& bound,
                const HostFunctions& host) {
    return Executor(module, graph, bound, host).run();
}

}  // namespace matprev
