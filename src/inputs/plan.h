#pragma once

#include "inputs/manifest.h"
#include "inputs/search.h"
#include "inputs/sweep.h"

namespace matprev {

/// What the command line asks to see.
struct InputPaths {
    std::vector<std::string> paths;  ///< Folders, files and manifests.
    Stage stage{};
    std::vector<Override> overrides{};
    std::vector<Sweep> sweeps{};
    BareShaders bare_shaders = BareShaders::include;
};

/// One turntable.
struct Item {
    std::string input_name;
    std::string file;
    std::shared_ptr<const Variant> variant;

    Request request() const { return {file, variant->stage, variant->overrides}; }

    /// Its folder within the output.
    std::string name() const {
        return variant->name.empty() ? input_name : input_name + '/' + variant->name;
    }
};

/// The same on every machine that sees the same files.
struct Plan {
    /// The items of one wedge follow one another, with the first sweep changing fastest.
    std::vector<Item> items;
    std::vector<Sweep> sweeps;
    std::vector<fs::path> ignored;  ///< JSON files in the folders that are not inputs.
    Warnings warnings;
};

/// The one rule by which files, folders and manifests become a list of things to render.
Plan find_inputs(const InputPaths& request, Models models);

}  // namespace matprev
