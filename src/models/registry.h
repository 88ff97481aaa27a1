#pragma once

#include "models/blinn_phong.h"
#include "models/half_lambert.h"
#include "models/lambert.h"
#include "models/openpbr.h"
#include "models/phong.h"
#include "models/unlit.h"
#include "models/vertex_phong.h"

namespace matprev {

/// Applies `List` to every lighting model. Being named here gives a model its validation, help,
/// schema, reference section and tests.
template <template <class...> class List>
using AllModels = List<Lambert, HalfLambert, Phong, BlinnPhong, VertexPhong, Unlit, OpenPbr>;

}  // namespace matprev
