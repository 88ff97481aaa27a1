#pragma once

#include <functional>
#include <string>

namespace matprev {

/// One for each core that this process may use, within its container's CPU quota.
int default_thread_count();

/// The cores that the text of a cgroup's `cpu.max` allows, rounded up; 0 if it sets no limit.
int cores_in_quota(const std::string& cpu_max);

/// Runs `work`, with all the parallel loops inside it sharing `count` threads.
void run_with_threads(int count, const std::function<void()>& work);

}  // namespace matprev
