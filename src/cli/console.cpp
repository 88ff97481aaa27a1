#include "cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <utility>

namespace matprev {

using namespace std::chrono_literals;

std::string as_clock(double seconds) {
    const int64_t whole = std::llround(seconds);
    return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                        : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

void print_line(std::string_view line, std::FILE* stream) {
    fmt::print(stream, "{}\n", for_terminal(line));
}

Console::Console(bool quiet) : quiet_(quiet), terminal_(isatty(STDERR_FILENO) != 0) {}

Console::~Console() { erase_bar(); }

void Console::warn(const std::string& message) {
    print("warning: " + message);
    const std::scoped_lock lock(mutex_);
    warnings_.push_back(message);
}

Listener Console::listener() {
    return {[this](const std::string& message) { warn(message); },
            [this](Progress done) { progress(done.share, done.number, done.count); },
            [this](const std::string& message) { step(message); },
            [this](const std::string& message) { fail(message); }};
}

void Console::step(const std::string& message) {
    if (!quiet_ && !terminal_) print(message);
}

void Console::conclude(const std::string& message) {
    if (!quiet_) print(message);
}

void Console::progress(double share, size_t number, size_t count) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (quiet_ || !(share > 0) || !lock.owns_lock()) return;
    const auto now = Clock::now();
    // The clock starts with the first tile, so that loading does not count toward the estimate.
    if (!std::exchange(started_, true)) start_ = last_progress_ = now;
    if (terminal_ ? bar_shown_ && now - last_progress_ < 100ms : now - last_progress_ < 10s) return;
    last_progress_ = now;

    const double left = std::chrono::duration<double>(now - start_).count() * (1 - share) / share;
    std::string status = fmt::format("{:3}%, {} left", int(100 * share), as_clock(left));
    if (count > 0) status += fmt::format(", turntable {} of {}", number, count);
    if (terminal_) {
        constexpr size_t width = 30;
        fmt::print(stderr, "\r[{:.<{}}] {}\033[K", std::string(size_t(share * width), '#'), width,
                   status);
        bar_shown_ = true;
    } else {
        fmt::print(stderr, "{}\n", status);
    }
}

void Console::print(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    erase_bar();
    print_line(line, stderr);
}

void Console::erase_bar() {
    if (std::exchange(bar_shown_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace matprev
