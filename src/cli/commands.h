#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/document.h"

// The commands, apart from how their options are parsed. Each throws an Error when it fails.
namespace matprev {

struct RenderOptions {
    std::string input;
    std::vector<std::string> outputs;
    Stage stage;
    std::vector<Override> overrides;
    std::string range;  ///< Only for a turntable.
    std::string isa;
    int threads = 0;  ///< 0 is every core.
    bool quiet = false, json = false;
};

void run_render(const RenderOptions& options);
void run_turntable(const RenderOptions& options);

struct CheckOptions {
    std::vector<std::string> files;
    bool quiet = false, json = false;
};

/// Reports each file by itself, and says whether all were valid.
bool run_check(const CheckOptions& options);

struct ModelsOptions {
    std::string name;
    bool schema = false, markdown = false;
};

void run_models(const ModelsOptions& options);

}  // namespace matprev
