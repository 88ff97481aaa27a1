#include "import/extends.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "json/values.h"

namespace matprev {
namespace {

using Kind = Node::Kind;

/// The files that led to a material.
using Chain = std::vector<fs::path>;

constexpr size_t max_extends_depth = 32;

void expand(Node& material, const Chain& chain, const LoadContext& context);

Node load(const Node& reference, Chain chain, const LoadContext& context) {
    const fs::path file = to_file(reference, context.disk);
    if (contains(chain, fs::canonical(file))) {
        reference.fail(fmt::format("{} extends itself", file.string()),
                       "one file in the chain must stand alone");
    }
    if (chain.size() == max_extends_depth) {
        reference.fail(fmt::format("more than {} materials extend one another", max_extends_depth));
    }
    chain.push_back(fs::canonical(file));
    Node material = load_input(file, context);
    if (!material.is(Kind::object))
        material.fail(fmt::format("found {}", material.describe()), "expected a material: {...}");
    expand(material, chain, context);
    return material;
}

void expand(Node& material, const Chain& chain, const LoadContext& context) {
    const Node* reference = material.is(Kind::text) ? &material : material.find("extends");
    if (reference == nullptr) return;
    Node merged = load(*reference, chain, context);
    for (const Node& member : material.children) {
        if (member.key != "extends") merged.set(member.key, member);
    }
    merged.key = material.key;
    material = std::move(merged);
}

}  // namespace

void expand_materials(Node& scene, const LoadContext& context) {
    Node* objects = scene.find("objects");
    if (objects == nullptr) return;
    Problems problems;
    const auto attempt = [&](Node& material) {
        problems.attempt([&] { expand(material, {}, context); });
    };
    for (Node& object : objects->children) {
        if (Node* material = object.find("material")) attempt(*material);
        if (Node* named = object.find("materials")) std::ranges::for_each(named->children, attempt);
    }
    problems.throw_if_any();
}

}  // namespace matprev
