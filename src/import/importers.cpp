#include "import/importers.h"

#include <map>

namespace matprev {
namespace {

using Importer = Node (*)(const fs::path&, const LoadContext&);

Importer importer_of(const fs::path& file) {
    static const std::map<std::string, Importer> by_extension{{".mtlx", import_materialx},
                                                              {".mat", import_unity_material},
                                                              {".shader", import_unity_shader}};
    const auto found = by_extension.find(extension_of(file));
    return found != by_extension.end() ? found->second : nullptr;
}

}  // namespace

bool is_imported(const fs::path& file) { return importer_of(file) != nullptr; }

Node load_input(const fs::path& file, const LoadContext& context) {
    return is_imported(file) ? importer_of(file)(file, context) : load_json(file, context.disk);
}

}  // namespace matprev
