// Measures a user's shader on a flat surface: the albedo of each shape of its response, and the
// lobes that sample it with the least variance.

#include "kernel/models/user_shader_lobes.h"
#include "kernel/path/user_shader_points.h"
#include "kernel/sampling/sequence.h"

namespace matprev {
namespace {

constexpr size_t round_vectors = Interpreter::max_vectors;
/// Directions come in rounds of 64: some from a broad lobe, and one from each of a series of ever
/// tighter highlights, so that a highlight of any size is found.
constexpr size_t broad_rounds = 8, tight_rounds = 7, rounds = broad_rounds + tight_rounds;
constexpr size_t vector_count = rounds * round_vectors;
/// The broad lobe keeps the rest, so that every direction stays covered.
constexpr std::array shares{0.0f, 0.03f, 0.1f, 0.25f, 0.5f, 0.75f, 0.9f};
/// Light behind the surface counts as wrapped if there is this much of it, for 1 in front. Valve's
/// Half Lambert has 1/7, and what a highlight leaks is less from a gloss of 5 up.
constexpr float least_wrapped = 0.12f;

using Samples = std::vector<Float>;

Vec3 up() { return {0, 0, 1}; }

/// The response for one view.
struct Measurement {
    Vec3 v;
    std::vector<Vec3> directions;
    Samples weights;              ///< The solid angle that each direction stands for.
    std::vector<Samples> shapes;  ///< First comes the luminance of R.

    template <class Integrand>
    float integrate(Integrand integrand) const {
        Float sum;
        for (size_t i = 0; i < vector_count; ++i)
            sum += where(weights[i] > 0, integrand(i) * weights[i]);
        return sum_of_lanes(sum);
    }

    float albedo(size_t shape) const {
        return integrate([&](size_t i) { return shapes[shape][i]; }) / pi;
    }
};

class Fitter {
public:
    explicit Fitter(const MaterialView& material)
        : shader_(*material.shader),
          points_(frame_, object_, material, Purpose::path, round_vectors) {}

    ShaderFit fit() {
        const size_t count = points_.interpreter.output_count(Section::shapes) - 1;
        const bool turns = shader_.view_dependent_shapes != 0;
        for (uint32_t column = turns ? 0 : ShaderFit::columns - 1; column < ShaderFit::columns;
             ++column) {
            Measurement measured =
                measure(max(square(float(column) / (ShaderFit::columns - 1)), 1e-3f));
            for (size_t shape = 0; shape < count; ++shape) {
                const auto entries = row(shape, ShaderFit::albedo_row).subspan(turns ? column : 0);
                std::ranges::fill(entries, measured.albedo(shape + 1));
            }
            // Head-on, and at about 45 and 70 degrees.
            if ((ShaderFit::columns - 1 - column) % 3 == 0 && column >= 9)
                typical_.push_back(std::move(measured));
        }
        choose_lobes();
        for (size_t shape = 0; shape < count; ++shape) {
            const bool may_shine = (shader_.view_dependent_shapes >> shape & 1) != 0;
            const float share = may_shine ? best_share(shape + 1).first : 0;
            std::ranges::fill(row(shape, ShaderFit::share_row), share);
            fit_.glossy = fit_.glossy || share > 0;
        }
        find_wrapped(count);
        return fit_;
    }

private:
    std::span<float> row(size_t shape, uint32_t index) {
        return std::span(fit_.table)
            .subspan((shape * ShaderFit::rows_per_shape + index) * ShaderFit::columns,
                     ShaderFit::columns);
    }

    /// `flip` is -1 to measure below the horizon.
    Measurement measure(float cos_view, float flip = 1) {
        Measurement result{{sqrt(1 - square(cos_view)), 0, cos_view}, {}, {}, {}};
        Interpreter& interpreter = points_.interpreter;
        result.shapes.resize(interpreter.output_count(Section::shapes));
        const RampLobe broad{up(), 0.5f, 1};
        const auto tight = [&](size_t round) {
            return HalfVectorLobe{{up(), float(4U << 2 * round)}, result.v};
        };
        for (size_t round = 0; round < rounds; ++round) {
            for (size_t vector = 0; vector < round_vectors; ++vector) {
                const Sequence sequence(
                    UInt::counting_from((round * round_vectors + vector) * lanes), 0);
                const Vec3 l = round < broad_rounds
                                   ? broad.sample(sequence.point(0))
                                   : tight(round - broad_rounds).sample(sequence.point(0));
                Float density = broad.pdf(l) * float(broad_rounds);
                for (size_t other = 0; other < tight_rounds; ++other)
                    density += tight(other).pdf(l);
                result.directions.push_back(l);
                result.weights.push_back(
                    where(l.z > 0, 1 / (density * float(round_vectors * lanes))));
                points_.set_probe(vector, sequence.point(1), result.v);
                points_.set_light(vector, {l.x, l.y, l.z * flip});
            }
            interpreter.run(Section::point, round_vectors);
            interpreter.run(Section::shapes, round_vectors);
            for (size_t shape = 0; shape < result.shapes.size(); ++shape) {
                for (size_t vector = 0; vector < round_vectors; ++vector) {
                    const Float value = interpreter.number(Section::shapes, shape, vector);
                    result.shapes[shape].push_back(where(abs(value) < 1e15f, value));
                }
            }
        }
        return result;
    }

    /// The share for the highlight's lobe that suits a shape best, and the second moment with it.
    std::pair<float, float> best_share(size_t shape) const {
        std::array<float, shares.size()> moments{};
        for (const Measurement& measured : typical_) {
            const FittedLobes lobes{fit_, up(), measured.v, 0};
            Samples glossy;
            for (const Vec3& l : measured.directions) glossy.push_back(lobes.glossy_pdf(l));
            for (size_t k = 0; k < shares.size(); ++k) {
                moments[k] += measured.integrate([&](size_t i) {
                    const Float pdf =
                        mix(lobes.broad().pdf(measured.directions[i]), glossy[i], shares[k]);
                    return square(measured.shapes[shape][i]) / pdf;
                });
            }
        }
        const auto best = size_t(std::ranges::min_element(moments) - moments.begin());
        return {shares[best], moments[best]};
    }

    void choose_lobes() {
        ShaderFit best = fit_;
        float least = infinity;
        const auto try_lobes = [&](bool mirror, float exponent, float horizon) {
            fit_.mirror = mirror;
            fit_.exponent = exponent;
            fit_.horizon = horizon;
            if (const float moment = best_share(0).second; moment < least) {
                least = moment;
                best = fit_;
            }
        };
        for (int octave = 1; octave <= (shader_.view_dependent_shapes != 0 ? 14 : 1); ++octave) {
            for (const bool mirror : {false, true}) try_lobes(mirror, float(1 << octave), 0.1f);
        }
        for (const float horizon : {0.0f, 0.33f, 1.0f})
            try_lobes(best.mirror, best.exponent, horizon);
        fit_ = best;
    }

    void find_wrapped(size_t count) {
        const Measurement below = measure(1, -1);
        for (size_t shape = 0; shape < count; ++shape) {
            const float behind = abs(below.albedo(shape + 1));
            const bool may_shine = (shader_.view_dependent_shapes >> shape & 1) != 0;
            const bool wraps = behind > (may_shine ? least_wrapped : 1e-5f) *
                                            abs(typical_.back().albedo(shape + 1));
            std::ranges::fill(row(shape, ShaderFit::wraps_row), wraps ? 1 : 0);
            fit_.wraps = fit_.wraps || wraps;
        }
    }

    const ShaderView& shader_;
    FrameView frame_;
    ObjectView object_;
    ShaderPoints points_;
    ShaderFit fit_;
    std::vector<Measurement> typical_;
};

}  // namespace

const ShaderFit& fit_of(const MaterialView& material) {
    ShaderState& state = *material.shader->state;
    if (material.shader->lit)
        std::call_once(state.fitted, [&] { state.fit = Fitter(material).fit(); });
    return state.fit;
}

}  // namespace matprev
