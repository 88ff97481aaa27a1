#include "fit/guess.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "import/hlsl/harness.h"
#include "import/hlsl/shader_material.h"
#include "json/print.h"
#include "spec/parameter_node.h"

namespace matprev {
namespace {

using Scale = Unknown::Scale;
using Kind = Node::Kind;

constexpr double e_folds_per_unit = 4;
constexpr int digits = 4;

Unknown number_within(const std::string& path, double value, Range range) {
    const double width = range.high - range.low;
    const bool is_narrow = width > 0 && width <= 2;
    // A length or a luminance has no scale but its own.
    const double wide_unit = width > 1e6 && value != 0 ? abs(value) : 1;
    return {.path = path,
            .values = {std::clamp(value, range.low, range.high)},
            .range = range,
            .scale = is_narrow ? Scale::linear : Scale::logarithmic,
            .unit = is_narrow ? width : wide_unit};
}

Unknown color_within(const std::string& path, const Rgb& color, Range range) {
    return {
        .path = path, .values = {color.x, color.y, color.z}, .range = range, .scale = Scale::color};
}

Unknown of_parameter(const std::string& path, const ParamInfo& info, const MaterialSpec& material) {
    const ParamSpec& parameter = *find_value(material, info.name);
    if (parameter.computed)
        throw Error(fmt::format("--free {}: a graph or a shader computes this", path));
    const Rgb& value = path.ends_with(".low") ? parameter.low : parameter.constant;
    if (info.kind == ParamKind::number) return number_within(path, value.x, info.range);
    // A physical surface reflects no more than it gets, though its parameters would let it.
    const bool reflects = material.model->text.name == "openpbr" && info.name != "emission_color";
    return color_within(path, value,
                        {0, reflects ? max(1.0, double(max_component(value))) : info.range.high});
}

bool is_adjustable(const Property& property) {
    return property.kind == Property::Kind::color || property.kind == Property::Kind::vector ||
           (property.kind == Property::Kind::number && !property.toggle && !property.integer &&
            property.options.empty() && property.keywords.empty());
}

Unknown of_property(const std::string& path, const Property& property) {
    const std::vector<float>& value = property.value;
    if (!is_adjustable(property))
        throw Error(fmt::format("--free {}: only numbers, vectors and colours can be fitted",
                                excerpt(path)));
    if (property.kind == Property::Kind::number) {
        const Range range = property.range.value_or(any_number);
        return number_within(path, value[0], range.low < range.high ? range : any_number);
    }
    if (property.kind == Property::Kind::vector || value.size() < 4)
        return {.path = path, .values = {value.begin(), value.end()}, .scale = Scale::logarithmic};
    // As Unity stores it, so it is sRGB already.
    const double brightest = property.hdr ? 100 : 1;
    return {.path = path,
            .values = {value[0], value[1], value[2]},
            .range = {0, std::max<double>({brightest, value[0], value[1], value[2]})},
            .alpha = value[3]};
}

const Property* find_property(const MaterialSpec& material, const Words& steps) {
    if (!material.shader || steps.size() != 2) return nullptr;
    const bool of_surface = steps[0] == "surface";
    if (!of_surface && steps[0] != "properties") return nullptr;
    const std::string name = fmt::format("{}{}", of_surface ? surface_prefix : "", steps[1]);
    const std::vector<Property>& all = material.shader->shader.lab.properties;
    const auto found = std::ranges::find(all, name, &Property::name);
    return found != all.end() ? &*found : nullptr;
}

/// For a key that no table describes. Loading refuses what is out of its range.
std::optional<Unknown> as_written(const std::string& path, const Node& root) {
    const Words steps = split_path(path);
    const bool is_color = contains(Words{"color", "tint", "low"}, steps.back());
    const bool is_factor = is_color || contains(Words{"intensity", "strength"}, steps.back());
    const Range range = is_factor ? Range{0, any_number.high} : any_number;
    const Node* node = find_at(root, steps);
    if (node == nullptr) {
        if (is_factor && steps.size() > 1) return number_within(path, 1, range);
        if (contains(Words{"exposure", "light_rotation"}, steps.back()))
            return number_within(path, 0, range);
        return {};
    }
    if (is_color) return color_within(path, to_color(*node, range), light_color_range);
    if (node->is(Kind::number)) return number_within(path, node->number, range);
    Unknown list{.path = path, .scale = Scale::logarithmic};
    for (const Node& item : to_list(*node, 4)) list.values.push_back(to_number(item, any_number));
    return list.values.empty() ? std::nullopt : std::optional(list);
}

[[noreturn]] void fail_to_free(const std::string& path, const Words& known) {
    throw Error(fmt::format(
        "--free {}: there is no such value\n  {}", excerpt(path),
        known.empty() ? "give it one to start from, with --set" : suggest(path, known)));
}

Words property_paths(const UserShader& shader, bool only_usual) {
    Words paths;
    for (const Property& property : shader.lab.properties) {
        const std::string& name = property.name;
        const bool is_usual =
            !property.hidden && (property.range || property.kind == Property::Kind::color);
        if (!is_adjustable(property) || name.ends_with("surface_Albedo")) continue;
        if (name.starts_with(surface_prefix)) {
            paths.push_back(fmt::format("surface.{}", name.substr(surface_prefix.size())));
        } else if (is_usual || !only_usual) {
            paths.push_back(fmt::format("properties.{}", name));
        }
    }
    return paths;
}

Words known_paths(const MaterialSpec& material) {
    if (material.shader) return property_paths(material.shader->shader, false);
    Words paths;
    for (const ParamInfo& info : material.model->parameters) paths.emplace_back(info.name);
    return paths;
}

std::vector<Unknown> unknowns_at(const std::string& path, const Node& material,
                                 const MaterialSpec& spec) {
    const Words steps = split_path(path);
    if (const Property* property = find_property(spec, steps))
        return {of_property(path, *property)};
    const Node* written = material.find(steps[0]);
    const bool is_map = written != nullptr && written->find("texture") != nullptr;
    const ParamInfo* info = find_info(spec, steps[0]);
    if (is_map && steps.size() == 1 &&
        (info != nullptr ? info->kind <= ParamKind::number : path == "color")) {
        std::vector<Unknown> ends = unknowns_at(path + ".tint", material, spec);
        if (written->find("low") != nullptr)
            append(ends, unknowns_at(path + ".low", material, spec));
        return ends;
    }
    const bool is_end = is_map && steps.size() == 2 && (steps[1] == "tint" || steps[1] == "low");
    if (info != nullptr && info->kind <= ParamKind::number && (steps.size() == 1 || is_end))
        return {of_parameter(path, *info, spec)};
    if (const std::optional<Unknown> unknown = as_written(path, material)) return {*unknown};
    if (path == "color" && spec.shader && !spec.shader->shader.lighting.empty())
        return {color_within(path, Rgb(0.8f), {0, 4})};
    fail_to_free(path, info != nullptr || written != nullptr ? Words() : known_paths(spec));
}

}  // namespace

double Unknown::to_working(double value) const {
    if (scale == Scale::color) return encode_srgb(float(value));
    return scale == Scale::linear ? value / unit : std::asinh(value / unit) / e_folds_per_unit;
}

double Unknown::from_working(double x) const {
    if (scale == Scale::color) return decode_srgb(float(x));
    return scale == Scale::linear ? x * unit : std::sinh(x * e_folds_per_unit) * unit;
}

Node Unknown::node() const {
    const Place place = Place::named(fmt::format("--free {}", excerpt(path)));
    Node list = Node::make(Kind::array, place);
    for (const double value : values) {
        Node& number = list.children.emplace_back(
            number_node(abs(value) < 1e-5 * unit ? 0 : value, place, digits));
        number.number = std::clamp(number.number, range.low, range.high);
    }
    if (alpha) list.children.push_back(number_node(*alpha, place));
    return list.children.size() == 1 ? list.children[0] : list;
}

void Guess::free(const std::string& path, const MaterialSpec& spec) {
    const Words steps = split_path(path);
    // A texture's bare name has no room for a tint.
    if (const Node* name = material.find(steps[0]);
        name != nullptr && name->is(Kind::text) && fs::path(name->text).has_extension()) {
        Node texture = Node::make(Kind::object, name->place);
        texture.set("texture", *name);
        material.set(steps[0], texture);
    }
    for (const Unknown& unknown : unknowns_at(path, material, spec)) {
        std::erase_if(unknowns, [&](const Unknown& old) { return old.path == unknown.path; });
        unknowns.push_back(unknown);
    }
}

void Guess::free_in_scene(const std::string& path, const Node& scene) {
    std::optional<Unknown> unknown = as_written(path, scene);
    if (!unknown) fail_to_free(path, {});
    unknown->of_scene = true;
    unknowns.push_back(*unknown);
}

std::vector<double> Guess::point() const {
    std::vector<double> x;
    for (const Unknown& unknown : unknowns) {
        for (const double value : unknown.values) x.push_back(unknown.to_working(value));
    }
    return x;
}

std::vector<Range> Guess::bounds() const {
    std::vector<Range> all;
    for (const Unknown& unknown : unknowns) {
        all.insert(all.end(), unknown.values.size(),
                   {unknown.to_working(unknown.range.low), unknown.to_working(unknown.range.high)});
    }
    return all;
}

Guess Guess::at(std::span<const double> x) const {
    Guess moved = *this;
    auto next = x.begin();
    for (Unknown& unknown : moved.unknowns) {
        for (double& value : unknown.values)
            value =
                std::clamp(unknown.from_working(*next++), unknown.range.low, unknown.range.high);
    }
    return moved;
}

Node Guess::filled_material() const {
    Node filled = material;
    for (const Unknown& unknown : unknowns) {
        if (!unknown.of_scene) set_at(filled, split_path(unknown.path), unknown.node());
    }
    return filled;
}

Request Guess::request(const Setting& setting) const {
    Request filled = setting.with(filled_material());
    for (const Unknown& unknown : unknowns) {
        if (unknown.of_scene) {
            filled.overrides.push_back({fmt::format("--free {}", excerpt(unknown.path)),
                                        unknown.path, to_json_line(unknown.node())});
        }
    }
    return filled;
}

Words usual_unknowns(const MaterialSpec& material) {
    if (material.shader) {
        const UserShader& shader = material.shader->shader;
        Words paths = property_paths(shader, true);
        if (!shader.lighting.empty()) paths.emplace_back("color");
        return paths;
    }
    Words paths;
    const auto add = [&](const char* name, const char* weight = nullptr) {
        const ParamSpec* value = find_value(material, name);
        if (value != nullptr && !value->computed &&
            (weight == nullptr || find_value(material, weight)->constant.x > 0))
            paths.emplace_back(name);
    };
    for (const char* name : {"color", "specular", "gloss"}) add(name);
    add("base_color", "base_weight");
    add("specular_roughness", "specular_weight");
    add("emission_color", "emission_luminance");
    return paths;
}

std::vector<Variation> usual_variations(const MaterialSpec& material) {
    if (material.shader) return {};
    std::vector<Variation> all = choices_of(material, "normalized");
    append(all, choices_of(material, "curve"));
    if (material.model->text.name != "openpbr") return all;
    return {{"{}", {"specular_weight"}},
            {R"({"base_metalness": 1, "specular_weight": 1})", {"base_metalness"}},
            {"{}", {"specular_color"}},
            {R"({"base_diffuse_roughness": 0.5})", {"base_diffuse_roughness"}},
            {R"({"coat_weight": 0.5, "coat_roughness": 0.2})", {"coat_weight", "coat_roughness"}},
            {R"({"fuzz_weight": 0.3})", {"fuzz_weight", "fuzz_color", "fuzz_roughness"}},
            {R"({"specular_roughness_anisotropy": 0.5})", {"specular_roughness_anisotropy"}}};
}

std::vector<Variation> choices_of(const MaterialSpec& material, std::string_view parameter) {
    const ParamInfo* info = find_info(material, parameter);
    if (info == nullptr) return {};
    std::vector<Variation> all;
    all.reserve(info->choices.size());
    for (const std::string_view choice : info->choices)
        all.push_back({fmt::format(R"({{"{}": "{}"}})", parameter, choice)});
    if (info->kind == ParamKind::flag) {
        for (const bool value : {false, true})
            all.push_back({fmt::format(R"({{"{}": {}}})", parameter, value)});
    }
    return all;
}

}  // namespace matprev
