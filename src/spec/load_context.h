#pragma once

#include "base/cache.h"
#include "base/diagnostics.h"
#include "contract/model_info.h"

namespace matprev {

/// What every reader of an input is given.
struct LoadContext {
    Models models;
    Disk& disk;
    Cache& cache;
    Warnings& warnings;
};

}  // namespace matprev
