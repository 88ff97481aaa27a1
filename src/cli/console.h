#pragma once

#include <chrono>
#include <cstdio>
#include <mutex>
#include <string>

#include "base/diagnostics.h"
#include "render/listener.h"

namespace matprev {

/// "2:05", or "1:02:05" from an hour on.
std::string as_clock(double seconds);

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
    /// Shown even when quiet, as it is.
    void fail(const std::string& message) { print(message); }
    /// A batch also says which of its `count` turntables it has reached.
    void progress(double share, size_t number = 0, size_t count = 0);
    /// A step that is done. On a terminal, the bar says as much.
    void step(const std::string& message);
    void conclude(const std::string& message);

    /// Prints what it hears here.
    Listener listener();
    /// All that have been printed.
    const Warnings& warnings() const { return warnings_; }

private:
    using Clock = std::chrono::steady_clock;

    void print(const std::string& line);
    void erase_bar();

    bool quiet_, terminal_;
    bool bar_shown_ = false;
    bool started_ = false;
    Clock::time_point start_, last_progress_;
    std::mutex mutex_;
    Warnings warnings_;
};

/// Prints a line that may hold users' text.
void print_line(std::string_view line, std::FILE* stream = stdout);

}  // namespace matprev
