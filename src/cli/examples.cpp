// The example materials and scenes that are installed with the program.

#include <fmt/format.h>

#include <set>

#include "base/diagnostics.h"
#include "cli/command.h"
#include "cli/console.h"

namespace matprev {
namespace {

constexpr std::string_view scheme = "example:";

fs::path examples_folder() { return install_prefix() / "share/matprev/examples"; }

/// Relative to the folder, in order.
std::set<fs::path> example_files() {
    std::set<fs::path> files;
    const fs::path folder = examples_folder();
    for (const auto& entry : fs::recursive_directory_iterator(
             folder, fs::directory_options::follow_directory_symlink)) {
        if (entry.is_regular_file()) files.insert(entry.path().lexically_relative(folder));
    }
    return files;
}

/// "brass" for materials/brass.json, and "scenes/ball" for scenes/ball.json.
std::vector<std::string> example_names() {
    std::vector<std::string> names;
    for (fs::path file : example_files()) {
        if (file.extension() != ".json") continue;
        if (*file.begin() == "materials") file = file.lexically_relative("materials");
        names.push_back(file.replace_extension());
    }
    return names;
}

/// Copies nothing if that would replace a file that differs, which the user may have edited.
void copy_examples(const fs::path& folder) {
    const std::set<fs::path> files = example_files();
    for (const fs::path& file : files) {
        if (fs::exists(folder / file) &&
            checksum(folder / file) != checksum(examples_folder() / file)) {
            throw Error(fmt::format("{}: this differs from the example\n  copy into another folder",
                                    (folder / file).string()));
        }
    }
    for (const fs::path& file : files) {
        prepare_output(folder / file);
        write_atomically(folder / file, read_bytes(examples_folder() / file));
    }
    print_line(fmt::format("Copied {} files into {}", files.size(), folder.string()), stderr);
}

}  // namespace

std::string expand_example(const std::string& argument) {
    if (!argument.starts_with(scheme)) return argument;
    const std::string name = argument.substr(scheme.size());
    for (const fs::path& folder : {examples_folder() / "materials", examples_folder()}) {
        for (const fs::path& path : {folder / (name + ".json"), folder / name}) {
            if (std::error_code reason; fs::exists(path, reason)) return path;
        }
    }
    throw Error(fmt::format("{}: there is no such example\n  {}", excerpt(argument),
                            suggest(name, example_names())));
}

void add_examples_command(Commands& commands) {
    Command command = commands.add(
        "examples", "List the examples, which any command takes as example:NAME", "-o my_looks");
    auto& folder = command.make<fs::path>();
    command.path("-o,--output", "DIR", folder, "Copy them into this folder instead");
    command.runs([&] {
        if (folder.empty()) {
            for (const std::string& name : example_names()) fmt::print("{}{}\n", scheme, name);
        } else {
            copy_examples(folder);
        }
        return ExitStatus::success;
    });
}

}  // namespace matprev
