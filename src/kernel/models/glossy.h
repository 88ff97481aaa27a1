#pragma once

#include "kernel/models/body.h"
#include "kernel/sampling/lobes.h"
#include "kernel/sampling/sequence.h"
#include "kernel/simd/memory.h"

namespace matprev {

/// What the Phong models share: a Lambert body under a highlight.
struct Glossy : Body {
    static constexpr int max_log2_gloss = 12;

    Color specular;
    Float gloss;
    bool normalized = false;

    static constexpr auto parameters() {
        return table(
            param("specular", &Glossy::specular, 1, reflectance, "Highlight colour."),
            param("gloss", &Glossy::gloss, 20, {1, 1 << max_log2_gloss}, "Higher is tighter."),
            param("normalized", &Glossy::normalized,
                  "Uses the reciprocal, energy-conserving BRDF instead of the shader's formula."));
    }

    void prepare() {
        Body::prepare();
        if (normalized) {
            const Float total = max(max_component(color + specular), 1);
            color = color / total;
            specular = specular / total;
        }
    }

    bool reciprocal() const { return normalized; }

    /// R for a highlight of peak 1, which reflects 1 / `normalization` when seen head-on.
    Color add_body(Float cos_light, Float highlight, Float normalization) const {
        const Float cosine = saturate(cos_light);
        return color * cosine +
               specular * (normalized ? highlight * normalization * cosine : highlight);
    }

    template <class Lobe>
    auto add_body_lobe(const Vec3& n, Lobe highlight, Float normalization) const {
        const Float strength = luminance(specular);
        return Mixture(luminance(color), CosineLobe{n},
                       normalized ? strength : strength / normalization, highlight);
    }
};

/// The albedo of a Glossy model, from a table made by integrating the model's own `eval`.
template <class Model>
class GlossyAlbedo {
public:
    static Color of(const Model& model, Float cos_view) {
        // A bound is enough here: prepare() has kept it within 1.
        if (model.normalized) return model.color + model.specular;
        static const GlossyAlbedo table;
        return model.color + model.specular * table.highlight(model.gloss, cos_view);
    }

private:
    // Rows step through log2(gloss) and columns through sqrt(cos_view). Entries are multiplied by
    // gloss + 1, which leaves them nearly flat.
    static constexpr uint32_t rows_per_octave = 2, columns = 32, samples = 256;
    static constexpr uint32_t rows = Glossy::max_log2_gloss * rows_per_octave + 1;

    [[gnu::noinline]] GlossyAlbedo() {
        Model model;
        model.specular = Color(1);
        for (uint32_t row = 0; row < rows; ++row) {
            const float gloss = std::exp2(float(row) / rows_per_octave);
            model.gloss = gloss;
            for (uint32_t column = 0; column < columns; ++column) {
                const float cos_view = square(float(column) / (columns - 1));
                entries_[row * columns + column] = integrate(model, cos_view) * (gloss + 1);
            }
        }
    }

    static float integrate(const Model& model, float cos_view) {
        const Vec3 n(0, 0, 1), v(sqrt(1 - square(cos_view)), 0, cos_view);
        const auto lobes = model.lobes(n, v);
        Float sum;
        for (size_t first = 0; first < samples; first += lanes) {
            const Vec3 l = lobes.sample(Sequence(UInt::counting_from(first), 0).point(0));
            const Float pdf = lobes.pdf(l);
            sum += where((l.z > 0) & (pdf > 0), model.eval(n, v, l).x / pdf);
        }
        return sum_of_lanes(sum) / (samples * pi);
    }

    Float highlight(Float gloss, Float cos_view) const {
        const Float row = clamp(log2(gloss) * float(rows_per_octave), 0, rows - 1.001f);
        const Float column = min(safe_sqrt(cos_view) * float(columns - 1), columns - 1.001f);
        const auto along_row = [&](UInt index) {
            return mix(gather(entries_.data(), index), gather(entries_.data(), index + 1),
                       fraction(column));
        };
        const UInt index = to_uint(row) * columns + to_uint(column);
        return mix(along_row(index), along_row(index + columns), fraction(row)) / (gloss + 1);
    }

    std::array<float, size_t{rows} * columns> entries_{};
};

}  // namespace matprev
