#include "image/installation.h"

#include <link.h>

namespace matprev {

fs::path library_prefix() {
    fs::path library;
    const auto visit = [](dl_phdr_info* loaded, size_t /*size*/, void* result) {
        const bool found =
            fs::path(loaded->dlpi_name).filename().string().starts_with("libOpenImageIO");
        if (found) *static_cast<fs::path*>(result) = loaded->dlpi_name;
        return int(found);
    };
    dl_iterate_phdr(visit, &library);
    return library.empty() ? "/usr" : library.lexically_normal().parent_path().parent_path();
}

}  // namespace matprev
