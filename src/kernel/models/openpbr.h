#pragma once

#include "base/color.h"
#include "kernel/models/medium.h"
#include "kernel/models/parameters.h"

namespace matprev {

/// The parameters of OpenPBR Surface 1.1.1. openpbr/layers.h makes a BSDF of them.
struct OpenPbr {
    static constexpr ModelText text{
        .name = "openpbr",
        .summary =
            "OpenPBR Surface 1.1.1: metal, plastic, glass, skin and cloth, physically based.",
        .formula = "pi f(v, l) |n.l|, where f is fuzz over coat over metal or dielectric",
        .ambient = "ambient albedo"};

    static constexpr bool per_vertex = false;

    Float base_weight, base_diffuse_roughness, base_metalness;
    Float specular_weight, specular_roughness, specular_ior, specular_roughness_anisotropy;
    Float transmission_weight, transmission_depth, transmission_scatter_anisotropy;
    Float transmission_dispersion_scale, transmission_dispersion_abbe_number;
    Float subsurface_weight, subsurface_radius, subsurface_scatter_anisotropy;
    Float fuzz_weight, fuzz_roughness;
    Float coat_weight, coat_roughness, coat_roughness_anisotropy, coat_ior, coat_darkening;
    Float thin_film_weight, thin_film_thickness, thin_film_ior;
    Float emission_luminance, geometry_opacity;
    Color base_color, specular_color, transmission_color, transmission_scatter, subsurface_color;
    Color subsurface_radius_scale, fuzz_color, coat_color, emission_color;
    Direction geometry_normal, geometry_coat_normal, geometry_tangent, geometry_coat_tangent;
    bool geometry_thin_walled = false;

    static constexpr auto parameters() {
        using M = OpenPbr;
        constexpr Range share{0, 1}, lean{-1, 1}, ior{0.1, 10}, length{0, 1e9};
        constexpr Rgb along_u(1, 0, 0), outward(0, 0, 1);
        // clang-format off
        return std::tuple{
            param("base_weight", &M::base_weight, 1, share, "Multiplies base_color."),
            param("base_color", &M::base_color, 0.8f, reflectance, "Diffuse colour, or a metal's colour head-on."),
            param("base_diffuse_roughness", &M::base_diffuse_roughness, 0, share, "Flattens the diffuse shading, as on clay."),
            param("base_metalness", &M::base_metalness, 0, share, "0 is a dielectric and 1 a metal."),
            param("specular_weight", &M::specular_weight, 1, {0, 100}, "Scales the reflection head-on."),
            param("specular_color", &M::specular_color, 1, reflectance, "Tints a dielectric's reflection, or a metal's edge."),
            param("specular_roughness", &M::specular_roughness, 0.3f, share, "Blurs reflection and refraction."),
            param("specular_ior", &M::specular_ior, 1.5f, ior, "The dielectric's index of refraction."),
            param("specular_roughness_anisotropy", &M::specular_roughness_anisotropy, 0, share, "Stretches highlights along the tangent."),
            param("transmission_weight", &M::transmission_weight, 0, share, "0 is opaque and 1 is glass or liquid."),
            param("transmission_color", &M::transmission_color, 1, reflectance, "What is left of white light after transmission_depth."),
            param("transmission_depth", &M::transmission_depth, 0, length, "A length. At 0 the colour tints the surface instead."),
            param("transmission_scatter", &M::transmission_scatter, 0, reflectance, "Scattering within one transmission_depth."),
            param("transmission_scatter_anisotropy", &M::transmission_scatter_anisotropy, 0, lean, "Scatters backward (-1) or forward (1)."),
            param("transmission_dispersion_scale", &M::transmission_dispersion_scale, 0, share, "Splits refracted light into colours."),
            param("transmission_dispersion_abbe_number", &M::transmission_dispersion_abbe_number, 20, {0, 1000}, "Lower splits more."),
            param("subsurface_weight", &M::subsurface_weight, 0, share, "Replaces the diffuse base by scattering under the surface."),
            param("subsurface_color", &M::subsurface_color, 0.8f, reflectance, "The colour of a thick piece."),
            param("subsurface_radius", &M::subsurface_radius, 1, length, "The mean free path: a length."),
            param("subsurface_radius_scale", &M::subsurface_radius_scale, Rgb(1, 0.5f, 0.25f), {0, 100}, "Multiplies the radius for red, green and blue."),
            param("subsurface_scatter_anisotropy", &M::subsurface_scatter_anisotropy, 0, lean, "Scatters backward (-1) or forward (1)."),
            param("fuzz_weight", &M::fuzz_weight, 0, share, "Covers the surface with fibres or dust."),
            param("fuzz_color", &M::fuzz_color, 1, reflectance, "The fibres' colour."),
            param("fuzz_roughness", &M::fuzz_roughness, 0.5f, share, "Low is a sheen at the rim; high is dust."),
            param("coat_weight", &M::coat_weight, 0, share, "Covers the base with varnish."),
            param("coat_color", &M::coat_color, 1, reflectance, "Tints what lies under the coat."),
            param("coat_roughness", &M::coat_roughness, 0, share, "Blurs the coat's reflection, and the base's."),
            param("coat_roughness_anisotropy", &M::coat_roughness_anisotropy, 0, share, "Stretches the coat's highlights."),
            param("coat_ior", &M::coat_ior, 1.6f, ior, "The coat's index of refraction."),
            param("coat_darkening", &M::coat_darkening, 1, share, "1 darkens the base as a real coat does."),
            param("thin_film_weight", &M::thin_film_weight, 0, share, "Covers the base with an iridescent film."),
            param("thin_film_thickness", &M::thin_film_thickness, 0.5f, {0, 100}, "In micrometres."),
            param("thin_film_ior", &M::thin_film_ior, 1.4f, ior, "The film's index of refraction."),
            param("emission_luminance", &M::emission_luminance, 0, {0, 1e10}, "In nits; 1000 shows as 1."),
            param("emission_color", &M::emission_color, 1, {0, 100}, "Multiplies the emitted light."),
            param("geometry_opacity", &M::geometry_opacity, 1, share, "0 cuts the surface away."),
            param("geometry_thin_walled", &M::geometry_thin_walled, "Makes the surface a sheet with no inside, like a leaf or a bubble."),
            param("geometry_normal", &M::geometry_normal, outward, "The base's normal map, in place of `normal`."),
            param("geometry_coat_normal", &M::geometry_coat_normal, outward, "The coat's normal map."),
            param("geometry_tangent", &M::geometry_tangent, along_u, "The direction of the base's anisotropy."),
            param("geometry_coat_tangent", &M::geometry_coat_tangent, along_u, "The direction of the coat's anisotropy.")};
        // clang-format on
    }

    void prepare() {
        // A texel can hold anything.
        for (Color* color : {&base_color, &specular_color, &transmission_color,
                             &transmission_scatter, &subsurface_color, &fuzz_color, &coat_color})
            *color = min_each(*color, Color(float(reflectance.high)));
        base_color = base_color * base_weight;
    }

    MaterialTraits traits() const {
        return {.cutout = any(geometry_opacity < 1),
                .oriented = any(specular_roughness_anisotropy + coat_roughness_anisotropy > 0) ||
                            geometry_normal.mapped || geometry_coat_normal.mapped,
                .solid = !geometry_thin_walled && any(transmission_weight > 0)};
    }

    /// Through the coat, if there is one.
    Color emitted(Float cos_view) const {
        const Float head_on = square((coat_ior - 1) / (coat_ior + 1));
        const Float grazing = square(square(1 - cos_view)) * (1 - cos_view);
        return emission_color * (emission_luminance / nits_at_white) *
               mix(Color(1), coat_color * ((1 - head_on) * (1 - grazing)), coat_weight);
    }

    Medium transmission_medium() const {
        const Float density = where(transmission_depth > 0, 1 / max(transmission_depth, 1e-9f));
        const Color scattering = transmission_scatter * density;
        const Color extinction = -log_each(max_each(transmission_color, Color(1e-6f))) * density;
        // Absorption that would be negative is raised by a grey.
        const Float shortfall = max(max_component(scattering - extinction), 0);
        return {extinction + Color(shortfall), scattering, transmission_scatter_anisotropy};
    }

    /// The single-scattering albedo inverts van de Hulst's formula (Kulla and Conty 2017).
    Medium subsurface_medium() const {
        const Float g = min(subsurface_scatter_anisotropy, Medium::max_anisotropy);
        const auto albedo = [&](Float color) {
            const Float c = min(color, 1);
            const Float s =
                4.09712f + 4.20863f * c - sqrt(9.59217f + c * (41.6808f + 17.7126f * c));
            return saturate((1 - square(s)) / (1 - g * square(s)));
        };
        const Color extinction =
            Color(1) / max_each(subsurface_radius_scale * subsurface_radius, Color(1e-9f));
        const Color& c = subsurface_color;
        return {extinction, extinction * Color(albedo(c.x), albedo(c.y), albedo(c.z)), g};
    }
};

}  // namespace matprev
