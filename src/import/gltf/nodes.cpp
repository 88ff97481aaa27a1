#include "import/gltf/nodes.h"

#include <fmt/format.h>

#include "import/gltf/accessor.h"

namespace matprev::gltf {
namespace {

constexpr size_t no_parent = SIZE_MAX;

/// Column after column.
template <class Number>
Transform from_matrix(const Number* m) {
    return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

/// The quaternion (`axis`, `w`) need not be of unit length.
Transform from_quaternion(const Double3& axis, double w) {
    const double scale = 2 / max(dot(axis, axis) + w * w, 1e-30);
    const auto turn = [&](const Double3& v) {
        return v + cross(axis, cross(axis, v) + v * w) * scale;
    };
    return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1}), {}};
}

Transform local_transform(const Property& node) {
    if (node["matrix"].exists()) return from_matrix(node["matrix"].numbers<16>({}).data());
    const auto [x, y, z, w] = node["rotation"].numbers<4>({0, 0, 0, 1});
    return translation(node["translation"].triple(0)) * from_quaternion({x, y, z}, w) *
           scaling(node["scale"].triple(1));
}

/// The transforms of EXT_mesh_gpu_instancing; without it, the one that changes nothing.
std::vector<Transform> copies_of(const Asset& asset, const Property& node) {
    const Property attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
    std::vector<Transform> copies;
    const auto then = [&](const char* name, size_t width, auto transform_of) {
        if (!attributes[name].exists()) return;
        const Elements elements = read_elements(asset, attributes[name], width);
        if (elements.size() > max_copies)
            attributes.fail(fmt::format("there are more than {} instances", max_copies));
        if (copies.empty()) copies.resize(elements.size());
        if (copies.size() != elements.size()) attributes.fail("these differ in length");
        for (size_t i = 0; i < copies.size(); ++i)
            copies[i] = copies[i] * transform_of(Double3(elements.triple(i)), elements.at(i));
    };
    then("TRANSLATION", 3, [](const Double3& v, const float*) { return translation(v); });
    then("ROTATION", 4, [](const Double3& v, const float* q) { return from_quaternion(v, q[3]); });
    then("SCALE", 3, [](const Double3& v, const float*) { return scaling(v); });
    if (copies.empty()) copies.emplace_back();
    return copies;
}

class Hierarchy {
public:
    explicit Hierarchy(const Asset& asset)
        : asset_(asset), nodes_(asset.root()["nodes"]), states_(nodes_.size()) {
        for (size_t i = 0; i < states_.size(); ++i) {
            for (const Property& child : nodes_.item(i)["children"].items()) {
                State& state = states_[index_of(child)];
                if (state.parent != no_parent) child.fail("this node has a parent already");
                state.parent = i;
            }
        }
        mark_scene();
        place_nodes();
    }

    std::vector<MeshNode> mesh_nodes() const {
        std::vector<MeshNode> found;
        size_t copies = 0;
        for (size_t i = 0; i < states_.size(); ++i) {
            const Property node = nodes_.item(i);
            if (!states_[i].in_scene || states_[i].hidden || !node["mesh"].exists()) continue;
            copies += found.emplace_back(mesh_node(node, states_[i].to_scene)).transforms.size();
            if (copies > max_copies)
                node.fail(fmt::format("there are more than {} instances", max_copies));
        }
        return found;
    }

private:
    struct State {
        size_t parent = no_parent;
        Transform to_scene;
        bool in_scene = false, hidden = false, placed = false;
    };

    size_t index_of(const Property& index) const {
        nodes_.item(index);
        return index.count();
    }

    /// A file without scenes shows all its nodes.
    void mark_scene() {
        const Property scenes = asset_.root()["scenes"], chosen = asset_.root()["scene"];
        for (State& state : states_) state.in_scene = scenes.size() == 0;
        if (scenes.size() == 0) return;
        const Property scene = chosen.exists() ? scenes.item(chosen) : scenes.item(0);
        for (const Property& root : scene["nodes"].items()) states_[index_of(root)].in_scene = true;
    }

    /// Parents first, and without recursion, as a chain of nodes may be of any length.
    void place_nodes() {
        std::vector<size_t> waiting;
        for (size_t i = 0; i < states_.size(); ++i) {
            if (states_[i].parent == no_parent) waiting.push_back(i);
        }
        while (!waiting.empty()) {
            const Property node = nodes_.item(waiting.back());
            State& state = states_[waiting.back()];
            waiting.pop_back();
            const State parent = state.parent == no_parent ? State() : states_[state.parent];
            state.to_scene = parent.to_scene * local_transform(node);
            state.in_scene = state.in_scene || parent.in_scene;
            state.hidden =
                parent.hidden || !node.extension("KHR_node_visibility")["visible"].flag(true);
            state.placed = true;
            for (const Property& child : node["children"].items()) waiting.push_back(child.count());
        }
        for (size_t i = 0; i < states_.size(); ++i) {
            if (!states_[i].placed) nodes_.item(i).fail("its ancestors form a loop");
        }
    }

    std::vector<Transform> joints_of(const Property& skin) const {
        std::vector<Transform> joints;
        for (const Property& joint : skin["joints"].items())
            joints.push_back(states_[index_of(joint)].to_scene);
        const Property index = skin["inverseBindMatrices"];
        if (!index.exists()) return joints;
        const Elements matrices = read_elements(asset_, index, 16);
        if (matrices.size() < joints.size()) index.fail("there are fewer matrices than joints");
        for (size_t i = 0; i < joints.size(); ++i)
            joints[i] = joints[i] * from_matrix(matrices.at(i));
        return joints;
    }

    MeshNode mesh_node(const Property& node, const Transform& to_scene) const {
        const Property mesh = asset_.root()["meshes"].item(node["mesh"]), skin = node["skin"];
        const bool morphed = node["weights"].exists();
        MeshNode result{
            mesh, node["mesh"].count(), {}, copies_of(asset_, node), morphed || skin.exists()};
        for (const Property& weight : (morphed ? node : mesh)["weights"].items())
            result.pose.morph_weights.push_back(weight.number(0));
        // The joints alone place a skinned mesh.
        if (skin.exists() && mesh["primitives"].item(0)["attributes"]["JOINTS_0"].exists()) {
            result.pose.joints = joints_of(asset_.root()["skins"].item(skin));
        } else {
            for (Transform& copy : result.transforms) copy = to_scene * copy;
        }
        return result;
    }

    const Asset& asset_;
    Property nodes_;
    std::vector<State> states_;
};

}  // namespace

std::vector<MeshNode> read_nodes(const Asset& asset) { return Hierarchy(asset).mesh_nodes(); }

}  // namespace matprev::gltf
