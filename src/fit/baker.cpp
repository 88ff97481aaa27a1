#include "fit/baker.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "image/view.h"
#include "image/write.h"
#include "import/hlsl/shader_material.h"
#include "render/render.h"
#include "spec/texture_tiles.h"

namespace matprev {
namespace {

constexpr int test_side = 48;
constexpr double tolerance = 0.002;  ///< RMS, for values up to 1.

/// y = low + (high - low) x in each channel, by least squares.
struct Line {
    Line(const Image& x, const Image& y) {
        Double3 sum_x, sum_y, xx, xy, yy;
        double count = 1e-9;
        for (size_t i = 0; i < y.pixels.size(); ++i) {
            if (y.pixels[i].alpha <= 0) continue;
            const Double3 a(x.pixels[i].rgb), b(y.pixels[i].rgb);
            count += 1;
            sum_x += a;
            sum_y += b;
            xx += a * a;
            xy += a * b;
            yy += b * b;
        }
        // Where x is the same throughout, the line goes through the origin.
        const Double3 prior(1e-7 * count), ratio = xy / (xx + prior);
        xx = xx - sum_x * sum_x / count;
        xy = xy - sum_x * sum_y / count;
        yy = yy - sum_y * sum_y / count;
        const Double3 slope = (xy + prior * ratio) / (xx + prior);
        mean = Rgb(sum_y / count);
        low = Rgb((sum_y - slope * sum_x) / count);
        high = low + Rgb(slope);
        spread = sqrt(max(max_component(yy), 0.0) / count);
        left = sqrt(max(max_component(yy - slope * (xy * 2.0 - slope * xx)), 0.0) / count);
    }

    Rgb mean, low, high;
    double spread, left;  ///< The deviation of y from its mean, and from the line.
};

/// A normal map's strength scales these.
Image slopes_of(Image normals) {
    for (Rgba& pixel : normals.pixels) {
        const Rgb& n = pixel.rgb;
        pixel.rgb = Rgb(n.x, n.y, 0) / max(n.z, 0.2f);
    }
    return normals;
}

Rgb clamped(const Rgb& value, Range range) {
    return min_each(max_each(value, Rgb(float(range.low))), Rgb(float(range.high)));
}

/// A shader tiles its images itself, and may decode them too.
TextureSpec tiled_image(const Property& property) {
    TextureSpec texture = property.image.value_or(TextureSpec());
    texture.tiling = property.tiling;
    texture.offset = property.offset;
    texture.encoding = Encoding::automatic;
    return texture;
}

/// Gives a texture the ends of a line.
ParamSpec along(const Line& line, ParamSpec texture, const ParamInfo& info, double allowed) {
    if (info.kind == ParamKind::direction) {
        const float strength = min(abs(line.high.x), float(normal_strength_range.high));
        texture.constant = {strength, std::copysign(strength, line.high.x * line.high.y), 1};
        return texture;
    }
    const Range range = info.kind == ParamKind::color ? info.range : any_number;
    texture.constant = clamped(line.high, range);
    if (max_component(abs_each(line.low)) > allowed) texture.low = clamped(line.low, range);
    return texture;
}

}  // namespace

BakedMaps::BakedMaps(const fs::path& output, std::vector<fs::path> inputs)
    : folder_(fs::path(output) += ".maps"), inputs_(std::move(inputs)) {}

fs::path BakedMaps::write(std::string_view name, const Image& values, int bits, bool is_srgb) {
    const fs::path file = folder_ / fmt::format("{}.png", name);
    prepare_output(file, inputs_);
    write_png(file, values, {bits, is_srgb}, {});
    return written.emplace_back(file);
}

uint32_t uses_of(const ParamSpec& parameter) {
    uint32_t uses = 0;
    for (const Value value : parameter.computed.values) uses |= value.graph->nodes()[value.id].uses;
    return uses;
}

ImageHeader header_of(const TextureSpec& texture, Disk& disk) {
    TextureSpec one = texture;
    if (has_tiles(texture.file)) {
        const auto tiles = find_tiles(texture.file, disk);
        if (!tiles.empty()) one.file = tiles.begin()->second;
    }
    return ImageReader(source_of(one, disk)).header();
}

Baker::Baker(Kernel kernel, const MaterialSpec& material, BakedMaps& maps, Warnings& warnings)
    : kernel_(std::move(kernel)), material_(material), maps_(maps), warnings_(warnings) {
    const auto add = [&](TextureSpec texture) {
        texture.channel = Channel::all;
        texture.opacity.reset();
        if (!contains(textures_, texture)) textures_.push_back(texture);
    };
    for (TextureRequest& request : textures_of(material, ColorSpace::linear)) {
        if (request.use == TextureUse::data && request.spec.encoding == Encoding::automatic)
            request.spec.encoding = Encoding::linear;
        add(request.spec);
    }
    if (!material.shader) return;
    for (const Property& property : material.shader->shader.lab.properties) {
        if (property.image && property.kind == Property::Kind::texture) add(tiled_image(property));
    }
}

Image Baker::show(const MaterialSpec& material, Layer layer, int side, int samples,
                  std::vector<LightSpec> lights) {
    constexpr double distance = 100;
    SceneSpec spec;
    ObjectSpec& square = spec.objects.emplace_back();
    square.shape = Shape::plane;
    square.transform = rotation({1, 0, 0}, 90);
    square.material = material;
    spec.lights = std::move(lights);
    spec.camera.position = {0, 0, distance};
    spec.camera.target = Double3();
    spec.camera.fov_degrees = 2 * std::atan(1 / distance) / radians(1.0);
    spec.render.width = spec.render.height = side;
    spec.render.samples = samples;
    spec.render.max_bounces = 0;
    spec.render.filter = PixelFilter::box;
    spec.render.background = Background::transparent;
    spec.render.exact = true;

    Warnings repeated;
    const Assets assets = load_assets(spec, {kernel_.api->models, disk_, cache_, repeated});
    const Scene scene(spec, assets, *kernel_.api, cache_);
    const Frame frame = scene.frame(0);
    FrameView view = frame.view();
    view.layer = layer;
    Image image = render(*kernel_.api, view);
    for (Rgba& pixel : image.pixels) pixel.rgb = straight_color(pixel);
    return image;
}

Image Baker::show(const ParamSpec& parameter, ParamKind kind, int side) {
    if (!parameter.varies()) {
        Image flat(side, side);
        std::ranges::fill(flat.pixels, Rgba{parameter.constant, 1});
        return flat;
    }
    if (kind == ParamKind::direction) {
        MaterialSpec bumpy(kernel_.api->models, "lambert");
        bumpy.normal_map = parameter;
        return show(bumpy, Layer::normal, side);
    }
    MaterialSpec unlit(kernel_.api->models, "unlit");
    ParamSpec& color = unlit["color"] = parameter;
    if (color.texture && kind == ParamKind::number &&
        color.texture->encoding == Encoding::automatic)
        color.texture->encoding = Encoding::linear;
    return show(unlit, Layer::picture, side);
}

/// A fragment shader does not give its normal away. How it scales its normal map is found from the
/// slopes that lights from four sides imply (Woodham 1980).
std::optional<ParamSpec> Baker::hidden_normal_map() {
    if (!material_.shader || !material_.shader->programs) return {};
    const std::vector<Property>& properties = material_.shader->shader.lab.properties;
    const auto map = std::ranges::find_if(properties, [](const Property& property) {
        return property.image && property.layout >= TexelLayout::normal_in_ag;
    });
    const Image normals = show(material_, Layer::normal, test_side);
    if (map == properties.end() || Line(normals, normals).spread > tolerance) return {};

    constexpr double degrees = 60;
    Image slopes(test_side, test_side);
    for (const Double3& axis : {Double3(0, 1, 0), Double3(-1, 0, 0)}) {
        const auto lit = [&](double angle) {
            return show(material_, Layer::picture, test_side, 4,
                        {{.frame = rotation(axis, angle), .image = {}}});
        };
        const Image toward = lit(degrees), away = lit(-degrees);
        for (size_t i = 0; i < slopes.pixels.size(); ++i) {
            const float a = luminance(toward.pixels[i].rgb), b = luminance(away.pixels[i].rgb);
            const float slope = (a - b) / max(a + b, 1e-6f) / float(std::tan(radians(degrees)));
            slopes.pixels[i] += {Rgb(cross(axis, Double3(0, 0, 1))) * slope, 1};
        }
    }
    ParamSpec plain{Rgb(1), tiled_image(*map)};
    plain.texture->normal_map = true;
    const Line line(slopes_of(show(plain, ParamKind::direction, test_side)), slopes);
    if (line.left > 0.9 * line.spread) return {};
    const Rgb scale = line.high - line.low;
    const float strength = (abs(scale.x) + abs(scale.y)) / 2;
    plain.constant = {std::copysign(strength, scale.x), std::copysign(strength, scale.y), 1};
    return plain;
}

Field Baker::parameter(std::string_view name) {
    const ParamInfo& info = material_.info_of(name);
    if (&info == &normal_info) {
        if (const std::optional<ParamSpec> map = hidden_normal_map())
            return {[this, map](int side) { return show(*map, ParamKind::direction, side); }};
    }
    if (&info == &normal_info && (material_.height || material_.shader))
        return {[this](int side) { return show(material_, Layer::normal, side); }, 0.05};
    return {[this, info](int side) {
        const ParamSpec& value = material_[info.name];
        // The square has only one place, one view and no vertex colours.
        const uint32_t lost =
            info.kind == ParamKind::direction ? Uses::eye | Uses::color : ~Uses::uv;
        const std::string warning =
            fmt::format("{} depends on more than UV, so it is taken from a flat square", info.name);
        if ((uses_of(value) & lost & ~Uses::facing) != 0 && !contains(warnings_, warning))
            warnings_.push_back(warning);
        Image image = show(value, info.kind, side);
        if (info.kind == ParamKind::number) {
            for (Rgba& pixel : image.pixels) pixel.rgb = clamped(pixel.rgb, info.range);
        }
        return image;
    }};
}

/// The albedo holds the highlight's share too, which may follow another map.
Field Baker::albedo() {
    return {[this](int side) { return show(material_, Layer::albedo, side); }, 0.2};
}

Field Baker::emission() {
    return {[this](int side) { return show(material_, Layer::picture, side); }, 0.05};
}

Field Baker::opacity() {
    return {[this](int side) {
                // Rays pass through at random, so a smooth value takes many of them.
                Image image = show(material_, Layer::mask, side, side == test_side ? 256 : 8);
                for (Rgba& pixel : image.pixels) pixel = {Rgb(pixel.alpha), 1};
                return image;
            },
            0.05};
}

std::vector<ParamSpec> Baker::candidates(ParamKind kind) const {
    std::vector<ParamSpec> all;
    for (TextureSpec texture : textures_) {
        if (texture.embedded) continue;
        texture.normal_map = kind == ParamKind::direction;
        if (kind != ParamKind::number) all.push_back({Rgb(1), texture});
        if (kind == ParamKind::direction) continue;
        for (const Channel channel :
             {Channel::red, Channel::green, Channel::blue, Channel::alpha}) {
            texture.channel = channel;
            all.push_back({Rgb(1), texture});
        }
    }
    return all;
}

std::optional<ParamSpec> Baker::recognize(const Field& field, const ParamInfo& info) {
    const bool is_direction = info.kind == ParamKind::direction;
    const auto compared = [&](const Image& image) {
        return is_direction ? slopes_of(image) : image;
    };
    const Image sampled = field.sample(test_side), wanted = compared(sampled);
    const Line own(sampled, sampled);
    const double close = tolerance * max(max_component(own.mean), 1.0f);
    const double slack = is_direction ? 0 : field.slack;
    if (own.spread < max(close, slack * max_component(own.mean) / 5)) {
        if (!is_direction) return ParamSpec{clamped(own.mean, info.range), {}};
        if (length(own.mean - info.fallback) < 0.01) return ParamSpec{info.fallback, {}};
        return {};
    }
    for (const ParamSpec& texture : candidates(info.kind)) {
        const Line line(compared(show(texture, info.kind, test_side)), wanted);
        const double allowed = max(close, field.slack * line.spread);
        // No key turns a normal map over.
        if (is_direction && line.high.x < line.low.x) continue;
        if (line.left <= allowed) return along(line, texture, info, allowed);
    }
    return {};
}

/// One texel for each of the finest texture's, within limits.
int Baker::bake_side() {
    double side = textures_.empty() ? 1024 : 256;
    for (const TextureSpec& texture : textures_) {
        const ImageHeader header = header_of(texture, disk_);
        side = std::max<double>({side, abs(float(header.width) * texture.tiling.x),
                                 abs(float(header.height) * texture.tiling.y)});
    }
    return int(min(side, 2048.0));
}

ParamSpec Baker::to_parameter(const Field& field, const ParamInfo& info) {
    if (const std::optional<ParamSpec> plain = recognize(field, info)) return *plain;
    Image image = field.sample(bake_side());
    float least = std::numeric_limits<float>::max(), most = 0;
    for (const Rgba& pixel : image.pixels) {
        least = min(least, min_component(pixel.rgb));
        most = max(most, max_component(pixel.rgb));
    }
    const bool is_color = info.kind == ParamKind::color, is_number = info.kind == ParamKind::number;
    ParamSpec baked;
    if (is_color) baked.constant = clamped(Rgb(max(most, 1.0f)), info.range);
    if (is_number) baked = {Rgb(most), {}, Rgb(least)};
    for (Rgba& pixel : image.pixels) {
        const Rgb share = (pixel.rgb - baked.low) / max(baked.constant.x - baked.low.x, 1e-9f);
        const Rgb data = is_number ? share : normalize(pixel.rgb) * 0.5f + Rgb(0.5f);
        pixel = to_codes({is_color ? encode_srgb(share) : data, 1}, is_number ? 65535 : 255);
    }
    TextureSpec& texture = baked.texture.emplace();
    texture.file = maps_.write(info.name, image, is_number ? 16 : 8, is_color);
    if (is_number) texture.channel = Channel::red;

    const auto repeats = [](const TextureSpec& own) {
        return !has_tiles(own.file) &&
               own.tiling == Float2{floor(own.tiling.x), floor(own.tiling.y)};
    };
    if (!std::ranges::all_of(textures_, repeats))
        warnings_.push_back(
            fmt::format("{} is right only for UVs from 0 to 1", texture.file.string()));
    return baked;
}

}  // namespace matprev
