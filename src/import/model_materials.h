#pragma once

#include <set>

#include "import/model.h"

// What the materials of MTL, FBX and PLY files have in common. Their exporters leave much unsaid,
// so the images decide.
namespace matprev {

/// Sets a constant, within the range of the parameter.
void set_constant(MaterialSpec& material, std::string_view parameter, const Rgb& value);

/// The OpenPBR roughness whose highlight matches that of a Blinn-Phong exponent.
float roughness_of_exponent(float exponent);

/// Makes an OpenPBR material glow so that a colour of 1 shows as 1.
void set_emission(MaterialSpec& material, const Rgb& color, const std::optional<TextureSpec>& map);

/// The map is either a grey image or, more often, the colour map again with its alpha.
void set_opacity_map(MaterialSpec& material, TextureSpec map, const LoadContext& context);

void set_normal_map(MaterialSpec& material, TextureSpec map, float strength);
void set_height_map(MaterialSpec& material, TextureSpec map, float strength);
/// A bump map holds heights or normals, depending on the exporter.
void set_bump_map(MaterialSpec& material, const TextureSpec& map, float strength,
                  const LoadContext& context);

/// Multiplies the colours of the `colored` slots by those of the vertices, unless they have a map:
/// scans come with their colours in both. A slot without a material gets a white one.
void show_vertex_colors(NamedMaterials& materials, const std::set<std::string>& colored,
                        Models models);

}  // namespace matprev
