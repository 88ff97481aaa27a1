#pragma once

#include "kernel/models/blinn_phong.h"
#include "kernel/models/half_lambert.h"
#include "kernel/models/lambert.h"
#include "kernel/models/openpbr.h"
#include "kernel/models/phong.h"
#include "kernel/models/unlit.h"
#include "kernel/models/vertex_phong.h"

namespace matprev {

/// Applies `List` to every lighting model. Being named here gives a model its validation, help,
/// schema, reference section and tests.
template <template <class...> class List>
using AllModels = List<Lambert, HalfLambert, Phong, BlinnPhong, VertexPhong, Unlit, OpenPbr>;

}  // namespace matprev
