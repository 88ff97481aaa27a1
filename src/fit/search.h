#pragma once

#include "fit/comparison.h"
#include "render/render.h"

namespace matprev {

/// Gives a guess with a variation applied, or nothing if that does not suit it.
using Vary = std::function<std::optional<Guess>(const Guess&)>;

/// Finds the best guess from a start that may be far off, trying each variation in turn.
Guess search(Comparison& comparison, const Guess& start, std::span<const Vary> variations,
             const OnProgress& on_progress);

struct Undetermined {
    std::string path;
    Words traded_with;  ///< Those that can make up for it. None if it hardly shows.
};

struct Refined {
    Guess guess;
    std::vector<Undetermined> undetermined;
};

/// Improves a guess that is close already.
Refined refine(Comparison& comparison, const Guess& guess);

}  // namespace matprev
