#pragma once

#include "render/renderer.h"

namespace matprev {

/// Something that may vary over the unit square of UV space.
struct Field {
    /// Gives so many pixels a side. Alpha is 0 where the value does not matter.
    std::function<Image(int side)> sample;
    double slack = 0;  ///< The share of its variation that a plain texture may leave out.
};

/// Where the baked maps of an output go: beside it, in a folder named after it.
class BakedMaps {
public:
    BakedMaps(const fs::path& output, std::vector<fs::path> inputs);

    fs::path write(std::string_view name, const Image& values, int bits, bool is_srgb);

    std::vector<fs::path> written;

private:
    fs::path folder_;
    std::vector<fs::path> inputs_;
};

/// Shows a material on a flat square, to turn what it computes into constants and plain textures.
class Baker {
public:
    Baker(Kernel kernel, const MaterialSpec& material, BakedMaps& maps, Warnings& warnings);

    /// A colour or number, or a direction in tangent space. "normal" includes the height map.
    Field parameter(std::string_view name);

    // What any material shows head-on, a user's shader too.
    Field albedo();
    Field emission();
    Field opacity();

    /// A constant, or else one of the material's own textures, if either gives the field.
    std::optional<ParamSpec> recognize(const Field& field, const ParamInfo& info);
    /// Failing that, a new image.
    ParamSpec to_parameter(const Field& field, const ParamInfo& info);

private:
    Image show(const MaterialSpec& material, Layer layer, int side, int samples = 4,
               std::vector<LightSpec> lights = {});
    Image show(const ParamSpec& parameter, ParamKind kind, int side);
    std::optional<ParamSpec> hidden_normal_map();
    std::vector<ParamSpec> candidates(ParamKind kind) const;
    int bake_side();

    Kernel kernel_;
    MaterialSpec material_;
    BakedMaps& maps_;
    Warnings& warnings_;
    std::vector<TextureSpec> textures_;
    Disk disk_;
    Cache cache_;
};

/// What a parameter's graph depends on, as `Uses`.
uint32_t uses_of(const ParamSpec& parameter);

/// The file of a texture, or that of its first UDIM tile.
ImageHeader header_of(const TextureSpec& texture, Disk& disk);

}  // namespace matprev
