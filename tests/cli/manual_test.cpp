// The commands and links in the README and the manual work as they are written.

#include <set>
#include <sstream>

#include "fixture.h"

namespace matprev {
namespace {

std::set<fs::path> pages() {
    std::set<fs::path> all{SOURCE_DIR "/README.md"};
    for (const auto& entry : fs::directory_iterator(SOURCE_DIR "/docs")) {
        if (entry.path().extension() == ".md") all.insert(entry);
    }
    return all;
}

/// The lines of the page's `sh` blocks that start matprev, apart from those that need a cluster or
/// do not end by themselves.
std::vector<std::string> commands_in(const fs::path& page) {
    std::vector<std::string> commands;
    std::istringstream lines(read_bytes(page));
    bool in_block = false;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("```")) in_block = line == "```sh";
        for (std::string more; in_block && line.ends_with('\\') && std::getline(lines, more);)
            line.replace(line.size() - 1, 1, more);
        const auto mentions = [&](const char* word) {
            return line.find(word) != std::string::npos;
        };
        if (in_block && (line.starts_with("tools/run ") || line.starts_with("matprev ")) &&
            std::ranges::none_of(
                std::array{"--slurm", "| parallel", "--watch", "run view ", "matprev view "},
                mentions))
            commands.push_back(line);
    }
    return commands;
}

struct Manual : Workspace {
    /// What a reader has: the checkout's examples, and a small library under the manual's names.
    static void make_checkout(const fs::path& folder) {
        for (const char* name : {"materials", "scenes", "renders/references"}) {
            fs::create_directories(folder / name);
            fs::copy(fs::path(SOURCE_DIR) / name, folder / name, fs::copy_options::recursive);
        }
        for (const char* library : {"looks", "library"})
            write(folder / library / "clay.json", R"({"model": "lambert"})");
        fs::create_directory(folder / "tools");
        for (const char* name : {"tools/run", "tools/matprev"})
            fs::create_symlink(SOURCE_DIR "/tests/cli/shrunk_matprev", folder / name);
    }
};

TEST_F(Manual, EveryCommandRuns) {
    int count = 0;
    for (const fs::path& page : pages()) {
        const std::string folder = page.stem();
        make_checkout(folder);
        for (const std::string& command : commands_in(page)) {
            const Outcome outcome = shell(fmt::format(
                "cd {}; export MATPREV='{}/bin/matprev' PATH=\"$PWD/tools:$PATH\"\n{}\n", folder,
                BINARY_DIR, command));
#ifndef MATPREV_DENOISER
            if (mentions(outcome.err, {"was built without Open Image Denoise"})) continue;
#endif
            EXPECT_EQ(outcome.status, mentions(command, {"# exit 1"}) ? 1 : 0)
                << page << ": " << command << "\n"
                << outcome.err;
            ++count;
        }
    }
    EXPECT_GT(count, 10);
}

/// As GitHub makes them from the headings.
std::set<std::string> anchors_in(const fs::path& page) {
    std::set<std::string> anchors;
    std::istringstream lines(lowercase(read_bytes(page)));
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with('#')) continue;
        line.erase(0, line.find_first_not_of("# "));
        std::ranges::replace(line, ' ', '-');
        std::erase_if(line,
                      [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '_'; });
        anchors.insert(line);
    }
    return anchors;
}

TEST_F(Manual, EveryLinkLeadsSomewhere) {
    int count = 0;
    for (const fs::path& page : pages()) {
        const std::string text = read_bytes(page);
        for (size_t at = 0; (at = text.find("](", at)) != std::string::npos; ++count) {
            at += 2;
            const std::string link = text.substr(at, text.find(')', at) - at);
            if (link.starts_with("https://")) continue;
            const size_t hash = link.find('#');
            const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
            EXPECT_TRUE(fs::exists(target) && (hash == std::string::npos ||
                                               anchors_in(target).contains(link.substr(hash + 1))))
                << page << ": " << link;
        }
    }
    EXPECT_GT(count, 20);
}

}  // namespace
}  // namespace matprev
