#include "json/extends.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "json/override.h"

namespace matprev {
namespace {

constexpr size_t max_extends_depth = 32;

/// `chain` holds the files that led to `node`.
void expand(Node& node, const std::function<Base(const Node&)>& load, std::vector<fs::path> chain) {
    const Node* reference = node.is(Node::Kind::text) ? &node : node.find("extends");
    if (reference == nullptr) return;
    auto [file, merged] = load(*reference);
    if (contains(chain, fs::weakly_canonical(file))) {
        reference->fail(fmt::format("{} extends itself", file.string()),
                        "one file in the chain must stand alone");
    }
    if (chain.size() == max_extends_depth)
        reference->fail(
            fmt::format("more than {} materials extend one another", max_extends_depth));
    chain.push_back(fs::weakly_canonical(file));
    expand(merged, load, std::move(chain));

    for (const Node& member : node.children) {
        if (member.key != "extends") set_at(merged, split_path(member.key), member);
    }
    merged.key = node.key;
    node = std::move(merged);
}

}  // namespace

void expand_extends(Node& node, const std::function<Base(const Node&)>& load) {
    expand(node, load, {});
}

}  // namespace matprev
