#pragma once

#include <pugixml.hpp>

#include "spec/material.h"

namespace matprev::mtlx {

/// What an input can be given: a value, or the result of a node.
struct Port {
    std::string type, text;
    bool is_node = false;
};

Port number(float value);
Port triple(const std::string& type, const Rgb& value);

/// Adds an <input> to a node.
pugi::xml_node add_input(pugi::xml_node node, std::string_view name, const Port& port);

/// Writes textures and expressions as the nodes of MaterialX's standard library.
class NodeGraph {
public:
    /// Images are named relative to the file `holder`.
    NodeGraph(pugi::xml_node graph, fs::path holder, Disk& disk)
        : graph_(graph), holder_(std::move(holder)), disk_(disk) {}

    using Inputs = std::vector<std::pair<std::string_view, Port>>;
    /// A node that is there already is used again.
    Port add(const std::string& category, const std::string& type, const Inputs& inputs = {});
    Port extract(const Port& vector, size_t index);

    /// All channels, or only three. Without `at`, at the mesh's own UVs.
    Port image(const TextureSpec& texture, bool is_color, bool with_alpha,
               std::optional<Port> at = {});

    /// A parameter that has a texture.
    Port textured(const ParamSpec& value, const ParamInfo& info);
    Port bump(const HeightSpec& height);

private:
    pugi::xml_node graph_;
    fs::path holder_;
    Disk& disk_;
    std::map<std::string, Port> known_;
};

}  // namespace matprev::mtlx
