#pragma once

#include "fit/search.h"
#include "render/listener.h"

namespace matprev {

struct FitJob {
    Request start;   ///< Its file may be the name of a model.
    Request target;  ///< An image or a material.
    Words free{};    ///< Empty leaves the choice to the fit.
    fs::path mask{};
    fs::path output{};  ///< The picture and any baked maps go beside it.
};

enum class FitVerdict : uint8_t { match, approximate, poor };
inline constexpr std::array<std::string_view, 3> fit_verdict_names{"match", "approximate", "poor"};

struct Fit {
    Node material;                ///< Its paths are relative to where they were written.
    std::vector<Unknown> values;  ///< All that were free.
    Mismatch mismatch;            ///< Over all views.
    FitVerdict verdict = FitVerdict::poor;
    std::vector<Undetermined> undetermined{};
    fs::path picture{};
    std::vector<fs::path> maps{};
    std::vector<fs::path> inputs{};
};

/// Finds the material, and writes its maps and the picture, but not `job.output` itself.
Fit fit(const Renderer& renderer, const FitJob& job, const Listener& listener);

/// "approximate, with an error of 3.1 levels of 255"
std::string describe(const Fit& fit);

/// Writes `fit.material` as JSON, and returns the text.
std::string write_material(const Fit& fit, const fs::path& file);

}  // namespace matprev
