// The source tree, the examples and the documents.

#include <map>
#include <set>
#include <sstream>

#include "config/reference.h"
#include "fixture.h"

namespace matprev {
namespace {

using Project = Workspace;

fs::path source(const char* path) { return fs::path(SOURCE_DIR) / path; }

bool may_include(const std::string& folder, const std::string& other) {
    static const std::multimap<std::string, std::string> allowed{
        {"contract", "base"},      {"simd", "base"},
        {"sampling", "simd"},      {"models", "sampling"},
        {"models", "contract"},    {"image", "base"},
        {"config", "shader"},      {"mesh", "config"},
        {"mesh", "image"},         {"scene", "mesh"},
        {"scene", "image"},        {"render", "scene"},
        {"jobs", "look"},          {"flip", "simd"},
        {"flip", "contract"},      {"module", "integrator"},
        {"module", "flip"},        {"compare", "image"},
        {"compare", "contract"},   {"report", "compare"},
        {"render", "compare"},     {"jobs", "report"},
        {"cli", "batch"},          {"batch", "jobs"},
        {"look", "render"},        {"shader", "contract"},
        {"interpreter", "models"}, {"integrator", "interpreter"}};
    const auto [first, last] = allowed.equal_range(folder);
    return folder == other || std::any_of(first, last, [&](const auto& edge) {
               return may_include(edge.second, other);
           });
}

TEST_F(Project, FoldersIncludeOnlyWhatTheArchitectureAllows) {
    const std::map<std::string, std::set<std::string>> library_users{
        {"hwy", {"simd"}},
        {"OpenImageIO", {"image", "look"}},
        {"nlohmann", {"base", "config", "report", "batch", "cli"}},
        {"CLI", {"cli"}},
        {"tbb", {"image", "mesh", "compare", "scene", "render", "look", "jobs", "batch"}}};
    int checked = 0;
    for (const auto& entry : fs::recursive_directory_iterator(source("src"))) {
        if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") continue;
        const std::string folder = *entry.path().lexically_relative(source("src")).begin();
        std::istringstream lines(read_text(entry.path(), 1));
        for (std::string line; std::getline(lines, line);) {
            if (!line.starts_with("#include ")) continue;
            const std::string included = line.substr(10, line.find('/') - 10);
            const bool allowed = line[9] == '"' ? may_include(folder, included)
                                                : !library_users.contains(included) ||
                                                      library_users.at(included).contains(folder);
            EXPECT_TRUE(allowed) << entry.path() << ": " << line;
            ++checked;
        }
    }
    EXPECT_GT(checked, 100);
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
