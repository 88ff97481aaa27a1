#include "import/hlsl/execute.h"

#include "base/diagnostics.h"
#include "import/hlsl/evaluator.h"

namespace matprev {
namespace {

constexpr size_t max_call_depth = 64;
/// A loop is unrolled if it ends within these limits. One that some points leave early has the
/// lower limit on rounds, because a real loop can stop when all have left.
constexpr size_t max_unrolled_rounds = 256, max_uneven_rounds = 8, max_unrolled_nodes = 8192;
constexpr uint32_t return_label = 0;
constexpr size_t discard_cell = 0;
constexpr std::string_view host_prefix = "matprev_host_";

class Executor : Evaluator {
public:
    Executor(const Spirv& module, Graph& graph, const Globals& bound, const HostFunctions& host)
        : Evaluator(module, graph, host), graph_(graph), bound_(bound) {
        now_.memory.resize(discard_cell + 1, zero_);
    }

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
    struct Call {
        const Spirv::Function& function;
        size_t result_offset = 0;
        Value reached;  ///< Where the call, or the innermost real loop in it, runs.
        std::map<uint32_t, Edge> waiting;
    };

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
        if (!enter(frame, return_label)) throw Error("a loop in this program does not end");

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
            if (taken(header.loop_exit).is(0) && taken(return_label).is(0))
                throw Error("a loop in this program does not end");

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

    Graph& graph_;
    const Globals& bound_;
    std::set<uint32_t> real_loops_;
    size_t depth_ = 0;
};

}  // namespace

Globals execute(const Spirv& module, Graph& graph, const Globals& bound,
                const HostFunctions& host) {
    return Executor(module, graph, bound, host).run();
}

}  // namespace matprev
