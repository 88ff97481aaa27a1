#pragma once

#include "import/document.h"

namespace matprev {

/// A change to one material of the scene.
struct Edit {
    Words material;  ///< The steps from the scene to the material.
    Words key;       ///< From there on, as in {"properties", "_Color"}.
    Node value;      ///< Null takes the key away. Textures are named by absolute paths.

    Words steps() const;
};

/// All that a page has chosen. It sends the whole of it with each request.
struct PageState {
    size_t input = 0;                ///< Which of the folder's inputs.
    std::string shape, environment;  ///< Names or files. Empty leaves them as they are.
    std::vector<Override> look;      ///< Camera, light and view: these are never saved.
    std::vector<Edit> edits;
    std::string version;  ///< The checksum of the file that the edits were made to.
};

PageState parse_page_state(const std::string& json);

/// `plain` as the page has changed it.
Request with_changes(Request plain, const PageState& state);

/// The line for a POSIX shell that renders `request`.
std::string render_command(const Request& request, bool in_studio);

}  // namespace matprev
