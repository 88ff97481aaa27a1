#pragma once

#include "import/hlsl/harness.h"

// Pieces of HLSL that surface shaders and fragment shaders both need around them.
namespace matprev {

/// The function named `prefix` + `name`.
const Function& require_function(const TranslationUnit& unit, const std::string& name,
                                 std::string_view prefix = {});

/// The parts of `variable` that are not structs, named by the expressions that reach them.
std::vector<Variable> leaves(const TranslationUnit& unit, const Variable& variable, int depth = 0);

/// A call of a user's function, with a local variable for each parameter and for the result.
struct StageCall {
    StageCall(const Function& function, std::string_view prefix);

    std::string declarations() const;
    /// The leaves of its inputs or outputs.
    std::vector<Variable> parts(const TranslationUnit& unit, bool Variable::* direction) const;

    std::vector<Variable> locals;
    std::string statement;
};

/// Cuts or pads a vector or scalar, as stages are joined.
std::string cast(std::string_view source, const std::string& source_type, const std::string& type);
/// A statement that casts `source` to `target`.
std::string assign(const Variable& target, std::string_view source,
                   const std::string& source_type = "float4");

/// Fills a vertex function's inputs from `at`. Every set of UVs after the first is the mesh's
/// second.
std::string feed_vertex(const TranslationUnit& unit, const StageCall& call);

/// `matprev_vertices()`: the `varyings` that `body` sets for `at`, interpolated between the
/// corners.
std::string vertex_stage(std::string_view members, std::string_view body);

/// Sets an input that the rasteriser makes. Empty for any other.
std::string feed_rasterized(const Variable& input, Harness& harness);

}  // namespace matprev
