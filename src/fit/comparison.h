#pragma once

#include "fit/guess.h"
#include "render/renderer.h"

namespace matprev {

/// What a guess should look like in one setting, with the turntable at one angle.
struct Observation {
    std::string label;
    double degrees = 0;
    Image target;             ///< Display values. Alpha says how much each pixel counts.
    bool is_clipped = false;  ///< A value of 1 stands for all that is brighter.
};

/// How far a picture is from its target, in levels of 255, over the pixels that count.
struct Mismatch {
    double error = 0;  ///< The RMS of the difference, without what changes from pixel to pixel.
    double grain = 0;  ///< The RMS of that part: noise, and the finest detail.
    double worst = 0;  ///< In one of 32 by 32 patches.
};

struct Effort {
    int samples = 1;
    uint32_t seed = 0;
    bool all_shortcuts = false;  ///< Otherwise none that jump when a material changes a little.
};

/// The turns of a setting in which materials are compared.
struct Viewpoints {
    std::string label;
    Setting setting;
    std::vector<double> degrees{0};
};

/// Renders guesses and compares them with a target. Equal efforts use the same random numbers, so
/// two guesses differ by far less than their noise. Meshes, BVHs and lights are kept from one guess
/// to the next, and only the tiles that show the material are traced again.
class Comparison {
public:
    /// Pixels are averaged in squares of `cell`, since least squares favours what has less noise.
    Comparison(const Renderer& renderer, Effort usual, int cell)
        : effort(usual), renderer_(renderer), cell_(cell) {}

    /// `target` holds display values, and in alpha a mask.
    void add_image(Setting setting, Image target, bool is_clipped);
    void add_material(Viewpoints views, const Node& target, int width, int height);

    /// In levels of 255. Their squares add up to the mean square over all that counts.
    std::vector<double> residuals(const Guess& guess, Effort spent);

    struct Outcome {
        const Observation* observation;
        Image result;
        Mismatch mismatch;
    };
    std::vector<Outcome> outcomes(const Guess& guess);

    const Effort effort;

private:
    struct Group {
        Setting setting;
        Renderer renderer;
        std::vector<Observation> observations{};
    };

    Group& add_group(Setting setting, int width, int height);
    /// Red says how much of each pixel the fitted material covers.
    Image coverage(const Setting& setting, double degrees) const;

    const Renderer& renderer_;
    int cell_;
    std::vector<Group> groups_;
};

/// Linear pixels through a view. What passes 1 grows only by its logarithm.
Image to_compared_values(const Image& linear, const View& view);

}  // namespace matprev
