#include "config/import.h"

namespace matprev {

Node import_materialx(const fs::path& file, Reading& /*reading*/) {
    throw Error(file.string() + ": cannot read this kind of file");
}

}  // namespace matprev
