#include "import/hlsl/programs.h"

#include <memory>

#include "base/color.h"
#include "base/lists.h"
#include "import/hlsl/coverage.h"
#include "import/hlsl/terms.h"

namespace matprev {
namespace {

using Light = Conditions::Light;
using Ambient = Conditions::Ambient;

Value luminance_of(const Values& color) {
    return color[0] * luminance(Rgb(1, 0, 0)) + color[1] * luminance(Rgb(0, 1, 0)) +
           color[2] * luminance(Rgb(0, 0, 1));
}

bool any_uses(const Values& values, uint32_t bits) {
    return std::ranges::any_of(values, [&](Value value) { return value.uses(bits); });
}

}  // namespace

/// Runs the shader under several conditions, and takes differences to tell light from glow.
class ShaderPrograms::Builder {
public:
    Builder(const UserShader& shader, const CompiledShader& compiled, ShaderPrograms& result)
        : shader_(shader),
          compiled_(compiled),
          runner_(shader, material_),
          graph_(material_.graph),
          zero_(graph_.constant(0)),
          one_(graph_.constant(1)),
          black_(3, zero_),
          result_(result),
          view_(result.view_) {}

    void build() {
        view_.smooth = programs(false);
        // The corners know nothing of the material's own normal map.
        view_.faceted = compiled_.base.harness.has_vertex_stage && !shader_.bumpy ? programs(true)
                                                                                  : view_.smooth;
    }

private:
    Values shown(const Globals& run) const { return coverage_->shown(run); }

    Globals run(Conditions conditions, const CompiledPass* pass = nullptr) {
        conditions.faceted = faceted_;
        return runner_.run(pass != nullptr ? *pass : compiled_.base, conditions);
    }

    /// What one more light adds.
    Values added(Conditions conditions) {
        conditions.base_pass = !compiled_.is_surface;
        const Values lit = shown(run(conditions));
        conditions.light = Light::given;
        if (!any_uses(lit, Uses::light) && !any_uses(shown(run(conditions)), Uses::light))
            return black_;
        conditions.light = Light::none;
        return lit - shown(run(conditions));
    }

    SectionOutputs forward(const Values& point) {
        SectionOutputs outputs;
        outputs[size_t(Section::point)] = point;
        const Globals first =
            run({.light = Light::given, .ambient = Ambient::given, .shadowed = true});
        Values &main = outputs[size_t(Section::main_light)],
               &more = outputs[size_t(Section::added_light)];
        main = shown(first);
        append(main, first.at("matprev_light_buffer"));
        if (compiled_.is_surface || compiled_.add) {
            const Globals further =
                run({.light = Light::given, .shadowed = true, .base_pass = false},
                    compiled_.add ? &*compiled_.add : nullptr);
            more = shown(further);
            append(more, further.at("matprev_light_buffer"));
        } else {
            // The built-in pipeline draws further lights only in a ForwardAdd pass.
            more = compiled_.universal ? added({.light = Light::given, .shadowed = true}) : black_;
            append(more, Values(4, zero_));
        }
        return outputs;
    }

    /// Splits R into terms. From them come the albedo, the share of samples for the highlight and
    /// the wrapped light, by way of what the kernel measures about each term's shape.
    void analyse(const Values& response) {
        std::vector<Term> terms = split_into_terms(response);
        smooth_term_count_ = terms.size();
        if (terms.size() > ShaderFit::max_shapes) {
            terms = {{response[0], {one_, zero_, zero_}},
                     {response[1], {zero_, one_, zero_}},
                     {response[2], {zero_, zero_, one_}}};
        }
        const Value cos_view = dot(normal_, normalize(runner_.eye() - runner_.position()));
        albedo_ = wrapped_ = black_;
        shapes_ = {luminance_of(response)};
        Value glossy = zero_, total = zero_;
        for (uint32_t index = 0; index < terms.size(); ++index) {
            const auto& [shape, color] = terms[index];
            const bool turns = shape.uses(Uses::eye);
            const auto measured = [&](uint32_t row, Value cosine) {
                return graph_.make(Op::table, cosine, {}, {},
                                   index * ShaderFit::rows_per_shape + row);
            };
            const Value integral = measured(ShaderFit::albedo_row, turns ? cos_view : one_);
            const Value weight = apply(Op::absolute, luminance_of(color) * integral);
            albedo_ = albedo_ + color * integral;
            wrapped_ =
                wrapped_ + color * (turns ? shape * measured(ShaderFit::wraps_row, one_) : shape);
            total = total + weight;
            if (turns) glossy = glossy + weight * measured(ShaderFit::share_row, one_);
            shapes_.push_back(shape);
            view_.view_dependent_shapes |= turns ? 1U << index : 0;
        }
        glossy_share_ = glossy / maximum(total, one_.like(1e-20f));
    }

    /// A shader that answers only to ambient light reflects its surroundings as Lambert's does.
    Values ambient_as_diffuse(const Values& glow) {
        const Values color = shown(run({.ambient = Ambient::white})) - first(glow, 3);
        return color * maximum(dot(normal_, graph_.inputs(InputRegister::light, 3)), zero_);
    }

    SectionOutputs path(Values point) {
        Values response = added({Light::unit});
        const bool punctual = response != black_;
        if (!faceted_) {
            reflection_ = punctual || has_loops() ? response : ambient_as_diffuse(point);
            view_.lit = reflection_ != black_;
            analyse(reflection_);
            if (!punctual) wrapped_ = black_;
        } else if (punctual) {
            // Lighting at the corners shows as three shapes in place of each one.
            const size_t count = split_into_terms(response).size();
            view_.per_vertex = count > smooth_term_count_ && count + 2 >= 3 * smooth_term_count_;
            if (!view_.per_vertex) reflection_ = response;
        }
        append(response,
               view_.per_vertex ? added({.light = Light::unit, .lit_corners_only = true}) : black_);
        std::ranges::copy(albedo_, point.begin() + PointOutput::albedo);
        point[PointOutput::glossy_share] = glossy_share_;

        SectionOutputs outputs;
        outputs[size_t(Section::point)] = point;
        outputs[size_t(Section::response)] = response;
        outputs[size_t(Section::reflection)] = reflection_;
        outputs[size_t(Section::wrapped)] = wrapped_;
        if (!faceted_) outputs[size_t(Section::shapes)] = shapes_;
        if (shader_.decoded) decode(outputs);
        return outputs;
    }

    /// Takes a Gamma project's colours into linear light. Under a punctual light the surface shows
    /// what the engine would. Other light is reflected with the decoded albedo.
    void decode(SectionOutputs& outputs) const {
        Values& point = outputs[size_t(Section::point)];
        const Values glow = first(point, 3);
        const Values albedo = each(Op::maximum, saturate(albedo_), Values{one_.like(1e-3f)});
        const Values gain = componentwise(from_srgb, albedo) / albedo;
        for (const Section section : {Section::response, Section::wrapped}) {
            Values& colors = outputs[size_t(section)];
            for (size_t i = 0; i < colors.size(); ++i)
                colors[i] = from_srgb(glow[i % 3] + colors[i]) - from_srgb(glow[i % 3]);
        }
        outputs[size_t(Section::reflection)] = reflection_ * gain;
        std::ranges::copy(componentwise(from_srgb, glow), point.begin() + PointOutput::emission);
        std::ranges::copy(albedo_ * gain, point.begin() + PointOutput::albedo);
    }

    /// Lists the textures that `bytecode` reads, and numbers them by that list.
    void list_textures(Bytecode& bytecode) {
        for (std::vector<Instruction>& section : bytecode.code) {
            for (Instruction& step : section) {
                if (step.op != Op::texture && step.op != Op::texel_size) continue;
                const auto [entry, is_new] =
                    texture_numbers_.try_emplace(step.immediate, uint32_t(result_.textures.size()));
                if (is_new) result_.textures.push_back(material_.textures[step.immediate]);
                step.immediate = entry->second;
            }
        }
    }

    /// Two runs never share a loop, so their difference is not known to be 0.
    bool has_loops() const {
        return std::ranges::count(graph_.nodes(), Op::repeat, &Graph::Node::op) > 0;
    }

    std::array<ShaderProgram, size_t(Purpose::count)> programs(bool faceted) {
        faceted_ = faceted;
        const Globals dark = run({});
        coverage_ = std::make_unique<Coverage>(compiled_, runner_, dark, faceted);
        normal_ = graph_.normalize(dark.at("matprev_normal"));
        result_.cutout = result_.cutout || !coverage_->culled.is(1);

        const Values nothing(PointOutput::count, zero_);
        Values point = nothing;
        std::ranges::copy(shown(dark), point.begin() + PointOutput::emission);
        std::ranges::copy(normal_, point.begin() + PointOutput::normal);

        std::array<SectionOutputs, size_t(Purpose::count)> outputs;
        Values& coverage = outputs[size_t(Purpose::opacity)][size_t(Section::point)] = nothing;
        coverage[PointOutput::opacity] = coverage_->opacity;
        coverage[PointOutput::opacity_to_camera] = coverage_->culled;
        outputs[size_t(Purpose::forward)] = forward(nothing);
        outputs[size_t(Purpose::path)] = path(point);
        std::array<ShaderProgram, size_t(Purpose::count)> views;
        for (size_t purpose = 0; purpose < views.size(); ++purpose) {
            Bytecode& bytecode = result_.bytecode_.emplace_back(schedule(graph_, outputs[purpose]));
            list_textures(bytecode);
            views[purpose] = bytecode.view();
            result_.uses |= views[purpose].uses;
        }
        return views;
    }

    const UserShader& shader_;
    const CompiledShader& compiled_;
    MaterialGraph material_;
    Runner runner_;
    Graph& graph_;
    Value zero_, one_;
    Values black_;
    ShaderPrograms& result_;
    ShaderView& view_;

    bool faceted_ = false;
    std::unique_ptr<const Coverage> coverage_;
    Value glossy_share_;
    Values normal_, reflection_, albedo_, wrapped_, shapes_;
    size_t smooth_term_count_ = 0;
    std::map<uint32_t, uint32_t> texture_numbers_;
};

ShaderPrograms::ShaderPrograms(const UserShader& shader, const CompiledShader& compiled)
    : place_(compiled.place) {
    view_.state = &state_;
    view_.place = place_;
    Builder(shader, compiled, *this).build();
}

}  // namespace matprev
