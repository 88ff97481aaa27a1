#include "kernel/path/medium_stack.h"

namespace matprev {
namespace {

constexpr uint32_t one_level = 1U << History::depth_shift;

UInt below(UInt level) { return level - min(level, 1); }

}  // namespace

Solid MediumStacks::solid_at(const Path& path, UInt level) const {
    const Row row = gather_rows(rows_.data(), row_of(path, level, identity));
    return {as_bits(row.xyz.x), as_bits(row.xyz.y), row.xyz.z, row.w > 0};
}

[[gnu::flatten]] Crossing MediumStacks::classify(const Path& path, const Solid& solid, Mask clear,
                                                 Mask leaving) const {
    const UInt depth = path.depth();
    Crossing crossing;
    Mask same_shell, under_skin, top_is_skin;
    for (uint32_t level = 0; any(depth > level); ++level) {
        const Solid entry = solid_at(path, level);
        const Mask held = depth > level, alike = held & (entry.surface == solid.surface);
        const Mask exact = held & clear & !entry.subsurface & (entry.shell == solid.shell);
        // Hollow glass is entered through one shell and left through another.
        const Mask own = exact | (alike & !same_shell & (entry.subsurface | (clear & leaving)));
        crossing.listed = crossing.listed | own;
        crossing.level = select(own, UInt(level), crossing.level);
        same_shell = same_shell | exact;
        under_skin = (own & entry.subsurface) | (under_skin & !own);
        top_is_skin = top_is_skin | (entry.subsurface & (depth == level + 1));
    }

    const Mask on_top = crossing.listed & (crossing.level + 1 == depth);
    crossing.emerging = top_is_skin & (on_top | solid.subsurface);
    crossing.hidden = crossing.listed & !on_top & (leaving | under_skin);
    const UInt others = select(on_top, crossing.level, depth);
    if (any(others > 0)) {
        const Solid outer = solid_at(path, below(others));
        crossing.outer_ior = select(others > 0, outer.ior, 1);
        crossing.hidden =
            crossing.hidden | ((others > 0) & clear & (outer.surface == solid.surface));
    }
    crossing.hidden = crossing.hidden & !crossing.emerging;
    return crossing;
}

[[gnu::flatten]] void MediumStacks::push(Path& path, const Solid& solid, const Medium& medium,
                                         Mask mask) {
    const UInt level = min(path.depth(), capacity - 1);
    const auto store = [&](Part part, const Row& row) {
        store_rows(rows_.data(), row_of(path, level, part), row, mask);
    };
    store(identity, {{as_float(solid.surface), as_float(solid.shell), solid.ior},
                     where(solid.subsurface, 1)});
    store(extinction, {medium.extinction, medium.anisotropy});
    store(scattering, {medium.scattering, 0});
    path.history = path.history + bits_where(mask & (path.depth() == level), one_level);
}

[[gnu::flatten]] void MediumStacks::remove(Path& path, UInt level, Mask mask) {
    mask = mask & (path.depth() > 0);
    for (Mask moves = mask & (path.depth() > level + 1); any(moves);) {
        const UInt above = select(moves, level + 1, UInt());
        for (uint32_t part = 0; part < part_count; ++part) {
            store_rows(rows_.data(), row_of(path, level, part),
                       gather_rows(rows_.data(), row_of(path, above, part)), moves);
        }
        level = above;
        moves = moves & (path.depth() > level + 1);
    }
    path.history = path.history - bits_where(mask, one_level);
}

[[gnu::flatten]] Medium MediumStacks::top(const Path& path) const {
    const UInt level = below(path.depth());
    const Row first = gather_rows(rows_.data(), row_of(path, level, extinction));
    const Row second = gather_rows(rows_.data(), row_of(path, level, scattering));
    return {first.xyz, second.xyz, first.w};
}

}  // namespace matprev
