#include "import/hlsl/programs.h"

#include "base/color.h"
#include "base/lists.h"
#include "import/hlsl/runner.h"
#include "import/hlsl/terms.h"

namespace matprev {
namespace {

using Light = Conditions::Light;
using Ambient = Conditions::Ambient;

Value brightest(const Values& color) { return maximum(color[0], maximum(color[1], color[2])); }

Value luminance_of(const Values& color) {
    return color[0] * luminance(Rgb(1, 0, 0)) + color[1] * luminance(Rgb(0, 1, 0)) +
           color[2] * luminance(Rgb(0, 0, 1));
}

/// The colour `a + b * scale`.
Values add_color(const Values& a, const Values& b, Value scale) {
    return {a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale};
}

Values subtract_color(const Values& a, const Values& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

bool any_uses(const Values& values, uint32_t bits) {
    return std::ranges::any_of(values, [&](Value value) { return value.uses(bits); });
}

}  // namespace

/// Runs the shader under several conditions, and takes differences to tell light from glow.
class ShaderPrograms::Builder {
public:
    Builder(const UserShader& shader, const CompiledShader& compiled, ColorSpace color_space,
            ShaderPrograms& result)
        : compiled_(compiled),
          runner_(shader, color_space),
          graph_(runner_.graph()),
          zero_(graph_.constant(0)),
          one_(graph_.constant(1)),
          black_(3, zero_),
          result_(result),
          view_(result.view_) {}

    void build() {
        view_.standard = compiled_.base.harness.standard;
        view_.smooth = programs(false);
        view_.faceted = compiled_.base.harness.has_vertex_stage ? programs(true) : view_.smooth;
    }

private:
    /// What a run shows: its output, scaled so that blending by opacity gives the pass's blend.
    Values shown(const Globals& run) const {
        return add_color(black_, run.at("matprev_output"), scale_);
    }

    Globals run(Conditions conditions, const CompiledPass* pass = nullptr) {
        conditions.faceted = faceted_;
        return runner_.run(pass != nullptr ? *pass : compiled_.base, conditions);
    }

    Value factor(BlendFactor kind, Value alpha) const {
        const Value share = apply(Op::saturate, alpha);
        return std::array{zero_, one_, share, 1 - share}[size_t(kind)];
    }

    Value find_opacity(const Globals& dark) {
        const Value alpha = dark.at("matprev_output")[3], source = factor(compiled_.source, alpha);
        Value opacity = 1 - factor(compiled_.target, alpha);
        scale_ = source;
        if (compiled_.source == BlendFactor::alpha &&
            compiled_.target == BlendFactor::one_minus_alpha) {
            opacity = source;
            scale_ = one_;
        } else if (!opacity.is(1)) {
            // Light that is added without hiding anything still needs rays to stop at it.
            const Values bright = run({.ambient = Ambient::white}).at("matprev_output");
            opacity = maximum(opacity, apply(Op::saturate, brightest(bright) * source));
            scale_ = source / maximum(opacity, one_.like(1e-6f));
        }
        opacity = opacity * negation(dark.at("discard")[0]);
        return compiled_.alpha_cutoff
                   ? opacity * negation(less(alpha, one_.like(*compiled_.alpha_cutoff)))
                   : opacity;
    }

    /// An opaque object hides its own back faces, and a sheet is more use with two sides.
    Value culled(Value opacity) {
        const Value facing = graph_.inputs(InputRegister::facing, 1)[0];
        if (compiled_.cull == "front") return opacity * less(facing, zero_);
        return compiled_.cull == "back" && !opacity.is(1) ? opacity * less(zero_, facing) : opacity;
    }

    /// What one more light adds.
    Values added(Conditions conditions) {
        conditions.base_pass = !compiled_.is_surface;
        const Values lit = shown(run(conditions));
        conditions.light = Light::given;
        if (!any_uses(lit, Uses::light) && !any_uses(shown(run(conditions)), Uses::light))
            return black_;
        conditions.light = Light::none;
        return subtract_color(lit, shown(run(conditions)));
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
            more = added({.light = Light::given, .shadowed = true});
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
        const Values position = graph_.inputs(InputRegister::point, 3);
        const Value cos_view = graph_.dot(
            normal_,
            graph_.normalize(subtract_color(graph_.inputs(InputRegister::eye, 3), position)));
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
            albedo_ = add_color(albedo_, color, integral);
            wrapped_ = add_color(wrapped_, color,
                                 turns ? shape * measured(ShaderFit::wraps_row, one_) : shape);
            total = total + weight;
            if (turns) glossy = glossy + weight * measured(ShaderFit::share_row, one_);
            shapes_.push_back(shape);
            view_.view_dependent_shapes |= turns ? 1U << index : 0;
        }
        glossy_share_ = glossy / maximum(total, one_.like(1e-20f));
    }

    /// A shader that answers only to ambient light reflects its surroundings as Lambert's does.
    Values ambient_as_diffuse(const Values& glow) {
        const Values color = subtract_color(shown(run({.ambient = Ambient::white})), glow);
        return add_color(
            black_, color,
            maximum(graph_.dot(normal_, graph_.inputs(InputRegister::light, 3)), zero_));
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
        return outputs;
    }

    /// Two runs never share a loop, so their difference is not known to be 0.
    bool has_loops() const {
        return std::ranges::count(graph_.nodes(), Op::repeat, &Graph::Node::op) > 0;
    }

    std::array<ShaderProgram, size_t(Purpose::count)> programs(bool faceted) {
        faceted_ = faceted;
        const Globals dark = run({});
        const Value opacity = find_opacity(dark);
        normal_ = graph_.normalize(dark.at("matprev_normal"));
        result_.cutout = result_.cutout || !culled(opacity).is(1);
        if (const auto shift = dark.find("matprev_shift"); !faceted && shift != dark.end())
            result_.moves_vertices = runner_.is_nonzero(shift->second[0]);

        const Values nothing(PointOutput::count, zero_);
        Values point = nothing;
        std::ranges::copy(shown(dark), point.begin() + PointOutput::emission);
        std::ranges::copy(normal_, point.begin() + PointOutput::normal);

        std::array<SectionOutputs, size_t(Purpose::count)> outputs;
        Values& coverage = outputs[size_t(Purpose::opacity)][size_t(Section::point)] = nothing;
        coverage[PointOutput::opacity] = opacity;
        coverage[PointOutput::opacity_to_camera] = culled(opacity);
        if (view_.standard) {
            std::ranges::copy(dark.at("matprev_albedo"), point.begin() + PointOutput::color);
            point[PointOutput::metalness] = dark.at("matprev_metallic")[0];
            point[PointOutput::roughness] = 1 - dark.at("matprev_smoothness")[0];
            outputs[size_t(Purpose::path)][size_t(Section::point)] = point;
        } else {
            outputs[size_t(Purpose::forward)] = forward(nothing);
            outputs[size_t(Purpose::path)] = path(point);
        }
        std::array<ShaderProgram, size_t(Purpose::count)> views;
        for (size_t purpose = 0; purpose < views.size(); ++purpose) {
            views[purpose] =
                result_.bytecode_.emplace_back(schedule(graph_, outputs[purpose])).view();
            result_.uses |= views[purpose].uses;
        }
        return views;
    }

    const CompiledShader& compiled_;
    Runner runner_;
    Graph& graph_;
    Value zero_, one_;
    Values black_;
    ShaderPrograms& result_;
    ShaderView& view_;

    bool faceted_ = false;
    Value scale_, glossy_share_;
    Values normal_, reflection_, albedo_, wrapped_, shapes_;
    size_t smooth_term_count_ = 0;
};

ShaderPrograms::ShaderPrograms(const UserShader& shader, const CompiledShader& compiled,
                               ColorSpace color_space)
    : place_(compiled.place) {
    view_.state = &state_;
    view_.place = place_;
    at_place(compiled.place, [&] { Builder(shader, compiled, color_space, *this).build(); });
}

}  // namespace matprev
