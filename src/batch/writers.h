#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <list>

namespace matprev {

/// Runs tasks on threads of their own, so that waiting for a disk or ffmpeg idles no renderer.
class Writers {
public:
    explicit Writers(int limit) : free_(limit) {}

    /// Waits while `limit` tasks are running. Throws what an earlier task threw.
    void run(std::function<void()> task);
    void wait();

private:
    std::mutex mutex_;
    std::condition_variable freed_;
    int free_;
    std::list<std::future<void>> running_;  ///< Last, so that its tasks end before the rest does.
};

}  // namespace matprev
