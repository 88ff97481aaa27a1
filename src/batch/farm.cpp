#include "batch/farm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/diagnostics.h"
#include "base/lists.h"
#include "base/process.h"

namespace matprev {
namespace {

/// `options` are shell text. They come first, because `arguments` may hold a "--".
std::string command(const std::string& options, const Words& arguments) {
    std::string line =
        fmt::format("{} batch --directory {} {}", shell_word(fs::read_symlink("/proc/self/exe")),
                    shell_word(fs::current_path()), options);
    for (const std::string& argument : arguments) line += fmt::format(" {}", shell_word(argument));
    return line;
}

/// Returns the job's number.
std::string submit(const SlurmRequest& request, const std::string& name, const std::string& log,
                   const Words& own_options, const std::string& line) {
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
    append(words, own_options);
    words.emplace_back("--parsable");

    ScratchFile script;
    script.append(fmt::format("#!/bin/sh\nexec {}\n", line));
    const std::string answer = run_program(words, script);
    std::string job = answer.substr(0, answer.find_first_not_of("0123456789"));
    if (job.empty()) throw Error(fmt::format("sbatch gave no job number: \"{}\"", excerpt(answer)));
    return job;
}

/// Takes the user's `--array` out of the options, and returns its throttle: "%5", or nothing.
std::string take_throttle(Words& options) {
    std::string range;
    for (auto word = options.begin(); word != options.end();) {
        if (!word->starts_with("--array") && !word->starts_with("-a")) {
            ++word;
            continue;
        }
        const bool value_follows =
            (*word == "--array" || *word == "-a") && word + 1 != options.end();
        range = value_follows ? word[1] : *word;
        word = options.erase(word, word + (value_follows ? 2 : 1));
    }
    return range.substr(std::min(range.find('%'), range.size()));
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

SlurmJobs submit_to_slurm(const Words& arguments, SlurmRequest request) {
    constexpr int max_tasks = 1000;  // Slurm's default MaxArraySize allows indices up to this.
    const std::string throttle = take_throttle(request.options);
    // Not every cluster confines a job to the processors that it was given.
    const char* threads = request.threads > 0 ? "" : R"( --threads "$SLURM_CPUS_ON_NODE")";
    // After any outcome, because one bad material must not cost the morning's gallery.
    Words arrays;
    const auto after_arrays = [&] {
        return fmt::format("--dependency=afterany:{}", fmt::join(arrays, ":"));
    };
    try {
        for (int done = 0; done < request.shards; done += max_tasks) {
            Words options{fmt::format("--array=1-{}{}", std::min(max_tasks, request.shards - done),
                                      throttle)};
            // A throttle counts the tasks of one array, so throttled arrays run one after another.
            if (done > 0 && !throttle.empty()) options.push_back(after_arrays());
            const std::string shard = fmt::format(R"(--shard "$((SLURM_ARRAY_TASK_ID + {}))/{}"{})",
                                                  done, request.shards, threads);
            arrays.push_back(
                submit(request, "matprev", "%A_%a", options, command(shard, arguments)));
        }
        const std::string gallery =
            submit(request, "matprev-gallery", "%j", {after_arrays()},
                   command(fmt::format("--gallery-only{}", threads), arguments));
        return {fmt::format("{}", fmt::join(arrays, ",")), gallery};
    } catch (const Error& error) {
        if (arrays.empty()) throw;
        throw Error(
            fmt::format("{}\n  frames are queued as job {}, but the rest and the gallery are not",
                        error.what(), fmt::join(arrays, ",")));
    }
}

}  // namespace matprev
