#include "analysis/plot.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <pugixml.hpp>
#include <sstream>

namespace matprev {
namespace {

/// After Okabe and Ito 2008, whose colours stay apart for colour-blind readers.
constexpr std::array<const char*, max_plotted_materials> palette{
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c6d31"};
constexpr const char *ink = "#222222", *faint_ink = "#666666", *grid_ink = "#dddddd";

constexpr double page_width = 1000, margin = 30, line_height = 22;
constexpr size_t max_columns = 3;
constexpr double cell_width = (page_width - 2 * margin) / max_columns, radius = 130;
constexpr double chart_height = 240;
/// A mirror's peak runs into the millions, and would leave no room for anything else.
constexpr double max_radial = 100;

using Points = std::vector<Double2>;

/// Draws into an SVG, whose y runs down.
class Canvas {
public:
    Canvas() : svg_(document_.append_child("svg")) {
        svg_.append_attribute("xmlns") = "http://www.w3.org/2000/svg";
        svg_.append_attribute("font-family") = "sans-serif";
        add("rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "#ffffff"}});
    }

    void line(const Points& points, const char* color, double width = 1, bool dashed = false) {
        std::string list;
        for (const Double2& point : points) {
            const std::string pair = fmt::format(" {:.1f},{:.1f}", point.x, point.y);
            if (!list.ends_with(pair)) list += pair;
        }
        add("polyline", {{"points", list.substr(1)},
                         {"fill", "none"},
                         {"stroke", color},
                         {"stroke-width", fmt::to_string(width)},
                         {"stroke-linejoin", "round"},
                         {"stroke-dasharray", dashed ? "5 4" : "none"}});
    }

    void text(Double2 at, const std::string& words, int size, const char* color,
              const char* anchor = "start") {
        add("text", {{"x", fmt::format("{:.1f}", at.x)},
                     {"y", fmt::format("{:.1f}", at.y)},
                     {"font-size", fmt::to_string(size)},
                     {"fill", color},
                     {"text-anchor", anchor}})
            .text() = words.c_str();
    }

    std::string finish(double height) {
        svg_.append_attribute("width") = int(page_width);
        svg_.append_attribute("height") = int(height);
        svg_.append_attribute("viewBox") =
            fmt::format("0 0 {} {}", page_width, int(height)).c_str();
        std::ostringstream stream;
        document_.save(stream, "  ");
        return stream.str();
    }

private:
    pugi::xml_node add(const char* kind,
                       std::initializer_list<std::pair<const char*, std::string>> attributes) {
        pugi::xml_node element = svg_.append_child(kind);
        for (const auto& [name, value] : attributes) element.append_attribute(name) = value.c_str();
        return element;
    }

    pugi::xml_document document_;
    pugi::xml_node svg_;
};

/// Marks from 0 to `top` or just past it, a round step apart.
std::vector<double> round_marks(double top) {
    const double decade = std::pow(10, floor(std::log10(top / 2)));
    double step = decade / 2;
    for (const double multiple : {1, 2, 5}) {
        if (top > 5 * step) step = multiple * decade;
    }
    std::vector<double> marks{0};
    while (marks.back() < top * 0.99) marks.push_back(step * double(marks.size()));
    return marks;
}

/// Linear, unless a highlight would shrink the body colour to a dot.
struct RadialScale {
    explicit RadialScale(double peak) : logarithmic(peak > 4), rings(round_marks(max(peak, 0.01))) {
        if (!logarithmic) return;
        rings = {0, 0.1};
        while (rings.back() < min(peak, max_radial)) rings.push_back(10 * rings.back());
    }

    double operator()(double value) const {
        constexpr double toe = 0.03;
        value = min(value, rings.back());
        return radius * (logarithmic ? std::log1p(value / toe) / std::log1p(rings.back() / toe)
                                     : value / rings.back());
    }

    bool logarithmic;
    std::vector<double> rings;
};

Double2 polar(Double2 centre, double distance, double degrees) {
    return centre + Double2{std::sin(radians(degrees)), -std::cos(radians(degrees))} * distance;
}

double light_degrees_at(size_t index) { return double(index) * Curves::lobe_step_degrees - 180; }

/// `sweep` is 90 degrees for the upper half, or 180 for the whole circle.
void draw_polar_grid(Canvas& canvas, Double2 centre, const RadialScale& scale, int sweep,
                     double eye_degrees) {
    for (int degrees = -sweep; degrees <= sweep; degrees += 30)
        canvas.line({centre, polar(centre, radius, degrees)}, grid_ink);
    for (const double ring : scale.rings) {
        Points arc;
        for (int degrees = -sweep; degrees <= sweep; degrees += 3)
            arc.push_back(polar(centre, scale(ring), degrees));
        canvas.line(arc, grid_ink);
        canvas.text(centre + Double2{-scale(ring), 13}, fmt::format("{:g}", ring), 9, faint_ink,
                    "middle");
    }
    canvas.line({polar(centre, radius, -90), polar(centre, radius, 90)}, faint_ink, 1.5);
    canvas.line({centre, polar(centre, radius + 10, -eye_degrees)}, faint_ink, 1, /*dashed=*/true);
    canvas.text(centre + Double2{0, -radius - 12}, fmt::format("Eye at {:g}°", eye_degrees), 13,
                ink, "middle");
}

// Each of these draws a section from `top` down, and returns where it ends.

double draw_heading(Canvas& canvas, double top, const std::string& title, const std::string& note) {
    canvas.text({margin, top + 30}, title, 17, ink);
    canvas.text({margin, top + 50}, note, 12, faint_ink);
    return top + 60;
}

double draw_legend(Canvas& canvas, double top, std::span<const Curves> materials) {
    for (size_t i = 0; i < materials.size(); ++i) {
        top += line_height;
        canvas.line({{margin, top - 5}, {margin + 28, top - 5}}, palette.at(i), 3);
        canvas.text({margin + 38, top}, materials[i].label, 14, ink);
    }
    return top + 10;
}

double draw_lobes(Canvas& canvas, double top, std::span<const Curves> materials,
                  std::span<const double> eye_degrees) {
    float peak = 0, peak_below = 0;
    for (const Curves& material : materials) {
        for (const std::vector<float>& lobe : material.lobes) {
            for (size_t i = 0; i < lobe.size(); ++i) {
                peak = max(peak, lobe[i]);
                if (abs(light_degrees_at(i)) > 90) peak_below = max(peak_below, lobe[i]);
            }
        }
    }
    const RadialScale scale(peak);
    const bool whole = scale(peak_below) > 3;
    top = draw_heading(
        canvas, top, "Lobes",
        fmt::format("The luminance that the eye sees when a light of intensity 1 lies in each "
                    "direction. The dashed line points at the eye. The scale is {}{}.",
                    scale.logarithmic ? "logarithmic" : "linear",
                    peak > max_radial ? fmt::format(", and cut off at {}", max_radial) : ""));
    const double cell_height = (whole ? 2 : 1) * radius + 50;
    for (size_t panel = 0; panel < eye_degrees.size(); ++panel) {
        if (panel > 0 && panel % max_columns == 0) top += cell_height;
        const Double2 centre{margin + (double(panel % max_columns) + 0.5) * cell_width,
                             top + 30 + radius};
        draw_polar_grid(canvas, centre, scale, whole ? 180 : 90, eye_degrees[panel]);
        for (size_t i = 0; i < materials.size(); ++i) {
            Points outline;
            for (const float value : materials[i].lobes[panel])
                outline.push_back(polar(centre, scale(value), light_degrees_at(outline.size())));
            canvas.line(outline, palette.at(i), 1.8);
        }
    }
    return top + cell_height;
}

double draw_albedo(Canvas& canvas, double top, std::span<const Curves> materials) {
    top =
        10 +
        draw_heading(
            canvas, top, "Directional albedo",
            "The share of uniform light that reaches the eye under path shading. Dashed: what the "
            "formula alone would reflect, where that is more.");
    float peak = 1;
    for (const Curves& material : materials)
        peak = max(peak, std::ranges::max(material.formula_albedo));
    const std::vector<double> marks = round_marks(peak);
    const auto place = [&](double degrees, double albedo) {
        return Double2{2 * margin + (page_width - 4 * margin) * degrees / 90,
                       top + chart_height * (1 - albedo / marks.back())};
    };
    for (const double mark : marks) {
        canvas.line({place(0, mark), place(90, mark)}, grid_ink);
        canvas.text(place(0, mark) + Double2{-8, 4}, fmt::format("{:g}", mark), 12, faint_ink,
                    "end");
    }
    for (int degrees = 0; degrees <= 90; degrees += 15) {
        canvas.line({place(degrees, 0), place(degrees, marks.back())}, grid_ink);
        canvas.text(place(degrees, 0) + Double2{0, 18}, fmt::format("{}°", degrees), 12, faint_ink,
                    "middle");
    }
    canvas.line({place(0, 1), place(90, 1)}, faint_ink);
    canvas.text(place(45, 0) + Double2{0, 38}, "Angle between the eye and the normal", 12,
                faint_ink, "middle");

    const auto trace = [&](const std::vector<float>& albedos) {
        Points curve;
        for (const float albedo : albedos)
            curve.push_back(place(double(curve.size()) * Curves::albedo_step_degrees, albedo));
        return curve;
    };
    for (size_t i = 0; i < materials.size(); ++i) {
        const Curves& material = materials[i];
        canvas.line(trace(material.rendered_albedo), palette.at(i), 1.8);
        const auto is_no_more = [](float formula, float rendered) {
            return formula < rendered + 0.01f;
        };
        if (!std::ranges::equal(material.formula_albedo, material.rendered_albedo, is_no_more))
            canvas.line(trace(material.formula_albedo), palette.at(i), 1.8, /*dashed=*/true);
    }
    return top + chart_height + 40;
}

/// A user's shader can return anything.
float plottable(const Rgb& color) {
    const float value = luminance(color);
    return value > 0 ? min(value, 1e9f) : 0;
}

}  // namespace

Curves measure_curves(const MaterialProbe& probe, std::string label, Float2 uv,
                      std::span<const double> eye_degrees) {
    Curves curves{std::move(label)};
    std::vector<double> lights(size_t(360 / Curves::lobe_step_degrees) + 1);
    for (size_t i = 0; i < lights.size(); ++i) lights[i] = light_degrees_at(i);
    for (const double eye : eye_degrees)
        std::ranges::transform(probe.lobe(uv, eye, lights),
                               std::back_inserter(curves.lobes.emplace_back()), plottable);

    const auto count = size_t(90 / Curves::albedo_step_degrees);
    curves.formula_albedo.resize(count);
    curves.rendered_albedo.resize(count);
    tbb::parallel_for(size_t{0}, count, [&](size_t i) {
        const Albedo albedo = probe.albedo(uv, double(i) * Curves::albedo_step_degrees);
        curves.formula_albedo[i] = plottable(albedo.formula);
        curves.rendered_albedo[i] = plottable(albedo.rendered);
    });
    return curves;
}

std::string plot_as_svg(std::span<const Curves> materials, std::span<const double> eye_degrees) {
    Canvas canvas;
    double bottom = draw_legend(canvas, margin / 2, materials);
    bottom = draw_lobes(canvas, bottom, materials, eye_degrees);
    bottom = draw_albedo(canvas, bottom, materials);
    return canvas.finish(bottom + margin / 2);
}

}  // namespace matprev
