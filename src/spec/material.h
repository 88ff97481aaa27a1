#pragma once

#include <array>
#include <optional>

#include "spec/load_context.h"
#include "spec/texture_spec.h"

namespace matprev {

/// `constant`, or with a texture a blend from `low` where it is 0 to `constant` where it is 1.
struct ParamSpec {
    Rgb constant{1};
    std::optional<TextureSpec> texture;
    Rgb low{};
};

struct ShaderSpec;

struct MaterialSpec {
    /// The named model with its defaults.
    MaterialSpec(Models models, std::string_view name);

    ParamSpec& operator[](std::string_view parameter);

    MaterialTraits traits() const;

    uint32_t model_index;
    const ModelInfo* model;
    std::vector<ParamSpec> parameters;  ///< In the order of the model's table.
    ParamSpec normal_map;               ///< `constant` scales the decoded normal.
    Warnings warnings;
    std::shared_ptr<const ShaderSpec> shader;  ///< The user's own. It owns `model`.
};

ParamSpec parse_parameter(const Node& node, const ParamInfo& info, Disk& disk, Problems& problems);

std::vector<std::string_view> model_names(Models models);

/// Validates a material whose `extends` has been expanded.
MaterialSpec parse_material(const Node& node, const LoadContext& context, Problems& problems);

}  // namespace matprev
