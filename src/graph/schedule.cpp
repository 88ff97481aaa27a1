#include "graph/schedule.h"

#include <fmt/format.h>

#include <bit>

#include "base/diagnostics.h"
#include "base/lists.h"

namespace matprev {
namespace {

using Node = Graph::Node;

constexpr uint32_t max_registers = 1 << 14;
constexpr uint32_t forever = UINT32_MAX;

class Scheduler {
public:
    Scheduler(const Graph& graph, const SectionOutputs& outputs)
        : nodes_(graph.nodes()),
          outputs_(outputs),
          registers_(nodes_.size()),
          rates_(nodes_.size()),
          readers_(nodes_.size()),
          last_read_(nodes_.size()) {}

    Bytecode run() {
        Values all;
        for (const Values& section : outputs_) append(all, section);
        const std::vector<uint32_t> live = needed_by(all);
        assign_rates(live);
        count_readers(live, all);
        place_leaves(live);
        for (size_t section = 0; section < outputs_.size(); ++section) {
            const size_t rate = min(section, size_t{2});
            std::vector<uint32_t> own = rate < 2 ? live : needed_by(outputs_[section]);
            std::erase_if(own, [&](uint32_t id) {
                const Node& node = nodes_[id];
                return rates_[id] != rate || node.op == Op::constant || node.op == Op::input;
            });
            emit_section(own, result_.code[section]);
            for (const Value& output : outputs_[section])
                result_.outputs[section].push_back(registers_[output.id]);
        }
        return std::move(result_);
    }

private:
    std::vector<uint32_t> needed_by(const Values& roots) const {
        std::vector<bool> seen(nodes_.size());
        std::vector<uint32_t> found;
        const auto add = [&](uint32_t id) {
            if (!seen[id]) found.push_back(id);
            seen[id] = true;
        };
        for (const Value& root : roots) add(root.id);
        for (size_t done = 0; done < found.size();) {
            for (const uint32_t operand : nodes_[found[done++]].operands) add(operand);
        }
        std::ranges::sort(found);
        return found;
    }

    /// 0 for each object, 1 for each point and 2 for each light. Work for a point that only rarely
    /// run sections need is left to them, unless it might split a loop.
    void assign_rates(const std::vector<uint32_t>& live) {
        Values usual;
        for (const Values& section : std::span(outputs_).first(size_t(Section::wrapped)))
            append(usual, section);
        const bool loops =
            std::ranges::any_of(live, [&](uint32_t id) { return nodes_[id].op == Op::repeat; });
        const std::vector<uint32_t> eager = loops ? live : needed_by(usual);
        for (const uint32_t id : live) {
            const Node& node = nodes_[id];
            if (node.op == Op::channel) {
                rates_[id] = rates_[node.operands[0]];
            } else if ((node.uses & ~Uses::object) != 0) {
                rates_[id] =
                    (node.uses & Uses::light) == 0 && std::ranges::binary_search(eager, id) ? 1 : 2;
            }
        }
    }

    /// Outputs, and values that a later section reads, keep their registers.
    void count_readers(const std::vector<uint32_t>& live, const Values& outputs) {
        for (const Value& output : outputs) last_read_[output.id] = forever;
        for (const uint32_t id : live) {
            for (const uint32_t operand : nodes_[id].operands) {
                ++readers_[operand];
                if (rates_[operand] != rates_[id]) last_read_[operand] = forever;
            }
        }
    }

    void place_leaves(const std::vector<uint32_t>& live) {
        result_.registers = InputRegister::count;
        for (const uint32_t id : live) {
            const Node& node = nodes_[id];
            result_.uses |= node.uses;
            if (node.op != Op::input && node.op != Op::constant) continue;
            last_read_[id] = forever;
            registers_[id] = node.op == Op::input ? Register(node.immediate) : new_register();
            if (node.op == Op::constant)
                result_.constants.push_back(std::bit_cast<float>(node.immediate));
        }
    }

    Register new_register() {
        if (result_.registers == max_registers)
            throw Error(
                fmt::format("the material holds more than {} values at once", max_registers));
        return Register(result_.registers++);
    }

    /// Whether `id` is a product that only one sum reads.
    bool can_fuse(uint32_t id) const {
        return nodes_[id].op == Op::multiply && readers_[id] == 1 && last_read_[id] != forever;
    }

    /// The nodes of `ids`, with products folded into the sums that read them.
    std::map<uint32_t, Node> fuse(const std::vector<uint32_t>& ids) const {
        std::map<uint32_t, Node> steps;
        for (const uint32_t id : ids) {
            Node node = nodes_[id];
            for (size_t side = 0; side < 2 && node.op == Op::add; ++side) {
                const uint32_t product = node.operands[side];
                if (!can_fuse(product)) continue;
                const auto& factors = nodes_[product].operands;
                node = {Op::multiply_add, {factors[0], factors[1], node.operands[1 - side]}};
                steps.erase(product);
            }
            steps[id] = node;
        }
        return steps;
    }

    /// The nodes whose registers fall free after each step.
    std::multimap<uint32_t, uint32_t> find_last_reads(const std::map<uint32_t, Node>& steps) {
        std::map<uint32_t, uint32_t> last;
        const auto read = [&](uint32_t id, uint32_t at) {
            if (last_read_[id] != forever) last[id] = max(last[id], at);
        };
        for (const auto& [id, node] : steps) {
            if (node.op == Op::variable) {
                const auto [initial, next, repeat] = node.operands;
                read(initial, id);
                read(next, repeat);
                read(id, repeat);
            } else {
                for (const uint32_t operand : node.operands) read(operand, id);
            }
            if (node.op != Op::repeat) continue;
            // What a loop reads from before its body must last through every round.
            const uint32_t start = node.operands[0];
            for (auto& [earlier, at] : last) {
                if (earlier <= start && at > start) at = max(at, id);
            }
        }
        std::multimap<uint32_t, uint32_t> by_step;
        for (const auto& [id, at] : last) by_step.emplace(at, id);
        return by_step;
    }

    void emit_section(const std::vector<uint32_t>& ids, std::vector<Instruction>& code) {
        const std::map<uint32_t, Node> steps = fuse(ids);
        const auto last_reads = find_last_reads(steps);
        std::map<uint32_t, uint32_t> body_starts;
        for (const auto& [id, node] : steps) {
            const auto [a, b, c] = node.operands;
            Instruction step{node.op,       0, registers_[a], registers_[b], registers_[c],
                             node.immediate};
            if (node.op == Op::repeat) {
                emit_assignments(steps, id, code);
                step.immediate = body_starts.at(a);
            } else if (node.op == Op::channel) {
                step = {Op::copy, 0, Register(InputRegister::fetched + node.immediate)};
            } else if (node.op == Op::variable || node.op == Op::result) {
                step = {Op::copy, 0, step.a};
                body_starts[id] = uint32_t(code.size() + 1);
            }
            const auto [first, last] = last_reads.equal_range(id);
            for (auto entry = first; entry != last; ++entry) {
                if (!is_fetch(nodes_[entry->second].op)) free_.push_back(registers_[entry->second]);
            }
            if (node.op != Op::repeat && !is_fetch(node.op))
                step.target = registers_[id] = take_register(last_read_[id] == forever);
            code.push_back(step);
        }
    }

    /// Sections run again and again, so a value that lasts cannot take a register used for scratch.
    Register take_register(bool lasting) {
        if (lasting || free_.empty()) return new_register();
        const Register taken = free_.back();
        free_.pop_back();
        return taken;
    }

    void emit_assignments(const std::map<uint32_t, Node>& steps, uint32_t repeat,
                          std::vector<Instruction>& code) const {
        const Node& loop = nodes_[repeat];
        for (uint32_t id = loop.immediate; id <= loop.operands[0]; ++id) {
            if (steps.contains(id) && nodes_[id].op == Op::variable)
                code.push_back({Op::copy, registers_[id], registers_[nodes_[id].operands[1]]});
        }
    }

    const std::vector<Node>& nodes_;
    const SectionOutputs& outputs_;
    std::vector<Register> registers_, free_;
    std::vector<uint32_t> rates_, readers_, last_read_;
    Bytecode result_;
};

}  // namespace

ShaderProgram Bytecode::view() const {
    ShaderProgram program{{}, constants, registers, uses};
    for (size_t i = 0; i < code.size(); ++i) program.sections[i] = {code[i], outputs[i]};
    return program;
}

Bytecode schedule(const Graph& graph, const SectionOutputs& outputs) {
    return Scheduler(graph, outputs).run();
}

}  // namespace matprev
