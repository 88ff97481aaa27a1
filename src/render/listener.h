#pragma once

#include <functional>
#include <string>

namespace matprev {

struct Progress {
    double share = 0;              ///< Of all the work.
    size_t number = 0, count = 0;  ///< Of turntables, in a batch.
};

/// How a command reports while it runs. Any thread may call it.
struct Listener {
    using OnMessage = std::function<void(const std::string&)>;

    OnMessage on_warning = [](const std::string& /*message*/) {};
    std::function<void(Progress)> on_progress = [](Progress /*progress*/) {};
    OnMessage on_step = [](const std::string& /*message*/) {};   ///< A part of the work is done.
    OnMessage on_fault = [](const std::string& /*message*/) {};  ///< The command goes on.
};

}  // namespace matprev
