#pragma once

#include "render/renderer.h"

namespace matprev {

/// A scene or the studio, with a place for the material that is fitted.
struct Setting {
    Request with(const Node& material) const;
    /// Changes a value of the scene.
    void set(const std::string& path, const std::string& value);

    Request request;
    Words steps;  ///< Empty in the studio.
};

/// The surroundings of a loaded input. `steps` lead to the material from the document's root.
Setting setting_of(Request request, const Document& document, const Words& steps);

/// A material as written and as read, with `extends` and overrides applied.
struct Subject {
    Words steps;
    Node node;
    MaterialSpec spec;
};

/// Those that are written in the input. Backdrops come last.
std::vector<Subject> subjects_of(const Document& document);

/// Throws unless the input is a material alone.
Subject only_material(const Renderer& renderer);

/// Null if the model has no such parameter.
const ParamInfo* find_info(const MaterialSpec& material, std::string_view name);
const ParamSpec* find_value(const MaterialSpec& material, std::string_view name);

/// A sibling that has loaded `request`, without the denoiser.
Renderer loaded(const Renderer& renderer, Request request);

/// A value that this program writes.
Node literal(const std::string& json);

}  // namespace matprev
