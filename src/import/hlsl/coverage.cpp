#include "import/hlsl/coverage.h"

namespace matprev {

Coverage::Coverage(const CompiledShader& compiled, Runner& runner, const Globals& unlit,
                   bool faceted) {
    const Value alpha = unlit.at("matprev_output")[3], zero = alpha.like(0), one = alpha.like(1);
    const Value grey = saturate(dot(first(unlit.at("matprev_output"), 3), Values(3, one / 3)));
    const std::array factors{
        zero, one, saturate(alpha), 1 - saturate(alpha), grey, saturate(grey * 2)};
    const Value source = factors[size_t(compiled.source)];
    opacity = 1 - factors[size_t(compiled.target)];
    scale_ = source;
    if (compiled.source == BlendFactor::alpha && compiled.target == BlendFactor::one_minus_alpha) {
        opacity = source;
        scale_ = one;
    } else if (!opacity.is(1)) {
        // Light that is added without hiding anything still needs rays to stop at it.
        const Values bright =
            runner.run(compiled.base, {.ambient = Conditions::Ambient::white, .faceted = faceted})
                .at("matprev_output");
        opacity =
            maximum(opacity, saturate(maximum(bright[0], maximum(bright[1], bright[2])) * source));
        scale_ = source / maximum(opacity, one.like(1e-6f));
    }
    opacity = opacity * negation(unlit.at("discard")[0]);
    if (compiled.alpha_cutoff)
        opacity = opacity * negation(less(alpha, one.like(*compiled.alpha_cutoff)));

    // An opaque object hides its own back faces, and a sheet is more use with two sides.
    const Value facing = alpha.graph->inputs(InputRegister::facing, 1)[0];
    culled = opacity;
    if (compiled.cull == "front") culled = opacity * less(facing, zero);
    if (compiled.cull == "back" && (compiled.is_further || !opacity.is(1)))
        culled = opacity * less(zero, facing);
}

}  // namespace matprev
