#pragma once

#include "import/hlsl/execute.h"
#include "import/hlsl/sampler.h"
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
    bool faceted = false;   ///< The vertex stage runs at the corners, and not at the point.
    bool base_pass = true;
    bool lit_corners_only = false;
};

/// Records runs of a shader's passes in one graph, where they share all that they have in common.
/// What it gives a shader, and gets back, is in Unity's coordinates.
class Runner {
public:
    Runner(const UserShader& shader, MaterialGraph& graph);

    Globals run(const CompiledPass& pass, const Conditions& conditions);

    Values position() const { return first(point_, 3); }
    /// Turned toward the ray.
    Values normal() const;
    Values eye() const { return shared_.at("_WorldSpaceCameraPos"); }

private:
    void bind_properties();
    void bind_object();
    Values vertex(Register start);
    /// The change toward the next pixel: to the right for axis 0, and up for 1.
    Values derivative(const Values& values, size_t axis);
    void bind_light(Globals& bound, const Conditions& conditions);

    Values call(std::string_view name, const std::vector<Values>& arguments,
                const Conditions& conditions);

    const UserShader& shader_;
    Graph& graph_;
    ShaderSampler sampler_;
    Values point_;
    std::array<Values, 3> corners_;
    Globals shared_;
    std::array<std::map<uint32_t, Value>, 2> at_neighbour_;
};

}  // namespace matprev
