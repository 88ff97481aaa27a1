// `diff`, `test` and `approve`.

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/report.h"
#include "render/threads.h"
#include "report/formats.h"

namespace matprev {
namespace {

void print_case(const CaseResult& one) {
    const FrameResult& worst = one.worst();
    fmt::print("{:<8} {}: {}\n", status_names[size_t(worst.status)], worst.name, worst.message);
    if (worst.status == Status::passed) return;
    const auto or_unset = [](const std::string& value) {
        return value.empty() ? "not set" : value;
    };
    for (const Change& change : one.changes) {
        fmt::print("         {}: {} -> {}\n", change.key, or_unset(change.before),
                   or_unset(change.after));
    }
}

/// Runs `compare`, and tells its results in each way that was asked for.
bool publish(const CommonOptions& options, const fs::path& junit,
             const std::function<Results()>& compare) {
    if (!junit.empty()) {
        if (extension_of(junit) != ".xml")
            throw Error(fmt::format("--junit {}: end the name in .xml", junit.string()));
        prepare_output(junit);
    }
    Results results;
    run_with_threads(options.threads, [&] { results = compare(); });
    if (!junit.empty()) write_atomically(junit, to_junit(results));

    if (options.json) {
        fmt::print("{}", to_json(results));
        return results.passed();
    }
    for (const CaseResult& one : results.cases) {
        if (!options.quiet || one.worst().status != Status::passed) print_case(one);
    }
    if (!options.quiet && results.cases.size() > 1) fmt::print("{}\n", results.summary());
    return results.passed();
}

}  // namespace

bool run_diff(const CommonOptions& options, const DiffJob& job, const fs::path& junit) {
    if (job.criteria.allowed_percent > 0 && job.criteria.metric != Metric::max) {
        throw Error(
            "--allow counts pixels above the threshold of --metric max\n  add --metric max");
    }
    return publish(options, junit, [&] { return diff(*load_kernel(options.isa).api, job); });
}

bool run_test(const CommonOptions& options, const TestJob& job, const fs::path& junit) {
    bool approvable = false;
    const bool passed = publish(options, junit, [&] {
        Console console(options.quiet);
        const Results results = test(load_kernel(options.isa), job,
                                     {[&](const std::string& message) { console.warn(message); },
                                      [&](double share) { console.progress(share); },
                                      {}});
        approvable = results.count(Status::added) + results.count(Status::changed) > 0;
        return results;
    });
    std::fflush(stdout);
    if (approvable) {
        Console(options.quiet)
            .conclude(job.report.empty()
                          ? "add --report FOLDER to see these renders and approve them"
                          : fmt::format("see {}; matprev approve accepts what it shows",
                                        (job.report / "index.html").string()));
    }
    return passed;
}

void run_approve(const CommonOptions& options, const ApproveJob& job) {
    std::vector<std::string> files;
    for (const fs::path& file : approve(job)) files.push_back(file);
    if (options.json) {
        print_report({{"approved", files}});
    } else if (!options.quiet) {
        for (const std::string& file : files) fmt::print("approved {}\n", file);
        if (files.empty()) fmt::print("there was nothing to approve\n");
    }
}

}  // namespace matprev
