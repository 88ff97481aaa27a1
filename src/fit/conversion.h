#pragma once

#include "fit/baker.h"
#include "fit/setting.h"

namespace matprev {

/// A first guess at `target` in the model of `start`, by the usual formulas. It sets only the keys
/// of `start.node` that are wanted. Maps are carried over, or else baked.
Node convert(const Subject& target, const Subject& start, Baker& baker,
             const std::function<bool(std::string_view key)>& is_wanted);

}  // namespace matprev
