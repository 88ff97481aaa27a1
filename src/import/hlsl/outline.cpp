#include "import/hlsl/outline.h"

namespace matprev {
namespace {

/// A surface that faces the camera more than this is no silhouette, however sharply it curves.
constexpr float max_cosine = 0.6f;

}  // namespace

Outline::Outline(const CompiledShader& compiled, Runner& runner, Warnings& warnings)
    : compiled_(compiled), runner_(runner) {
    if (!compiled.outline) return;
    const Globals shell = runner.run(*compiled.outline, {});
    const auto shift = shell.find("matprev_shift_in_pixels");
    if (shift == shell.end() || !runner.is_nonzero(shift->second[0])) {
        if (compiled.target != BlendFactor::zero)
            warnings.push_back(compiled.outline_place + ": this pass for back faces is not drawn");
        return;
    }
    warnings.push_back(
        compiled.outline_place +
        ": the outline is drawn inside the silhouette, and only where that is curved");
    // At x radii from the centre of a ball, the squared cosine to the view is 1 - x^2. So the
    // silhouette is 2 x (1 - x) / |gradient of that| pixels away.
    const Value cosine = dot(runner.normal(), normalize(runner.eye() - runner.position()));
    const Values squared{cosine * cosine};
    const Value gradient =
        length({runner.derivative(squared, 0)[0], runner.derivative(squared, 1)[0]});
    const Value x = apply(Op::sqrt, saturate(1 - squared[0]));
    band_ = less(x * (1 - x) * 2, shift->second[0] * gradient) *
            less(cosine, cosine.like(max_cosine)) * negation(shell.at("discard")[0]);
}

Globals Outline::run(const CompiledPass& pass, const Conditions& conditions) const {
    Globals globals = runner_.run(pass, conditions);
    if (!band_ || !compiled_.outline) return globals;
    const Values nothing{band_->like(0)};
    const bool is_first = &pass == &compiled_.base && conditions.base_pass;
    const Values color =
        is_first ? runner_.run(*compiled_.outline, conditions).at("matprev_output") : nothing;
    Values& output = globals.at("matprev_output");
    std::ranges::copy(choose(*band_, first(color, 3), first(output, 3)), output.begin());
    for (const char* name : {"matprev_openpbr_base_color", "matprev_openpbr_specular_weight"}) {
        if (const auto found = globals.find(name); found != globals.end())
            found->second = choose(*band_, nothing, found->second);
    }
    return globals;
}

}  // namespace matprev
