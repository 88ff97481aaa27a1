#pragma once

#include "jobs/approve.h"
#include "jobs/diff_job.h"
#include "jobs/test_job.h"

// The commands, apart from how their options are parsed. Each throws an Error when it fails.
namespace matprev {

struct CommonOptions {
    std::string isa;
    int threads = 0;
    bool quiet = false, json = false;
};

struct RenderOptions {
    std::string input;
    std::vector<std::string> outputs;
    Stage stage;
    std::vector<Override> overrides;
    std::string range;  ///< Only for a turntable.
};

void run_render(const CommonOptions& common, const RenderOptions& options);
void run_turntable(const CommonOptions& common, const RenderOptions& options);

/// Reports each file by itself, and says whether all were valid.
bool run_check(const CommonOptions& options, const std::vector<std::string>& files);

struct ModelsOptions {
    std::string name;
    bool schema = false, markdown = false;
};

void run_models(const ModelsOptions& options);

/// These two say whether every case passed. `junit` may be empty.
bool run_diff(const CommonOptions& options, const DiffJob& job, const fs::path& junit);
bool run_test(const CommonOptions& options, const TestJob& job, const fs::path& junit);
void run_approve(const CommonOptions& options, const ApproveJob& job);

}  // namespace matprev
