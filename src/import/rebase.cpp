#include "import/rebase.h"

#include "base/lists.h"
#include "spec/material.h"

namespace matprev {
namespace {

/// A texture may be a bare name under any key.
bool is_path(const Node& node) {
    if (!node.is(Node::Kind::text) || node.key == "description" || node.key == "builtin")
        return false;
    return node.key == "texture" || node.key == "file" || node.key == link_key ||
           fs::path(node.text).has_extension();
}

}  // namespace

std::string relative_name(const fs::path& file, const fs::path& holder) {
    const fs::path folder =
        holder.empty() ? fs::current_path() : fs::absolute(holder).parent_path();
    // Only the folders' links are followed, so that the file keeps its name.
    return (fs::relative(fs::absolute(file).parent_path(), folder) / file.filename())
        .lexically_normal();
}

std::vector<fs::path> rebase_paths(Node& material, const fs::path& holder, Disk& disk) {
    std::vector<fs::path> files;
    std::erase_if(material.children, [](const Node& member) { return member.key == "$schema"; });
    for (Node& member : material.children) {
        if (!is_path(member)) {
            append(files, rebase_paths(member, holder, disk));
            continue;
        }
        const fs::path file = to_path(member, disk);
        if (member.key != link_key && !has_tiles(file)) files.push_back(file);
        member.text = relative_name(file, holder);
    }
    return files;
}

}  // namespace matprev
