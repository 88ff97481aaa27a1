#pragma once

#include "fit/comparison.h"

namespace matprev {

/// A picture to fit to, as it is stored, with a mask in alpha.
class TargetImage {
public:
    /// `mask` may be empty.
    TargetImage(const fs::path& file, const fs::path& mask, Disk& disk);

    /// Takes the view that a PNG of matprev's records, for the keys that `scene` leaves open.
    void adopt_view(const Node& scene, Setting& setting) const;

    /// Whether matprev rendered it with its shortcuts, whose slight bias a fit should share.
    bool has_shortcuts() const;

    /// Adds itself to a comparison, at a size of the same shape.
    void add_to(Comparison& comparison, Setting setting, int width, int height) const;

    int width() const { return stored_.image.width; }
    int height() const { return stored_.image.height; }

private:
    StoredImage stored_;
    Node settings_;  ///< The `render` section that it records, if any.
};

}  // namespace matprev
