#pragma once

#include <atomic>
#include <csignal>

namespace matprev {

inline std::atomic<bool> interrupted = false;

/// The first SIGINT or SIGTERM only sets `interrupted`, so that a write can finish. A second one
/// ends the program at once.
inline void catch_interrupts() {
    for (const int kind : {SIGINT, SIGTERM}) {
        std::signal(kind, [](int received) {
            interrupted = true;
            std::signal(received, SIG_DFL);
        });
    }
}

}  // namespace matprev
