#pragma once

#include <array>
#include <map>

#include "import/obj/statements.h"
#include "mesh/mesh.h"

namespace matprev {

/// What one block of an OBJ file holds, read without knowing what came before it.
struct ObjBlock {
    /// The index that reaches furthest out of the block, and the line that has it.
    struct Reach {
        int64_t distance = 0, index = 0, line = 0;
    };

    /// How faces point into the positions, the UVs or the normals.
    struct List {
        int64_t size = 0;
        Reach forward, back;
        /// The corners that were written with a negative index. Theirs count from the block's
        /// start.
        std::vector<uint32_t> relative_corners;
    };

    /// A `usemtl` or an `s`, which holds from `first_face` on.
    struct Change {
        size_t first_face = 0;
        std::string name;
    };

    Polygons polygons;
    std::array<List, 3> lists;
    std::vector<Change> materials, smoothing_groups;
    std::vector<std::string> libraries;
    std::map<std::string, int64_t> unread;  ///< Keywords that may matter, and the line of each.
};

/// The member of a corner that points into each of `ObjBlock::lists`.
inline constexpr std::array corner_indices{&Polygons::Corner::position, &Polygons::Corner::uv,
                                           &Polygons::Corner::normal};

ObjBlock read_obj_block(const fs::path& file, TextBlock text);

}  // namespace matprev
