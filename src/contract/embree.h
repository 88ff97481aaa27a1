#pragma once

// IWYU pragma: begin_exports
#if MATPREV_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
// IWYU pragma: end_exports
