#include "import/hlsl/sampler.h"

#include "base/color.h"

namespace matprev {
namespace {

ParamKind kind_of(const Property& property) {
    const Encoding encoding = property.image.value_or(TextureSpec()).encoding;
    const bool data =
        encoding == Encoding::automatic ? property.data : encoding == Encoding::linear;
    return data ? ParamKind::number : ParamKind::color;
}

/// As Unity reads a colour that it converts to linear.
float to_linear(float stored) { return stored < 1 ? decode_srgb(stored) : std::pow(stored, 2.2f); }

/// Unity's Color.grayscale.
Value grey_of(const Values& texel) {
    return texel[0] * 0.299f + texel[1] * 0.587f + texel[2] * 0.114f;
}

}  // namespace

Values mirrored(Values vector) {
    vector[0] = -vector[0];
    return vector;
}

Values ShaderSampler::constants(const Property& property) {
    const bool is_color = (property.kind == Property::Kind::color && !property.hdr) ||
                          property.gamma || (property.is_image() && !property.data);
    Values values;
    for (const float number : property.value) {
        const bool decode =
            is_color && shader_.color_space == ColorSpace::linear && values.size() < 3;
        values.push_back(graph_.graph.constant(decode ? to_linear(number) : number));
    }
    return values;
}

Values ShaderSampler::texel_size(const Property& property) {
    if (!property.image) return graph_.constant({1, 1, 1, 1});
    const Value zero = graph_.graph.constant(0);
    return graph_.graph.fetch(Op::texel_size, zero, zero, zero,
                              graph_.add_texture(*property.image, kind_of(property)));
}

const Property* ShaderSampler::property_in(Value slot) const {
    const auto number = slot.constant();
    if (!number) throw Error("a texture must not be chosen by a value that varies");
    const auto& properties = shader_.lab.properties;
    return *number >= 1 && *number <= float(properties.size()) ? &properties[size_t(*number) - 1]
                                                               : nullptr;
}

Values ShaderSampler::sample(Value slot, const Values& uv, Value level) {
    const Property* property = property_in(slot);
    if (property == nullptr || !property->is_image()) {
        Property unset;
        unset.kind = Property::Kind::texture;
        unset.value = default_texel("");
        return constants(unset);
    }
    if (!property->image) return constants(*property);
    Values texel = property->bumpiness ? normal_from_height(*property, *property->image, uv, level)
                                       : look_up_color(*property, *property->image, uv, level);
    const Value one = level.like(1);
    if (property->flip_green) texel[1] = 1 - texel[1];
    if (property->layout == TexelLayout::normal_in_ag) return {one, texel[1], one, texel[0]};
    if (property->layout == TexelLayout::normal_in_both) texel[3] = texel[0];
    if (property->layout == TexelLayout::opaque) texel[3] = one;
    if (property->layout == TexelLayout::alpha_from_grey) {
        const bool was_decoded =
            kind_of(*property) == ParamKind::color && shader_.color_space == ColorSpace::linear;
        texel[3] = grey_of(was_decoded ? componentwise(to_srgb, texel) : texel);
    }
    return texel;
}

bool ShaderSampler::has_image(Value slot) const {
    const Property* property = property_in(slot);
    return property != nullptr && property->image;
}

/// A linear picture decodes its colours, and a shader in gamma wants them as they were.
Values ShaderSampler::encoded(Values color) const {
    for (size_t i = 0; i < 3 && shader_.decoded; ++i) color[i] = to_srgb(color[i]);
    return color;
}

Values ShaderSampler::look_up_color(const Property& property, const TextureSpec& image,
                                    const Values& uv, Value level) {
    const Values texel = look_up(property, image, uv, level);
    return kind_of(property) == ParamKind::color ? encoded(texel) : texel;
}

/// Create from Grayscale. At a Bumpiness of 1, a rise of two levels for each texel is a slope of 1.
Values ShaderSampler::normal_from_height(const Property& property, const TextureSpec& image,
                                         const Values& uv, Value level) {
    const Values size = texel_size(property);
    const Value zero = level.like(0);
    const auto slope = [&](const Values& step) {
        const Value rise = grey_of(look_up(property, image, uv + step, level)) -
                           grey_of(look_up(property, image, uv - step, level));
        return rise * (property.bumpiness.value_or(0) * 255 / 4);
    };
    Values texel =
        normalize({-slope({size[0], zero}), -slope({zero, size[1]}), zero.like(1)}) * 0.5f + 0.5f;
    texel.push_back(zero.like(1));
    return texel;
}

Values ShaderSampler::look_up(const Property& property, const TextureSpec& image, const Values& uv,
                              Value level) {
    const bool filtered = level.is(-1) && !image.sampler.nearest;
    if (filtered && !(uv[0] + uv[1]).uses(~Uses::uv))
        return graph_.texture(image, kind_of(property), uv);

    Value area = level.like(0);
    if (!level.is(-1) && !level.is(0)) {
        const Values size = texel_size(property);
        area = apply(Op::pow, level.like(4), level) * (size[0] * size[1]);
    } else if (filtered && std::ranges::all_of(uv, [](Value value) {
                   return value.uses(Uses::uv) &&
                          !value.uses(Uses::light | Uses::geometry | Uses::eye);
               })) {
        // Coordinates from the vertex stage are taken to follow the mesh's own, tiled.
        area = graph_.graph.inputs(InputRegister::footprint, 1)[0] *
               abs(property.tiling.x * property.tiling.y);
    }
    return graph_.graph.fetch(Op::texture, uv[0], uv[1], area,
                              graph_.add_texture(image, kind_of(property)));
}

/// A cube map's image is laid out as an environment's is. Without one, it shows the scene's.
Values ShaderSampler::sample_cube(Value slot, const Values& direction, Value level) {
    const Property* property = property_in(slot);
    if (property == nullptr || !property->image) return surroundings(Op::environment, direction);
    const Value x = direction[0], y = direction[1], z = direction[2];
    const Value u = apply(Op::atan2, -x, -z) * (0.5f / pi) + 0.5f;
    const Value v = apply(Op::atan2, y, apply(Op::sqrt, x * x + z * z)) * (1 / pi) + 0.5f;
    TextureSpec image = *property->image;
    image.sampler.wrap_u = Wrap::repeat;
    image.sampler.wrap_v = Wrap::clamp;
    return look_up_color(*property, image, {u, v}, level);
}

Values ShaderSampler::surroundings(Op op, const Values& direction) {
    return encoded(graph_.graph.fetch(op, -direction.at(0), direction.at(1), direction.at(2)));
}

}  // namespace matprev
