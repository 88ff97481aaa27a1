#pragma once

#include <mutex>

#include "inputs/search.h"
#include "render/renderer.h"
#include "viewer/page_state.h"

namespace matprev {

/// The files that a page may reach: those below the input's folder, and those that an input there
/// uses as it is saved. Any thread may call it.
class ViewedFolder {
public:
    /// `given` names a file or a folder.
    ViewedFolder(Request given, const Renderer& renderer);

    /// The inputs, images and meshes that a page offers, as JSON.
    std::string listing();

    struct Loaded {
        std::string version;  ///< See `version_of_input`.
        bool takes_shape = false;
    };
    /// Loads what `state` shows into `renderer`.
    Loaded load(Renderer& renderer, const PageState& state);

    struct Saved {
        size_t input = 0;
        std::string version;
    };
    /// Writes the edits, if they load.
    Saved save(const PageState& state);

    /// Throws unless `file` is below the folder.
    void require_within(const fs::path& file) const;

private:
    /// An input as it is saved.
    struct Unedited {
        Request request;
        FileKind kind;
        std::string version;
        Disk dependencies;
        Document document;  ///< Empty while the input is broken.
    };

    std::shared_ptr<const Unedited> unedited(size_t input);
    size_t add(const fs::path& file, FileKind kind);

    std::mutex mutex_;
    Request given_;
    Renderer renderer_;
    fs::path folder_;
    std::vector<Input> inputs_;  ///< Pages know them by number, so none is ever removed.
    std::map<size_t, std::shared_ptr<const Unedited>> unedited_;
};

}  // namespace matprev
