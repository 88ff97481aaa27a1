#include "batch/writers.h"

#include <utility>

namespace matprev {

void Writers::run(std::function<void()> task) {
    {
        std::unique_lock lock(mutex_);
        freed_.wait(lock, [&] { return free_ > 0; });
        --free_;
    }
    running_.push_back(std::async(std::launch::async, [this, task = std::move(task)]() mutable {
        const auto free_slot = [](Writers* self) {
            const std::scoped_lock lock(self->mutex_);
            ++self->free_;
            self->freed_.notify_one();
        };
        const std::unique_ptr<Writers, decltype(free_slot)> on_exit(this);
        std::exchange(task, {})();
    }));
    running_.remove_if([](std::future<void>& one) {
        const bool ended = one.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        if (ended) one.get();
        return ended;
    });
}

void Writers::wait() {
    for (; !running_.empty(); running_.pop_front()) running_.front().get();
}

}  // namespace matprev
