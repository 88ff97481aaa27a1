#pragma once

#include "kernel/models/medium.h"
#include "kernel/path/film.h"

namespace matprev {

/// One closed shell of one surface, and what fills it.
struct Solid {
    UInt surface, shell;
    Float ior;
    Mask subsurface;  ///< It is left diffusely.
};

/// What a boundary means to the paths that meet it.
struct Crossing {
    Float outer_ior = 1;  ///< Of what would be there without this solid.
    Mask listed{};        ///< The solid is on the path's stack, at `level`.
    UInt level{};
    Mask emerging{};  ///< The path ends a walk under the surface.
    Mask hidden{};    ///< The same medium lies on both sides.
};

/// For each path, the solids that it is in (Schmidt and Budge 2002). Where solids overlap, the one
/// that was entered last fills the space. `Path::depth` is the height of the stack.
class MediumStacks {
public:
    /// For the boundary of `solid`, which is glass in the lanes `clear`.
    Crossing classify(const Path& path, const Solid& solid, Mask clear, Mask leaving) const;

    /// A full stack loses its top.
    void push(Path& path, const Solid& solid, const Medium& medium, Mask mask);
    void remove(Path& path, UInt level, Mask mask);

    /// The medium that each path is in.
    Medium top(const Path& path) const;

private:
    static constexpr uint32_t capacity = 6;
    enum Part : uint8_t { identity, extinction, scattering, part_count };

    static UInt row_of(const Path& path, UInt level, uint32_t part) {
        return (level * uint32_t(batch_size) + Film::path_of(path.slot)) * part_count + part;
    }
    Solid solid_at(const Path& path, UInt level) const;

    std::array<Rgba, capacity * batch_size * part_count> rows_{};
};

}  // namespace matprev
