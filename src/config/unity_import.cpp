#include "config/import.h"

namespace matprev {

Node import_unity_material(const fs::path& file, Reading& /*reading*/) {
    throw Error(file.string() + ": cannot read this kind of file");
}

Node import_unity_shader(const fs::path& file, Reading& /*reading*/) {
    throw Error(file.string() + ": cannot read this kind of file");
}

}  // namespace matprev
