#include "render/threads.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace matprev {
namespace {

std::string first_line(const char* file) {
    std::string line;
    std::getline(std::ifstream(file), line);
    return line;
}

}  // namespace

int cores_in_quota(const std::string& cpu_max) {
    int64_t quota = 0, period = 0;
    std::istringstream(cpu_max) >> quota >> period;
    return quota > 0 && period > 0 ? int((quota + period - 1) / period) : 0;
}

int default_thread_count() {
    const int version_2 = cores_in_quota(first_line("/sys/fs/cgroup/cpu.max"));
    const int version_1 = cores_in_quota(first_line("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") + " " +
                                         first_line("/sys/fs/cgroup/cpu/cpu.cfs_period_us"));
    const int quota = std::max(version_1, version_2);
    const int cores = tbb::info::default_concurrency();
    return quota > 0 ? std::min(quota, cores) : cores;
}

void run_with_threads(int count, const std::function<void()>& work) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, size_t(count));
    tbb::task_arena(count).execute(work);
}

}  // namespace matprev
