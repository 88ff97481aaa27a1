#pragma once

#include "mesh/mesh.h"

namespace matprev {

/// A surface of revolution about +Y, described by its outline from top to bottom. Outline points
/// are (distance from the axis, height), and angles are those of the normal, in degrees from +Y.
class Lathe {
public:
    explicit Lathe(int segments) : segments_(segments) {}

    /// Continues the outline with an arc, which is hollow if `radius` is negative. A straight
    /// band joins it to the previous one.
    Lathe& arc(Double2 center, double radius, double from_degrees, double to_degrees);
    Lathe& point(Double2 position, double normal_degrees);

    /// Adds the surface to `polygons`. u runs anticlockwise from -Z and v runs up the outline,
    /// `uv_span` giving the reach of u in one turn and that of v per unit of length.
    void revolve(const Transform& placement, Double2 uv_span, Polygons& polygons) const;

private:
    struct Ring {
        Double2 position, normal;
        double along;  ///< The length of the outline up to here.
    };

    int segments_;
    std::vector<Ring> rings_;
};

/// The outline point at `distance` from the origin and `degrees` from +Y.
Double2 polar(double distance, double degrees);

}  // namespace matprev
