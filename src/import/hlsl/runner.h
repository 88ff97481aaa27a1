#pragma once

#include "import/hlsl/execute.h"
#include "import/hlsl/user_shader.h"

namespace matprev {

/// The light and geometry that one run of a pass is given.
struct Conditions {
    enum class Light : uint8_t {
        given,  ///< With the colour of the kernel's input.
        unit,   ///< White, of intensity 1.
        /// Black and straight behind the surface, which puts it out even if its colour is ignored.
        none
    };
    enum class Ambient : uint8_t { none, given, white };

    Light light = Light::none;
    Ambient ambient = Ambient::none;
    bool shadowed = false;  ///< Attenuation is the kernel's input, and not 1.
    bool faceted = false;
    bool base_pass = true;
    bool lit_corners_only = false;
};

/// Records runs of a shader's passes in one graph, where they share all that they have in common.
class Runner {
public:
    Runner(const UserShader& shader, ColorSpace color_space);

    Graph& graph() { return graph_; }
    Globals run(const CompiledPass& pass, const Conditions& conditions);

    /// Whether `value` is other than 0 at an arbitrary point of an object at the origin.
    bool is_nonzero(Value value);

private:
    Values constants(const Property& property);
    void bind_properties();
    void bind_object();
    Values vertex(Register first, Value side);
    void bind_light(Globals& bound, const Conditions& conditions);

    Values call(std::string_view name, const std::vector<Values>& arguments,
                const Conditions& conditions);
    const Property* property_in(Value slot) const;
    Values sample(const Property* property, Values uv, Value level);
    Values sample_cube(const Property* property, const Values& direction);
    Values derivative(const Values& values, size_t axis);

    const UserShader& shader_;
    ColorSpace color_space_;
    Graph graph_;
    Globals shared_;
    std::array<std::map<uint32_t, Value>, 2> at_neighbour_;
};

}  // namespace matprev
