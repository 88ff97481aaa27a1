#pragma once

#include "fit/setting.h"

namespace matprev {

/// A number, a colour or another list of numbers that a fit may change.
struct Unknown {
    /// The optimiser works on a scale where equal steps look about equally large.
    enum class Scale : uint8_t { linear, color, logarithmic };

    double to_working(double value) const;
    double from_working(double x) const;
    Node node() const;

    std::string path;  ///< As `--set` takes it.
    bool of_scene = false;
    std::vector<double> values{};
    Range range = any_number;
    Scale scale = Scale::linear;
    double unit = 1;                ///< Of a linear scale; where a logarithmic one starts to bend.
    std::optional<double> alpha{};  ///< It follows a shader's colour, and stays as it is.
};

/// A material, and the values in it or in its scene that are free.
struct Guess {
    /// Frees the value at a path within the material, which reads as `spec`. Of a texture, that is
    /// what its black and its white stand for.
    void free(const std::string& path, const MaterialSpec& spec);
    void free_in_scene(const std::string& path, const Node& scene);

    /// All the numbers of the unknowns, on their working scales.
    std::vector<double> point() const;
    std::vector<Range> bounds() const;
    Guess at(std::span<const double> x) const;

    /// With the unknowns' values.
    Node filled_material() const;
    Request request(const Setting& setting) const;

    Node material;
    std::vector<Unknown> unknowns{};
};

/// A further way to fit, which is kept if it does better.
struct Variation {
    std::string settings;  ///< A JSON object of parameters.
    Words freed{};
};

/// What is worth changing in a material if the user does not say.
Words usual_unknowns(const MaterialSpec& material);
std::vector<Variation> usual_variations(const MaterialSpec& material);

/// One for each value of a flag or a choice; none for other parameters.
std::vector<Variation> choices_of(const MaterialSpec& material, std::string_view parameter);

}  // namespace matprev
