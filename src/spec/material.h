#pragma once

#include <array>
#include <optional>

#include "spec/load_context.h"
#include "spec/material_graph.h"

namespace matprev {

/// `constant`, or with a texture a blend from `low` where it is 0 to `constant` where it is 1.
struct ParamSpec {
    Rgb constant{1};
    std::optional<TextureSpec> texture;
    Rgb low{};
    Expression computed{};  ///< In place of all that: three values.

    bool varies() const { return texture.has_value() || bool(computed); }
};

/// A height map, which is shaded as bump.
struct HeightSpec {
    TextureSpec texture;
    float scale = 0.02f;    ///< Of white above black, for a tile of width 1 on the surface.
    float midlevel = 0.5f;  ///< The value that displacement leaves in place.
    bool displace = false;  ///< It moves the mesh too.
};

inline constexpr Range height_scale_range{-100, 100};

/// The key `normal`, which every model has.
inline constexpr ParamInfo normal_info{"normal", ParamKind::direction, {0, 0, 1}, {}, {}, {}};
/// The parameter that rays ask for without shading.
inline constexpr std::string_view opacity_name = "geometry_opacity";
/// {"materialx": FILE} takes a parameter from the MaterialX material in FILE.
inline constexpr std::string_view link_key = "materialx";

inline constexpr std::string_view shader_model_name = "shader";

struct ShaderSpec;

struct MaterialSpec {
    /// The named model with its defaults.
    MaterialSpec(Models models, std::string_view name);
    /// For a model that is not in the kernel's table: a user's shader.
    explicit MaterialSpec(const ModelInfo& own_model);

    /// These take a parameter of the model, or "normal".
    const ParamInfo& info_of(std::string_view parameter) const;
    ParamSpec& operator[](std::string_view parameter);
    /// Gives a parameter the values of a graph, as a constant or a plain texture if they are one.
    void set(std::string_view parameter, std::shared_ptr<const MaterialGraph> graph, Values values);

    MaterialTraits traits() const;

    uint32_t model_index = 0;
    const ModelInfo* model;
    std::vector<ParamSpec> parameters;  ///< In the order of the model's table.
    ParamSpec normal_map;               ///< `constant` scales the decoded normal.
    std::optional<HeightSpec> height;
    /// Parameters that are written as {"materialx": FILE}, until import/ fills them in.
    std::vector<Node> links;
    std::optional<Node> shader_node;  ///< A user's shader as written, until import/ compiles it.
    Warnings warnings;
    std::shared_ptr<const ShaderSpec> shader;  ///< The user's own. It may own `model`.
};

/// Negative tiling mirrors a normal map, and its slopes with it.
inline Rgb slope_signs(const TextureSpec& map) {
    return {std::copysign(1.0f, map.tiling.x), std::copysign(1.0f, map.tiling.y), 1};
}

ParamSpec parse_parameter(const Node& written, const ParamInfo& info, Disk& disk,
                          Problems& problems);

std::vector<std::string_view> model_names(Models models);

/// Reads the parameters of the material's model, unless it is a user's shader, and the keys that
/// all models have.
void read_material_keys(MaterialSpec& material, Fields& fields, Disk& disk, Problems& problems);

/// Validates a material whose `extends` has been expanded.
MaterialSpec parse_material(const Node& node, const LoadContext& context, Problems& problems);

}  // namespace matprev
