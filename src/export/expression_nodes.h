#pragma once

#include "export/node_graph.h"

namespace matprev::mtlx {

/// The nodes that compute an expression. Nothing if it needs what MaterialX lacks, such as loops
/// or derivatives, or if it is too deep to be read back.
std::optional<Port> add_expression(NodeGraph& nodes, const Expression& expression, ParamKind kind);

}  // namespace matprev::mtlx
