#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "base/disk.h"
#include "import/gltf/property.h"

namespace matprev::gltf {

/// A .gltf or .glb file with its buffers.
class Asset {
public:
    Asset(const fs::path& file, Disk& disk);
    Asset(const Asset&) = delete;
    Asset& operator=(const Asset&) = delete;

    Property root() const { return {json_.get(), file_.string() + ": "}; }
    /// Keeps every Property valid after the buffers are gone.
    std::shared_ptr<const void> json() const { return json_; }

    /// The bytes of an item of "bufferViews".
    std::string_view view(const Property& buffer_view) const;

private:
    std::string_view read_buffer(const Property& buffer, Disk& disk);

    fs::path file_;
    std::shared_ptr<const nlohmann::json> json_;
    std::deque<std::string> contents_;
    std::vector<std::string_view> buffers_;
};

/// The bytes of a "data:" URI, or nothing for one of another kind.
std::optional<std::string> embedded_bytes(const Property& uri);

/// The file that a URI in a file of `folder` names. It may not exist.
fs::path file_of(const Property& uri, const fs::path& folder, Disk& disk);

}  // namespace matprev::gltf
