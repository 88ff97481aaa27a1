#pragma once

#include <condition_variable>
#include <functional>
#include <optional>
#include <thread>
#include <utility>

namespace matprev {

/// Makes the next of `count` values while the one before is in use. One thread makes them all,
/// because malloc keeps a heap for each thread and would not reuse what the others have freed.
template <class Value>
class Lookahead {
public:
    /// `make` must not throw.
    Lookahead(size_t count, std::function<Value(size_t)> make)
        : thread_([this, count, make = std::move(make)](const std::stop_token& stop) {
              for (size_t i = 0; i < count && !stop.stop_requested(); ++i) {
                  Value value = make(i);
                  std::unique_lock lock(mutex_);
                  ready_ = std::move(value);
                  changed_.notify_all();
                  changed_.wait(lock, stop, [this] { return !ready_; });
              }
          }) {}

    Value take() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return ready_.has_value(); });
        changed_.notify_all();
        return std::exchange(ready_, {}).value_or(Value());
    }

private:
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::optional<Value> ready_;
    std::jthread thread_;  ///< Last, so that it ends before the rest does.
};

}  // namespace matprev
