#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace matprev {

/// Messages on stderr: under a progress bar on a terminal, and as plain lines elsewhere.
/// Any thread may call it.
class Console {
public:
    explicit Console(bool quiet);
    ~Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    /// Shown even when quiet.
    void warn(const std::string& message);
    void progress(double share);
    /// A step that is done. On a terminal, the bar says as much.
    void step(const std::string& message);
    void conclude(const std::string& message);

private:
    using Clock = std::chrono::steady_clock;

    void print(const std::string& line);
    void erase_bar();

    bool quiet_, terminal_;
    bool bar_shown_ = false;
    bool started_ = false;
    Clock::time_point start_, last_output_;
    std::mutex mutex_;
};

}  // namespace matprev
