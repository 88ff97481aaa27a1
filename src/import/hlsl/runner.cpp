#include "import/hlsl/runner.h"

#include "base/color.h"
#include "base/lists.h"

namespace matprev {
namespace {

using Member = InputRegister::Vertex;

Values joined(Values values, const Values& more) {
    append(values, more);
    return values;
}

}  // namespace

Runner::Runner(const UserShader& shader, ColorSpace color_space)
    : shader_(shader), color_space_(color_space) {
    bind_properties();
    bind_object();
    graph_.assume_unit(graph_.inputs(InputRegister::light, 3));
    graph_.assume_unit(graph_.inputs(InputRegister::point + Member::normal, 3));
    for (size_t axis = 0; axis < 2; ++axis) {
        const Values from = graph_.inputs(InputRegister::point, Member::size);
        const Values to =
            graph_.inputs(Register(InputRegister::neighbours + axis * Member::size), Member::size);
        for (size_t i = 0; i < from.size(); ++i) at_neighbour_[axis][from[i].id] = to[i];
    }
}

Values Runner::constants(const Property& property) {
    const bool is_color = property.kind == Property::Kind::color || property.gamma ||
                          (property.is_image() && !property.data);
    Values values;
    for (const float number : property.value) {
        const bool decode = is_color && color_space_ == ColorSpace::linear && values.size() < 3;
        values.push_back(graph_.constant(decode && number != 1 ? decode_srgb(number) : number));
    }
    return values;
}

void Runner::bind_properties() {
    const auto four = [&](float x, float y, float z, float w) {
        return Values{graph_.constant(x), graph_.constant(y), graph_.constant(z),
                      graph_.constant(w)};
    };
    float slot = 0;
    for (const Property& property : shader_.lab.properties) {
        ++slot;
        shared_[property.name] =
            property.is_image() ? Values{graph_.constant(slot)} : constants(property);
        if (!property.is_image()) continue;
        const auto& [width, height] = property.size;
        shared_.try_emplace(property.name + "_ST", four(property.tiling.x, property.tiling.y,
                                                        property.offset.x, property.offset.y));
        shared_.try_emplace(property.name + "_TexelSize",
                            four(1 / width, 1 / height, width, height));
        shared_.try_emplace(property.name + "_HDR", four(1, 1, 0, 0));
    }
}

void Runner::bind_object() {
    const Value zero = graph_.constant(0);
    const Values last_row{zero, zero, zero, graph_.constant(1)};
    shared_["unity_ObjectToWorld"] =
        joined(graph_.inputs(InputRegister::object_to_world, 12), last_row);
    shared_["unity_WorldToObject"] =
        joined(graph_.inputs(InputRegister::world_to_object, 12), last_row);
    shared_["unity_MatrixV"] = joined(graph_.inputs(InputRegister::world_to_view, 12), last_row);
    shared_["matprev_screen"] = graph_.inputs(InputRegister::screen, 3);
    shared_["matprev_time"] = {graph_.constant(shader_.seconds)};
    shared_["_WorldSpaceCameraPos"] = graph_.inputs(InputRegister::eye, 3);
    shared_["matprev_facing"] = graph_.inputs(InputRegister::facing, 1);
}

Values Runner::vertex(Register first, Value side) {
    Values members = graph_.inputs(first, Member::weights);
    for (size_t i = Member::normal; i < Member::uv; ++i) members[i] = members[i] * side;
    return members;
}

void Runner::bind_light(Globals& bound, const Conditions& conditions) {
    const Value zero = graph_.constant(0), one = graph_.constant(1);
    Values direction = graph_.inputs(InputRegister::light, 3);
    Values lit(3, one);
    for (size_t corner = 0; corner < 3 && conditions.lit_corners_only; ++corner) {
        const Values& to_object = bound["unity_WorldToObject"];
        Values local;
        for (auto row = to_object.begin(); local.size() < 3; row += 4)
            local.push_back(graph_.dot({row, row + 3}, direction));
        lit[corner] = less(
            zero, graph_.dot(local, graph_.inputs(Register(InputRegister::corners +
                                                           corner * Member::size + Member::normal),
                                                  3)));
    }
    if (conditions.light == Conditions::Light::none) {
        direction = graph_.inputs(InputRegister::point + Member::normal, 3);
        for (Value& component : direction) component = -component;
    }
    const bool given = conditions.light == Conditions::Light::given;
    const Value level = conditions.light == Conditions::Light::unit ? one : zero;
    bound["_WorldSpaceLightPos0"] = direction;
    bound["_LightColor0"] =
        joined(given ? graph_.inputs(InputRegister::light_color, 3) : Values(3, level), {one});
    bound["matprev_atten"] =
        conditions.shadowed ? graph_.inputs(InputRegister::atten, 1) : Values{one};
    bound["matprev_light_buffer"] =
        given ? graph_.inputs(InputRegister::light_buffer, 4) : Values();
    bound["matprev_corner_lit"] = lit;
    bound["matprev_ambient"] = {conditions.ambient == Conditions::Ambient::none ? zero : one};
}

Globals Runner::run(const CompiledPass& pass, const Conditions& conditions) {
    Globals bound = shared_;
    // The kernel turns normals toward the viewer. A shader that asks for the side does that itself.
    const Value side =
        pass.harness.reads_facing ? shared_["matprev_facing"][0] : graph_.constant(1);
    bound["matprev_point"] = vertex(InputRegister::point, side);
    Values& corners = bound["matprev_corners"];
    for (size_t corner = 0; corner < 3; ++corner)
        corners =
            joined(corners, vertex(Register(InputRegister::corners + corner * Member::size), side));
    bound["matprev_faceted"] = {graph_.constant(conditions.faceted ? 1 : 0)};
    bound["matprev_base_pass"] = {graph_.constant(conditions.base_pass ? 1 : 0)};
    bind_light(bound, conditions);
    return execute(*pass.module, graph_, bound,
                   [&](std::string_view name, const std::vector<Values>& arguments) {
                       return call(name, arguments, conditions);
                   });
}

Values Runner::call(std::string_view name, const std::vector<Values>& arguments,
                    const Conditions& conditions) {
    const Values& first = arguments[0];
    if (name == "ddx" || name == "ddy") return derivative(first, name == "ddx" ? 0 : 1);
    if (name == "texture")
        return sample(property_in(first[0]), arguments.at(1), arguments.at(2)[0]);
    if (name == "cube") return sample_cube(property_in(first[0]), arguments.at(1));
    if (name == "ambient") {
        if (conditions.ambient != Conditions::Ambient::given) return Values(4, graph_.constant(1));
        return graph_.fetch(Op::ambient, first.at(0), first.at(1), first.at(2));
    }
    if (name != "interpolate") throw Error("names that start with matprev_ are reserved");
    const Values weights = graph_.inputs(InputRegister::point + Member::weights, 2);
    Values blend;
    for (size_t i = 0; i < first.size(); ++i) {
        blend.push_back(first[i] + (arguments.at(1).at(i) - first[i]) * weights[0] +
                        (arguments.at(2).at(i) - first[i]) * weights[1]);
    }
    return blend;
}

const Property* Runner::property_in(Value slot) const {
    const auto number = slot.constant();
    if (!number) throw Error("a texture must not be chosen by a value that varies");
    const auto& properties = shader_.lab.properties;
    return *number >= 1 && *number <= float(properties.size()) ? &properties[size_t(*number) - 1]
                                                               : nullptr;
}

Values Runner::sample(const Property* property, Values uv, Value level) {
    if (property == nullptr || !property->is_image()) {
        Property unset;
        unset.kind = Property::Kind::texture;
        unset.value = default_texel("");
        return constants(unset);
    }
    if (!property->parameter) return constants(*property);

    // Only coordinates that follow the mesh's own say how much of the texture a pixel covers.
    const Float2 size = property->size;
    const bool follows_mesh = std::ranges::none_of(uv, [](Value value) {
        return !value.uses(Uses::uv) || value.uses(Uses::light | Uses::geometry | Uses::eye);
    });
    const float scale =
        follows_mesh && !property->nearest ? abs(property->tiling.x * property->tiling.y) : 0;
    const Value area = level.is(-1)
                           ? graph_.inputs(InputRegister::footprint, 1)[0] * scale
                           : apply(Op::pow, level.like(4), level) * (1 / (size.x * size.y));
    for (size_t axis = 0; axis < 2; ++axis) {
        const float texels = axis == 0 ? size.x : size.y;
        Value& at = uv[axis];
        if (property->nearest) at = (apply(Op::floor, at * texels) + 0.5f) * (1 / texels);
        if (property->clamp)
            at = minimum(maximum(at, at.like(0.5f / texels)), at.like(1 - 0.5f / texels));
    }
    return graph_.fetch(Op::texture, uv[0], uv[1], area, *property->parameter);
}

/// A cube map's image is laid out as an environment's is. Without one, it shows the scene's.
Values Runner::sample_cube(const Property* property, const Values& direction) {
    const Value x = direction[0], y = direction[1], z = direction[2];
    if (property == nullptr || !property->parameter) return graph_.fetch(Op::environment, x, y, z);
    const Value u = apply(Op::atan2, -x, -z) * (0.5f / pi) + 0.5f;
    const Value v = apply(Op::atan2, y, apply(Op::sqrt, x * x + z * z)) * (1 / pi) + 0.5f;
    const float edge = 0.5f / property->size.y;
    return sample(property, {u, minimum(maximum(v, v.like(edge)), v.like(1 - edge))}, v.like(0));
}

Values Runner::derivative(const Values& values, size_t axis) {
    Values changes;
    for (const Value& value : values)
        changes.push_back(graph_.substitute(value, at_neighbour_[axis]) - value);
    return changes;
}

bool Runner::is_nonzero(Value value) {
    std::map<uint32_t, Value> replaced;
    const auto set = [&](Register first, std::initializer_list<float> numbers) {
        for (const float number : numbers)
            replaced[graph_.inputs(first++, 1)[0].id] = graph_.constant(number);
    };
    set(InputRegister::object_to_world, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0});
    set(InputRegister::world_to_object, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0});
    set(InputRegister::world_to_view, {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -5});
    set(InputRegister::screen, {100, 100, 100});
    set(InputRegister::eye, {0, 0, 5, 1, 0});
    set(InputRegister::point,
        {0.36f, 0.48f, 0.8f, 0.36f, 0.48f, 0.8f, 0.8f, -0.6f, 0, 1, 0.3f, 0.6f});
    return !(abs(graph_.substitute(value, replaced).constant().value_or(1)) < 1e-4f);
}

}  // namespace matprev
