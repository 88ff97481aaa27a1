#include "scene/material_program.h"

#include "base/lists.h"

namespace matprev {
namespace {

/// Gathers a material's expressions, which may come from several graphs, in one.
class Merger {
public:
    Merger(std::optional<HeightSpec> height, ColorSpace color_space)
        : height_(std::move(height)), color_space_(color_space) {}

    /// Three values, or none if the parameter needs no graph.
    Values output(const ParamSpec& parameter, const ParamInfo& info) {
        const bool is_normal =
            &info == &normal_info || (info.name == "geometry_normal" && parameter.varies());
        if (is_normal && height_) {
            const HeightSpec& height = *height_;
            return bumped(normal_of(parameter), height);
        }
        if (!parameter.computed) return {};
        Values values = copy(parameter.computed);
        if (info.kind != ParamKind::color) return values;
        // Unlike a maximum, this keeps NaN for the kernel to report.
        values =
            componentwise([](Value x) { return choose(less(x, x.like(0)), x.like(0), x); }, values);
        const bool encodes =
            color_space_ == ColorSpace::gamma && !parameter.computed.owner->in_shading_space;
        return encodes ? componentwise(to_srgb, values) : values;
    }

    /// Numbers the textures that `bytecode` reads as they are in `used`, which it adds them to.
    void list_textures(Bytecode& bytecode, std::vector<TextureRequest>& used) {
        for (std::vector<Instruction>& section : bytecode.code) {
            for (Instruction& step : section) {
                if (step.op != Op::texture && step.op != Op::texel_size) continue;
                const auto [entry, is_new] =
                    numbers_.try_emplace(step.immediate, uint32_t(used.size()));
                if (is_new) used.push_back(request_for(step.immediate));
                step.immediate = entry->second;
            }
        }
    }

    Values copy(const Expression& expression) {
        const MaterialGraph& owner = *expression.owner;
        Values& copies = copies_[&owner];
        if (copies.empty()) {
            copies = merged.graph.include(owner.graph, uint32_t(merged.textures.size()));
            for (const GraphTexture& texture : owner.textures) {
                if (owner.in_shading_space) encoded_.insert(uint32_t(merged.textures.size()));
                merged.textures.push_back(texture);
            }
            merged.place = owner.place;
        }
        return componentwise([&](Value value) { return copies[value.id]; }, expression.values);
    }

    MaterialGraph merged;

private:
    TextureRequest request_for(uint32_t index) const {
        const auto& [spec, kind] = merged.textures[index];
        return {spec,
                texture_use(kind, encoded_.contains(index) ? color_space_ : ColorSpace::linear)};
    }

    Values normal_of(const ParamSpec& parameter) {
        if (parameter.computed) return normalize(copy(parameter.computed));
        if (!parameter.texture) return merged.normal();
        const Values texel = merged.texture(*parameter.texture, ParamKind::direction, merged.uv());
        return merged.normal_map(
            (first(texel, 3) * 2 - 1) *
            merged.constant(parameter.constant * slope_signs(*parameter.texture)));
    }

    Values bumped(const Values& normal, const HeightSpec& height) {
        if (merged.place.empty()) merged.place = height.texture.place;
        const Value level = merged.texture(height.texture, ParamKind::number, merged.uv())[0];
        const float tiles =
            sqrt(max(abs(height.texture.tiling.x * height.texture.tiling.y), 1e-20f));
        return normalize(normal - merged.surface_gradient(level) *
                                      (merged.uv_length() * (height.scale / tiles)));
    }

    std::optional<HeightSpec> height_;
    ColorSpace color_space_;
    std::map<const MaterialGraph*, Values> copies_;
    std::set<uint32_t> encoded_;
    std::map<uint32_t, uint32_t> numbers_;
};

Bytecode compile(const Graph& graph, const Values& values) {
    SectionOutputs outputs;
    outputs[size_t(Section::point)] = values;
    return schedule(graph, outputs);
}

}  // namespace

bool MaterialProgram::is_needed_by(const MaterialSpec& material) {
    const auto is_computed = [](const ParamSpec& parameter) { return bool(parameter.computed); };
    return material.height || is_computed(material.normal_map) ||
           std::ranges::any_of(material.parameters, is_computed);
}

MaterialProgram::MaterialProgram(const MaterialSpec& material, ColorSpace color_space) {
    Merger merger(material.height, color_space);
    Values all, opacity;
    const auto add = [&](const ParamSpec& parameter, const ParamInfo& info) {
        const Values values = merger.output(parameter, info);
        outputs_.push_back(values.empty() ? -1 : int32_t(all.size()));
        append(all, values);
        if (info.name == opacity_name) opacity = values;
    };
    for (size_t i = 0; i < material.parameters.size(); ++i)
        add(material.parameters[i], material.model->parameters[i]);
    add(material.normal_map, normal_info);

    parameters_ = compile(merger.merged.graph, all);
    opacity_ = compile(merger.merged.graph, opacity);
    merger.list_textures(parameters_, textures_);
    merger.list_textures(opacity_, textures_);
    place_ = merger.merged.place;
}

MaterialProgram::MaterialProgram(const Expression& expression, ColorSpace color_space) {
    Merger merger({}, color_space);
    const Values values = merger.copy(expression);
    parameters_ = compile(merger.merged.graph, values);
    merger.list_textures(parameters_, textures_);
    place_ = merger.merged.place;
}

const GraphView& MaterialProgram::link(std::vector<ParamValue> loaded) {
    loaded_ = std::move(loaded);
    view_ = {parameters_.view(), opacity_.view(), loaded_, &faults_, place_};
    return view_;
}

}  // namespace matprev
