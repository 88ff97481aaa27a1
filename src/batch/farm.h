#pragma once

#include <vector>

#include "base/files.h"
#include "base/text.h"

// Hands the shards of a batch to a scheduler. `arguments` are what follows `matprev batch`.
namespace matprev {

/// One line of shell for each shard. They can run in any order and from any folder.
Words shard_commands(const Words& arguments, int shards);

struct SlurmRequest {
    int shards = 1;
    int threads = 0;  ///< For each task; 0 takes as many as Slurm gives it processors.
    Words options;    ///< For sbatch.
    fs::path log_folder;
};

struct SlurmJobs {
    std::string array;  ///< Several are separated by commas.
    std::string gallery;
};

/// Submits a job array for each 1,000 shards, and a job that builds the gallery when they have
/// ended.
SlurmJobs submit_to_slurm(const Words& arguments, SlurmRequest request);

}  // namespace matprev
