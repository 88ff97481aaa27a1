#pragma once

#include "import/unity/asset.h"

namespace matprev {

/// Makes the Nodes of one material.
class NodeMaker {
public:
    explicit NodeMaker(const fs::path& file) : place_(Place::named(file.string())) {}

    Node object() const { return Node::make(Node::Kind::object, place_); }
    Node text(std::string value) const {
        return Node::make(Node::Kind::text, place_, std::move(value));
    }
    /// Unity keeps floats, whose shortest spelling is what the user typed.
    Node number(double value) const;

    template <class Numbers>
    Node list(const Numbers& values) const {
        Node node = Node::make(Node::Kind::array, place_);
        for (const double value : values) node.children.push_back(number(value));
        return node;
    }

private:
    Place place_;
};

/// What converting a .mat file takes, whatever its shader.
class UnityConverter : protected NodeMaker {
public:
    UnityConverter(const fs::path& file, const UnityMaterial& saved, const LoadContext& context)
        : NodeMaker(file), file_(file), saved_(saved), context_(context) {}

protected:
    void warn(std::string_view message);
    double value(const std::string& name, double fallback) const;
    bool has_image(const std::string& name) const;
    /// Unity shows the property's default for a texture that it cannot find, and so does this.
    std::optional<fs::path> find_image(const std::string& name);
    void set_transform(Node& texture, const std::string& name) const;

    const fs::path& file_;
    const UnityMaterial& saved_;
    const LoadContext& context_;
};

/// The built-in model that stands for one of Unity's own shaders; nothing for any other shader.
std::optional<Node> convert_stock_material(const fs::path& file, const UnityMaterial& saved,
                                           const LoadContext& context);

}  // namespace matprev
