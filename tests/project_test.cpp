// The source tree, the examples and the documents.

#include <map>
#include <set>
#include <sstream>

#include "base/lists.h"
#include "fixture.h"
#include "spec/reference.h"

namespace matprev {
namespace {

using Project = Workspace;

fs::path source(const char* path) { return fs::path(SOURCE_DIR) / path; }

bool may_include(const std::string& folder, const std::string& other) {
    static const std::map<std::string, Words> allowed{
        {"contract", {"base"}},
        {"kernel/simd", {"base"}},
        {"kernel/sampling", {"kernel/simd"}},
        {"kernel/models", {"kernel/sampling", "contract"}},
        {"kernel/denoise", {"kernel/simd", "contract"}},
        {"kernel/flip", {"kernel/simd", "contract"}},
        {"kernel/geometry", {"kernel/models"}},
        {"kernel/graph", {"kernel/lights"}},
        {"kernel/lights", {"kernel/geometry"}},
        {"kernel/path", {"kernel/graph", "kernel/lights"}},
        {"kernel/module", {"kernel/path", "kernel/denoise", "kernel/flip"}},
        {"json", {"contract"}},
        {"image", {"base"}},
        {"graph", {"contract"}},
        {"mesh", {"contract"}},
        {"spec", {"json", "graph"}},
        {"import", {"spec", "mesh", "image"}},
        {"inputs", {"import"}},
        {"page", {"base"}},
        {"scene", {"import"}},
        {"post", {"spec", "image"}},
        {"render", {"scene", "post"}},
        {"regression", {"render", "inputs", "page"}},
        {"analysis", {"render"}},
        {"fit", {"render"}},
        {"export", {"fit"}},
        {"batch", {"render", "inputs", "page"}},
        {"viewer", {"analysis", "inputs", "page"}},
        {"cli", {"batch", "regression", "viewer", "export"}}};
    return folder == other ||
           (allowed.contains(folder) && std::ranges::any_of(allowed.at(folder), [&](auto& below) {
                return may_include(below, other);
            }));
}

/// The row of docs/architecture.md that a path within src/ belongs to.
std::string folder_of(const std::string& path) {
    return path.substr(0, path.find('/', path.starts_with("kernel/") ? 7 : 0));
}

TEST_F(Project, FoldersIncludeOnlyWhatTheArchitectureAllows) {
    const std::map<std::string, std::set<std::string>> library_users{
        {"hwy", {"kernel/simd"}},
        {"OpenImageIO", {"image"}},
        {"OpenColorIO", {"post"}},
        {"nlohmann", {"base", "json", "spec", "import", "regression", "batch", "viewer", "cli"}},
        {"CLI", {"cli"}},
        {"ceres", {"fit"}},
        {"tbb",
         {"image", "mesh", "import", "scene", "render", "post", "regression", "batch", "analysis",
          "viewer"}}};

    int checked = 0;
    for (const auto& entry : fs::recursive_directory_iterator(source("src"))) {
        if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") continue;
        const std::string file = entry.path().lexically_relative(source("src"));
        const std::string folder = folder_of(file);
        std::istringstream lines(read_text(entry.path(), 1));
        for (std::string line; std::getline(lines, line);) {
            if (!line.starts_with("#include ")) continue;
            const std::string header = line.substr(10, line.find_first_of("\">", 10) - 10);
            const std::string included = folder_of(header);
            const bool allowed = line[9] == '"' ? may_include(folder, included)
                                                : !library_users.contains(included) ||
                                                      library_users.at(included).contains(folder);
            EXPECT_TRUE(allowed) << entry.path() << ": " << line;
            ++checked;
        }
    }
    EXPECT_GT(checked, 100);
}

/// The linker would keep one of their inline functions for both. A kernel is linked by itself.
TEST_F(Project, NoTwoHeadersDefineOneType) {
    std::map<std::string, fs::path> homes;
    for (const auto& entry : fs::recursive_directory_iterator(source("src"))) {
        const fs::path file = entry.path().lexically_relative(source("src"));
        if (file.extension() != ".h") continue;
        std::string space;
        std::istringstream lines(read_text(entry.path(), 1));
        for (std::string line; std::getline(lines, line);) {
            std::string keyword, name, next;
            std::istringstream(line.substr(line.starts_with("enum class ") ? 5 : 0)) >> keyword >>
                name >> next;
            if (line.starts_with("namespace ")) space = name;
            if (line.starts_with(' ') || !contains(Words{"struct", "class", "enum"}, keyword) ||
                !contains(Words{"{", ":", "final"}, next))
                continue;
            const std::string key =
                fmt::format("{}::{}{}", space, name, *file.begin() == "kernel" ? " (kernel)" : "");
            EXPECT_EQ(homes.try_emplace(key, file).first->second, file) << key;
        }
    }
    EXPECT_GT(homes.size(), 100);
}

TEST_F(Project, ReadersReachFilesOnlyThroughTheDisk) {
    for (const char* folder : {"src/json", "src/spec", "src/import", "src/scene", "src/post"}) {
        for (const auto& entry : fs::recursive_directory_iterator(source(folder))) {
            if (entry.path().extension() != ".cpp") continue;
            const std::string text = read_text(entry.path(), 1);
            for (const char* call : {"fs::exists(", "fs::is_directory(", "fs::is_regular_file(",
                                     "directory_iterator", "getenv(", " is_file("})
                EXPECT_EQ(text.find(call), std::string::npos) << entry.path() << " calls " << call;
        }
    }
}

TEST_F(Project, EachKernelExportsOneSymbol) {
    int kernels = 0;
    for (const auto& entry : fs::directory_iterator(BINARY_DIR "/lib/matprev")) {
        if (!entry.path().filename().string().starts_with("kernel_")) continue;
        EXPECT_EQ(shell(fmt::format("'" NM "' -D --defined-only --format=just-symbols '{}'",
                                    entry.path().string()))
                      .out,
                  "matprev_kernel\n");
        ++kernels;
    }
    EXPECT_GT(kernels, 0);
}

TEST_F(Project, TheReferencePageIsCurrent) {
    EXPECT_EQ(read_text(source("docs/models.md"), 1), models_as_markdown(models()))
        << "run: tools/run models --markdown > docs/models.md";
}

TEST_F(Project, EveryExampleRenders) {
    const std::vector<Override> small{
        {"", "render.width", "32"}, {"", "render.height", "32"}, {"", "render.background", "0"}};
    for (const char* folder : {"materials", "scenes"}) {
        for (const auto& entry : fs::directory_iterator(source(folder))) {
            if (entry.path().extension() != ".json") continue;
            const float brightness = luminance(mean(render_file(entry.path(), small)));
            EXPECT_TRUE(brightness > 0.01 && brightness < 1) << entry.path() << ": " << brightness;
        }
    }
}

}  // namespace
}  // namespace matprev
