#include "import/hlsl/runner.h"

#include "base/lists.h"

namespace matprev {
namespace {

using Member = InputRegister::Vertex;

constexpr float grab_slot = -1;  ///< As HLSLSupport.cginc knows it.

Values joined(Values values, const Values& more) {
    append(values, more);
    return values;
}

/// Three rows of four for a matrix that takes Unity's coordinates, and a fourth row.
Values to_unity_matrix(Values rows, bool mirrors_result) {
    for (size_t i = 0; i < rows.size(); ++i) {
        if ((i % 4 == 0) != (mirrors_result && i < 4)) rows[i] = -rows[i];
    }
    const Value zero = rows[0].like(0);
    return joined(rows, {zero, zero, zero, zero.like(1)});
}

}  // namespace

Runner::Runner(const UserShader& shader, MaterialGraph& graph)
    : shader_(shader),
      graph_(graph.graph),
      sampler_(shader, graph),
      point_(vertex(InputRegister::point)) {
    if (shader.bumpy)
        std::ranges::copy(mirrored(graph_.inputs(InputRegister::mapped_normal, 3)),
                          point_.begin() + Member::normal);
    for (size_t corner = 0; corner < 3; ++corner)
        corners_[corner] = vertex(Register(InputRegister::corners + corner * Member::size));
    bind_properties();
    bind_object();
    graph_.assume_unit(graph_.inputs(InputRegister::light, 3));
    graph_.assume_unit(normal());
    for (size_t axis = 0; axis < 2; ++axis) {
        const Values from = graph_.inputs(InputRegister::point, Member::size);
        const Values to =
            graph_.inputs(Register(InputRegister::neighbours + axis * Member::size), Member::size);
        for (size_t i = 0; i < from.size(); ++i) at_neighbour_[axis][from[i].id] = to[i];
    }
}

Values Runner::normal() const {
    return {point_.begin() + Member::normal, point_.begin() + Member::tangent};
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
            property.is_image() ? Values{graph_.constant(slot)} : sampler_.constants(property);
        if (!property.is_image()) continue;

        shared_.try_emplace(property.name + "_ST", four(property.tiling.x, property.tiling.y,
                                                        property.offset.x, property.offset.y));
        shared_.try_emplace(property.name + "_TexelSize", sampler_.texel_size(property));
        shared_.try_emplace(property.name + "_HDR", four(1, 1, 0, 0));
    }
}

void Runner::bind_object() {
    shared_["unity_ObjectToWorld"] =
        to_unity_matrix(graph_.inputs(InputRegister::object_to_world, 12), true);
    shared_["unity_WorldToObject"] =
        to_unity_matrix(graph_.inputs(InputRegister::world_to_object, 12), true);
    // View space is right-handed in Unity too.
    shared_["unity_MatrixV"] =
        to_unity_matrix(graph_.inputs(InputRegister::world_to_view, 12), false);
    for (const std::string& name : shader_.lab.grab_textures) {
        const Values size = graph_.inputs(InputRegister::screen, 2);
        shared_[name] = {graph_.constant(grab_slot)};
        shared_[name + "_TexelSize"] = joined(Values{graph_.constant(1)} / size, size);
    }
    shared_["matprev_screen"] = graph_.inputs(InputRegister::screen, 3);
    shared_["matprev_time"] =
        graph_.inputs(InputRegister::turn, 1) * shader_.seconds_per_turn + shader_.seconds;
    shared_["_WorldSpaceCameraPos"] = mirrored(graph_.inputs(InputRegister::eye, 3));
    shared_["matprev_facing"] = graph_.inputs(InputRegister::facing, 1);
}

/// The members of a matprev_Vertex.
Values Runner::vertex(Register start) {
    Values members =
        joined(graph_.inputs(start, Member::weights),
               graph_.inputs(start + Member::second_uv, Member::size - Member::second_uv));
    for (const size_t x : {Member::position, Member::normal, Member::tangent})
        members[x] = -members[x];
    // A mirror reverses cross products.
    Value& handedness = members[Member::tangent + 3];
    handedness = -handedness * graph_.inputs(InputRegister::facing, 1)[0];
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
        const auto corner_normal = corners_[corner].begin() + Member::normal;
        lit[corner] = less(zero, graph_.dot(local, Values(corner_normal, corner_normal + 3)));
    }
    if (conditions.light == Conditions::Light::none) direction = 0 - normal();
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
    const auto turned = [&](Values members) {
        for (size_t i = Member::normal; i < Member::uv; ++i) members[i] = members[i] * side;
        return members;
    };
    bound["matprev_point"] = turned(point_);
    for (const Values& corner : corners_) append(bound["matprev_corners"], turned(corner));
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
    const Values& head = arguments[0];
    if (name == "ddx" || name == "ddy") return derivative(head, name == "ddx" ? 0 : 1);
    if (name == "texture") return sampler_.sample(head[0], arguments.at(1), arguments.at(2)[0]);
    if (name == "cube") return sampler_.sample_cube(head[0], arguments.at(1), arguments.at(2)[0]);
    if (name == "varies") return {head[0].like(dot(head, head).constant() ? 0 : 1)};
    if (name == "has") return {head[0].like(sampler_.has_image(head[0]) ? 1 : 0)};

    if (name == "irradiance") return sampler_.surroundings(Op::ambient, head);
    if (name == "ambient") {
        if (conditions.ambient != Conditions::Ambient::given) return Values(4, graph_.constant(1));
        return sampler_.surroundings(Op::ambient, head);
    }
    if (name != "interpolate") throw Error("names that start with matprev_ are reserved");
    const Values weights = graph_.inputs(InputRegister::point + Member::weights, 2);
    Values blend;
    for (size_t i = 0; i < head.size(); ++i) {
        blend.push_back(head[i] + (arguments.at(1).at(i) - head[i]) * weights[0] +
                        (arguments.at(2).at(i) - head[i]) * weights[1]);
    }
    return blend;
}

Values Runner::derivative(const Values& values, size_t axis) {
    Values changes;
    for (const Value& value : values)
        changes.push_back(graph_.substitute(value, at_neighbour_[axis]) - value);
    return changes;
}

}  // namespace matprev
