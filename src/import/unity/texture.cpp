#include "import/unity/texture.h"

#include <fmt/format.h>

#include <charconv>

#include "image/paint.h"
#include "image/write.h"
#include "import/unity/project.h"
#include "import/unity/serialized.h"

namespace matprev {
namespace {

/// Where the red, green and blue bytes of a texel lie.
struct TexelFormat {
    size_t bytes;
    std::array<size_t, 3> offsets;
};

/// The face and the place on it, from the top left, in Direct3D's layout of a cube map.
std::pair<size_t, Float2> on_cube(const Float3& d) {
    const Float3 size = abs_each(d);
    const auto face = [](size_t axis, float along, float right, float down) {
        return std::pair(2 * axis + (along < 0 ? 1 : 0),
                         Float2{0.5f + 0.5f * right / abs(along), 0.5f + 0.5f * down / abs(along)});
    };
    if (size.x >= max(size.y, size.z)) return face(0, d.x, d.x > 0 ? -d.z : d.z, -d.y);
    if (size.y >= size.z) return face(1, d.y, d.x, d.y > 0 ? d.z : -d.z);
    return face(2, d.z, d.z > 0 ? d.x : -d.x, -d.y);
}

Image unfold_cubemap(const fs::path& file, Disk& disk) {
    // By Unity's TextureFormat: RGB24, RGBA32, ARGB32 and BGRA32.
    static const std::map<double, TexelFormat> formats{
        {3, {3, {0, 1, 2}}}, {4, {4, {0, 1, 2}}}, {5, {4, {1, 2, 3}}}, {14, {4, {2, 1, 0}}}};
    std::vector<AssetObject> objects = read_asset_objects(file, "Cubemap", disk);
    objects.resize(1);
    const AssetObject& cube = objects[0];
    const auto format = formats.find(cube.number("m_TextureFormat", 0));
    const std::string_view digits = cube.text("_typelessdata");
    const auto side = size_t(std::clamp(cube.number("m_Width", 1), 1.0, 1e5));
    const size_t face_bytes = digits.size() / 12;  // With its mip levels.
    if (format == formats.end() || side * side * format->second.bytes > face_bytes) {
        throw Error(
            fmt::format("{}: this is not a whole cube map with 8 bits a channel\n  use a "
                        "latitude-longitude image",
                        file.string()));
    }
    Image image(int(4 * side), int(2 * side));
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const float around = 2 * pi * ((float(x) + 0.5f) / float(image.width) - 0.5f);
            const float down = pi * (float(y) + 0.5f) / float(image.height);
            const auto [face, at] = on_cube({-std::sin(around) * std::sin(down), std::cos(down),
                                             -std::cos(around) * std::sin(down)});
            const auto step = [&](float share) {
                return min(size_t(share * float(side)), side - 1);
            };
            const size_t texel =
                face * face_bytes + (step(at.y) * side + step(at.x)) * format->second.bytes;
            const auto channel = [&](size_t index) {
                const char* start = &digits[2 * (texel + format->second.offsets[index])];
                int code = 0;
                std::from_chars(start, start + 2, code, 16);
                return decode_srgb(float(code) / 255);
            };
            image.at(x, y) = {{channel(0), channel(1), channel(2)}, 1};
        }
    }
    return image;
}

struct Cubemap {
    size_t bytes() const { return image->bytes.size(); }

    std::shared_ptr<const EmbeddedImage> image;
};

/// Unity's TextureWrapMode. Mirror Once is taken for Mirror.
Wrap wrap_of(double mode) {
    if (mode == 1) return Wrap::clamp;
    return mode >= 2 ? Wrap::mirror : Wrap::repeat;
}

void apply_settings(const AssetObject& meta, Property& property, TextureSpec& image) {
    const auto is_on = [&](std::string_view key) { return meta.number(key, 0) == 1; };
    // Before Unity 5.5, a texture of the Advanced type had a flag of its own.
    const bool normal_map =
        is_on("textureType") || (meta.number("textureType", 0) == 5 && is_on("externalNormalMap"));
    const bool linear = normal_map || meta.number("sRGBTexture", 1) == 0 ||
                        (meta.text("sRGBTexture").empty() && is_on("linearTexture"));
    if (!meta.text("textureType").empty()) {
        property.layout = normal_map ? TexelLayout::normal_in_ag : TexelLayout::plain;
        property.data = false;
    }
    property.data = property.data || linear;
    if (normal_map && is_on("convertToNormalMap"))
        property.bumpiness = float(meta.number("heightScale", 0.25));
    property.flip_green = normal_map && is_on("flipGreenChannel");
    const double alpha_source = meta.number("alphaUsage", is_on("grayScaleToAlpha") ? 2 : 1);
    if (!normal_map && alpha_source != 1)
        property.layout = alpha_source == 0 ? TexelLayout::opaque : TexelLayout::alpha_from_grey;
    if (!normal_map && alpha_source == 1 && is_on("alphaIsTransparency")) cut_out_by_alpha(image);

    image.sampler.wrap_u = wrap_of(meta.number("wrapU", meta.number("wrapMode", 0)));
    image.sampler.wrap_v =
        wrap_of(meta.number("wrapV", meta.number("wrapMode", meta.number("wrapU", 0))));
    image.sampler.nearest = meta.number("filterMode", 1) == 0;
    image.max_side = int(std::clamp(meta.number("maxTextureSize", 0), 0.0, 1e6));
}

constexpr std::array<std::string_view, 2> built_in_names{"Default-Particle", "Default-Checker"},
    built_in_ids{"10300", "10305"};
constexpr int built_in_side = 64;

/// A white spot that fades toward its rim.
Rgba particle_texel(int x, int y) {
    const Float2 at{float(2 * x + 1) / built_in_side - 1, float(2 * y + 1) / built_in_side - 1};
    const float level = smoothstep(1 - sqrt(square(at.x) + square(at.y)));
    return {Rgb(level), level};
}

/// The grey is measured from one of Unity's renders.
Rgba checker_texel(int x, int y) {
    return {Rgb((2 * x < built_in_side) == (2 * y < built_in_side) ? 1 : 0.96f), 1};
}

}  // namespace

std::optional<std::string_view> built_in_texture_name(std::string_view file_id) {
    const auto* found = std::ranges::find(built_in_ids, file_id);
    if (found == built_in_ids.end()) return {};
    return built_in_names[size_t(found - built_in_ids.begin())];
}

TextureSpec built_in_texture(const Node& name) {
    const auto texel = to_choice(name, built_in_names) == 0 ? particle_texel : checker_texel;
    return {.file = name.text + ".png",
            .place = name.place.describe(),
            .offset = {},
            .embedded = embed_image(encode_png(generate(built_in_side, built_in_side, texel)))};
}

void import_texture(Property& property, TextureSpec image, const LoadContext& context) {
    const fs::path meta = image.file.string() + ".meta";
    if (extension_of(image.file) == ".cubemap") {
        const auto read = [&](Disk& disk) {
            return Cubemap{embed_image(encode_exr(unfold_cubemap(image.file, disk)))};
        };
        image.embedded =
            context.cache.get("cube map " + image.file.string(), context.disk, read)->image;
    } else if (context.disk.has_file(meta)) {
        for (const AssetObject& settings :
             read_asset_objects(meta, "TextureImporter", context.disk))
            apply_settings(settings, property, image);
    }
    property.image = std::move(image);
}

std::optional<fs::path> find_image(const std::string& guid, const std::string& name,
                                   const fs::path& owner, const LoadContext& context) {
    std::string reason = "it is a built-in texture that matprev has no likeness of";
    if (!AssetReference{{}, guid}.built_in()) {
        auto file = find_asset(guid, owner, context);
        const std::string extension = extension_of(file.value_or(""));
        if (!file) {
            reason = fmt::format("no .meta file nearby has the GUID {}", excerpt(guid));
        } else if (!context.disk.has_file(*file)) {
            reason = file->string() + " is missing";
        } else if (extension.ends_with("rendertexture") || extension == ".asset" ||
                   extension == ".ttf") {
            reason = file->string() + " is not an image";
        } else {
            return file;
        }
    }
    context.warnings.push_back(
        fmt::format("{}: {} is left out, because {}", owner.string(), name, reason));
    return {};
}

}  // namespace matprev
