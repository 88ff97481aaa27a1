#pragma once

#include "import/hlsl/execute.h"
#include "import/hlsl/spirv.h"

namespace matprev {

/// Carries out SPIR-V's instructions on symbols, apart from those that call or branch.
class Evaluator {
protected:
    using Statement = Spirv::Statement;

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

    Evaluator(const Spirv& module, Graph& graph, const HostFunctions& host)
        : module_(module),
          host_(host),
          objects_(module.id_count()),
          zero_(graph.constant(0)),
          one_(graph.constant(1)),
          now_{one_, {}} {}

    size_t size_of(uint32_t type) const;
    /// Throws once the work done passes a limit.
    void spend(size_t work);
    Values load(const Object& pointer) const;
    void store(const Object& pointer, const Values& stored);
    Values values(uint32_t id) const;
    std::vector<Values> values(std::span<const uint32_t> ids) const;
    void evaluate(const Statement& statement);

    const Spirv& module_;
    const HostFunctions& host_;
    std::vector<Object> objects_;
    Value zero_, one_;
    Edge now_;

private:
    Object allocate(uint32_t type);
    /// The offset of a member or element. `type` becomes its type.
    size_t descend(uint32_t& type, size_t index) const;
    Object index_into(const Object& pointer, Value index);
    Values concatenate(std::span<const uint32_t> ids) const;
    ptrdiff_t offset_in(uint32_t composite, std::span<const uint32_t> indices) const;
    Value literal(const Statement& statement) const;
    bool is_float(uint32_t type) const;
    Values compute_values(const Statement& statement);
    Values call_library(uint32_t number, std::span<const uint32_t> arguments);
    Values rearrange(const Statement& statement) const;

    size_t work_ = 0;
};

}  // namespace matprev
