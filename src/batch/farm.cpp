#include "batch/farm.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostics.h"
#include "base/lists.h"
#include "base/process.h"

namespace matprev {
namespace {

/// One word for a POSIX shell.
std::string quote(const std::string& word) {
    const auto plain = [](unsigned char c) {
        return (c < 128 && std::isalnum(c) != 0) ||
               std::string_view("-_./:,+=").find(char(c)) != std::string::npos;
    };
    if (!word.empty() && word[0] != '=' && std::ranges::all_of(word, plain)) return word;
    return fmt::format("'{}'", replace_all(word, '\'', R"('\'')"));
}

/// `options` are shell text. They come first, because `arguments` may hold a "--".
std::string command(const std::string& options, const Words& arguments) {
    std::string line =
        fmt::format("{} batch --directory {} {}", quote(fs::read_symlink("/proc/self/exe")),
                    quote(fs::current_path()), options);
    for (const std::string& argument : arguments) line += fmt::format(" {}", quote(argument));
    return line;
}

/// Returns the job's number.
std::string submit(const SlurmRequest& request, const std::string& name, const std::string& log,
                   const std::string& own_option, const std::string& line) {
    const std::string folder = replace_all(fs::absolute(request.log_folder).string(), '%', "%%");
    Words words{"sbatch",
                "--nodes=1",
                "--ntasks=1",
                "--requeue",
                "--open-mode=append",
                fmt::format("--job-name={}", name),
                fmt::format("--output={}/{}.log", folder, log)};
    if (request.threads > 0) words.push_back(fmt::format("--cpus-per-task={}", request.threads));
    append(words, request.options);
    words.insert(words.end(), {"--parsable", own_option});

    ScratchFile script;
    script.append(fmt::format("#!/bin/sh\nexec {}\n", line));
    const std::string answer = run_program(words, script);
    std::string job = answer.substr(0, answer.find_first_not_of("0123456789"));
    if (job.empty()) throw Error(fmt::format("sbatch gave no job number: \"{}\"", excerpt(answer)));
    return job;
}

}  // namespace

Words shard_commands(const Words& arguments, int shards) {
    if (command("", arguments).find('\n') != std::string::npos) {
        throw Error(
            "--print-commands: an argument or the working folder has a line break\n  "
            "each command must fit on one line");
    }
    Words lines;
    for (int shard = 1; shard <= shards; ++shard)
        lines.push_back(command(fmt::format("--shard {}/{}", shard, shards), arguments));
    return lines;
}

SlurmJobs submit_to_slurm(const Words& arguments, const SlurmRequest& request) {
    // Not every cluster confines a job to the processors that it was given.
    const char* threads = request.threads > 0 ? "" : R"( --threads "$SLURM_CPUS_ON_NODE")";
    SlurmJobs jobs;
    jobs.array = submit(
        request, "matprev", "%A_%a", fmt::format("--array=1-{}", request.shards),
        command(fmt::format(R"(--shard "$SLURM_ARRAY_TASK_ID/{}"{})", request.shards, threads),
                arguments));
    try {
        // After any outcome, because one bad material must not cost the morning's gallery.
        jobs.gallery = submit(request, "matprev-gallery", "%j",
                              fmt::format("--dependency=afterany:{}", jobs.array),
                              command(fmt::format("--gallery-only{}", threads), arguments));
    } catch (const Error& error) {
        throw Error(fmt::format("{}\n  the frames are queued as job {}, but the gallery is not",
                                error.what(), jobs.array));
    }
    return jobs;
}

}  // namespace matprev
